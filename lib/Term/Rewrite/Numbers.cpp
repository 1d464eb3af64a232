// Int and Real. Sums are in the normal form of Linear.h. A comparison has a sum with coprime
// integer coefficients on the left and a constant on the right.
#include "Rewrite.h"
#include "vouch/Term/Linear.h"

using namespace llvm;

namespace vouch {
namespace {

/// \p Result as a rewrite, unless it is \p A as it stands.
Rewrite ifChanged(Rule Name, const Application &A, Term Result) {
  bool IsSame = Result.op() == A.Operator && Result.operands() == A.Operands;
  return {Name, IsSame ? Term() : Result};
}

Term compare(Op Operator, LinearSum Sum, Sort Type) {
  bool IsEquation = Operator == Op::Equal;
  if (Sum.isConstant())
    return mkBool(IsEquation ? Sum.Constant == 0 : Sum.Constant <= 0);
  // The first coefficient is made positive where that can be done: s <= c is not -s <= -c - 1.
  bool IsInteger = Type == Sort::integer();
  bool Flips = Sum.Summands[0].Coefficient < 0 && (IsEquation || IsInteger);
  Sum.scale(Sum.primitiveFactor());
  Rational Bound = -std::exchange(Sum.Constant, 0);
  if (IsInteger && !Bound.isInteger()) {
    if (IsEquation)
      return mkFalse();
    Bound = Bound.floor();
  }
  if (Flips) {
    Sum.scale(-1);
    Bound = -Bound - (IsEquation ? 0 : 1);
  }
  auto &Parts = Sum.Summands;
  if (IsEquation && Bound == 0 && Parts.size() == 2 && Parts[0].Coefficient == 1 &&
      Parts[1].Coefficient == -1)
    return intern({Op::Equal, Sort::boolean(), {Parts[0].Atom, Parts[1].Atom}});
  Term Test = intern({Operator, Sort::boolean(), {Sum.toTerm(Type), mkRational(Type, Bound)}});
  return Flips && !IsEquation ? mkNot(Test) : Test;
}

/// \p Sum + \p Part in constant time, if \p Part belongs at the end of the normal form. A sum that
/// grows by one new summand after another would otherwise take quadratic time.
Term append(Term Sum, Term Part) {
  if (Sum.isConstant() || Part.op() == Op::Add)
    return {};
  Sort Type = Sum.sort();
  auto AtomOf = [](Term T) { return hasConstant(T, Op::Mul) ? T[0] : T; };
  Rational Constant = hasConstant(Sum, Op::Add) ? numberOf(Sum[1]) : 0;
  Term Chain = Constant.isZero() ? Sum : Sum[0];
  if (Part.isConstant())
    Constant += numberOf(Part);
  else if (AtomOf(Part).id() > AtomOf(Chain.op() == Op::Add ? Chain[1] : Chain).id())
    Chain = intern({Op::Add, Type, {Chain, Part}});
  else
    return {};
  return Constant.isZero() ? Chain : intern({Op::Add, Type, {Chain, mkRational(Type, Constant)}});
}

Rewrite rewriteProduct(const Application &A) {
  if (A[1].isConstant()) {
    LinearSum Sum = LinearSum::of(A[0]);
    Sum.scale(numberOf(A[1]));
    return ifChanged(Rule::LinearMultiple, A, Sum.toTerm(A.Type));
  }
  return {};
}

Rewrite rewriteQuotient(const Application &A) {
  if (!A[1].isConstant())
    return {};
  Rational Divisor = numberOf(A[1]);
  bool IsQuotient = A.Operator == Op::Div;
  if (Divisor == 0)
    return {Rule::NumberDividedByZero, IsQuotient ? A[1] : A[0]};
  if (A.Type == Sort::real())
    return {Rule::RealQuotient, mkMul(A[0], mkRational(A.Type, 1 / Divisor))};
  if (Divisor < 0) {
    Term Result = mkApply(A.Operator, A.Type, {A[0], mkNeg(A[1])});
    return {Rule::NegativeDivisor, IsQuotient ? mkNeg(Result) : Result};
  }
  // The dividend is Divisor * Whole + Rest.
  LinearSum Sum = LinearSum::of(A[0]), Whole, Rest;
  for (const auto &[Atom, Coefficient] : Sum.Summands)
    if (Rational Ratio = Coefficient / Divisor; Ratio.isInteger())
      Whole.Summands.push_back({Atom, Ratio});
    else
      Rest.Summands.push_back({Atom, Coefficient});
  Whole.Constant = (Sum.Constant / Divisor).floor();
  Rest.Constant = Sum.Constant - Whole.Constant * Divisor;
  if (Whole == LinearSum())
    return {};
  Term Result = mkApply(A.Operator, A.Type, {Rest.toTerm(A.Type), A[1]});
  return {Rule::DividendMultiples, IsQuotient ? mkAdd(Whole.toTerm(A.Type), Result) : Result};
}

} // namespace

Rewrite rewriteNumbers(const Application &A) {
  switch (A.Operator) {
  case Op::Add: {
    for (unsigned Side : {0, 1})
      if (Term Longer = append(A[Side], A[1 - Side]))
        return {Rule::LinearSum, Longer};
    LinearSum Sum = LinearSum::of(A[0]);
    Sum.add(LinearSum::of(A[1]));
    return {Rule::LinearSum, Sum.toTerm(A.Type)};
  }
  case Op::Neg:
    return {Rule::LinearNegation, LinearSum::difference(mkZero(A.Type), A[0]).toTerm(A.Type)};
  case Op::Mul:
    return rewriteProduct(A);
  case Op::Equal:
    return ifChanged(Rule::LinearEquation, A,
                     compare(A.Operator, LinearSum::difference(A[0], A[1]), A[0].sort()));
  case Op::LessEqual:
    return ifChanged(Rule::LinearInequality, A,
                     compare(A.Operator, LinearSum::difference(A[0], A[1]), A[0].sort()));
  case Op::Div:
  case Op::Mod:
    return rewriteQuotient(A);
  case Op::ToInt:
    return {Rule::IntegerRoundTrip, A[0].op() == Op::ToReal ? A[0][0] : Term()};
  default:
    return {};
  }
}

} // namespace vouch
