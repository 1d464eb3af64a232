#include "vouch/Term/Linear.h"
#include "Store.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {

mpz_class floorOf(const mpq_class &Value) {
  mpz_class Result;
  mpz_fdiv_q(Result.get_mpz_t(), Value.get_num_mpz_t(), Value.get_den_mpz_t());
  return Result;
}

// A normal form is a chain ((a + b) + c) + constant whose summands are atoms or `Mul(atom,
// constant)`, in the order of their atoms.
LinearSum LinearSum::of(Term T) {
  LinearSum Sum;
  auto Append = [&](Term Part) {
    if (Part.isConstant())
      Sum.Constant += Part.rational();
    else if (Part.op() == Op::Mul && Part[1].isConstant())
      Sum.Summands.push_back({Part[0], Part[1].rational()});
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

void LinearSum::add(const LinearSum &Other, const mpq_class &Factor) {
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
    mpq_class Total = Coefficient * Factor;
    if (Next != Summands.end() && Next->Atom == Atom)
      Total += (Next++)->Coefficient;
    if (Total != 0)
      Merged.push_back({Atom, std::move(Total)});
  }
  std::move(Next, Summands.end(), std::back_inserter(Merged));
  Summands = std::move(Merged);
}

void LinearSum::scale(const mpq_class &Factor) {
  if (Factor == 1)
    return;
  if (Factor == 0)
    Summands.clear();
  for (Summand &Part : Summands)
    Part.Coefficient *= Factor;
  Constant *= Factor;
}

mpq_class LinearSum::coefficient(Term Atom) const {
  auto Found = std::ranges::find(Summands, Atom, &Summand::Atom);
  return Found == Summands.end() ? mpq_class(0) : Found->Coefficient;
}

mpq_class LinearSum::primitiveFactor() const {
  mpz_class Multiple = 1, Divisor = 0;
  for (const Summand &Part : Summands) {
    Multiple = lcm(Multiple, Part.Coefficient.get_den());
    Divisor = gcd(Divisor, Part.Coefficient.get_num());
  }
  return isConstant() ? mpq_class(1) : mpq_class(Multiple, Divisor);
}

Term LinearSum::toTerm(Sort Type) const {
  Term Sum;
  auto Append = [&](Term Part) { Sum = Sum ? intern({Op::Add, Type, {Sum, Part}}) : Part; };
  for (const auto &[Atom, Coefficient] : Summands)
    Append(Coefficient == 1 ? Atom : intern({Op::Mul, Type, {Atom, mkNumber(Type, Coefficient)}}));
  if (!Sum || Constant != 0)
    Append(mkNumber(Type, Constant));
  return Sum;
}

} // namespace vouch
