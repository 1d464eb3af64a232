#include "vouch/Engine/Bit/Decide.h"
#include "vouch/Engine/Bit/Stabilisers.h"
#include "vouch/Model/Liveness.h"
#include "vouch/Model/SystemRun.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {
namespace {

/// k-liveness gives up here. A count this high is a sign of a lasso.
constexpr unsigned MostRounds = 1 << 10;
/// BMC is by far the best at finding lassos.
constexpr double LassoBmcBoost = 8;
/// The time for counting rounds, relative to that for lassos.
constexpr double CountingShare = 0.6;
constexpr double StabilisingSeconds = 1;

Verdict decideSafety(const TransitionSystem &System, const std::vector<Role> &Plan,
                     const Budget &Limit, llvm::function_ref<void(unsigned)> Report) {
  Team Searches(System, Plan);
  while (!Limit.isSpent()) {
    if (std::optional<Verdict> Answer = Searches.takeTurn(Limit))
      return std::move(*Answer);
    if (Report && Searches.safeSteps() > 0)
      Report(Searches.safeSteps());
  }
  return Unknown{"timeout"};
}

/// Looks for a lasso from the end of a given trace. After several rounds that is probably within a
/// loop already, so the search is spared the way there.
class Continuation {
public:
  Continuation(const TransitionSystem &System, llvm::ArrayRef<Stabiliser> Stabilisers, Trace Given)
      : System(System), Stem(std::move(Given)),
        Monitored(*monitorLassos(startingAfter(System, Stem), Stabilisers)),
        Searches(Monitored.System, {{Method::LeapingBmc}}) {}

  /// `Unknown` if there is no lasso to find here.
  std::optional<Verdict> takeTurn(const Budget &Limit) {
    std::optional<Verdict> Answer = Searches.takeTurn(Limit);
    if (!Answer)
      return std::nullopt;
    if (auto *Failed = std::get_if<Unsafe>(&*Answer)) {
      Stem.Check = Failed->Counterexample.Check;
      llvm::append_range(Stem.Steps, Failed->Counterexample.Steps);
      if (std::optional<Trace> Lasso = findLasso(System, std::move(Stem)))
        return Unsafe{std::move(*Lasso)};
    }
    return Unknown();
  }

  double secondsWorked() const { return Searches.secondsWorked(); }

private:
  static TransitionSystem startingAfter(const TransitionSystem &System, const Trace &Stem) {
    SystemRun Replay(System, Stem.Initial);
    for (const Trace::Step &Step : Stem.Steps) {
      Replay.beginStep(Step);
      Replay.finishStep();
    }
    TransitionSystem Later = System;
    Later.InitialConstraint = mkTrue();
    for (auto [State, Value] : llvm::zip_equal(Later.States, Replay.state()))
      State.Initial = Value;
    return Later;
  }

  const TransitionSystem &System;
  Trace Stem;
  MonitoredSystem Monitored;
  Team Searches;
};

/// k-liveness with a bound that doubles each time an execution exceeds it.
class RoundCounting {
public:
  RoundCounting(const TransitionSystem &System, const std::vector<Stabiliser> &Stabilisers,
                std::vector<Role> Searches)
      : System(System), Stabilisers(Stabilisers), Plan(std::move(Searches)) {
    std::erase_if(Plan, [](const Role &Part) {
      return Part.Kind == Method::Simulation || Part.Kind == Method::Merging;
    });
    if (!Plan.empty())
      begin(0);
  }

  bool isActive() const { return Searches.has_value(); }
  double secondsWorked() const { return Earlier + Searches->secondsWorked(); }

  std::optional<Verdict> takeTurn(const Budget &Limit) {
    if (Onward && Onward->secondsWorked() < Searches->secondsWorked())
      return goOnward(Limit);
    std::optional<Verdict> Answer = Searches->takeTurn(Limit);
    if (!Answer)
      return std::nullopt;
    if (auto *Proved = std::get_if<Safe>(&*Answer)) {
      Proved->Proof->Monitor = {Rounds, Monitored.Variables, Stabilisers};
      return *Proved;
    }
    Earlier = secondsWorked();
    Searches.reset();
    auto *Failed = std::get_if<Unsafe>(&*Answer);
    if (!Failed)
      return std::nullopt;
    if (std::optional<Trace> Lasso = findLasso(System, Failed->Counterexample))
      return Unsafe{std::move(*Lasso)};
    Onward.emplace(System, Stabilisers, std::move(Failed->Counterexample));
    if (Rounds < MostRounds)
      begin(2 * Rounds + 1);
    return std::nullopt;
  }

private:
  std::optional<Verdict> goOnward(const Budget &Limit) {
    Earlier -= Onward->secondsWorked();
    std::optional<Verdict> Answer = Onward->takeTurn(Limit);
    Earlier += Onward->secondsWorked();
    if (Answer && std::holds_alternative<Unknown>(*Answer)) {
      Onward.reset();
      return std::nullopt;
    }
    return Answer;
  }

  void begin(unsigned Bound) {
    counter("liveness.rounds") = Rounds = Bound;
    Monitored = monitorRounds(System, Rounds, Stabilisers);
    Searches.emplace(Monitored.System, Plan);
  }

  const TransitionSystem &System;
  const std::vector<Stabiliser> &Stabilisers;
  std::vector<Role> Plan;
  unsigned Rounds = 0;
  MonitoredSystem Monitored;
  std::optional<Team> Searches;
  std::optional<Continuation> Onward;
  /// The time spent on anything but the current bound.
  double Earlier = 0;
};

/// The search for lassos can answer either way. Counting rounds often proves sooner, and
/// sometimes runs into a lasso.
Verdict decideLiveness(const TransitionSystem &System, std::vector<Role> Plan,
                       const Budget &Limit) {
  // With the time split between two monitors, there is too little for the late joiners.
  std::erase_if(Plan, [](const Role &Part) { return Part.Delay > 0; });
  std::vector<Stabiliser> Stabilisers = findStabilisers(System, Limit.slice(StabilisingSeconds));
  std::optional<MonitoredSystem> Monitored = monitorLassos(System, Stabilisers);
  if (!Monitored)
    return Unknown{"the bit-level engines need a system with finitely many states"};
  std::vector<Role> LassoPlan = Plan;
  for (auto [Counts, Loops] : llvm::zip_equal(Plan, LassoPlan)) {
    if (Counts.Kind == Method::Bmc) {
      Counts.Kind = Loops.Kind = Method::LeapingBmc;
      Loops.Weight *= LassoBmcBoost;
    }
  }
  Team Lassos(Monitored->System, LassoPlan);
  RoundCounting Counting(System, Stabilisers, Plan);
  while (!Limit.isSpent()) {
    if (Counting.isActive() && Counting.secondsWorked() < CountingShare * Lassos.secondsWorked()) {
      if (std::optional<Verdict> Answer = Counting.takeTurn(Limit))
        return std::move(*Answer);
    } else if (std::optional<Verdict> Answer = Lassos.takeTurn(Limit)) {
      if (auto *Proved = std::get_if<Safe>(&*Answer))
        Proved->Proof->Monitor = {std::nullopt, Monitored->Variables, Stabilisers};
      auto *Failed = std::get_if<Unsafe>(&*Answer);
      if (!Failed)
        return std::move(*Answer);
      if (std::optional<Trace> Lasso = findLasso(System, std::move(Failed->Counterexample)))
        return Unsafe{std::move(*Lasso)};
      return Unknown{"the arrays at the two ends of a loop could not be compared"};
    }
  }
  return Unknown{"timeout"};
}

} // namespace

Verdict decide(const TransitionSystem &System, const std::vector<Role> &Plan, const Budget &Limit,
               llvm::function_ref<void(unsigned)> Report) {
  return System.Recurrences.empty() ? decideSafety(System, Plan, Limit, Report)
                                    : decideLiveness(System, Plan, Limit);
}

} // namespace vouch::bit
