#include "SharedStep.h"
#include "vouch/Term/Build.h"

namespace vouch::threads {

static Term isSameObject(Index A, Index B) {
  return A.Object ? mkEqual(A.Object, B.Object) : mkTrue();
}

Effect ElementReader::read(Term Array, Term At) {
  if (auto Found = Known.find({Array, At}); Found != Known.end())
    return Found->second;
  Effect Result = compute(Array, At);
  return Known[{Array, At}] = Result;
}

Effect ElementReader::compute(Term Array, Term At) {
  auto Older = [&] { return read(Array[0], At); };
  Index Wanted = Index::split(At);
  switch (Array.op()) {
  case Op::Ite:
    return chooseEffect(
        Scalar(Array[0]), [&] { return read(Array[1], At); }, [&] { return read(Array[2], At); });
  case Op::Store: {
    Index Stored = Index::split(Scalar(Array[1]));
    return chooseEffect(
        mkAnd(isSameObject(Wanted, Stored), mkEqual(Wanted.Offset, Stored.Offset)),
        [&] { return Effect{mkTrue(), Scalar(Array[2])}; }, Older);
  }
  case Op::Splice: {
    Index Start = Index::split(Scalar(Array[1]));
    Term Distance = mkSub(Wanted.Offset, Start.Offset);
    return chooseEffect(
        mkAnd(isSameObject(Wanted, Start),
              mkUlt(mkZeroExtend(Distance, At.width()), Scalar(Array[2]))),
        [&] {
          Index From = Index::split(Scalar(Array[4]));
          return read(Array[3], Index{From.Object, mkAdd(From.Offset, Distance)}.whole());
        },
        Older);
  }
  case Op::ConstantArray:
    return {mkTrue(), Scalar(Array[0])};
  default:
    return Leaf(Array, At);
  }
}

SharedStep::SharedStep(StepContext &Context)
    : Context(Context),
      Elements([this](Term Scalar) { return valueOf(Scalar); },
               [this](Term Array, Term At) {
                 return Effect{mkTrue(), Array.isVariable() ? this->Context.read(Array, At)
                                                            : mkSelect(arrayOf(Array, Term()), At)};
               }) {}

Term SharedStep::valueOf(Term Scalar) {
  if (Scalar.isConstant())
    return Scalar;
  if (Term Found = Values.lookup(Scalar))
    return Found;
  Term Result = compute(Scalar);
  return Values[Scalar] = Result;
}

Term SharedStep::compute(Term Scalar) {
  if (Scalar.sort().isArray())
    return arrayOf(Scalar, Term());
  switch (Scalar.op()) {
  case Op::Variable:
    return Context.read(Scalar, Term());
  case Op::Select:
    return Elements.read(Scalar[0], valueOf(Scalar[1])).Value;
  case Op::Ite:
    if (Term Condition = valueOf(Scalar[0]); Condition.isConstant())
      return valueOf(Scalar[Condition.isTrue() ? 1 : 2]);
    break;
  case Op::And:
    if (valueOf(Scalar[0]).isFalse())
      return mkFalse();
    break;
  default:
    break;
  }
  llvm::SmallVector<Term, 3> Operands;
  for (Term Operand : Scalar.operands())
    Operands.push_back(valueOf(Operand));
  return Context.approximate(rebuild(Scalar, Operands));
}

Term SharedStep::arrayOf(Term Array, Term Kept) {
  if (Array.isVariable())
    return Array == Kept ? Array : Context.readWhole(Array);
  auto Inner = [&](Term Operand) {
    return Kept ? assignment(Kept, Operand).Value : valueOf(Operand);
  };
  if (Array.op() == Op::Ite) {
    Term Condition = valueOf(Array[0]);
    if (Condition.isConstant())
      return Inner(Array[Condition.isTrue() ? 1 : 2]);
    Term Then = Inner(Array[1]);
    return mkIte(Condition, Then, Inner(Array[2]));
  }
  llvm::SmallVector<Term, 5> Operands;
  for (Term Operand : Array.operands())
    Operands.push_back(Operands.empty() && Operand.sort().isArray() ? Inner(Operand)
                                                                    : valueOf(Operand));
  return rebuild(Array, Operands);
}

Effect SharedStep::assignment(Term Variable, Term New) {
  if (auto Found = Assignments.find({Variable, New}); Found != Assignments.end())
    return Found->second;
  Effect Result = {mkFalse(), Variable};
  if (Variable.sort().isArray()) {
    Term Stores = arrayOf(New, Variable);
    Result = {mkBool(Stores != Variable), Stores};
  } else if (New.op() == Op::Ite) {
    Result = chooseEffect(
        valueOf(New[0]), [&] { return assignment(Variable, New[1]); },
        [&] { return assignment(Variable, New[2]); });
  } else if (New != Variable) {
    Result = {mkTrue(), valueOf(New)};
  }
  return Assignments[{Variable, New}] = Result;
}

Value applyWrite(Term Variable, Effect Made, const Value &Old, ArrayAccess &Arrays) {
  Sort Type = Variable.sort();
  if (!Type.isArray())
    return Made.Happens.isTrue() ? Made.Value : Value::choose(Made.Happens, Made.Value, Old);
  llvm::DenseMap<Term, Value> Known = {{Variable, Old}};
  auto Apply = [&](auto &Self, Term Array) -> Value {
    if (auto Found = Known.find(Array); Found != Known.end())
      return Found->second;
    Value Result = Array;
    if (Array.op() == Op::Ite) {
      Value Then = Self(Self, Array[1]);
      Result = Value::choose(Array[0], Then, Self(Self, Array[2]));
    } else if (Array.op() == Op::Store || Array.op() == Op::Splice) {
      ArrayValue Contents = Self(Self, Array[0]).array(Type);
      if (Array.op() == Op::Store)
        Arrays.write(Contents, Index::split(Array[1]), Array[2]);
      else
        Arrays.splice(Contents, Index::split(Array[1]), Array[2], Value(Array[3]).array(Type),
                      Index::split(Array[4]));
      Result = Contents;
    }
    return Known[Array] = Result;
  };
  return Apply(Apply, Made.Value);
}

} // namespace vouch::threads
