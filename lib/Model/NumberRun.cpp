#include "NumberRun.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Linear.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {

static Rational truth(bool Holds) { return Holds ? 1 : 0; }

static Rational numberFor(Term Constant) {
  return Constant.sort().isBool() ? truth(Constant.isTrue()) : numberOf(Constant);
}

std::optional<NumberRun> NumberRun::compile(const Cfa &Automaton) {
  if (Automaton.Procedures.size() != 1)
    return std::nullopt;
  NumberRun Run(Automaton);
  for (const Location &Place : Automaton.Locations) {
    std::vector<Term> Roots = Place.terms();
    for (const Input &Read : Place.Inputs)
      Run.InputVariables.insert(Roots.emplace_back(Read.Variable));
    for (const Edge &Out : Place.Edges)
      append_range(Roots, map_range(Out.Updates, [](const Assignment &To) { return To.Variable; }));
    std::vector<Operation> &Operations = Run.Code.emplace_back();
    for (Term T : topologicalOrder(Roots)) {
      if (!T.sort().isBool() && !T.sort().isArithmetic())
        return std::nullopt;
      if (Run.Slots.try_emplace(T, Run.Values.size()).second)
        Run.Values.push_back(T.isConstant() ? numberFor(T) : 0);
      if (T.operands().empty())
        continue;
      Operation &New = Operations.emplace_back(T.op(), T.sort() == Sort::real(), Run.Slots.at(T));
      for (auto [Operand, Slot] : zip_first(T.operands(), New.Operands))
        Slot = Run.Slots.at(Operand);
    }
  }
  return Run;
}

Rational NumberRun::compute(const Operation &Step) const {
  const Rational &A = Values[Step.Operands[0]], &B = Values[Step.Operands[1]];
  switch (Step.Operator) {
  case Op::Not:
    return truth(A.isZero());
  case Op::And:
    return truth(!A.isZero() && !B.isZero());
  case Op::Ite:
    return A.isZero() ? Values[Step.Operands[2]] : B;
  case Op::Equal:
    return truth(A == B);
  case Op::LessEqual:
    return truth(A <= B);
  case Op::Add:
    return A + B;
  case Op::Mul:
    return A * B;
  case Op::Neg:
    return -A;
  case Op::Div:
    if (B.isZero())
      return B;
    return Step.IsReal ? A / B : (A / B.abs()).floor() * B.sign();
  case Op::Mod:
    return B.isZero() ? A : A.modulo(B.abs());
  case Op::ToInt:
    return A.floor();
  default:
    assert(Step.Operator == Op::ToReal);
    return A;
  }
}

void NumberRun::begin(LocationId At, const Trace::Step &Inputs) {
  for (const Input &Read : Automaton->Locations[At].Inputs)
    valueOf(Read.Variable) = 0;
  for (auto [Variable, Value] : Inputs)
    if (InputVariables.contains(Variable))
      valueOf(Variable) = numberFor(Value);
  for (const Operation &Step : Code[At])
    Values[Step.Result] = compute(Step);
}

std::optional<LocationId> NumberRun::advance(const Location &Here) {
  auto Taken = find_if(Here.Edges, [&](const Edge &Out) { return !valueOf(Out.Guard).isZero(); });
  if (Taken == Here.Edges.end() || valueOf(Here.Assumption).isZero())
    return std::nullopt;
  SmallVector<Rational, 16> New;
  for (const Assignment &Update : Taken->Updates)
    New.push_back(valueOf(Update.Value));
  for (auto [Update, Value] : zip_equal(Taken->Updates, New))
    valueOf(Update.Variable) = std::move(Value);
  return Taken->Target;
}

bool NumberRun::follow(const Trace &Steps, StepObserver Observer) {
  auto AsTerm = [&](Term Variable) {
    if (!Slots.contains(Variable))
      return Term();
    const Rational &Value = valueOf(Variable);
    return Variable.sort().isBool() ? mkBool(!Value.isZero()) : mkRational(Variable.sort(), Value);
  };
  std::optional<LocationId> At = Automaton->main().Entry;
  uint64_t Number = 0, Length = Steps.length();
  for (const Trace::Step &Inputs : Steps.Steps)
    for (uint64_t End = Number + Inputs.Count; At && Number < End; ++Number) {
      const Location &Here = Automaton->Locations[*At];
      begin(*At, Inputs);
      if (Observer)
        Observer(Number, *At, [&](Term T) { return Evaluator(AsTerm)(T); });
      if (Number + 1 == Length)
        return any_of(Here.Failures, [&](const CheckCondition &Failure) {
          return Failure.Check == Steps.Check && !valueOf(Failure.Condition).isZero();
        });
      At = advance(Here);
    }
  return false;
}

} // namespace vouch
