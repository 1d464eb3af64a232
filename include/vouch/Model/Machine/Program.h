#pragma once
#include "vouch/Model/Machine/Bytecode.h"
#include "vouch/Model/Relevance.h"
#include <deque>
#include <functional>
#include <map>

namespace vouch::machine {

/// A CFA as bytecode, with its registers. Each block is compiled when it is first reached.
class Program {
public:
  /// For following a trace. Without it, all checks count and no event is observed.
  struct Focus {
    CheckId Check;
    /// Null for none. The values of the events that it accepts must not be arrays.
    std::function<bool(const Event &)> Observes;
  };

  Program(const Cfa &Automaton, std::optional<Focus> Only);
  Program(const Program &) = delete;

  /// May move `Registers`.
  void compile(BlockId Id);

  /// Whether the machine has values of this sort.
  static bool supports(Sort Type);
  /// The first register of a scalar variable, or the array slot of an array.
  std::optional<Register> homeOf(Term Variable) const;
  /// The number by which a `Draw` asks for \p Variable, if that is an input and not a name.
  std::optional<uint32_t> inputNumber(Term Variable) const;

  /// The registers from here on are constants, or matter only within a step.
  Register stateSize() const { return StateSize; }

  /// Where the variables lie whose values can matter at a location.
  struct LiveState {
    std::vector<Register> Words;
    std::vector<uint32_t> ArraySlots;
  };
  const LiveState &liveAt(LocationId At);

  const Cfa &Automaton;
  std::vector<Word> Registers;
  std::vector<bool> IsConstant;
  std::vector<Block> Blocks;
  std::vector<Layer> Layers;
  /// For each array slot, its layer.
  std::vector<uint32_t> SlotLayers;
  std::vector<GeneralOperation> Generals;
  std::vector<Term> Inputs;
  /// The conditions whose falsity can block a step. The first is null, for the guards together.
  std::vector<Term> Blockers = {Term()};

private:
  class Compiler;
  struct Continuation {
    const Edge *From;
    ProcedureId Caller;
    std::vector<Register> Saved;
  };

  Register allocate(unsigned Words);
  Register constant(Word Value) { return wideConstant(Value); }
  Register wideConstant(llvm::ArrayRef<Word> Value);
  uint32_t addSlot(Sort Type);
  static Layer layerFor(Layer::Type Kind, Sort Type);
  bool isLive(LocationId At, Term Variable) const {
    return !Needed || Needed->isLive(At, Variable);
  }

  std::optional<Focus> Only;
  std::optional<Relevance> Needed;
  Register StateSize = 0;
  llvm::DenseMap<Term, Register> Homes;
  llvm::DenseMap<Term, uint32_t> InputNumbers;
  std::map<Word, Register> SmallConstants;
  /// For each location, its procedure.
  std::vector<ProcedureId> Owners;
  /// For the blocks that follow the locations'.
  std::deque<Continuation> Continuations;
  std::vector<std::optional<LiveState>> Live;
};

} // namespace vouch::machine
