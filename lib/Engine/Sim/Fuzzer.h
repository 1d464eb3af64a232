#pragma once
#include "Generator.h"
#include "vouch/Model/Verdict.h"
#include <bitset>

namespace vouch::sim {

/// Random runs, guided by novelty. A run that covers something new, or gives a variable a new kind
/// of value, leaves a *find*. Later runs go on from its state, or repeat it with changed inputs.
class Fuzzer {
public:
  explicit Fuzzer(Machine &Runner);

  /// Makes runs until they have taken this much work, and returns the first that fails.
  /// \p MayGoOn is called now and then during a long run.
  std::optional<Trace> advance(uint64_t Work, llvm::function_ref<bool()> MayGoOn);

private:
  /// The run of `Plan` from the state of the find `Parent`, for `Work`.
  struct Find {
    uint32_t Parent = 0;
    Recipe Plan;
    uint64_t Work = 0;
    std::vector<Reading> Readings;
    Novelty Seen;
    /// Absent if the run ended there.
    std::optional<Snapshot> State;
    /// Of the inputs, since the start of the CFA.
    uint64_t Changes = 0;
    uint32_t Picks = 0;
  };

  void beginRun();
  uint32_t choose(llvm::ArrayRef<uint32_t> Among);
  void mutate(const Find &Original);
  bool hasNewValue();
  void keep(bool Covers, bool GoesOn);
  Outcome watch();
  Trace traceToFailure();

  Machine &Runner;
  Generator Inputs;
  Random Dice;
  Novelty Seen;
  std::deque<Find> Finds;
  /// The finds that can be changed, and those that can be continued.
  std::vector<uint32_t> Covering, Resumable;
  /// For each register, the kinds of value that it has had between steps.
  std::vector<std::bitset<256>> Values;
  size_t Bytes = 0;
  /// Runs come in lengths that grow geometrically, and each length gets the same share of the work.
  std::vector<uint64_t> SpentOnLength = {0};

  /// The run under way.
  Find Run;
  size_t Length = 0;
  uint64_t WorkLimit = 0;
  /// The work that was granted and is not yet used. A long run overdraws it.
  int64_t Credit = 0;
};

} // namespace vouch::sim
