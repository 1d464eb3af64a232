#include "ClauseOracle.h"
#include "vouch/Engine/Pdr/StepChecker.h"
#include "vouch/Engine/Word/Engines.h"

using namespace llvm;

namespace vouch::word {
namespace {

/// A formula for each predicate, or else a trace or no answer.
using Result = std::variant<std::vector<Term>, Trace, Unknown>;

Result solve(Problem &Task, const ClauseSystem &System, const Budget &Limit) {
  ClauseOracle Oracle(System, Task.solverKind());
  pdr::Pdr Search(Oracle, {.Generalisation = {}});
  Oracle.attach(Search.frames());
  pdr::Outcome End = Search.run(Limit);
  if (End == pdr::Outcome::Proved)
    return Oracle.solution(Search.invariant());
  if (End == pdr::Outcome::Refuted)
    return Oracle.counterexample();
  return Unknown{Oracle.reasonUnknown()};
}

} // namespace

Verdict runPdrForSolution(Problem &Task, const Budget &Limit) {
  ClauseSystem System = clausesOf(Task.cfa());
  Result Found = solve(Task, System, Limit);
  if (auto *Steps = std::get_if<Trace>(&Found))
    return Unsafe{std::move(*Steps)};
  if (auto *Stopped = std::get_if<Unknown>(&Found))
    return *Stopped;
  Certificate Proof;
  for (auto [Each, Formula] : zip(System.Predicates, std::get<0>(Found)))
    Proof.Solution.push_back({Each.Variables, Formula});
  return Safe{std::move(Proof)};
}

Verdict runPdr(Problem &Task, const Budget &Limit) {
  const SystemView *View = Task.view();
  if (!View)
    return runPdrForSolution(Task, Limit);
  Result Found = solve(Task, clausesOf(View->flat()), Limit);
  if (auto *Steps = std::get_if<Trace>(&Found))
    return Unsafe{View->liftFlat(*Steps)};
  if (auto *Stopped = std::get_if<Unknown>(&Found))
    return *Stopped;
  Term Invariant = mkTrue();
  for (LocationId At : View->system().Locations)
    for (Term Lemma : conjuncts(std::get<0>(Found)[At]))
      Invariant = mkAnd(Invariant, mkImplies(View->system().isAt(At), Lemma));
  return Safe{Certificate{Invariant}};
}

} // namespace vouch::word
