#include "Search.h"
#include "ClauseOracle.h"
#include "vouch/Engine/Pdr/StepChecker.h"
#include "vouch/Model/Unrolling.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Solver/WordInterpolation.h"

using namespace llvm;

namespace vouch::word {

static constexpr unsigned Overshoot = 2;

static Term numberFor(PredicateId Id) { return mkRational(Sort::integer(), static_cast<int>(Id)); }

Term isAt(const TransitionSystem &Loop, PredicateId Id) {
  return mkEqual(Loop.Counter, numberFor(Id));
}

TransitionSystem systemOf(const Goal &Given) {
  const ClauseSystem &System = Given.System;
  TransitionSystem Loop = {.InitialConstraint = mkTrue(),
                           .Constraint = mkFalse(),
                           .Counter = mkVariable(Sort::integer(), "location")};
  MapVector<Term, Term> Next;
  Next[Loop.Counter] = Loop.Counter;
  for (const ClauseSystem::Predicate &Each : System.Predicates)
    for (Term Variable : Each.Variables)
      Next[Variable] = Variable;
  SetVector<Term> Inputs;
  for (const ClauseSystem::Clause &Each : System.Clauses) {
    assert(!Each.Call);
    Inputs.insert_range(Each.Inputs);
    Term IsTaken = mkAnd({isAt(Loop, Each.Source), Given.Known[Each.Source], Each.Guard});
    for (const CheckCondition &Failure : Each.Failures)
      Loop.Failures.push_back({Failure.Check, mkAnd(IsTaken, Failure.Condition)});
    if (Each.Target == System.Error)
      continue;
    Loop.Constraint = mkOr(Loop.Constraint, IsTaken);
    Next[Loop.Counter] = mkIte(IsTaken, numberFor(Each.Target), Next[Loop.Counter]);
    for (const Assignment &Update : Each.Updates)
      Next[Update.Variable] = mkIte(IsTaken, Update.Value, Next[Update.Variable]);
  }
  for (auto [Variable, Value] : Next)
    Loop.States.push_back(
        {Variable, Variable == Loop.Counter ? numberFor(System.Start) : Term(), Value});
  Loop.Inputs.assign(Inputs.begin(), Inputs.end());
  return Loop;
}

Result searchWithPdr(const Goal &Given, Problem &Task, const Budget &Limit) {
  ClauseOracle Oracle(Given.System, Task.solverKind());
  pdr::Pdr Search(Oracle, {.Generalisation = {}, .Overshoot = Overshoot});
  Oracle.attach(Search.frames());
  for (auto [Id, Formula] : enumerate(Given.Known))
    Oracle.assume(Id, Formula);

  TransitionSystem Loop;
  std::optional<pdr::StepChecker> Checker;
  if (Task.checksSteps() &&
      none_of(Given.System.Clauses, [](const auto &Each) { return Each.Call.has_value(); })) {
    Loop = systemOf(Given);
    auto Meaning = [&](const pdr::Cube &States) {
      return mkAnd(isAt(Loop, States.Location), Oracle.formulaOf(States));
    };
    Checker.emplace(Loop, pdr::StepChecker::Meanings{Meaning, isAt(Loop, Given.System.Start)});
    Checker->watch(Search);
  }
  pdr::Outcome End = Search.run(Limit);
  if (End == pdr::Outcome::Proved)
    return Oracle.solution(Search.invariant());
  if (End == pdr::Outcome::Refuted)
    return Oracle.counterexample();
  return Unknown{Oracle.reasonUnknown()};
}

namespace {

/// McMillan's interpolation-based model checking. An interpolant between one step from some states
/// and a failure within `Depth` more steps has the image of those states. Images are added up until
/// none is new, or until they are too coarse, when the depth grows.
class Interpolator {
public:
  Interpolator(const Goal &Given, Problem &Task, const Budget &Limit)
      : Given(Given), Task(Task), Limit(Limit), Loop(systemOf(Given)),
        Future(Loop, Unrolling::From::Anywhere) {
    for (Term Input : Loop.Inputs)
      Earlier.bind(Input, mkVariable(Input.sort()));
    for (const TransitionSystem::State &Each : Loop.States)
      Earlier.bind(Each.Variable, mkVariable(Each.Variable.sort()));
    Step = Earlier(Loop.Constraint);
    for (const TransitionSystem::State &Each : Loop.States)
      Step = mkAnd(Step, mkEqual(Each.Variable, Earlier(Each.Next)));
  }

  Result run() {
    Term Initial = isAt(Loop, Given.System.Start);
    std::unique_ptr<Solver> Bounded = makeQuerySolver(Task.solverKind());
    for (size_t Depth = 0;; ++Depth) {
      Satisfiability Answer = Bounded->check({Initial, failsWithin(Depth + 1)}, Limit);
      if (Answer == Satisfiability::Sat)
        return traceOf(*Bounded);
      if (Answer == Satisfiability::Unknown)
        return Unknown{Bounded->reasonUnknown()};
      if (Term Invariant = closeUnderSteps(Initial, failsWithin(Depth)))
        return solutionOf(Invariant);
    }
  }

private:
  Term failsWithin(size_t Depth) {
    Term Fails = mkFalse();
    for (size_t At = Depth + 1; At-- != 0;)
      Fails = mkOr(Future.at(At, Loop.fails()), mkAnd(Future.at(At, Loop.Constraint), Fails));
    return Fails;
  }

  Term closeUnderSteps(Term Reached, Term Fails) {
    std::unique_ptr<Solver> Unreached = makeQuerySolver(Task.solverKind());
    for (Term Frontier = Reached;; Reached = mkOr(Reached, Frontier)) {
      Unreached->add(mkNot(Frontier));
      Term Image = mkAnd(Earlier(Frontier), Step);
      if (Unreached->check(Image, Limit) == Satisfiability::Unsat)
        return Reached;
      Interpolation Found = interpolateWords({Image, Fails}, Task.solverKind(), Limit);
      if (Found.Answer != Satisfiability::Unsat)
        return {};
      Frontier = Found.Interpolants.front();
    }
  }

  Trace traceOf(Solver &Model) {
    Trace Steps;
    for (size_t At = 0;; ++At) {
      Trace::Step &Inputs = Steps.Steps.emplace_back();
      for (Term Input : Loop.Inputs)
        Inputs.push_back({Input, Model.value(Future.at(At, Input))});
      for (const CheckCondition &Failure : Loop.Failures)
        if (Model.value(Future.at(At, Failure.Condition)).isTrue()) {
          Steps.Check = Failure.Check;
          return Steps;
        }
    }
  }

  /// A projection has only variables that matter, so at a predicate it has only that one's.
  Solution solutionOf(Term Invariant) const {
    Solution Formulas;
    for (auto [Id, Known] : enumerate(Given.Known))
      Formulas.push_back(mkAnd(Known, Substitution({{Loop.Counter, numberFor(Id)}})(Invariant)));
    return Formulas;
  }

  const Goal &Given;
  Problem &Task;
  const Budget &Limit;
  TransitionSystem Loop;
  Unrolling Future;
  Substitution Earlier;
  /// From the earlier copy of the state to the state.
  Term Step;
};

} // namespace

Result searchWithInterpolants(const Goal &Given, Problem &Task, const Budget &Limit) {
  return Interpolator(Given, Task, Limit).run();
}

} // namespace vouch::word
