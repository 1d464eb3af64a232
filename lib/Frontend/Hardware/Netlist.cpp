#include "vouch/Frontend/Hardware/Netlist.h"

using namespace llvm;

namespace vouch::hardware {

Netlist::Netlist() : Nodes(1), Constants{APInt(1, 0)} {}

std::optional<APInt> Netlist::constantOf(Signal S) const {
  const Node &Of = Nodes[S.node()];
  if (Of.Kind != Gate::Constant)
    return std::nullopt;
  return S.isInverted() ? ~Constants[Of.Parameter] : Constants[Of.Parameter];
}

Signal Netlist::add(const Node &New) {
  Nodes.push_back(New);
  return Signal::of(Nodes.size() - 1);
}

Signal Netlist::addFolded(const Node &New) {
  auto IsConstant = [&](Signal S) { return !S || Nodes[S.node()].Kind == Gate::Constant; };
  auto [A, B, Unused] = New.Operands;
  if (!IsConstant(A) || !IsConstant(B))
    return add(New);
  return constant(evaluate(New, *constantOf(A), B ? *constantOf(B) : APInt()));
}

Signal Netlist::addInput(Shape Type, std::string Name) {
  Signal New = add({Gate::Input, Type, {}, static_cast<uint32_t>(Inputs.size())});
  Inputs.push_back({New, std::move(Name)});
  return New;
}

Signal Netlist::addRegister(Shape Type, std::string Name, Signal Initial) {
  Signal New = add({Gate::State, Type, {}, static_cast<uint32_t>(Registers.size())});
  Registers.push_back({New, std::move(Name), Initial});
  return New;
}

Signal Netlist::delay(Signal S, std::string Name, Signal Initial) {
  Signal New = addRegister(shapeOf(S), std::move(Name), Initial);
  Registers.back().Next = S;
  return New;
}

Signal Netlist::firstCycle() {
  if (!FirstCycle)
    FirstCycle = delay(Signal::boolean(false), "first_cycle", Signal::boolean(true));
  return FirstCycle;
}

Signal Netlist::addElement(Element New) {
  Switches.emplace_back(addInput({}, "switch"), Elements.size());
  Elements.push_back(std::move(New));
  return Switches.back().first;
}

Signal Netlist::addElement(Element New, Signal Own) {
  Signal IsFree = addElement(std::move(New));
  return ite(IsFree, addInput(shapeOf(Own), "free"), Own);
}

Signal Netlist::constant(const APInt &Value) {
  if (Value.getBitWidth() == 1)
    return Signal::boolean(Value.isOne());
  Constants.push_back(Value);
  auto Index = static_cast<uint32_t>(Constants.size() - 1);
  return add({Gate::Constant, {Value.getBitWidth()}, {}, Index});
}

Signal Netlist::constant(unsigned Width, uint64_t Value) {
  return constant(APInt(64, Value).zextOrTrunc(Width));
}

Signal Netlist::apply(Gate Kind, Signal A, Signal B) {
  assert(shapeOf(A) == shapeOf(B) && "operands differ in shape");
  if (Kind == Gate::And || Kind == Gate::Or) {
    Signal Dominant = Signal::boolean(Kind == Gate::Or);
    if (A == Dominant || B == ~Dominant || A == B)
      return A;
    if (B == Dominant || A == ~Dominant)
      return B;
  }
  return addFolded({Kind, Kind >= Gate::Equal ? Shape() : shapeOf(A), {A, B}});
}

Signal Netlist::ite(Signal Condition, Signal Then, Signal Else) {
  assert(shapeOf(Condition) == Shape() && shapeOf(Then) == shapeOf(Else));
  if (Condition.isTrue() || Then == Else)
    return Then;
  if (Condition.isFalse())
    return Else;
  if (Then.isTrue() && Else.isFalse())
    return Condition;
  return add({Gate::Ite, shapeOf(Then), {Condition, Then, Else}});
}

Signal Netlist::concat(Signal High, Signal Low) {
  return addFolded({Gate::Concat, {widthOf(High) + widthOf(Low)}, {High, Low}});
}

Signal Netlist::slice(Signal A, unsigned Low, unsigned Width) {
  assert(Width > 0 && Low + Width <= widthOf(A) && "the slice is out of range");
  return Width == widthOf(A) ? A : addFolded({Gate::Slice, {Width}, {A}, Low});
}

Signal Netlist::resize(Signal A, unsigned Width, bool IsSigned) {
  if (Width <= widthOf(A))
    return slice(A, 0, Width);
  return addFolded({IsSigned ? Gate::SignExtend : Gate::ZeroExtend, {Width}, {A}});
}

Signal Netlist::negate(Signal A) { return apply(Gate::Sub, constant(widthOf(A), 0), A); }

Signal Netlist::isNonZero(Signal A) {
  return widthOf(A) == 1 ? A : ~equal(A, constant(widthOf(A), 0));
}

Signal Netlist::parity(Signal A) {
  Signal Sum = bit(A, 0);
  for (unsigned Index = 1; Index < widthOf(A); ++Index)
    Sum = apply(Gate::Xor, Sum, bit(A, Index));
  return Sum;
}

Signal Netlist::read(Signal Array, Signal Index) {
  return add({Gate::Read, {widthOf(Array)}, {Array, Index}});
}

Signal Netlist::write(Signal Array, Signal Index, Signal Element) {
  return add({Gate::Write, shapeOf(Array), {Array, Index, Element}});
}

Signal Netlist::fill(unsigned IndexWidth, Signal Element) {
  return add({Gate::Fill, {widthOf(Element), IndexWidth}, {Element}});
}

std::optional<std::vector<NodeId>> Netlist::initialOrder() const {
  enum Mark : uint8_t { New, Open, Done };
  std::vector<Mark> Marks(Nodes.size(), New);
  std::vector<NodeId> Order;
  std::vector<NodeId> Stack;
  for (const Register &Each : reverse(Registers))
    Stack.push_back(Each.Value.node());
  while (!Stack.empty()) {
    NodeId Id = Stack.back();
    if (Marks[Id] != New) {
      Stack.pop_back();
      if (std::exchange(Marks[Id], Done) == Open)
        Order.push_back(Id);
      continue;
    }
    Marks[Id] = Open;
    const Node &Top = Nodes[Id];
    if (Top.Kind == Gate::Input)
      return std::nullopt;
    std::array<Signal, 3> Needs = Top.Operands;
    if (Top.Kind == Gate::State && !Registers[Top.Parameter].startsArbitrary())
      Needs[0] = Registers[Top.Parameter].Initial;
    for (Signal Need : Needs) {
      if (Need && Marks[Need.node()] == Open)
        return std::nullopt;
      if (Need && Marks[Need.node()] == New)
        Stack.push_back(Need.node());
    }
  }
  return Order;
}

void Netlist::deferInitialValues() {
  if (initialOrder())
    return;
  Signal First = firstCycle();
  for (Register &Each : Registers) {
    if (!Each.Initial || constantOf(Each.Initial))
      continue;
    Each.IsDeferred = true;
    Constraints.push_back(either(~First, equal(Each.Value, Each.Initial)));
  }
}

std::vector<Signal> Netlist::conditions() const {
  std::vector<Signal> All = Constraints;
  append_range(All, Fairness);
  for (const Property &Each : Properties)
    append_range(All, Each.Conditions);
  return All;
}

BitVector Netlist::coneOf(ArrayRef<Signal> Roots) const {
  BitVector Cone(Nodes.size());
  std::vector<Signal> Pending(Roots.begin(), Roots.end());
  while (!Pending.empty()) {
    Signal Top = Pending.back();
    Pending.pop_back();
    if (!Top || Cone.test(Top.node()))
      continue;
    Cone.set(Top.node());
    const Node &Of = Nodes[Top.node()];
    if (Of.Kind == Gate::State)
      append_values(Pending, Registers[Of.Parameter].Initial, Registers[Of.Parameter].Next);
    else
      append_range(Pending, Of.Operands);
  }
  return Cone;
}

APInt evaluate(const Node &Of, const APInt &A, const APInt &B) {
  unsigned Width = Of.Type.Width;
  auto Overflows = [&](APInt (APInt::*Operation)(const APInt &, bool &) const) {
    bool Overflow = false;
    (void)(A.*Operation)(B, Overflow);
    return APInt(1, Overflow);
  };
  switch (Of.Kind) {
  case Gate::And:
    return A & B;
  case Gate::Or:
    return A | B;
  case Gate::Xor:
    return A ^ B;
  case Gate::Add:
    return A + B;
  case Gate::Sub:
    return A - B;
  case Gate::Mul:
    return A * B;
  case Gate::UDiv:
    return B.isZero() ? APInt::getAllOnes(Width) : A.udiv(B);
  case Gate::URem:
    return B.isZero() ? A : A.urem(B);
  case Gate::SDiv:
    if (B.isZero())
      return A.isNegative() ? APInt(Width, 1) : APInt::getAllOnes(Width);
    return A.sdiv(B);
  case Gate::SRem:
    return B.isZero() ? A : A.srem(B);
  case Gate::Shl:
    return A.shl(B);
  case Gate::LShr:
    return A.lshr(B);
  case Gate::AShr:
    return A.ashr(B);
  case Gate::Equal:
    return APInt(1, A == B);
  case Gate::Ult:
    return APInt(1, A.ult(B));
  case Gate::Slt:
    return APInt(1, A.slt(B));
  case Gate::SAddOverflows:
    return Overflows(&APInt::sadd_ov);
  case Gate::SSubOverflows:
    return Overflows(&APInt::ssub_ov);
  case Gate::SMulOverflows:
    return Overflows(&APInt::smul_ov);
  case Gate::UMulOverflows:
    return Overflows(&APInt::umul_ov);
  case Gate::Concat:
    return A.concat(B);
  case Gate::Slice:
    return A.extractBits(Width, Of.Parameter);
  case Gate::ZeroExtend:
    return A.zext(Width);
  case Gate::SignExtend:
    return A.sext(Width);
  default:
    llvm_unreachable("not an operator on words");
  }
}

} // namespace vouch::hardware
