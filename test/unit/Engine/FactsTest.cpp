#include "../../../lib/Engine/Invariants/Facts.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include <gtest/gtest.h>

using namespace vouch;

namespace {

TEST(Facts, BranchesAreReadUnderTheirConditions) {
  Term X = mkVariable(Sort::bits(32)), Up = mkVariable(Sort::boolean());
  auto Word = [](int Value) { return mkBits(32, Value); };
  Facts Known;
  Known.assume(mkUle(X, Word(100)));
  Term Next = mkIte(mkAnd(mkDistinct(X, Word(100)), Up), mkAdd(X, Word(1)),
                    mkIte(mkEqual(X, Word(0)), X, mkSub(X, Word(1))));
  EXPECT_EQ(Known.boundsOf(Next).Interval, (Range{0, 100, 0, 100}));
}

/// Whatever is derived from a random condition must hold of every assignment that satisfies it.
TEST(Facts, AreTrueOfAllModels) {
  constexpr unsigned Width = 4;
  Term X = mkVariable(Sort::bits(Width)), Y = mkVariable(Sort::bits(Width));
  std::mt19937 Random(1);
  std::function<Term(unsigned)> Number, Condition = [&](unsigned Depth) {
    if (Depth > 1 && Random() % 2) {
      Term First = Condition(Depth - 1), Second = Condition(Depth - 1);
      return Random() % 3 ? mkAnd(First, Second) : mkOr(First, Second);
    }
    Term (*Tests[])(Term, Term) = {mkUlt, mkSlt, mkUle, mkSle, mkEqual, mkSAddOverflows};
    Term A = Number(Depth / 2), B = Number(0), Test = Tests[Random() % 6](A, B);
    return Random() % 2 ? Test : mkNot(Test);
  };
  Number = [&](unsigned Depth) {
    Term Leaves[] = {X, Y, mkBits(Width, Random())};
    if (Depth == 0)
      return Leaves[Random() % 3];
    Term A = Number(Depth - 1), B = Number(Random() % Depth);
    Term (*Operators[])(Term, Term) = {mkAdd, mkAdd, mkSub, mkMul};
    return Random() % 3 ? Operators[Random() % 4](A, B) : mkIte(Condition(Depth - 1), A, B);
  };
  for (unsigned Round = 0; Round < 1500; ++Round) {
    Term Assumed = Condition(3), Asked = Number(Round % 4);
    Facts Known;
    Known.assume(Assumed);
    Known.refresh();
    Term Claim = Known.boundsOf(Asked).describe(Asked);
    for (bool IsSigned : {false, true})
      if (__int128 Limit = Known.limitOf({Asked, Y, IsSigned}); Limit <= 1)
        Claim = mkAnd(Claim, Difference{Asked, Y, IsSigned}.atMost(std::max<__int128>(Limit, -1)));
    Term Holds = mkImplies(Assumed, Known.isContradictory() ? mkFalse() : Claim);
    for (unsigned Both = 0; Both < 1U << 2 * Width; ++Both)
      ASSERT_TRUE(
          Evaluator([&](Term V) { return mkBits(Width, V == X ? Both : Both >> Width); })(Holds)
              .isTrue())
          << "round " << Round;
  }
}

} // namespace
