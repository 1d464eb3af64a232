#pragma once
#include "Design.h"
#include "vouch/Frontend/Hardware/Netlist.h"

namespace vouch::hardware {

/// What each net of a design is in the netlist, and what its clocks mean.
class Nets {
public:
  Nets(Netlist &Circuit, Bit Count, bool Multiclock)
      : Circuit(Circuit), Multiclock(Multiclock), Sources(Count), GlobalClocks(Count) {}

  /// Makes the nets among \p Driven the bits of \p Value.
  void drive(llvm::ArrayRef<Bit> Driven, Signal Value);
  bool isDriven(Bit Net) const { return !isNet(Net) || Sources[Net].Word; }

  /// The nets must be driven. Each `x` is a new input. No bits at all give `false`.
  Signal word(llvm::ArrayRef<Bit> Value);
  /// A word that is arbitrary in every cycle.
  Signal unknown(unsigned Width) { return Circuit.addInput({Width}, "x"); }
  /// An initial value whose `x` bits are arbitrary. Null if all are.
  Signal initialValue(llvm::ArrayRef<Bit> Value, const std::string &Name);
  /// Stands for something that has no model. No property may depend on it.
  Signal unmodelled(unsigned Width, std::string Reason);

  void markGlobalClock(Bit Net) { GlobalClocks.set(Net); }
  bool ticksEveryStep(Bit Clock) const {
    return !Multiclock || (isNet(Clock) && GlobalClocks.test(Clock));
  }
  /// True in a step in which \p Clock has changed to \p Level. The first step has no edge.
  Signal edge(Bit Clock, bool Level);
  /// The value of \p S in the step before, which is what a clock edge samples.
  Signal sample(Signal S);

  Netlist &Circuit;

private:
  struct Source {
    Signal Word;
    unsigned Index = 0;
  };

  Signal run(llvm::ArrayRef<Bit> &Rest);

  bool Multiclock;
  std::vector<Source> Sources;
  llvm::BitVector GlobalClocks;
  std::map<Bits, Signal> Words;
  std::map<std::pair<Bit, bool>, Signal> Edges;
  std::map<Signal, Signal> Samples;
};

/// The output of a cell that has no state, or null if its type is not known.
Signal evaluateCell(Nets &Values, const Cell &Operator);

/// The one of \p Choices that \p Selector numbers. A number past the end gives any of them.
Signal selectAmong(Netlist &Circuit, std::vector<Signal> Choices, Signal Selector);

} // namespace vouch::hardware
