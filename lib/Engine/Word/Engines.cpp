// From a CFA to a search and back. Bit-vectors are first read as integers. That reading forgets
// arrays and what is not linear, so its proofs stand but its traces must be tried; if one is not
// real, the search starts again on the words themselves.
#include "vouch/Engine/Word/Engines.h"
#include "Search.h"
#include "vouch/Model/Execute.h"
#include "vouch/Solver/IntegerReading.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::word {
namespace {

using Searcher = Result (*)(const Goal &, Problem &, const Budget &);

std::vector<Term> termsOf(const ClauseSystem::Clause &Each) {
  std::vector<Term> Terms = {Each.Guard};
  for (const Assignment &Update : Each.Updates)
    Terms.push_back(Update.Value);
  for (const CheckCondition &Failure : Each.Failures)
    Terms.push_back(Failure.Condition);
  if (Each.Call)
    append_range(Terms, Each.Call->Arguments);
  return Terms;
}

class IntegerClauses {
public:
  explicit IntegerClauses(const ClauseSystem &Words)
      : Words(Words), Reading(readingOf(Words)), Numbers{Words} {
    for (ClauseSystem::Predicate &Each : Numbers.System.Predicates) {
      for (Term &Variable : Each.Variables)
        Variable = Reading.read(Variable);
      std::erase(Each.Variables, Term());
      Numbers.Known.push_back(boundsOf(Each.Variables));
    }
    for (ClauseSystem::Clause &Each : Numbers.System.Clauses)
      read(Each);
  }

  const Goal &goal() const { return Numbers; }

  Solution writeBack(Solution Formulas) {
    for (Term &Formula : Formulas)
      Formula = Reading.writeBack(Formula);
    // The start has only the bounds of its variables, within which every word lies.
    Formulas[Words.Start] = mkTrue();
    return Formulas;
  }

  Trace writeBack(Trace Steps) const {
    for (Trace::Step &Inputs : Steps.Steps) {
      erase_if(Inputs,
               [&](const Assignment &Each) { return !InputOrigins.contains(Each.Variable); });
      for (auto &[Variable, Value] : Inputs) {
        Variable = InputOrigins.at(Variable);
        Value = IntegerReading::valueOfSort(Value, Variable.sort());
      }
    }
    return Steps;
  }

private:
  static IntegerReading readingOf(const ClauseSystem &Words) {
    std::vector<Term> Roots;
    std::vector<std::pair<Term, Term>> Alike;
    for (const ClauseSystem::Clause &Each : Words.Clauses) {
      append_range(Roots, termsOf(Each));
      for (const Assignment &Update : Each.Updates)
        Alike.emplace_back(Update.Variable, Update.Value);
      if (Each.Call)
        for (auto [Variable, Argument] :
             zip(Words.Predicates[Each.Call->Of].Variables, Each.Call->Arguments))
          Alike.emplace_back(Variable, Argument);
    }
    return {Roots, Alike};
  }

  Term boundsOf(ArrayRef<Term> Variables) const {
    Term All = mkTrue();
    for (Term Variable : Variables)
      All = mkAnd(All, Reading.boundsOf(Variable));
    return All;
  }

  void read(ClauseSystem::Clause &Each) {
    for (Term Input : Each.Inputs)
      if (Term Number = Reading.read(Input))
        InputOrigins[Number] = Input;
    Each.Guard = Reading.read(Each.Guard);
    for (CheckCondition &Failure : Each.Failures)
      Failure.Condition = Reading.read(Failure.Condition);
    for (Assignment &Update : Each.Updates)
      Update = {Reading.read(Update.Variable), Reading.readAs(Update.Value, Update.Variable)};
    std::erase_if(Each.Updates, [](const Assignment &Update) { return !Update.Variable; });
    if (Each.Call) {
      for (auto [Variable, Argument] :
           zip(Words.Predicates[Each.Call->Of].Variables, Each.Call->Arguments))
        Argument = Reading.readAs(Argument, Variable);
      std::erase(Each.Call->Arguments, Term());
    }
    DenseSet<Term> State(from_range, Numbers.System.Predicates[Each.Source].Variables);
    Each.Inputs = freeVariables(termsOf(Each));
    std::erase_if(Each.Inputs, [&](Term Variable) { return State.contains(Variable); });
    Each.Guard = mkAnd(Each.Guard, boundsOf(Each.Inputs));
  }

  const ClauseSystem &Words;
  IntegerReading Reading;
  Goal Numbers;
  TermMap InputOrigins;
};

Result solve(Searcher Search, const Cfa &Automaton, const ClauseSystem &System, Problem &Task,
             const Budget &Limit) {
  std::vector<Term> Terms;
  for (const ClauseSystem::Clause &Each : System.Clauses)
    append_range(Terms, termsOf(Each));
  bool TakesIntegers = Task.solverKind() == SolverKind::Auto || Task.solverKind() == SolverKind::Z3;
  if (TakesIntegers && IntegerReading::suits(Terms)) {
    IntegerClauses Numbers(System);
    Result Found = Search(Numbers.goal(), Task, Limit);
    if (auto *Formulas = std::get_if<Solution>(&Found))
      return Numbers.writeBack(std::move(*Formulas));
    if (auto *Guess = std::get_if<Trace>(&Found))
      if (Trace Steps = Numbers.writeBack(std::move(*Guess));
          !errorToBool(execute(Automaton, Steps)))
        return Steps;
    ++counter("word.readings-given-up");
  }
  return Search({System, std::vector(System.Predicates.size(), mkTrue())}, Task, Limit);
}

Verdict solveFlat(Searcher Search, Problem &Task, const Budget &Limit) {
  const SystemView &View = *Task.view();
  Result Found = solve(Search, View.flat(), clausesOf(View.flat()), Task, Limit);
  if (auto *Steps = std::get_if<Trace>(&Found))
    return Unsafe{View.liftFlat(*Steps)};
  if (auto *Stopped = std::get_if<Unknown>(&Found))
    return *Stopped;
  Term Invariant = mkTrue();
  for (LocationId At : View.system().Locations)
    for (Term Lemma : conjuncts(std::get<Solution>(Found)[At]))
      Invariant = mkAnd(Invariant, mkImplies(View.system().isAt(At), Lemma));
  return Safe{Certificate{Invariant}};
}

bool hasRecurrences(const Cfa &Automaton) {
  return any_of(Automaton.Locations,
                [](const Location &Place) { return !Place.Recurrences.empty(); });
}

constexpr const char *OnlySafety = "the word-level engines decide only safety";

} // namespace

Verdict runPdrForSolution(Problem &Task, const Budget &Limit) {
  if (hasRecurrences(Task.cfa()))
    return Unknown{OnlySafety};
  ClauseSystem System = clausesOf(Task.cfa());
  Result Found = solve(searchWithPdr, Task.cfa(), System, Task, Limit);
  if (auto *Steps = std::get_if<Trace>(&Found))
    return Unsafe{std::move(*Steps)};
  if (auto *Stopped = std::get_if<Unknown>(&Found))
    return *Stopped;
  Certificate Proof;
  for (auto [Each, Formula] : zip(System.Predicates, std::get<Solution>(Found)))
    Proof.Solution.push_back({Each.Variables, Formula});
  return Safe{std::move(Proof)};
}

Verdict runPdr(Problem &Task, const Budget &Limit) {
  if (hasRecurrences(Task.cfa()) || !Task.view())
    return runPdrForSolution(Task, Limit);
  return solveFlat(searchWithPdr, Task, Limit);
}

Verdict runInterpolation(Problem &Task, const Budget &Limit) {
  if (hasRecurrences(Task.cfa()))
    return Unknown{OnlySafety};
  if (!Task.view())
    return Unknown{"interpolation needs a program without recursion"};
  return solveFlat(searchWithInterpolants, Task, Limit);
}

} // namespace vouch::word
