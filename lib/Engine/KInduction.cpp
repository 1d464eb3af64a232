// k-induction: no failure within k steps of the start, and none after k steps without one.
#include "Invariants/Intervals.h"
#include "vouch/Engine/Engine.h"
#include "vouch/Model/Unrolling.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch {

Verdict runKInduction(Problem &Task, const Budget &Limit) {
  const SystemView *View = Task.view();
  if (!View)
    return Unknown{"k-induction cannot follow recursion or inline this many calls"};
  const TransitionSystem &System = View->system();
  if (!System.Recurrences.empty())
    return Unknown{"k-induction does not decide liveness"};

  Unrolling Base(System, Unrolling::From::Initial), Step(System, Unrolling::From::Anywhere);
  std::unique_ptr<Solver> BaseSolver = makeSolver(Task.solverKind()),
                          StepSolver = makeSolver(Task.solverKind());
  Term Fails = System.fails(), Invariant = interpretAbstractly(View->flat(), Limit).formula(System);
  BaseSolver->add(Base.initial());
  for (unsigned Depth = 0;; ++Depth, ++counter("kind.depth")) {
    for (Term Proved : Task.receive()) {
      Invariant = mkAnd(Invariant, Proved);
      for (unsigned Earlier = 0; Earlier < Depth; ++Earlier)
        StepSolver->add(Step.at(Earlier, Proved));
    }
    StepSolver->add(Step.at(Depth, Invariant));
    Satisfiability Answer = StepSolver->check({Step.at(Depth, Fails)}, Limit);
    if (Answer == Satisfiability::Unsat)
      return Safe{Certificate{Invariant, Depth}};
    if (Answer == Satisfiability::Unknown)
      return Unknown{StepSolver->reasonUnknown()};
    StepSolver->add(Step.at(Depth, mkAnd(System.Constraint, mkNot(Fails))));

    Answer = BaseSolver->check({Base.at(Depth, Fails)}, Limit);
    if (Answer == Satisfiability::Sat)
      return Unsafe{
          View->lift(Base.trace(Depth + 1, [&](Term T) { return BaseSolver->value(T); }))};
    if (Answer == Satisfiability::Unknown)
      return Unknown{BaseSolver->reasonUnknown()};
    BaseSolver->add(Base.at(Depth, mkAnd(System.Constraint, mkNot(Fails))));
    Task.report({.BugFreeDepth = Depth});
  }
}

} // namespace vouch
