// Fits equalities to samples, by the method of Buchberger and Möller: take the monomials in order
// of degree, and test each one's values for a linear dependence on those before it. The arithmetic
// is modulo a large prime, from which small fractions can be recovered.
#include "Guesses.h"
#include "vouch/Term/Build.h"
#include <numeric>

namespace vouch {
namespace {

constexpr uint64_t Prime = (uint64_t(1) << 61) - 1;
constexpr int64_t MaxCoefficient = int64_t(1) << 30, MaxDenominator = 1 << 10;
constexpr size_t MaxMonomials = 130;
/// Samples beyond the number of monomials, so that a fit is no accident.
constexpr size_t SpareSamples = 8;

uint64_t multiply(uint64_t A, uint64_t B) { return static_cast<unsigned __int128>(A) * B % Prime; }
uint64_t subtract(uint64_t A, uint64_t B) { return A >= B ? A - B : A + Prime - B; }

uint64_t invert(uint64_t Base) {
  uint64_t Power = 1;
  for (uint64_t Exponent = Prime - 2; Exponent; Exponent /= 2, Base = multiply(Base, Base))
    if (Exponent % 2)
      Power = multiply(Power, Base);
  return Power;
}

/// The fraction with a small numerator that is congruent to \p Residue, as numerator and
/// denominator.
std::pair<int64_t, int64_t> recoverFraction(uint64_t Residue) {
  __int128 Remainders[] = {Prime, Residue}, Factors[] = {0, 1};
  while (Remainders[1] > MaxCoefficient) {
    __int128 Quotient = Remainders[0] / Remainders[1];
    Remainders[0] = std::exchange(Remainders[1], Remainders[0] - Quotient * Remainders[1]);
    Factors[0] = std::exchange(Factors[1], Factors[0] - Quotient * Factors[1]);
  }
  int Sign = Factors[1] < 0 ? -1 : 1;
  return {Sign * Remainders[1], Sign * Factors[1]};
}

/// The positions of its variables, in order.
using Monomial = llvm::SmallVector<unsigned, 4>;

class Fit {
public:
  Fit(const Observations &Seen, const Vocabulary &Words, Guesses &Into)
      : Seen(Seen), Words(Words), Into(Into) {}

  void run(unsigned Degree) {
    std::vector<unsigned> Numbers;
    for (auto [Position, Variable] : llvm::enumerate(Seen.Variables))
      if (Variable.sort().isBits() && Variable.width() > 1 && Variable.width() <= 64)
        Numbers.push_back(Position);
    chooseSamples(Numbers);
    if (Samples.empty())
      return;
    add({});
    llvm::erase_if(Numbers, [&](unsigned Variable) { return !add({Variable}); });
    size_t Start = 1;
    for (unsigned Reached = 1; Reached < Degree; ++Reached)
      for (size_t End = Basis.size(); Start < End; ++Start)
        for (unsigned Variable : Numbers) {
          Monomial Next = Basis[Start];
          if (Variable < Next.back())
            continue;
          Next.push_back(Variable);
          if (Basis.size() >=
              std::min(MaxMonomials, Samples.size() - std::min(SpareSamples, Samples.size())))
            return;
          if (llvm::none_of(Dependent, [&](const Monomial &Factor) {
                return std::ranges::includes(Next, Factor);
              }))
            add(Next);
        }
  }

private:
  struct Row {
    size_t Pivot;
    std::vector<uint64_t> Values;
    /// The row as a combination of the basis.
    std::vector<uint64_t> Recipe;
  };

  /// Prefers the samples whose values are too small to have wrapped.
  void chooseSamples(llvm::ArrayRef<unsigned> Numbers) {
    for (bool AcceptAll : {false, true}) {
      for (const std::vector<Term> &Sample : Seen.Samples)
        if (AcceptAll || llvm::all_of(Numbers, [&](unsigned V) {
              const llvm::APInt &Value = Sample[V].bits();
              return Value.getBitWidth() < 32 ||
                     Value.getSignificantBits() + 4 < Value.getBitWidth();
            }))
          Samples.push_back(&Sample);
      if (!Samples.empty())
        return;
    }
  }

  uint64_t valueOf(const Monomial &M, const std::vector<Term> &Sample) const {
    uint64_t Product = 1;
    for (unsigned Variable : M) {
      const llvm::APInt &Bits = Sample[Variable].bits();
      bool IsUnsigned =
          Bits.getBitWidth() < 32 && Words.Unsigned.contains(Seen.Variables[Variable]);
      Product = multiply(Product,
                         llvm::mod(IsUnsigned ? int64_t(Bits.getZExtValue()) : Bits.getSExtValue(),
                                   int64_t(Prime)));
    }
    return Product;
  }

  /// Returns whether \p M is independent of the basis. If not, its relation is a guess.
  bool add(const Monomial &M) {
    Row New = {.Recipe = std::vector<uint64_t>(Basis.size() + 1)};
    New.Recipe.back() = 1;
    for (const std::vector<Term> *Sample : Samples)
      New.Values.push_back(valueOf(M, *Sample));
    for (const Row &Old : Rows)
      if (uint64_t Factor = New.Values[Old.Pivot]) {
        for (auto [Value, Part] : llvm::zip_equal(New.Values, Old.Values))
          Value = subtract(Value, multiply(Factor, Part));
        for (auto [Part, Value] : llvm::zip_first(Old.Recipe, New.Recipe))
          Value = subtract(Value, multiply(Factor, Part));
      }
    New.Pivot =
        llvm::find_if(New.Values, [](uint64_t Value) { return Value != 0; }) - New.Values.begin();
    Basis.push_back(M);
    if (New.Pivot == New.Values.size()) {
      propose(New.Recipe);
      Basis.pop_back();
      Dependent.push_back(M);
      return false;
    }
    uint64_t Scale = invert(New.Values[New.Pivot]);
    for (uint64_t &Value : llvm::concat<uint64_t>(New.Values, New.Recipe))
      Value = multiply(Value, Scale);
    Rows.push_back(std::move(New));
    return true;
  }

  void propose(llvm::ArrayRef<uint64_t> Recipe) {
    int64_t Common = 1;
    unsigned Width = 0;
    for (auto [Residue, M] : llvm::zip_equal(Recipe, Basis)) {
      int64_t Denominator = recoverFraction(Residue).second;
      if (Denominator > MaxDenominator || (Common = std::lcm(Common, Denominator)) > MaxDenominator)
        return;
      for (unsigned Variable : M)
        Width = std::max(Width, Residue ? Seen.Variables[Variable].width() : 0);
    }
    Term Sides[] = {mkBits(Width, 0), mkBits(Width, 0)};
    for (auto [Residue, M] : llvm::zip_equal(Recipe, Basis)) {
      auto [Numerator, Denominator] = recoverFraction(Residue);
      if (Numerator == 0)
        continue;
      Term Product = mkBits(Width, std::abs(Numerator) * (Common / Denominator));
      for (unsigned Variable : M)
        Product = mkMul(Product, Words.widen(Seen.Variables[Variable], Width));
      Sides[Numerator < 0] = mkAdd(Sides[Numerator < 0], Product);
    }
    if (Term Equality = mkEqual(Sides[0], Sides[1]); !Seen.isSettled(Equality))
      Into.insert(Equality);
  }

  const Observations &Seen;
  const Vocabulary &Words;
  Guesses &Into;
  std::vector<const std::vector<Term> *> Samples;
  std::vector<Monomial> Basis, Dependent;
  std::vector<Row> Rows;
};

} // namespace

void guessEqualities(const Observations &Seen, const Vocabulary &Words, unsigned Degree,
                     Guesses &Into) {
  Fit(Seen, Words, Into).run(Degree);
}

} // namespace vouch
