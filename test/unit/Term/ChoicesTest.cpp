#include "vouch/Term/Choices.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Walk.h"
#include <gtest/gtest.h>
#include <random>

using namespace vouch;

TEST(Choices, LiftedEquationsMeanTheSame) {
  constexpr unsigned Width = 3;
  std::mt19937 Random(1);
  std::vector<Term> Words, Flags;
  for (int Count = 0; Count < 3; ++Count) {
    Words.push_back(mkVariable(Sort::bits(Width)));
    Flags.push_back(mkVariable(Sort::boolean()));
  }
  for (int Round = 0; Round < 200; ++Round) {
    std::vector<Term> Pool = Words;
    auto Pick = [&] {
      Term Base = Pool[Random() % Pool.size()];
      return mkAdd(Base, mkBits(Width, Random() % 3));
    };
    for (int Count = 0; Count < 6; ++Count) {
      Term Then = Pick(), Else = Pick();
      Pool.push_back(mkIte(Flags[Random() % Flags.size()], Then, Else));
    }
    Term Equation = mkEqual(Pool.back(), Pick()), Lifted = liftChoices(Equation);
    for (int Trial = 0; Trial < 30; ++Trial) {
      Evaluator ValueOf([&](Term V) {
        return V.sort().isBool() ? mkBool(Random() % 2) : mkBits(Width, Random());
      });
      ASSERT_TRUE(ValueOf(Equation) == ValueOf(Lifted)) << Round;
    }
  }
  Term Stepped = mkIte(Flags[0], mkAdd(Words[0], mkBits(Width, 1)), Words[0]);
  for (Term Part : topologicalOrder(liftChoices(mkEqual(Stepped, Words[1]))))
    EXPECT_FALSE(Part.op() == Op::Ite && Part.sort().isBits());
}
