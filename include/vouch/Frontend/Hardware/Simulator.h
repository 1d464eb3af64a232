// Runs a netlist on concrete values. It shares nothing with the lowering, terms or engines.
#pragma once
#include "vouch/Frontend/Hardware/Netlist.h"
#include <map>
#include <memory>

namespace vouch::hardware {

struct UnsignedOrder {
  bool operator()(const llvm::APInt &A, const llvm::APInt &B) const { return A.ult(B); }
};
using Cells = std::map<llvm::APInt, llvm::APInt, UnsignedOrder>;

/// The value of a word or an array. Copies are cheap.
class Datum {
public:
  /// A word, or an array with that word in every cell.
  explicit Datum(llvm::APInt Word = llvm::APInt(1, 0)) : Word(std::move(Word)) {}
  static Datum zero(Shape Type) { return Datum(llvm::APInt(Type.Width, 0)); }

  /// Of an array, the word in every cell that `cells` does not list.
  const llvm::APInt &word() const { return Word; }
  /// The cells that differ from `word`.
  Cells cells() const;
  const llvm::APInt &read(const llvm::APInt &Index) const;
  Datum written(const llvm::APInt &Index, const llvm::APInt &Element) const;
  /// The same value, without the history that makes reads slow.
  Datum flattened() const;
  bool equals(const Datum &Other, Shape Type) const;

private:
  /// Cells that hide those of an older layer.
  struct Layer {
    Cells Written;
    std::shared_ptr<const Layer> Older;
  };

  llvm::APInt Word;
  std::shared_ptr<const Layer> Newest;
};

/// For each cycle, the value of each input. Cycles that repeat the one before take no memory.
class InputsByCycle {
public:
  size_t size() const { return Ends.empty() ? 0 : Ends.back(); }
  const std::vector<Datum> &operator[](size_t Cycle) const {
    return Runs[llvm::upper_bound(Ends, Cycle) - Ends.begin()];
  }

  void add(std::vector<Datum> Inputs) {
    Ends.push_back(size() + 1);
    Runs.push_back(std::move(Inputs));
  }
  void repeatLast() { ++Ends.back(); }

private:
  std::vector<std::vector<Datum>> Runs;
  /// For each run, the cycle after its last.
  std::vector<size_t> Ends;
};

/// All that an execution is free to choose.
struct Stimulus {
  /// For each register. It counts only for those that start arbitrary.
  std::vector<Datum> Initial;
  InputsByCycle Cycles;
  /// For a lasso: the state after the last cycle is the state in this one.
  std::optional<size_t> LoopStart;
};

class Simulator {
public:
  /// \p Circuit must have an `initialOrder`.
  Simulator(const Netlist &Circuit, llvm::ArrayRef<Datum> Initial);

  /// Computes every signal of the next cycle, which at first is cycle 0.
  void step(llvm::ArrayRef<Datum> Inputs);
  Datum valueOf(Signal S) const;
  bool holds(Signal Bit) const { return valueOf(Bit).word().isOne(); }
  /// The registers' values in the cycle that `step` will compute.
  const std::vector<Datum> &nextState() const { return NextState; }

private:
  Datum compute(NodeId Id) const;

  const Netlist &Circuit;
  std::vector<Datum> Values;
  std::vector<Datum> NextState;
};

/// Calls \p Visit with each cycle of \p Run in turn.
void simulate(const Netlist &Circuit, const Stimulus &Run,
              llvm::function_ref<void(size_t Cycle, const Simulator &)> Visit);

} // namespace vouch::hardware
