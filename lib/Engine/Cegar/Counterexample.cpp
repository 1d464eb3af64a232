#include "Counterexample.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Choices.h"

namespace vouch::cegar {

std::vector<Term> Counterexample::unroll(Namer Name) {
  Reads.clear();
  Failures.clear();
  std::vector<Term> Steps, Facts;
  TermMap Values;
  for (Term Variable : Code.variables())
    Values[Variable] = mkZero(Variable.sort());
  for (auto [Position, Number] : llvm::enumerate(Path)) {
    LocationId At = Explored.nodes()[Number].State.At;
    const Location &Place = Code.cfa().Locations[At];
    Substitution Now(std::exchange(Values, TermMap()));
    for (const Input &Each : Place.Inputs) {
      Reads.push_back({Position, Each.Variable, mkVariable(Each.Variable.sort())});
      Now.bind(Each.Variable, Reads.back().Copy);
    }
    Term &Step = Steps.emplace_back(Now(mkAnd(Facts)));
    if (Position + 1 == Path.size()) {
      for (const CheckCondition &Failure : Place.Failures)
        Failures.push_back({Failure.Check, Now(Failure.Condition)});
      Step = mkAnd(Step, Now(Code.ways(At).front().Condition));
      break;
    }

    const Graph::Node &Next = Explored.nodes()[Path[Position + 1]];
    const Way &Along = Code.ways(At)[Next.WayNumber];
    Step = mkAnd(Step, Now(Along.Condition));
    Facts = Space.describe(Next.State);
    std::erase_if(Facts, [&](Term Fact) {
      std::optional<Assignment> Fixed = fixedBy(Fact);
      if (!Fixed || !Values.try_emplace(Fixed->Variable, Fixed->Value).second)
        return false;
      Step = mkAnd(Step, mkEqual(Now(Along.valueAfter(Fixed->Variable)), Fixed->Value));
      return true;
    });
    for (Term Variable : Code.liveAt(Along.Target))
      if (!Values.contains(Variable))
        Values[Variable] = Name(Position + 1, Variable, Now(Along.valueAfter(Variable)), Step);
    if (!Facts.empty())
      Step = mkAnd(Step, Substitution(Values)(mkAnd(Facts)));
  }
  return Steps;
}

std::optional<Trace> Counterexample::concretise(Solvers &Answers) {
  PhaseTimer Timer("cegar.concretise");
  std::vector<Term> Steps = unroll([](size_t, Term, Term Value, Term &) { return Value; });
  if (llvm::is_contained(Steps, mkFalse()))
    return std::nullopt;
  std::unique_ptr<Solver> Asked = Answers.make();
  Asked->add(liftChoices(mkAnd(Steps)));
  if (!Answers.isSatisfiable(*Asked, {}))
    return std::nullopt;

  Trace Found = {.Check = llvm::find_if(Failures, [&](const CheckCondition &Failure) {
                            return Asked->value(Failure.Condition).isTrue();
                          })->Check};
  auto Next = Reads.begin();
  for (size_t Position = 0; Position < Path.size(); ++Position) {
    Trace::Step Inputs;
    for (; Next != Reads.end() && Next->Position == Position; ++Next)
      Inputs.push_back({Next->Input, Asked->value(Next->Copy)});
    Found.append(std::move(Inputs));
  }
  return Found;
}

Counterexample::Encoding Counterexample::encode() {
  Encoding Result;
  Result.Steps = unroll([&](size_t Position, Term Variable, Term Value, Term &Step) {
    if (auto Same = Result.Versions.find(Value);
        Same != Result.Versions.end() && Same->second.Variable == Variable) {
      Same->second.Last = Position;
      return Value;
    }
    Term Copy = mkVariable(Variable.sort(), Variable.name());
    Result.Versions[Copy] = {Variable, Position, Position};
    Step = mkAnd(Step, mkEqual(Copy, Value));
    return Copy;
  });
  for (Term &Step : Result.Steps)
    Step = liftChoices(Step);
  return Result;
}

} // namespace vouch::cegar
