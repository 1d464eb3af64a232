#include "vouch/Circuit/Arithmetic.h"
#include <llvm/ADT/STLExtras.h>

using llvm::APInt;

namespace vouch::circuit {

static constexpr Literal Zero = Literal::constant(false);
static constexpr Literal One = Literal::constant(true);

Word constant(const APInt &Value) {
  Word Bits(Value.getBitWidth());
  for (unsigned I = 0; I < Bits.size(); ++I)
    Bits[I] = Literal::constant(Value[I]);
  return Bits;
}

std::optional<APInt> asConstant(WordRef A) {
  APInt Value(A.size(), 0);
  for (auto [I, Bit] : llvm::enumerate(A)) {
    if (!Bit.isConstant())
      return std::nullopt;
    Value.setBitVal(I, Bit.isTrue());
  }
  return Value;
}

Word zeroExtend(WordRef A, unsigned Width) {
  Word Result(A);
  Result.resize(Width, Zero);
  return Result;
}

Word signExtend(WordRef A, unsigned Width) {
  Word Result(A);
  Result.resize(Width, A.back());
  return Result;
}

Word invert(WordRef A) {
  Word Result(A);
  for (Literal &Bit : Result)
    Bit = ~Bit;
  return Result;
}

static WordRef withoutLeadingZeros(WordRef A) {
  while (A.size() > 1 && A.back().isFalse())
    A = A.drop_back();
  return A;
}

static WordRef withoutSignCopies(WordRef A) {
  while (A.size() > 1 && A.back() == A[A.size() - 2])
    A = A.drop_back();
  return A;
}

Word choose(Aig &Graph, Literal Condition, WordRef Then, WordRef Else) {
  Word Result(Then.size());
  for (unsigned I = 0; I < Result.size(); ++I)
    Result[I] = Graph.makeIte(Condition, Then[I], Else[I]);
  return Result;
}

Literal equal(Aig &Graph, WordRef A, WordRef B) {
  for (auto [X, Y] : llvm::zip_equal(A, B))
    if (X == ~Y)
      return Zero;
  Word Same;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    if (Literal Bit = ~Graph.makeXor(X, Y); Same.empty() || Same.back() != Bit)
      Same.push_back(Bit);
  return Graph.makeAnd(Same);
}

/// The negated carry of A - B, so that a comparison and a subtraction share their gates.
Literal unsignedLess(Aig &Graph, WordRef A, WordRef B) {
  Literal Carry = One;
  for (unsigned I = 0; I < A.size(); ++I)
    if (I == 0 || A[I] != A[I - 1] || B[I] != B[I - 1])
      Carry = Graph.makeMajority(A[I], ~B[I], Carry);
  return ~Carry;
}

Literal signedLess(Aig &Graph, WordRef A, WordRef B) {
  size_t Width = std::max(withoutSignCopies(A).size(), withoutSignCopies(B).size());
  Word X(A.take_front(Width)), Y(B.take_front(Width));
  X.back() = ~X.back();
  Y.back() = ~Y.back();
  return unsignedLess(Graph, X, Y);
}

/// Adds \p Addend and \p Carry into \p Sum, and returns the carry out.
static Literal accumulate(Aig &Graph, llvm::MutableArrayRef<Literal> Sum, WordRef Addend,
                          Literal Carry) {
  for (unsigned I = 0; I < Sum.size(); ++I) {
    Literal Bit = Sum[I];
    Sum[I] = Graph.makeXor(Graph.makeXor(Bit, Addend[I]), Carry);
    Carry = Graph.makeMajority(Bit, Addend[I], Carry);
  }
  return Carry;
}

Word add(Aig &Graph, WordRef A, WordRef B) {
  Word Sum(A);
  accumulate(Graph, Sum, B, Zero);
  return Sum;
}

Word subtract(Aig &Graph, WordRef A, WordRef B) {
  Word Difference(A);
  accumulate(Graph, Difference, invert(B), One);
  return Difference;
}

/// A bit of the negation is flipped exactly when a bit below it is set.
static Word negateIf(Aig &Graph, Literal Condition, WordRef A) {
  Word Result;
  Literal AnyBelow = Zero;
  for (Literal Bit : A) {
    Result.push_back(Graph.makeXor(Bit, Graph.makeAnd(Condition, AnyBelow)));
    AnyBelow = Graph.makeOr(AnyBelow, Bit);
  }
  return Result;
}

Word negate(Aig &Graph, WordRef A) { return negateIf(Graph, One, A); }

/// Shifts and adds by the factor's signed digits: a run of three or more ones costs one addition
/// and one subtraction.
static Word multiplyByConstant(Aig &Graph, WordRef A, APInt Factor) {
  llvm::SmallVector<unsigned> Added, Subtracted;
  while (!Factor.isZero()) {
    unsigned Low = Factor.countr_zero();
    APInt Digit = APInt::getOneBitSet(A.size(), Low);
    bool StartsRun = Factor.lshr(Low).countr_one() >= 3;
    (StartsRun ? Subtracted : Added).push_back(Low);
    Factor += StartsRun ? Digit : -Digit;
  }
  Word Product(A.size(), Zero), Inverted = invert(A);
  for (unsigned Shift : Added)
    accumulate(Graph, llvm::MutableArrayRef(Product).drop_front(Shift), A, Zero);
  for (unsigned Shift : Subtracted)
    accumulate(Graph, llvm::MutableArrayRef(Product).drop_front(Shift), Inverted, One);
  return Product;
}

/// Each product of two different bits occurs twice, so it is added once, one place higher.
static Word square(Aig &Graph, WordRef A) {
  Word Product(A.size(), Zero);
  for (unsigned I = 0; 2 * I < A.size(); ++I) {
    Word Row(A.size() - 2 * I, Zero);
    Row[0] = A[I];
    for (unsigned Place = 2; Place < Row.size(); ++Place)
      Row[Place] = Graph.makeAnd(A[I], A[I + Place - 1]);
    accumulate(Graph, llvm::MutableArrayRef(Product).drop_front(2 * I), Row, Zero);
  }
  return Product;
}

Word multiply(Aig &Graph, WordRef A, WordRef B) {
  if (auto Factor = asConstant(B))
    return multiplyByConstant(Graph, A, *Factor);
  if (auto Factor = asConstant(A))
    return multiplyByConstant(Graph, B, *Factor);
  if (A == B)
    return square(Graph, A);
  // The shorter operand selects the rows. Ties are broken so that A * B and B * A are one circuit.
  size_t RowsOfA = withoutSignCopies(A).size(), RowsOfB = withoutSignCopies(B).size();
  if (RowsOfA != RowsOfB ? RowsOfA < RowsOfB : std::ranges::lexicographical_compare(A, B))
    std::swap(A, B);
  // The sign bit and its copies together weigh minus the sign bit's place.
  WordRef Selectors = withoutSignCopies(B);
  bool HasSignCopies = Selectors.size() < B.size();
  Word Product(A.size(), Zero);
  for (auto [Shift, Selector] : llvm::enumerate(Selectors)) {
    Word Row;
    for (Literal Bit : A.drop_back(Shift))
      Row.push_back(Graph.makeAnd(Bit, Selector));
    bool IsSign = HasSignCopies && Shift + 1 == Selectors.size();
    accumulate(Graph, llvm::MutableArrayRef(Product).drop_front(Shift), IsSign ? invert(Row) : Row,
               Literal::constant(IsSign));
  }
  return Product;
}

/// Restoring division. The partial remainder is only as wide as the bits brought down so far and
/// as the divisor, which keeps division by a small constant linear.
Division divideUnsigned(Aig &Graph, WordRef A, WordRef B) {
  WordRef Dividend = withoutLeadingZeros(A), Divisor = withoutLeadingZeros(B);
  Word AnyFrom(B.size() + 1, Zero);
  for (size_t I = B.size(); I-- > 0;)
    AnyFrom[I] = Graph.makeOr(AnyFrom[I + 1], B[I]);
  Literal ByZero = ~AnyFrom[0];

  Word Quotient(A.size(), ByZero), Remainder;
  for (size_t I = Dividend.size(); I-- > 0;) {
    Remainder.insert(Remainder.begin(), Dividend[I]);
    Word Difference = Remainder;
    Literal NoBorrow =
        accumulate(Graph, Difference, invert(zeroExtend(Divisor, Remainder.size())), One);
    Quotient[I] = Graph.makeAnd(NoBorrow, ~AnyFrom[Remainder.size()]);
    Remainder = choose(Graph, Quotient[I], Difference, Remainder);
    Remainder.truncate(std::min(Remainder.size(), Divisor.size()));
  }
  Remainder = zeroExtend(Remainder, A.size());
  if (Divisor.size() < Dividend.size())
    Remainder = choose(Graph, ByZero, A, Remainder);
  return {Quotient, Remainder};
}

static Word magnitude(Aig &Graph, WordRef A) {
  return zeroExtend(negateIf(Graph, A.back(), withoutSignCopies(A)), A.size());
}

Division divideSigned(Aig &Graph, WordRef A, WordRef B) {
  Word Dividend = magnitude(Graph, A);
  auto [Quotient, Remainder] = divideUnsigned(Graph, Dividend, magnitude(Graph, B));
  return {negateIf(Graph, Graph.makeXor(A.back(), B.back()), Quotient),
          negateIf(Graph, A.back(), Remainder)};
}

Word shiftRight(Aig &Graph, WordRef A, WordRef Amount, Literal Fill) {
  unsigned Stages = std::bit_width(A.size() - 1);
  Word Result(A);
  for (unsigned Stage = 0; Stage < Stages; ++Stage) {
    Word Shifted(WordRef(Result).drop_front(size_t{1} << Stage));
    Shifted.resize(A.size(), Fill);
    Result = choose(Graph, Amount[Stage], Shifted, Result);
  }
  return choose(Graph, Graph.makeOr(Amount.drop_front(Stages)), Word(A.size(), Fill), Result);
}

Word shiftLeft(Aig &Graph, WordRef A, WordRef Amount) {
  Word Result = shiftRight(Graph, Word(A.rbegin(), A.rend()), Amount, Zero);
  std::ranges::reverse(Result);
  return Result;
}

/// Whether two operands of one sign give a result of the other.
static Literal signFlips(Aig &Graph, Literal A, Literal B, Literal Result) {
  Literal ToPositive = Graph.makeAnd({A, B, ~Result});
  return Graph.makeOr(ToPositive, Graph.makeAnd({~A, ~B, Result}));
}

Literal signedAddOverflows(Aig &Graph, WordRef A, WordRef B) {
  return signFlips(Graph, A.back(), B.back(), add(Graph, A, B).back());
}

Literal signedSubtractOverflows(Aig &Graph, WordRef A, WordRef B) {
  return signFlips(Graph, A.back(), ~B.back(), subtract(Graph, A, B).back());
}

/// Whether bits I of \p A and J of \p B are set for some I + J of at least their width.
static Literal leadingBitsOverflow(Aig &Graph, WordRef A, WordRef B) {
  Literal AnyHigh = Zero, Overflows = Zero;
  for (unsigned I = 1; I < A.size(); ++I) {
    AnyHigh = Graph.makeOr(AnyHigh, B[A.size() - I]);
    Overflows = Graph.makeOr(Overflows, Graph.makeAnd(A[I], AnyHigh));
  }
  return Overflows;
}

// Unless the leading bits already show an overflow, one more bit of the product does (Gok, Schulte
// and Arnold). The other bits are those of the plain product, which is usually there as well.

Literal unsignedMultiplyOverflows(Aig &Graph, WordRef A, WordRef B) {
  if (asConstant(A))
    std::swap(A, B);
  if (auto Factor = asConstant(B))
    return Factor->isZero()
               ? Zero
               : unsignedLess(Graph, constant(APInt::getMaxValue(A.size()).udiv(*Factor)), A);
  Word Product = multiply(Graph, zeroExtend(A, A.size() + 1), zeroExtend(B, B.size() + 1));
  return Graph.makeOr(leadingBitsOverflow(Graph, A, B), Product.back());
}

static Literal signedOverflowsByConstant(Aig &Graph, WordRef A, const APInt &Factor) {
  APInt Least = APInt::getSignedMinValue(A.size()), Greatest = APInt::getSignedMaxValue(A.size());
  if (Factor.isZero())
    return Zero;
  if (Factor.isAllOnes())
    return circuit::equal(Graph, A, constant(Least));
  if (Factor.isNegative())
    std::swap(Least, Greatest);
  Literal Below = signedLess(Graph, A, constant(Least.sdiv(Factor)));
  return Graph.makeOr(Below, signedLess(Graph, constant(Greatest.sdiv(Factor)), A));
}

Literal signedMultiplyOverflows(Aig &Graph, WordRef A, WordRef B) {
  if (asConstant(A))
    std::swap(A, B);
  if (auto Factor = asConstant(B))
    return signedOverflowsByConstant(Graph, A, *Factor);
  Word X, Y;
  for (unsigned I = 0; I + 1 < A.size(); ++I) {
    X.push_back(Graph.makeXor(A[I], A.back()));
    Y.push_back(Graph.makeXor(B[I], B.back()));
  }
  Word Product = multiply(Graph, signExtend(A, A.size() + 1), signExtend(B, B.size() + 1));
  Literal SignLost = Graph.makeXor(Product[A.size()], Product[A.size() - 1]);
  return Graph.makeOr(leadingBitsOverflow(Graph, X, Y), SignLost);
}

} // namespace vouch::circuit
