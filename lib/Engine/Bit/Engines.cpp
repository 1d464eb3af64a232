#include "vouch/Engine/Bit/Engines.h"
#include "vouch/Engine/Bit/Decide.h"

namespace vouch::bit {

static constexpr PdrOptions Dynamic = {{.IsDynamic = true, .Seed = 2}};
static constexpr PdrOptions WithInternalSignals = {{.IsDynamic = true, .Seed = 3}, true};
static constexpr PdrOptions WithAbstraction = {{.IsDynamic = true, .Seed = 4}, false, true};

static Verdict runPlan(Problem &Task, std::vector<Role> Plan, const Budget &Limit) {
  const SystemView *View = Task.view();
  if (!View)
    return Unknown{"the bit-level engines cannot follow recursion or inline this many calls"};
  for (Role &Part : Plan)
    Part.Settings.ChecksSteps = Task.checksSteps();
  // In a program a step runs from one loop head to the next, which is no count of any loop's turns.
  bool StepsAreTurns = !View->system().Counter;
  Verdict Answer = decide(View->system(), Plan, Limit, [&](unsigned SafeSteps) {
    if (StepsAreTurns)
      Task.report({.BugFreeDepth = SafeSteps - 1});
  });
  if (auto *Failed = std::get_if<Unsafe>(&Answer))
    Failed->Counterexample = View->lift(Failed->Counterexample);
  return Answer;
}

Verdict runTeam(Problem &Task, const Budget &Limit) {
  return runPlan(Task,
                 {{Method::Bmc, 3},
                  {Method::Pdr, 6, 0, Dynamic},
                  {Method::Simulation, 1},
                  {Method::Induction, 1, 0.1},
                  {Method::Merging, 3},
                  {Method::Pdr, 2.5, 0.6, WithInternalSignals},
                  {Method::Pdr, 1.5, 1.2, WithAbstraction}},
                 Limit);
}

Verdict runPdr(Problem &Task, const Budget &Limit) {
  return runPlan(Task,
                 {{Method::Pdr, 6, 0, Dynamic},
                  {Method::Merging, 3},
                  {Method::Pdr, 2.5, 0.6, WithInternalSignals},
                  {Method::Pdr, 1.5, 1.2, WithAbstraction}},
                 Limit);
}

Verdict runBmc(Problem &Task, const Budget &Limit) { return runPlan(Task, {{Method::Bmc}}, Limit); }

Verdict runKInduction(Problem &Task, const Budget &Limit) {
  return runPlan(Task, {{Method::Bmc}, {Method::Induction}, {Method::Merging}}, Limit);
}

Verdict runInterpolation(Problem &Task, const Budget &Limit) {
  return runPlan(Task, {{Method::Interpolation}}, Limit);
}

Verdict runSimulation(Problem &Task, const Budget &Limit) {
  return runPlan(Task, {{Method::Simulation}}, Limit);
}

} // namespace vouch::bit
