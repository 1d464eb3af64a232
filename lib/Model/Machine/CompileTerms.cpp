#include "Compiler.h"
#include "vouch/Model/Value.h"
#include "vouch/Term/Lower.h"

namespace vouch::machine {
namespace {

bool isNarrow(Term T) { return T.sort().isBool() || (T.sort().isBits() && T.width() <= WordBits); }

/// The position of the operand that a narrow sum subtracts, if any.
std::optional<unsigned> subtrahendOf(Term T) {
  if (T.op() == Op::Add && isNarrow(T))
    for (unsigned Position : {1, 0})
      if (T[Position].op() == Op::Neg)
        return Position;
  return std::nullopt;
}

llvm::SmallVector<Term, 4> operandsOf(Term T) {
  if (std::optional<unsigned> Position = subtrahendOf(T))
    return {T[1 - *Position], T[*Position][0]};
  bool HasIndices = T.op() == Op::Select || T.op() == Op::Store || T.op() == Op::Splice;
  llvm::SmallVector<Term, 4> Operands;
  for (auto [Position, Operand] : llvm::enumerate(T.operands())) {
    bool IsIndex =
        HasIndices && !Operand.sort().isArray() && (Position == 1 || T.op() == Op::Splice);
    Index Parts = IsIndex ? Index::split(Operand) : Index{Term(), Operand};
    if (Parts.Object)
      Operands.push_back(Parts.Object);
    Operands.push_back(Parts.Offset);
  }
  return Operands;
}

std::optional<Opcode> binaryOpcode(Op Operator) {
  static constexpr std::pair<Op, Opcode> Table[] = {{Op::Add, Opcode::Add},
                                                    {Op::Mul, Opcode::Mul},
                                                    {Op::BitAnd, Opcode::And},
                                                    {Op::BitOr, Opcode::Or},
                                                    {Op::BitXor, Opcode::Xor},
                                                    {Op::UDiv, Opcode::UDiv},
                                                    {Op::URem, Opcode::URem},
                                                    {Op::SDiv, Opcode::SDiv},
                                                    {Op::SRem, Opcode::SRem},
                                                    {Op::Shl, Opcode::Shl},
                                                    {Op::LShr, Opcode::LShr},
                                                    {Op::AShr, Opcode::AShr},
                                                    {Op::Equal, Opcode::Equal},
                                                    {Op::Ult, Opcode::Ult},
                                                    {Op::Slt, Opcode::Slt},
                                                    {Op::SAddOverflows, Opcode::SAddOverflows},
                                                    {Op::SSubOverflows, Opcode::SSubOverflows},
                                                    {Op::SMulOverflows, Opcode::SMulOverflows},
                                                    {Op::UMulOverflows, Opcode::UMulOverflows},
                                                    {Op::FAdd, Opcode::FAdd},
                                                    {Op::FMul, Opcode::FMul},
                                                    {Op::FDiv, Opcode::FDiv},
                                                    {Op::FLess, Opcode::FLess},
                                                    {Op::FEqual, Opcode::FEqual}};
  for (auto [From, To] : Table)
    if (From == Operator)
      return To;
  return std::nullopt;
}

} // namespace

void Program::Compiler::emitTest(Opcode Code, Term Condition, bool Holds, uint32_t C) {
  Term Tested = withoutNot(Condition);
  emit(Code, Holds == (Tested == Condition), 0, valueOf(Tested), 0, C);
}

void Program::Compiler::emitMove(Register To, Register From, unsigned Words) {
  for (unsigned Part = 0; To != From && Part < Words; ++Part)
    emit(Opcode::Move, WordBits, To + Part, From + Part);
}

void Program::Compiler::compileTerms(llvm::ArrayRef<Demand> Demands) {
  auto CostOf = [&](Term T) -> unsigned {
    // Enough for a branch, since an input that is not read need not be explored.
    constexpr unsigned Dear = 8;
    IsUnsupported |= !supports(T.sort()) || T.op() == Op::Lambda ||
                     (T.op() == Op::Equal && T[0].sort().isArray());
    if (T.isVariable())
      return Into.inputNumber(T) ? Dear : 0;
    bool Divides = T.op() >= Op::UDiv && T.op() <= Op::SRem;
    return T.op() == Op::Select || Divides || (T.sort().isBits() && !isNarrow(T)) ? Dear : 1;
  };
  Schedule Plan = schedule(Demands, operandsOf, CostOf);
  if (IsUnsupported)
    return;
  Destinations = std::move(Plan.Destinations);
  std::vector<std::pair<const Action *, size_t>> Open;
  for (const Action *Next = Plan.Actions.data(), *End = Next + Plan.Actions.size(); Next != End;
       ++Next) {
    switch (Next->Kind) {
    case Action::Type::Compute:
      compute(Next->Node);
      break;
    case Action::Type::Copy:
      emitMove(resultFor(Next->Node), valueOf(Next->Source), wordsOf(Next->Node));
      break;
    case Action::Type::Enter:
      Open.emplace_back(Next, Out.Code.size());
      emitTest(Opcode::JumpIf, Next->Node, !Next->Holds);
      break;
    case Action::Type::Leave:
      auto [Entered, Test] = Open.back();
      Open.pop_back();
      if (Entered && Next + 1 != End && Next[1].Kind == Action::Type::Enter &&
          Next[1].Node == Entered->Node && Next[1].Holds != Entered->Holds) {
        Open.emplace_back(nullptr, Out.Code.size());
        emit(Opcode::Jump, 0, 0);
        ++Next;
      }
      land(Test);
    }
  }
}

Register Program::Compiler::valueOf(Term T) {
  if (T.op() == Op::Not) {
    Register Result = Into.allocate(1);
    emit(Opcode::Xor, 1, Result, valueOf(T[0]), Into.constant(1));
    return Result;
  }
  if (!T.isConstant())
    return Values.at(T);
  if (!supports(T.sort())) {
    IsUnsupported = true;
    return 0;
  }
  llvm::SmallVector<Word, 2> Words(wordsOf(T));
  storeConstant(T, Words.data());
  return Into.wideConstant(Words);
}

Register Program::Compiler::pin(Register First, unsigned Words) {
  for (unsigned Part = 0; Part < Words; ++Part)
    Out.Pinned.push_back(First + Part);
  return First;
}

Register Program::Compiler::pinnedValueOf(Term T) { return pin(valueOf(T), wordsOf(T)); }

Register Program::Compiler::resultFor(Term T) {
  auto [Known, IsNew] = Values.try_emplace(Destinations.lookup_or(T, T));
  if (IsNew)
    Known->second = Into.allocate(wordsOf(T));
  Register Result = Known->second;
  return Values[T] = Result;
}

IndexRegisters Program::Compiler::indexOf(Term Whole) {
  Index Parts = Index::split(Whole);
  return {Parts.Object ? pinnedValueOf(Parts.Object) : Into.constant(0),
          pinnedValueOf(Parts.Offset)};
}

void Program::Compiler::computeVariable(Term Variable) {
  bool IsArray = Variable.sort().isArray();
  std::optional<Register> Home = Into.homeOf(Variable);
  if (auto Name = Names.find(Variable); Name != Names.end()) {
    emit(Opcode::Add, Variable.width(), resultFor(Variable), NextNameRegister,
         Into.constant(Name->second));
    return;
  }
  if (std::optional<uint32_t> Number = Into.inputNumber(Variable)) {
    Home = IsArray ? Into.addSlot(Variable.sort()) : pin(resultFor(Variable), wordsOf(Variable));
    emit(IsArray ? Opcode::DrawArray : Opcode::Draw, 0, *Home, pin(StepsRegister, 1), 0, *Number);
    DrawsScalars |= !IsArray;
  }
  IsUnsupported |= !Home;
  Values[Variable] = Home && IsArray ? Into.constant(Into.SlotLayers[*Home]) : Home.value_or(0);
}

void Program::Compiler::computeArray(Term T) {
  Layer New = layerFor(T.op() == Op::Store    ? Layer::Type::Store
                       : T.op() == Op::Splice ? Layer::Type::Splice
                                              : Layer::Type::Constant,
                       T.sort());
  New.Value = pinnedValueOf(T.op() == Op::Splice ? T[3] : T.operands().back());
  if (T.op() != Op::ConstantArray) {
    New.Base = pinnedValueOf(T[0]);
    New.At = indexOf(T[1]);
  }
  if (T.op() == Op::Splice) {
    New.Count = indexOf(T[2]);
    New.SourceStart = indexOf(T[4]);
  }
  Values[T] = Into.constant(Into.Layers.size());
  Into.Layers.push_back(New);
}

void Program::Compiler::computeConjunction(Term T) {
  unsigned Second = T[0].op() != Op::Not;
  Term A = T[1 - Second], B = T[Second];
  Opcode Code = A.op() == Op::Not ? Opcode::Nor : B.op() == Op::Not ? Opcode::AndNot : Opcode::And;
  emit(Code, 1, resultFor(T), valueOf(withoutNot(A)), valueOf(withoutNot(B)));
}

bool Program::Compiler::computeNatively(Term T) {
  if (!isNarrow(T))
    return false;
  unsigned Width = bitsIn(T.sort()), Low = T.parameter();
  if (T.op() == Op::Extract && Low % WordBits + Width <= WordBits) {
    emit(Opcode::Extract, Width, resultFor(T), valueOf(T[0]) + Low / WordBits, 0, Low % WordBits);
    return true;
  }
  if (!llvm::all_of(T.operands(), isNarrow))
    return false;
  unsigned OperandWidth = bitsIn(T[0].sort());
  std::optional<Opcode> Code = subtrahendOf(T) ? Opcode::Sub : binaryOpcode(T.op());
  if (Code && (!isFloatOperator(T.op()) || OperandWidth == 32 || OperandWidth == 64)) {
    llvm::SmallVector<Term, 4> Operands = operandsOf(T);
    Register A = valueOf(Operands[0]), B = valueOf(Operands[1]);
    emit(*Code, OperandWidth, resultFor(T), A, B);
    return true;
  }
  switch (T.op()) {
  case Op::Neg:
    emit(Opcode::Sub, Width, resultFor(T), Into.constant(0), valueOf(T[0]));
    return true;
  case Op::BitNot:
    emit(Opcode::Xor, Width, resultFor(T), valueOf(T[0]), Into.constant(lowBits(Width)));
    return true;
  case Op::Concat:
    emit(Opcode::Concat, Width, resultFor(T), valueOf(T[0]), valueOf(T[1]), T[1].width());
    return true;
  case Op::SignExtend:
    emit(Opcode::SignExtend, Width, resultFor(T), valueOf(T[0]), 0, OperandWidth);
    return true;
  case Op::ZeroExtend: {
    Register Same = valueOf(T[0]);
    Values[T] = Same;
    return true;
  }
  default:
    return false;
  }
}

void Program::Compiler::compute(Term T) {
  switch (T.op()) {
  case Op::Variable:
    return computeVariable(T);
  case Op::Store:
  case Op::Splice:
  case Op::ConstantArray:
    return computeArray(T);
  case Op::And:
    return computeConjunction(T);
  case Op::Ite: {
    bool IsNegated = T[0].op() == Op::Not;
    Register Condition = valueOf(withoutNot(T[0])), Result = resultFor(T);
    Register Then = valueOf(T[1 + IsNegated]), Else = valueOf(T[2 - IsNegated]);
    for (unsigned Part = 0; Part < wordsOf(T); ++Part)
      emit(Opcode::Select, WordBits, Result + Part, Condition, Then + Part, Else + Part);
    return;
  }
  case Op::Select: {
    IndexRegisters At = indexOf(T[1]);
    emit(Opcode::Read, layerFor(Layer::Type::Slot, T[0].sort()).OffsetBits,
         pin(resultFor(T), wordsOf(T)), pinnedValueOf(T[0]), At.Offset, At.Object);
    return;
  }
  default:
    if (computeNatively(T))
      return;
    GeneralOperation General = {T};
    for (Term Operand : T.operands())
      General.Operands.push_back(pinnedValueOf(Operand));
    emit(Opcode::General, 0, pin(resultFor(T), wordsOf(T)), 0, 0, Into.Generals.size());
    Into.Generals.push_back(std::move(General));
  }
}

} // namespace vouch::machine
