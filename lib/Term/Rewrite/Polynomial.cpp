// Expands bit-vector terms as polynomials modulo 2^width. A SAT solver cannot prove even
// x * (y + z) = x * y + x * z at 32 bits, and here both sides are the same sum of monomials.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr unsigned MaximumDepth = 400;
constexpr unsigned MaximumNodes = 1024;
constexpr unsigned MaximumMonomials = 256;
constexpr unsigned MaximumDegree = 16;

/// The ids of the factors, in order.
using Monomial = SmallVector<uint32_t, 6>;
using Polynomial = std::map<Monomial, APInt>;

void addMonomial(Polynomial &Sum, const Monomial &Factors, const APInt &Coefficient) {
  auto [Entry, IsNew] = Sum.try_emplace(Factors, Coefficient);
  if (!IsNew)
    Entry->second += Coefficient;
  if (Entry->second.isZero())
    Sum.erase(Entry);
}

/// Polynomials to full length, or failing that nothing.
struct Expansion {
  using Value = std::optional<Polynomial>;

  static Value constant(const APInt &Number) {
    return Number.isZero() ? Polynomial() : Polynomial{{Monomial(), Number}};
  }
  static Value atom(Term T, unsigned Width) {
    return Polynomial{{Monomial{T.id()}, APInt(Width, 1)}};
  }

  static Value add(Value A, const Value &B) {
    if (!A || !B || A->size() + B->size() > 2 * MaximumMonomials)
      return std::nullopt;
    for (const auto &[Factors, Coefficient] : *B)
      addMonomial(*A, Factors, Coefficient);
    return A;
  }

  static Value multiply(const Value &A, const Value &B) {
    if (!A || !B || A->size() * B->size() > 4 * MaximumMonomials)
      return std::nullopt;
    Polynomial Product;
    for (const auto &[Left, LeftCoefficient] : *A)
      for (const auto &[Right, RightCoefficient] : *B) {
        if (Left.size() + Right.size() > MaximumDegree)
          return std::nullopt;
        Monomial Factors;
        std::ranges::merge(Left, Right, std::back_inserter(Factors));
        addMonomial(Product, Factors, LeftCoefficient * RightCoefficient);
      }
    return Product;
  }
};

/// Their values at one arbitrary point, which tell most unequal polynomials apart cheaply.
struct Sample {
  using Value = APInt;
  uint64_t Seed;

  static Value constant(const APInt &Number) { return Number; }
  Value atom(Term T, unsigned Width) const {
    uint64_t Hash = (T.id() + 1) * Seed;
    return APInt(64, Hash ^ (Hash >> 29)).zextOrTrunc(Width);
  }
  static Value add(const Value &A, const Value &B) { return A + B; }
  static Value multiply(const Value &A, const Value &B) { return A * B; }
};

/// Reads terms in a ring. Whatever is not a ring operation, or is past the limits, is an atom.
/// Truncation respects sums and products, so wider terms are read modulo the same power of two.
template <typename Ring> class Reader {
public:
  using Value = typename Ring::Value;
  explicit Reader(Ring Operations) : Operations(Operations) {}

  Value difference(Term A, Term B) {
    Width = A.width();
    Value Left = read(A, 0);
    return Operations.add(Left, negate(read(B, 0)));
  }

private:
  Value negate(const Value &A) {
    return Operations.multiply(A, Operations.constant(APInt::getAllOnes(Width)));
  }

  Value read(Term T, unsigned Depth) {
    while (isTruncation(T) || (isExtension(T) && T[0].width() >= Width))
      T = T[0];
    if (T.isConstant())
      return Operations.constant(T.bits().trunc(Width));
    if (auto Known = Values.find(T); Known != Values.end())
      return Known->second;
    if (T.op() < Op::Add || T.op() > Op::Neg || Depth == MaximumDepth || Nodes == MaximumNodes)
      return Operations.atom(T, Width);
    ++Nodes;
    Value Result = read(T[0], Depth + 1);
    if (T.op() == Op::Neg)
      Result = negate(Result);
    else if (T.op() == Op::Add)
      Result = Operations.add(Result, read(T[1], Depth + 1));
    else
      Result = Operations.multiply(Result, read(T[1], Depth + 1));
    return Values[T] = Result;
  }

  Ring Operations;
  SmallDenseMap<Term, Value, 16> Values;
  unsigned Width = 0, Nodes = 0;
};

} // namespace

std::optional<APInt> constantPolynomialDifference(Term A, Term B) {
  APInt Difference = Reader(Sample{0x9E3779B97F4A7C15ULL}).difference(A, B);
  if (Difference != Reader(Sample{0xC2B2AE3D27D4EB4FULL}).difference(A, B) ||
      Reader(Expansion{}).difference(A, B) != Expansion::constant(Difference))
    return std::nullopt;
  return Difference;
}

} // namespace vouch
