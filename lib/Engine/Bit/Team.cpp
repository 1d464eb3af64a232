#include "vouch/Engine/Bit/Team.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {

/// Arrays of up to so many bits become latches at once, and others after a spurious execution.
static constexpr uint64_t SmallArray = 1 << 11, LargeArray = 1 << 17;
/// A turn lasts this share of the time so far, so switching costs little and nobody waits long.
static constexpr double TurnShare = 0.08, ShortestTurn = 0.004;
/// Easy problems are decided in this time, before any is spent on merging.
static constexpr double SecondsBeforePreprocessing = 0.02;
static constexpr double SecondsPerSweep = 0.6;
/// The searches start over on a machine that has at most this share of the latches or the gates.
static constexpr double WorthRestarting = 0.85;

/// Shares are of processor time, so that the schedule is the same on a busy machine.
static double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

static bool isMuchSmaller(const Machine &New, const Machine &Old) {
  return New.Graph.size() <= WorthRestarting * Old.Graph.size() ||
         New.Latches.size() < WorthRestarting * Old.Latches.size() || New.Bad.isFalse();
}

Team::Team(const TransitionSystem &System, std::vector<Role> Plan)
    : System(System), LargestArray(SmallArray) {
  for (const Role &Part : Plan)
    Members.push_back({Part});
}

bool Team::lowerSystem() {
  std::optional<Lowered> Result = lower(System, LargestArray);
  if (!Result)
    return false;
  SmallestAbstracted = Result->SmallestAbstracted;
  IsPreprocessed = false;
  adopt(std::make_shared<Machine>(std::move(Result->Circuit)));
  counter("circuit.lowered.latches") = Circuit->Latches.size();
  counter("circuit.lowered.gates") = Circuit->Graph.size() - Circuit->leafCount();
  return true;
}

void Team::adopt(std::shared_ptr<const Machine> Next) {
  for (Member &Each : Members)
    Each.Work.reset();
  Correspondence.reset();
  Circuit = std::move(Next);
  counter("circuit.latches") = Circuit->Latches.size();
  counter("circuit.gates") = Circuit->Graph.size() - Circuit->leafCount();
}

void Team::preprocess(const Budget &Limit) {
  IsPreprocessed = true;
  std::shared_ptr<const Machine> Next = Circuit;
  for (Merging Kind : {Merging::Latches, Merging::Gates}) {
    std::unique_ptr<Sweeper> Sweep = makeSweeper(Next, Kind);
    Sweep->run(Limit.slice(SecondsPerSweep));
    Next = Sweep->merged();
  }
  if (Next != Circuit)
    adopt(std::move(Next));
}

Team::Member &Team::chooseMember() {
  auto Rank = [](const Member &Each) { return std::pair(!Each.HasJoined, Each.Share); };
  // A newcomer starts level with the others, or it would take all the time until it was.
  double Level = std::ranges::min_element(Members, {}, Rank)->Share;
  for (Member &Each : Members) {
    if (!Each.HasJoined && Each.Part.Delay <= Worked) {
      Each.HasJoined = true;
      Each.Share = Level;
    }
  }
  return *std::ranges::min_element(Members, {}, Rank);
}

std::unique_ptr<Search> Team::makeSearch(const Role &Part) {
  switch (Part.Kind) {
  case Method::Pdr:
    return makePdr(*Circuit, Part.Settings);
  case Method::Bmc:
    return makeBmc(*Circuit);
  case Method::Induction:
    return makeInduction(*Circuit, SafeSteps);
  case Method::Interpolation:
    return makeInterpolation(*Circuit);
  case Method::Simulation:
    return makeSimulation(*Circuit);
  case Method::Correspondence:
    break;
  }
  llvm_unreachable("correspondence is not a search");
}

void Team::correspond(Member &Chosen, const Budget &Turn) {
  if (!Correspondence)
    Correspondence = makeSweeper(Circuit, Merging::Signals);
  if (!Correspondence->run(Turn))
    return;
  Chosen.Share = HUGE_VAL;
  std::shared_ptr<const Machine> Next = std::exchange(Correspondence, nullptr)->merged();
  if (isMuchSmaller(*Next, *Circuit))
    adopt(std::move(Next));
}

std::optional<Verdict> Team::conclude(const Finding &Found) {
  if (const auto *Proved = std::get_if<Proof>(&Found))
    return Safe{Certificate{mkAnd(mergedEqualities(*Circuit), Proved->Invariant), Proved->Depth}};
  const auto *Run = std::get_if<Execution>(&Found);
  if (!Run)
    return std::nullopt;
  if (std::optional<Trace> Failure = raise(System, *Circuit, *Run))
    return Unsafe{std::move(*Failure)};
  if (!SmallestAbstracted)
    llvm::reportFatalInternalError("an execution of the circuit is not one of the system");
  LargestArray = *SmallestAbstracted;
  if (LargestArray > LargeArray || !lowerSystem())
    return Unknown{"the verdict depends on an array that is too large for the bit-level engines"};
  return std::nullopt;
}

std::optional<Verdict> Team::takeTurn(const Budget &Limit) {
  if (!Circuit && !lowerSystem())
    return Unknown{"the system has integers or reals, or is too large for the bit-level engines"};
  if (Circuit->Bad.isFalse())
    return conclude(Proof{mkTrue()});
  if (!IsPreprocessed && Worked > SecondsBeforePreprocessing) {
    preprocess(Limit);
    return std::nullopt;
  }

  Member &Chosen = chooseMember();
  double Start = processorSeconds(), Seconds = std::max(ShortestTurn, TurnShare * Worked);
  Budget Turn = Limit.slice(Seconds);
  Finding Found;
  if (Chosen.Part.Kind == Method::Correspondence) {
    correspond(Chosen, Turn);
  } else {
    if (!Chosen.Work)
      Chosen.Work = makeSearch(Chosen.Part);
    Found = Chosen.Work->run(Turn);
    SafeSteps = std::max(SafeSteps, Chosen.Work->safeSteps());
  }
  double Used = processorSeconds() - Start;
  // A member that returns early is waiting for another, or has nothing left to try.
  Chosen.Share += (Turn.isSpent() ? Used : Seconds) / Chosen.Part.Weight;
  Worked += Used;
  return conclude(Found);
}

} // namespace vouch::bit
