#include "Derivation.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch::word {

/// Walks \p Route one concrete step at a time, so that no query is larger than a clause.
std::optional<Derivations::Unrolled> Derivations::follow(ArrayRef<Waypoint> Route, TermMap &Model,
                                                         const Budget &Limit) const {
  Unrolled Path;
  TermMap State;
  for (Term Variable : System.Predicates[System.Start].Variables)
    State[Variable] = mkVariable(Variable.sort());
  for (const auto &[Taken, Arrival] : Route) {
    const ClauseSystem::Clause &Each = System.Clauses[Taken.Clause];
    for (Term Input : Each.Inputs)
      State[Input] = mkVariable(Input.sort());
    TermMap Concrete = State;
    for (auto &[Variable, Name] : Concrete)
      Name = Model.lookup_or(Name, Name);
    Term Condition = Each.Guard;
    if (Each.Call)
      Condition =
          mkAnd(Condition, substitutionOf(System.Predicates[Each.Call->Of].Variables,
                                          Each.Call->Arguments)(Facts[Each.Call->Of][Taken.Fact]));
    Substitution After = Each.after(), Now(std::move(Concrete)), Named(State);
    std::unique_ptr<Solver> Prover = makeQuerySolver(Kind);
    if (Prover->check({Now(Condition), Now(After(Arrival))}, Limit) != Satisfiability::Sat)
      return std::nullopt;
    for (Term Variable : concat<const Term>(System.Predicates[Each.Source].Variables, Each.Inputs))
      Model[Named(Variable)] = Prover->value(Now(Variable));
    Path.Links.push_back(Taken);
    Path.Steps.push_back(std::exchange(State, TermMap()));
    Path.Conditions.push_back(Named(Condition));
    for (Term Variable : System.Predicates[Each.Target].Variables) {
      Term Name = State[Variable] =
          &Taken == &Route.back().Taken ? Variable : mkVariable(Variable.sort());
      Model[Name] = Prover->value(Now(After(Variable)));
      Path.Conditions.push_back(mkEqual(Name, Named(After(Variable))));
    }
  }
  return Path;
}

bool Derivations::prove(ArrayRef<Waypoint> Route, const Budget &Limit) {
  ++counter("pdr.facts");
  TermMap Model;
  std::optional<Unrolled> Path = follow(Route, Model, Limit);
  if (!Path)
    return false;
  PredicateId End = System.Clauses[Route.back().Taken.Clause].Target;
  Evaluator ValueOf([&](Term Variable) { return Model.lookup(Variable); });
  auto IsKept = [&](Term Variable) {
    return is_contained(System.Predicates[End].Variables, Variable);
  };
  Facts[End].push_back(mkAnd(project(Path->Conditions, IsKept, ValueOf)));
  Proofs[End].push_back(std::move(*Path));
  return true;
}

bool Derivations::record(const Unrolled &Path, Valuation ValueOf, Trace &Result,
                         const Budget &Limit) const {
  for (auto [Taken, Names] : zip(Path.Links, Path.Steps)) {
    const ClauseSystem::Clause &Each = System.Clauses[Taken.Clause];
    Evaluator Now([&, &Names = Names](Term Variable) { return ValueOf(Names.lookup(Variable)); });
    Trace::Step Inputs;
    for (Term Input : Each.Inputs)
      Inputs.push_back({Input, Now(Input)});
    if (Each.IsStep)
      Result.Steps.push_back(std::move(Inputs));
    for (const CheckCondition &Failure : reverse(Each.Failures))
      if (Now(Failure.Condition).isTrue())
        Result.Check = Failure.Check;
    if (!Each.Call)
      continue;
    const Unrolled &Inner = Proofs[Each.Call->Of][Taken.Fact];
    std::vector<Term> Conditions = Inner.Conditions;
    for (auto [Variable, Argument] :
         zip(System.Predicates[Each.Call->Of].Variables, Each.Call->Arguments))
      Conditions.push_back(mkEqual(Variable, Now(Argument)));
    std::unique_ptr<Solver> Prover = makeQuerySolver(Kind);
    if (Prover->check(mkAnd(Conditions), Limit) != Satisfiability::Sat ||
        !record(Inner, [&](Term T) { return Prover->value(T); }, Result, Limit))
      return false;
  }
  return true;
}

bool Derivations::trace(ArrayRef<Waypoint> Route, Trace &Result, const Budget &Limit) {
  TermMap Model;
  std::optional<Unrolled> Path = follow(Route, Model, Limit);
  Result = {};
  return Path && record(*Path, [&](Term Name) { return Model.lookup(Name); }, Result, Limit);
}

} // namespace vouch::word
