#include "../../../lib/Engine/Cegar/PartialEvaluator.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include <gtest/gtest.h>
#include <random>

using namespace vouch;
using namespace vouch::cegar;
using Status = PartialEvaluator::Status;

namespace {

/// Terms over two words.
struct RandomTerms {
  RandomTerms(unsigned Seed, unsigned Width) : Random(Seed), Width(Width) {}

  Term constant() {
    uint64_t Half = uint64_t(1) << (Width - 1);
    const uint64_t Values[] = {0, 1, ~uint64_t(0), Half, Half - 1, Random() % 9, Random()};
    return mkBits(Width, Values[Random() % std::size(Values)]);
  }

  Term word(unsigned Depth) {
    if (Depth == 0)
      return Random() % 2 ? constant() : Random() % 2 ? X : Y;
    Term A = word(Depth - 1), B = word(Random() % Depth);
    constexpr std::array Operators = {mkAdd,  mkSub,  mkMul,  mkBitAnd, mkBitOr, mkBitXor,
                                      mkUDiv, mkURem, mkSDiv, mkSRem,   mkAShr};
    switch (size_t Choice = Random() % (Operators.size() + 5); Choice) {
    case Operators.size():
      return mkSignExtend(mkExtract(mkBitNot(A), 1, 3), Width);
    case Operators.size() + 1:
      return mkConcat(mkExtract(A, 0, 2), mkExtract(B, 1, Width - 2));
    default:
      return Choice < Operators.size() ? Operators[Choice](A, B) : mkIte(test(Depth - 1), A, B);
    }
  }

  Term test(unsigned Depth) {
    if (Depth && Random() % 2) {
      Term First = test(Depth - 1);
      return mkAnd(mkNot(First), test(Depth - 1));
    }
    constexpr std::array Tests = {mkEqual, mkUlt, mkSlt, mkSAddOverflows, mkSSubOverflows};
    Term A = word(Depth), B = word(0);
    return Tests[Random() % Tests.size()](A, B);
  }

  std::mt19937_64 Random;
  unsigned Width;
  Term X = mkVariable(Sort::bits(Width)), Y = mkVariable(Sort::bits(Width));
};

TEST(PartialEvaluator, ComputesWhatTheTermsMean) {
  for (unsigned Seed = 0; Seed < 1500; ++Seed) {
    RandomTerms Made(Seed, std::array{7, 32, 63, 64}[Seed % 4]);
    Term Root = Made.word(3);
    PartialEvaluator Partial;
    auto Id = Partial.compile(Root), X = Partial.compile(Made.X), Y = Partial.compile(Made.Y);
    for (int Round = 0; Round < 4; ++Round) {
      Term A = Made.constant(), B = Made.constant();
      Partial.reset();
      Partial.assign(X, wordOf(A));
      Partial.assign(Y, wordOf(B));
      ASSERT_EQ(Partial.evaluate(Id).Is, Status::Known);
      ASSERT_EQ(Partial.evaluate(Id).Value,
                wordOf(Evaluator([&](Term V) { return V == Made.X ? A : B; })(Root)))
          << Seed;
    }
  }
}

TEST(PartialEvaluator, EachValuationLiesInOneCaseWithItsValue) {
  constexpr unsigned Width = 6;
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    RandomTerms Made(Seed, Width);
    Term Root = Made.word(3);
    PartialEvaluator Partial;
    auto Id = Partial.compile(Root), X = Partial.compile(Made.X), Y = Partial.compile(Made.Y);
    std::vector<Term> Conditions, Values;
    std::function<bool()> Explore = [&] {
      if (const auto &Now = Partial.evaluate(Id); Now.Is == Status::Blocked)
        return Partial.branch(Now.Value, Explore);
      Conditions.push_back(Partial.residuals({Id}, {X, Y}, Values));
      return true;
    };
    Partial.reset();
    Explore();
    for (int Round = 0; Round < 30; ++Round) {
      Term A = Made.constant(), B = Made.constant();
      Evaluator ValueOf([&](Term V) { return V == Made.X ? A : B; });
      unsigned Containing = 0;
      for (auto [Condition, Value] : llvm::zip_equal(Conditions, Values))
        if (ValueOf(Condition).isTrue()) {
          ++Containing;
          ASSERT_TRUE(ValueOf(Value) == ValueOf(Root)) << Seed;
        }
      ASSERT_EQ(Containing, 1U) << Seed;
    }
  }
}

} // namespace
