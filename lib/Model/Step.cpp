#include "vouch/Model/Step.h"
#include "vouch/Term/Build.h"

namespace vouch {

StepEvaluator::StepEvaluator(const Cfa &Automaton) : Automaton(Automaton) {
  auto Enter = [&](Term Variable, Role Is, uint32_t Slot) {
    if (Variable.id() >= Nodes.size())
      Nodes.resize(Variable.id() + 1);
    Nodes[Variable.id()].Is = Is;
    Nodes[Variable.id()].Slot = Slot;
  };
  for (auto [Slot, Variable] : llvm::enumerate(Automaton.Globals))
    Enter(Variable, Role::Global, Slot);
  for (const Procedure &P : Automaton.Procedures)
    for (auto [Slot, Variable] : llvm::enumerate(P.Locals))
      Enter(Variable, Role::Local, Slot);
  for (const Location &L : Automaton.Locations)
    for (const Input &Read : L.Inputs)
      Enter(Read.Variable, Role::Input, 0);
}

Valuation StepEvaluator::start() const {
  return {Variables(Automaton.Globals.size()), Variables(Automaton.main().Locals.size())};
}

void StepEvaluator::begin(const Valuation &State, llvm::function_ref<Value(Term)> Inputs) {
  Before = &State;
  InputValue = Inputs;
  if (++Step == 0) {
    for (Node &N : Nodes)
      N.Step = 0;
    Step = 1;
  }
}

Index StepEvaluator::partsOf(Term Whole) {
  if (!Whole.sort().isBits() || Whole.width() <= ObjectBits)
    return {Term(), Whole};
  auto [Known, IsNew] = Parts.try_emplace(Whole);
  if (IsNew)
    Known->second = Index::split(Whole);
  return Known->second;
}

Index StepEvaluator::knownIndex(Term Whole) {
  Index At = partsOf(Whole);
  return {At.Object ? knownTerm(At.Object) : Term(), knownTerm(At.Offset)};
}

/// An operand that must be evaluated before \p T can be, if any.
Term StepEvaluator::missingOperand(Term T) {
  auto IsMissing = [&](Term Operand) {
    if (Operand.id() >= Nodes.size() && !Operand.isConstant())
      Nodes.resize(Operand.id() + 1);
    return !isDone(Operand);
  };
  switch (T.op()) {
  case Op::Ite:
    if (IsMissing(T[0]))
      return T[0];
    if (Term Condition = knownTerm(T[0]); Condition.isConstant()) {
      Term Chosen = T[Condition.isTrue() ? 1 : 2];
      return IsMissing(Chosen) ? Chosen : Term();
    }
    break;
  case Op::And:
    for (Term Operand : T.operands())
      if (!IsMissing(Operand) && knownTerm(Operand).isFalse())
        return {};
    break;
  case Op::Select:
  case Op::Store:
    for (auto [Position, Operand] : llvm::enumerate(T.operands())) {
      Index At = Position == 1 ? partsOf(Operand) : Index{Term(), Operand};
      for (Term Part : {At.Object, At.Offset})
        if (Part && IsMissing(Part))
          return Part;
    }
    return {};
  default:
    break;
  }
  for (Term Operand : T.operands())
    if (IsMissing(Operand))
      return Operand;
  return {};
}

Value StepEvaluator::compute(Term T) {
  switch (T.op()) {
  case Op::Variable: {
    const Node &N = Nodes[T.id()];
    if (N.Is == Role::Input)
      return InputValue(T);
    return N.Is == Role::Other ? T
                               : (N.Is == Role::Global ? Before->Globals : Before->Locals)[N.Slot];
  }
  case Op::Ite: {
    Term Condition = knownTerm(T[0]);
    if (Condition.isConstant())
      return known(T[Condition.isTrue() ? 1 : 2]);
    return Value::choose(Condition, known(T[1]), known(T[2]));
  }
  case Op::And:
    return isDone(T[0]) && isDone(T[1]) ? mkAnd(knownTerm(T[0]), knownTerm(T[1])) : mkFalse();
  case Op::Select:
    return Arrays.read(known(T[0]).array(T[0].sort()), knownIndex(T[1]));
  case Op::Store: {
    ArrayValue Array = known(T[0]).array(T.sort());
    Arrays.write(Array, knownIndex(T[1]), knownTerm(T[2]));
    return Array;
  }
  case Op::Splice: {
    ArrayValue Array = known(T[0]).array(T.sort());
    Arrays.splice(Array, Index::split(knownTerm(T[1])), knownTerm(T[2]),
                  known(T[3]).array(T.sort()), Index::split(knownTerm(T[4])));
    return Array;
  }
  default: {
    llvm::SmallVector<Term, 3> Operands;
    for (Term Operand : T.operands())
      Operands.push_back(knownTerm(Operand));
    return rebuild(T, Operands);
  }
  }
}

const Value &StepEvaluator::valueOf(Term Root) {
  if (Root.id() >= Nodes.size())
    Nodes.resize(Root.id() + 1);
  if (Root.isConstant())
    return Nodes[Root.id()].Result = Root;
  if (!isDone(Root))
    Stack.push_back(Root);
  while (!Stack.empty()) {
    Term T = Stack.back();
    if (Term Missing = missingOperand(T)) {
      Stack.push_back(Missing);
      continue;
    }
    Value Result = compute(T);
    Nodes[T.id()].Result = std::move(Result);
    Nodes[T.id()].Step = Step;
    Stack.pop_back();
    ++Work;
  }
  return Nodes[Root.id()].Result;
}

StepEvaluator::Effects StepEvaluator::effectsOf(const Edge &Along) {
  Effects New;
  for (const Assignment &Update : Along.Updates)
    New.push_back(valueOf(Update.Value));
  if (Along.Callee)
    for (Term Argument : Along.Callee->Arguments)
      New.push_back(valueOf(Argument));
  return New;
}

void StepEvaluator::assign(Term Variable, Value New, Valuation &State) const {
  const Node &N = Nodes[Variable.id()];
  (N.Is == Role::Global ? State.Globals : State.Locals).set(N.Slot, std::move(New));
}

Variables StepEvaluator::apply(const Edge &Along, Effects New, Valuation &State) const {
  Value *Next = New.begin();
  for (const Assignment &Update : Along.Updates)
    assign(Update.Variable, std::move(*Next++), State);
  if (!Along.Callee)
    return {};
  const Procedure &Callee = Automaton.Procedures[Along.Callee->Callee];
  Variables CallerLocals = std::exchange(State.Locals, Variables(Callee.Locals.size()));
  for (Term Parameter : Callee.Parameters)
    assign(Parameter, std::move(*Next++), State);
  return CallerLocals;
}

void StepEvaluator::finishCall(const Call &Made, Variables CallerLocals, Valuation &State) const {
  Variables CalleeLocals = std::exchange(State.Locals, std::move(CallerLocals));
  for (auto [To, From] : llvm::zip_equal(Made.Results, Automaton.Procedures[Made.Callee].Results))
    assign(To, CalleeLocals[slotOf(From)], State);
}

} // namespace vouch
