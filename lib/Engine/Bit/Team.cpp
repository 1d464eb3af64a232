#include "vouch/Engine/Bit/Team.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {

/// Arrays of up to so many bits become latches at once, and others after a spurious execution.
static constexpr uint64_t SmallArray = 1 << 11, LargeArray = 1 << 17;
/// A turn lasts this share of the time so far, so switching costs little and nobody waits long.
static constexpr double TurnShare = 0.08, ShortestTurn = 0.004;
/// A search starts over on a machine with at most this share of the latches or the gates, and on
/// any smaller one while it has worked for less than these seconds.
static constexpr double WorthRestarting = 0.8, NegligibleSeconds = 0.02;
/// PDR joins later by about the time its encoding takes, in which BMC may find a shallow bug.
static constexpr double EncodingSecondsPerGate = 2e-6;
static constexpr Merging Sweeps[] = {Merging::Latches, Merging::Gates, Merging::Signals};
/// The merging of gates keeps what it has by then.
static constexpr double SecondsToMergeGates = 0.5;

/// Shares are of processor time, so that the schedule is the same on a busy machine.
static double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

static bool isMuchSmaller(const Machine &New, const Machine &Old) {
  return New.Graph.size() <= WorthRestarting * Old.Graph.size() ||
         New.Latches.size() < WorthRestarting * Old.Latches.size();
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
  for (Member &Each : Members)
    Each.Work.reset();
  Sweep.reset();
  SweepsDone = 0;
  setMachine(std::make_shared<Machine>(std::move(Result->Circuit)));
  counter("circuit.lowered.latches") = Circuit->Latches.size();
  counter("circuit.lowered.gates") = Circuit->Graph.size() - Circuit->leafCount();
  return true;
}

void Team::setMachine(std::shared_ptr<const Machine> Next) {
  Circuit = std::move(Next);
  if (Sweeps[SweepsDone] != Merging::Signals)
    WithAllAssertions = Circuit;
  counter("circuit.latches") = Circuit->Latches.size();
  counter("circuit.gates") = Circuit->Graph.size() - Circuit->leafCount();
}

Team::Member &Team::chooseMember() {
  auto Rank = [](const Member &Each) { return std::pair(!Each.HasJoined, Each.Share); };
  // A newcomer starts level with the others, or it would take all the time until it was.
  double Level = std::ranges::min_element(Members, {}, Rank)->Share;
  for (Member &Each : Members) {
    bool Waits = Each.Part.Kind == Method::Pdr && Members.front().Part.Kind != Method::Pdr;
    double Delay = Each.Part.Delay + (Waits ? EncodingSecondsPerGate * Circuit->Graph.size() : 0);
    if (!Each.HasJoined && Delay <= Worked) {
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
  case Method::LeapingBmc:
    return makeLeapingBmc(*Circuit);
  case Method::Induction:
    return makeInduction(*WithAllAssertions, SafeSteps);
  case Method::Interpolation:
    return makeInterpolation(*Circuit);
  case Method::Simulation:
    return makeSimulation(*Circuit);
  case Method::Merging:
    break;
  }
  llvm_unreachable("merging is not a search");
}

void Team::merge(const Budget &Turn) {
  while (SweepsDone < std::size(Sweeps) && !Turn.isSpent()) {
    Merging Kind = Sweeps[SweepsDone];
    if (!Sweep) {
      Sweep = makeSweeper(Circuit, Kind);
      SecondsInSweep = 0;
    }
    double Start = processorSeconds();
    bool IsDone = Sweep->run(Turn);
    SecondsInSweep += processorSeconds() - Start;
    if (IsDone || (Kind == Merging::Gates && SecondsInSweep > SecondsToMergeGates)) {
      setMachine(std::exchange(Sweep, nullptr)->merged());
      ++SweepsDone;
    }
  }
}

Finding Team::search(Member &Chosen, const Budget &Turn) {
  const auto &Best = Chosen.Part.Kind == Method::Induction ? WithAllAssertions : Circuit;
  if (!Chosen.Work || (Chosen.Circuit != Best && (Chosen.Seconds < NegligibleSeconds ||
                                                  isMuchSmaller(*Best, *Chosen.Circuit)))) {
    Chosen.Work = makeSearch(Chosen.Part);
    Chosen.Circuit = Best;
  }
  Finding Found = Chosen.Work->run(Turn);
  SafeSteps = std::max(SafeSteps, Chosen.Work->safeSteps());
  RefutedLeap = std::max(RefutedLeap, Chosen.Work->refutedLeap());
  return Found;
}

std::optional<Verdict> Team::conclude(const Machine &Searched, const Finding &Found) {
  if (const auto *Proved = std::get_if<Proof>(&Found))
    return Safe{Certificate{mkAnd(mergedEqualities(Searched), Proved->Invariant), Proved->Depth}};
  const auto *Run = std::get_if<Execution>(&Found);
  if (!Run)
    return std::nullopt;
  if (std::optional<Trace> Failure = raise(System, Searched, *Run))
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
    return conclude(*Circuit, Proof{mkTrue()});

  Member &Chosen = chooseMember();
  double Start = processorSeconds(), Seconds = std::max(ShortestTurn, TurnShare * Worked);
  Budget Turn = Limit.slice(Seconds);
  Finding Found;
  if (Chosen.Part.Kind == Method::Merging)
    merge(Turn);
  else
    Found = search(Chosen, Turn);
  double Used = processorSeconds() - Start;
  // A member that returns early is waiting for another, or has nothing left to try.
  Chosen.Share += (Turn.isSpent() ? Used : Seconds) / Chosen.Part.Weight;
  Chosen.Seconds += Used;
  Worked += Used;
  return Chosen.Circuit ? conclude(*Chosen.Circuit, Found) : std::nullopt;
}

} // namespace vouch::bit
