#pragma once
#include "Generator.h"
#include "vouch/Model/Verdict.h"
#include <llvm/ADT/MapVector.h>
#include <set>

namespace vouch::sim {

/// Writes down a failing run while it is repeated, one leg after another. The searches keep only
/// what it takes to repeat a run, so that they pay for a trace only once.
class Recorder final : public Environment {
public:
  /// Puts \p Runner at the start of the CFA.
  explicit Recorder(Machine &Runner) : Runner(Runner) { Runner.restart(); }

  /// Sets the machine's counters to zero, and takes inputs from \p From.
  void beginLeg(Environment &From);
  /// The machine must have stopped at a failure.
  Trace finish() &&;

  void draw(uint32_t Input, Word *Value) override;
  SharedArray drawArray(uint32_t Input) override;
  void noteRead(const Fill &From, Key Index) override;

private:
  /// An array input, whose value is known only when all its reads are.
  struct ArrayInput {
    Term Placeholder;
    Fill Contents;
    std::set<Key> Reads;
  };

  void note(uint32_t Input, Term Value);
  void closeStep();
  void closeEntry(uint64_t End);
  static Term valueOf(const ArrayInput &Array);

  Machine &Runner;
  Environment *Source = nullptr;
  uint64_t EarlierSteps = 0;
  /// The readings of the step `PendingStep`.
  llvm::SmallMapVector<Term, Term, 4> Pending;
  uint64_t PendingStep = 0;
  /// The values that hold from the step `OpenStep` on.
  llvm::SmallMapVector<Term, Term, 4> Open;
  uint64_t OpenStep = 0;
  std::map<uint64_t, ArrayInput> Arrays;
  Trace Result;
};

} // namespace vouch::sim
