#include "vouch/Solver/Solver.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>
#include <random>

namespace vouch {
namespace {

/// Grows pools of formulas, words and arrays, each new one made from earlier ones.
class FormulaPool {
public:
  FormulaPool(unsigned Seed, unsigned Width, bool WithRanges)
      : Random(Seed), Width(Width), WithRanges(WithRanges) {
    Sort Bits = Sort::bits(Width);
    for (unsigned Count = 0; Count < 3; ++Count) {
      Words.push_back(mkVariable(Bits));
      Words.push_back(mkBits(Width, Random() % 4));
      Arrays.push_back(mkVariable(Sort::array(Bits, Bits)));
      Formulas.push_back(mkVariable(Sort::boolean()));
    }
    for (unsigned Count = 0; Count < 12; ++Count) {
      Arrays.push_back(makeArray());
      Words.push_back(makeWord());
      Formulas.push_back(makeFormula());
    }
  }

  Term makeFormula() {
    Term A = pick(Words), B = pick(Words), P = pick(Formulas), Q = pick(Formulas);
    Term X = pick(Arrays), Y = pick(Arrays);
    bool MayCompare = !WithRanges || Width < 8;
    Term Choices[] = {mkUlt(A, B), mkEqual(A, B), mkEqual(mkSelect(X, A), B), mkAnd(P, Q),
                      MayCompare ? mkEqual(X, Y) : mkSlt(A, B)};
    Term Choice = pick(Choices);
    return Random() % 2 == 0 ? Choice : mkNot(Choice);
  }

private:
  Term pick(llvm::ArrayRef<Term> Pool) { return Pool[Random() % Pool.size()]; }

  Term makeWord() {
    Term A = pick(Words), B = pick(Words), Read = mkSelect(pick(Arrays), A);
    Term Choices[] = {Read, Read, mkAdd(A, B), mkIte(pick(Formulas), A, B)};
    return pick(Choices);
  }

  Term makeArray() {
    Term X = pick(Arrays), Y = pick(Arrays), A = pick(Words), B = pick(Words), C = pick(Words);
    switch (Random() % (WithRanges ? 7 : 5)) {
    case 0:
      return mkIte(pick(Formulas), X, Y);
    case 1:
      return mkConstantArray(A.sort(), A);
    case 5:
      return mkSplice(X, A, B, Y, C);
    case 6: {
      Term Index = mkVariable(A.sort());
      return mkLambda(Index, mkBitXor(mkSelect(X, mkAdd(Index, A)), Index));
    }
    default:
      return mkStore(X, A, B);
    }
  }

  std::mt19937 Random;
  unsigned Width;
  bool WithRanges;
  std::vector<Term> Formulas, Words, Arrays;
};

/// Uses up what the solver is willing to unfold at once, so that later reads are left open.
void exhaustEagerUnfolding(Solver &Subject) {
  Sort Bits = Sort::bits(1);
  static Term Read = [&] {
    Term Array = mkVariable(Sort::array(Bits, Bits));
    for (unsigned Count = 0; Count < 4100; ++Count)
      Array = mkStore(Array, mkVariable(Bits), mkVariable(Bits));
    return mkSelect(Array, mkVariable(Bits));
  }();
  Subject.add(mkOr(mkVariable(Sort::boolean()), mkBitToBool(Read)));
}

/// A model is checked by evaluation, and a core by Z3.
TEST(Cadical, DecidesRandomArrayFormulasIncrementally) {
  unsigned Refuted = 0, Satisfied = 0;
  std::unique_ptr<Solver> Reference = makeSolver(SolverKind::Z3);
  for (unsigned Seed = 0; Seed < 120; ++Seed) {
    constexpr unsigned Widths[] = {1, 2, 3, 12};
    FormulaPool Pool(Seed, Widths[Seed % 4], Seed % 3 == 0);
    std::unique_ptr<Solver> Subject = makeSolver(SolverKind::Cadical);
    Term Asserted = mkTrue();
    for (unsigned Query = 0; Query < 4; ++Query) {
      Term Fact = Pool.makeFormula();
      Subject->add(Fact);
      Asserted = mkAnd(Asserted, Fact);
      Term Assumptions[] = {Pool.makeFormula(), Pool.makeFormula()};
      Satisfiability Answer = Subject->check(Assumptions, {});
      ASSERT_NE(Answer, Satisfiability::Unknown) << "seed " << Seed;
      if (Answer == Satisfiability::Sat) {
        ++Satisfied;
        ASSERT_TRUE(Subject->value(mkAnd(Asserted, mkAnd(Assumptions))).isTrue())
            << "seed " << Seed;
        continue;
      }
      ++Refuted;
      Term Core = mkAnd(Asserted, mkAnd(Subject->unsatCore()));
      ASSERT_NE(Reference->check(Core, Budget().slice(1)), Satisfiability::Sat) << "seed " << Seed;
    }
  }
  EXPECT_GT(Refuted, 50U);
  EXPECT_GT(Satisfied, 50U);
}

/// Reads that are left open must answer as the same reads do when they are unfolded.
TEST(Cadical, OpenReadsAgreeWithUnfoldedReads) {
  for (unsigned Seed = 0; Seed < 12; ++Seed) {
    std::mt19937 Random(Seed);
    Sort Bits = Sort::bits(5);
    Term Array = mkVariable(Sort::array(Bits, Bits)), Shift = mkVariable(Bits);
    std::vector<Term> Indices;
    for (unsigned Count = 0; Count < 60; ++Count) {
      Indices.push_back(mkVariable(Bits));
      Term Written = Count % 10 == 9 ? mkSplice(Array, Indices.back(), mkBits(5, 2), Array, Shift)
                                     : mkStore(Array, Indices.back(), mkBits(5, Random() % 8));
      Array = Random() % 4 == 0 ? mkIte(mkVariable(Sort::boolean()), Written, Array) : Written;
    }
    std::unique_ptr<Solver> Eager = makeSolver(SolverKind::Cadical);
    std::unique_ptr<Solver> Lazy = makeSolver(SolverKind::Cadical);
    exhaustEagerUnfolding(*Lazy);
    for (unsigned Query = 0; Query < 3; ++Query) {
      Term Read = mkSelect(Array, Indices[Random() % Indices.size()]);
      Term Goal = mkAnd(mkEqual(Read, mkBits(5, Random() % 16)), mkEqual(Shift, Indices[0]));
      Satisfiability Answer = Lazy->check(Goal, {});
      ASSERT_EQ(Answer, Eager->check(Goal, {})) << "seed " << Seed;
      ASSERT_TRUE(Answer == Satisfiability::Unsat || Lazy->value(Goal).isTrue()) << "seed " << Seed;
    }
  }
}

/// All lambdas bind one variable, which reading the outer one must not replace in the inner.
TEST(Cadical, ReadsLambdasWithinLambdas) {
  Sort Bits = Sort::bits(16);
  Term Array = mkVariable(Sort::array(Bits, Bits)), Written = mkVariable(Bits);
  for (unsigned Depth = 0; Depth < 3; ++Depth) {
    Term Index = mkVariable(Bits);
    Array = mkLambda(Index, mkSelect(Array, mkAdd(Index, mkBits(16, 1))));
    Array = mkIte(mkVariable(Sort::boolean()), mkStore(Array, mkVariable(Bits), Written), Array);
  }
  Term Goal = mkUlt(Written, mkSelect(Array, mkVariable(Bits)));
  std::unique_ptr<Solver> Subject = makeSolver(SolverKind::Cadical);
  ASSERT_EQ(Subject->check(Goal, {}), Satisfiability::Sat);
  EXPECT_TRUE(Subject->value(Goal).isTrue());
}

TEST(Cadical, RefinesWideProducts) {
  Sort Bits = Sort::bits(32);
  Term X = mkVariable(Bits), Y = mkVariable(Bits), Z = mkVariable(Bits);
  for (auto *Make : {mkMul, mkUDiv, mkURem, mkSDiv, mkSRem}) {
    std::unique_ptr<Solver> Subject = makeSolver(SolverKind::Cadical);
    Term Goal = mkAnd(
        {mkEqual(Make(X, Y), mkBits(32, 91)), mkUlt(mkBits(32, 5), Y), mkSMulOverflows(X, Z)});
    ASSERT_EQ(Subject->check(Goal, {}), Satisfiability::Sat);
    EXPECT_TRUE(Subject->value(Goal).isTrue());
    Subject = makeSolver(SolverKind::Cadical);
    EXPECT_EQ(Subject->check({mkUle(Y, Z), mkUle(Z, Y), mkDistinct(Make(X, Y), Make(X, Z))}, {}),
              Satisfiability::Unsat);
  }
}

TEST(Cadical, AutoMovesToZ3ForIntegers) {
  Term Flag = mkVariable(Sort::boolean()), Number = mkVariable(Sort::integer());
  Term Large = mkImplies(Flag, mkLess(mkNumber(Sort::integer(), 41), Number));
  EXPECT_EQ(makeSolver(SolverKind::Cadical)->check(Large, {}), Satisfiability::Unknown);
  std::unique_ptr<Solver> Subject = makeSolver(SolverKind::Auto);
  Subject->add(Flag);
  ASSERT_EQ(Subject->check(Large, {}), Satisfiability::Sat);
  EXPECT_GT(Subject->value(Number).rational(), 41);
}

} // namespace
} // namespace vouch
