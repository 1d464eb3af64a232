#include "vouch/Term/Linear.h"
#include "Store.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {

Term mkRational(Sort Type, const Rational &Value) {
  constexpr int64_t Reach = 512;
  static Term Small[2][2 * Reach];
  if (!Value.isSmallInteger() || std::abs(Value.smallInteger()) >= Reach)
    return mkNumber(Type, Value.toMpq());
  Term &Known = Small[Type == Sort::real() ? 1 : 0][Value.smallInteger() + Reach];
  return Known ? Known : Known = mkNumber(Type, Value.toMpq());
}

// A normal form is a chain ((a + b) + c) + constant whose summands are atoms or `Mul(atom,
// constant)`, in the order of their atoms.
LinearSum LinearSum::of(Term T) {
  LinearSum Sum;
  auto Append = [&](Term Part) {
    if (Part.isConstant())
      Sum.Constant += numberOf(Part);
    else if (Part.op() == Op::Mul && Part[1].isConstant())
      Sum.Summands.push_back({Part[0], numberOf(Part[1])});
    else
      Sum.Summands.push_back({Part, 1});
  };
  for (; T.op() == Op::Add; T = T[0])
    Append(T[1]);
  Append(T);
  std::ranges::reverse(Sum.Summands);
  return Sum;
}

LinearSum LinearSum::difference(Term A, Term B) {
  LinearSum Sum = of(A);
  Sum.add(of(B), -1);
  return Sum;
}

void LinearSum::add(const LinearSum &Other, const Rational &Factor) {
  assert(&Other != this);
  if (Factor == 0)
    return;
  Constant += Other.Constant * Factor;
  std::vector<Summand> Merged;
  Merged.reserve(Summands.size() + Other.Summands.size());
  auto Next = Summands.begin();
  for (const auto &[Atom, Coefficient] : Other.Summands) {
    for (; Next != Summands.end() && Next->Atom.id() < Atom.id(); ++Next)
      Merged.push_back(std::move(*Next));
    Rational Total = Coefficient * Factor;
    if (Next != Summands.end() && Next->Atom == Atom)
      Total += (Next++)->Coefficient;
    if (Total != 0)
      Merged.push_back({Atom, std::move(Total)});
  }
  std::move(Next, Summands.end(), std::back_inserter(Merged));
  Summands = std::move(Merged);
}

void LinearSum::scale(const Rational &Factor) {
  if (Factor == 1)
    return;
  if (Factor == 0)
    Summands.clear();
  for (Summand &Part : Summands)
    Part.Coefficient *= Factor;
  Constant *= Factor;
}

Rational LinearSum::coefficient(Term Atom) const {
  auto Found = std::ranges::find(Summands, Atom, &Summand::Atom);
  return Found == Summands.end() ? Rational(0) : Found->Coefficient;
}

Rational LinearSum::primitiveFactor() const {
  Rational Divisor;
  for (const Summand &Part : Summands)
    Divisor = Rational::gcd(Divisor, Part.Coefficient);
  return isConstant() ? 1 : 1 / Divisor;
}

Term LinearSum::toTerm(Sort Type) const {
  Term Sum;
  auto Append = [&](Term Part) { Sum = Sum ? intern({Op::Add, Type, {Sum, Part}}) : Part; };
  for (const auto &[Atom, Coefficient] : Summands)
    Append(Coefficient == 1 ? Atom
                            : intern({Op::Mul, Type, {Atom, mkRational(Type, Coefficient)}}));
  if (!Sum || Constant != 0)
    Append(mkRational(Type, Constant));
  return Sum;
}

} // namespace vouch
