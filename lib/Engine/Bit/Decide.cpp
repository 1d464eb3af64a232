#include "vouch/Engine/Bit/Decide.h"
#include "vouch/Engine/Bit/Stabilisers.h"
#include "vouch/Model/Liveness.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {
namespace {

/// A bound above the least that holds costs PDR little, and each new bound starts it afresh. It
/// gives up at the second: a count that high is a sign of a lasso.
constexpr unsigned FirstRounds = 127, MostRounds = 1 << 10;
/// BMC is by far the best at finding lassos.
constexpr double LassoBmcBoost = 14;
/// The time for counting rounds, relative to that for lassos. The second holds once no lasso of
/// `LongLasso` steps exists.
constexpr double CountingShare = 0.25, LateCountingShare = 3;
constexpr unsigned LongLasso = 256;
constexpr double StabilisingSeconds = 0.6;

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

/// k-liveness with a bound that doubles each time an execution exceeds it.
class RoundCounting {
public:
  RoundCounting(const TransitionSystem &System, const std::vector<Stabiliser> &Stabilisers,
                std::vector<Role> Searches)
      : System(System), Stabilisers(Stabilisers), Plan(std::move(Searches)) {
    std::erase_if(Plan, [](const Role &Part) {
      return Part.Kind != Method::Pdr && Part.Kind != Method::Interpolation;
    });
    if (!Plan.empty())
      begin(FirstRounds);
  }

  bool isActive() const { return Searches.has_value(); }
  double secondsWorked() const { return Earlier + Searches->secondsWorked(); }

  std::optional<Verdict> takeTurn(const Budget &Limit) {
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
    if (Rounds < MostRounds)
      begin(2 * Rounds + 1);
    return std::nullopt;
  }

private:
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
  for (Role &Part : LassoPlan)
    if (Part.Kind == Method::Bmc)
      Part = {Method::LeapingBmc, Part.Weight * LassoBmcBoost};
  Team Lassos(Monitored->System, LassoPlan);
  RoundCounting Counting(System, Stabilisers, Plan);
  while (!Limit.isSpent()) {
    double Share = Lassos.refutedLeap() < LongLasso ? CountingShare : LateCountingShare;
    if (Counting.isActive() && Counting.secondsWorked() < Share * Lassos.secondsWorked()) {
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
