// The circuits against APFloat, which folds constants, and the square root against the processor.
#include "RandomTerms.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Walk.h"
#include <cmath>

using namespace llvm;
using namespace vouch;

namespace {

constexpr unsigned Widths[] = {16, 32, 64, 80, 128};

class FloatTest : public testing::TestWithParam<unsigned> {
protected:
  /// Exponents near the ends and the middle of their range, with runs of bits as fractions.
  Term boundaryValue(unsigned Width) {
    unsigned ExponentBits = Width == 16 ? 5 : Width == 32 ? 8 : Width == 64 ? 11 : 15;
    unsigned FractionBits = Width - 1 - ExponentBits;
    uint64_t Bias = (1U << (ExponentBits - 1)) - 1;
    const uint64_t Centres[] = {0,        0,         Bias,       Bias,      Bias,
                                Bias / 2, Bias + 30, Bias - 126, Bias + 127};
    uint64_t Spread = Terms.below(2) == 0 ? 2 : FractionBits + 3;
    uint64_t Exponent = Centres[Terms.below(std::size(Centres))] + Terms.below(2 * Spread) - Spread;
    APInt Fraction = Terms.constant(Sort::bits(FractionBits)).bits();
    if (Terms.below(4) == 0)
      Fraction = 0;
    Term Head = mkConcat(Terms.constant(Sort::bits(1)), mkBits(ExponentBits, Exponent));
    if (Width == 80 && Terms.below(16) != 0)
      Fraction.setBitVal(63, !mkExtract(Head, 0, 15).bits().isZero());
    return mkConcat(Head, mkBits(Fraction));
  }

  void expectSameAsFolding(Term Operation, unsigned Cases, bool TakesFloats = true) {
    Term Circuit = lowerFloat(Operation);
    ASSERT_TRUE(none_of(topologicalOrder(Circuit), [](Term T) { return isFloatOperator(T.op()); }));
    for (unsigned Case = 0; Case < Cases * 16 / GetParam(); ++Case) {
      Term Last;
      Evaluator ValueOf([&](Term Variable) {
        if (!TakesFloats)
          return Terms.constant(Variable.sort());
        // Close operands cancel.
        if (Last && Terms.below(4) == 0)
          return mkBitXor(Last, mkBits(APInt(Last.width(), Terms.below(8)).rotr(1)));
        return Last = boundaryValue(Variable.width());
      });
      Term Expected = ValueOf(Operation);
      ASSERT_EQ(ValueOf(Circuit), Expected)
          << formatv("{0} at {1} {2} {3}", Operation, ValueOf(Operation[0]), ValueOf(B), ValueOf(C))
                 .str();
    }
  }

  RandomTerms Terms{GetParam(), {Sort::bits(1)}};
  Sort Type = Sort::bits(GetParam());
  Term A = mkVariable(Type, "a"), B = mkVariable(Type, "b"), C = mkVariable(Type, "c");
};

TEST_P(FloatTest, Arithmetic) {
  for (Term Operation : {mkFAdd(A, B), mkFMul(A, B), mkFFma(A, B, C)})
    expectSameAsFolding(Operation, 2000);
  for (Term Operation : {mkFDiv(A, B), mkFSqrt(A)})
    expectSameAsFolding(Operation, 800);
}

TEST_P(FloatTest, Comparisons) {
  for (Term Operation : {mkFLess(A, B), mkFEqual(A, B), mkFEqual(A, A)})
    expectSameAsFolding(Operation, 2000);
}

TEST_P(FloatTest, RoundToIntegral) {
  for (RoundingMode Mode :
       {RoundingMode::TowardZero, RoundingMode::TowardPositive, RoundingMode::TowardNegative,
        RoundingMode::NearestTiesToEven, RoundingMode::NearestTiesToAway})
    expectSameAsFolding(mkFRoundToIntegral(A, Mode), 1500);
}

TEST_P(FloatTest, Conversions) {
  for (unsigned Width : Widths)
    expectSameAsFolding(mkFConvert(A, Width), 1500);
  for (unsigned Width : {1, 8, 32, 64, 128}) {
    expectSameAsFolding(mkFloatToSigned(A, Width), 800);
    expectSameAsFolding(mkFloatToUnsigned(A, Width), 800);
    Term Integer = mkVariable(Sort::bits(Width));
    expectSameAsFolding(mkSignedToFloat(Integer, GetParam()), 400, false);
    expectSameAsFolding(mkUnsignedToFloat(Integer, GetParam()), 400, false);
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, FloatTest, testing::ValuesIn(Widths));

TEST(Float, SquareRootFoldsAsTheProcessorComputes) {
  std::mt19937_64 Random;
  for (unsigned Case = 0; Case < 2000; ++Case) {
    auto Value = bit_cast<double>(Random() >> (Case % 4 == 0 ? 1 + Random() % 63 : 1));
    if (!std::isnan(Value))
      ASSERT_EQ(mkFSqrt(mkBits(APInt::doubleToBits(Value))),
                mkBits(APInt::doubleToBits(std::sqrt(Value))));
  }
}

} // namespace
