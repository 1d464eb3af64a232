#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Circuit/Simulation.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>
#include <random>

using llvm::APInt;

namespace vouch {
namespace {

using Builder = Term (*)(Term, Term);
constexpr Builder Operators[] = {
    mkAdd,  mkSub,   mkMul,    mkBitAnd,        mkBitOr,         mkBitXor,        mkUDiv,
    mkURem, mkSDiv,  mkSRem,   mkShl,           mkLShr,          mkAShr,          mkUlt,
    mkSlt,  mkEqual, mkConcat, mkSAddOverflows, mkSSubOverflows, mkSMulOverflows, mkUMulOverflows};

/// Mostly near zero or the ends of the range, where circuits have their special cases.
APInt randomValue(std::mt19937_64 &Random, unsigned Width) {
  APInt Value = APInt(128, {Random(), Random()}).trunc(Width);
  if (Random() % 2 == 0)
    Value = Value.ashr(Random() % Width);
  if (Random() % 8 == 0)
    Value.flipBit(Width - 1);
  return Value;
}

/// An operand of a shape that the circuits treat specially, as a function of one variable.
struct Operand {
  Operand(std::mt19937_64 &Random, unsigned Width)
      : Shape(Random() % 5), Constant(randomValue(Random, Width)),
        Variable(mkVariable(Sort::bits(Shape < 2 ? 1 + Random() % Width : Width))) {}

  Term of(Term Value) const {
    unsigned Width = Constant.getBitWidth();
    return Shape == 0   ? mkZeroExtend(Value, Width)
           : Shape == 2 ? mkBits(Constant)
                        : mkSignExtend(Value, Width);
  }

  unsigned Shape;
  APInt Constant;
  Term Variable;
};

/// Gives \p Variable a random value in each of the simulation's 64 lanes.
std::vector<Term> drive(Term Variable, WordRef Bits, Simulation &Lanes, std::mt19937_64 &Random) {
  std::vector<Term> Values;
  for (unsigned Lane = 0; Lane < 64; ++Lane) {
    Values.push_back(mkBits(randomValue(Random, Variable.width())));
    for (unsigned Place = 0; Place < Bits.size(); ++Place)
      Lanes.set(Bits[Place], Lanes[Bits[Place]] | uint64_t{Values.back().bits()[Place]} << Lane);
  }
  return Values;
}

TEST(BitBlaster, CircuitsAgreeWithConstantFolding) {
  constexpr unsigned Widths[] = {1, 2, 3, 4, 5, 8, 13, 32, 65};
  for (unsigned Seed = 0; Seed < 3000; ++Seed) {
    std::mt19937_64 Random(Seed);
    Builder Make = Operators[Seed % std::size(Operators)];
    unsigned Width = Widths[Random() % std::size(Widths)];
    bool IsDiagonal = Random() % 8 == 0;
    Operand A(Random, Width), B = IsDiagonal ? A : Operand(Random, Width);
    Term Whole = Make(A.of(A.Variable), B.of(B.Variable));

    Aig Graph;
    BitBlaster Blaster(Graph);
    WordRef Result = Blaster.blast(Whole);
    WordRef BitsOfA = Blaster.blast(A.Variable), BitsOfB = Blaster.blast(B.Variable);
    Simulation Lanes(Graph);
    std::vector<Term> Left = drive(A.Variable, BitsOfA, Lanes, Random);
    std::vector<Term> Right = IsDiagonal ? Left : drive(B.Variable, BitsOfB, Lanes, Random);
    Lanes.run();
    for (unsigned Lane = 0; Lane < 64; ++Lane) {
      APInt Value(Result.size(), 0);
      for (unsigned Place = 0; Place < Result.size(); ++Place)
        Value.setBitVal(Place, (Lanes[Result[Place]] >> Lane & 1) != 0);
      Term Actual = Whole.sort().isBool() ? mkBool(Value.isOne()) : mkBits(Value);
      ASSERT_TRUE(Actual == Make(A.of(Left[Lane]), B.of(Right[Lane]))) << "seed " << Seed;
    }
  }
}

TEST(BitBlaster, TakesVeryDeepTerms) {
  Term Chain = mkVariable(Sort::boolean());
  for (unsigned Depth = 0; Depth < 200'000; ++Depth)
    Chain = mkAnd(mkNot(Chain), mkVariable(Sort::boolean()));
  Aig Graph;
  BitBlaster Blaster(Graph);
  EXPECT_EQ(Blaster.blastFormula(Chain).node(), Graph.size() - 1);
}

} // namespace
} // namespace vouch
