#pragma once
#include "Abstractions.h"
#include "vouch/Cores/Cores.h"

namespace vouch::cores {

/// The unbounded check of a seed or a family. Its evidence is checked, as for any verdict.
class Prover {
public:
  struct Answer : Judgement {
    /// If it is safe: a plain invariant over the variables of the design's system, if there is one.
    std::optional<Certificate> Proof;
    /// If it is unsafe: the steps of the counterexample.
    uint64_t Length = 0;
  };

  /// Notes in \p Log its internal errors, and as the `Reason` why it last gave no answer.
  Prover(const Abstractions &Design, const CoreEngines &Engines, Findings &Log);

  Answer decide(const Family &Seeds, const Budget &Limit);
  /// The portfolio on a sliced automaton. A trace counts if the automaton can follow it.
  Conclusion runPortfolio(const Cfa &Sliced, const Budget &Limit);

private:
  Answer decideAsCircuit(const Family &Seeds, const Budget &Limit);
  Answer decideAsAutomaton(const Family &Seeds, const Budget &Limit);
  void note(const Findings &Round);

  const Abstractions &Design;
  const CoreEngines &Engines;
  Findings &Log;
  /// The bit-level engines are the portfolio's whole choice, and so get all the time.
  bool IsPlainCircuit;
  /// How many more times those may give no answer than one, before they are left out.
  int CircuitCredit;
};

} // namespace vouch::cores
