#include "vouch/Solver/Projection.h"
#include "Term/RandomTerms.h"
#include "vouch/Solver/IntegerReading.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Solver/WordInterpolation.h"
#include "vouch/Term/Walk.h"

using namespace llvm;
using namespace vouch;

namespace {

struct Theory {
  std::vector<Sort> Sorts;
  bool HasArrays;
};

const Theory Theories[] = {{{Sort::integer()}, false},
                           {{Sort::real()}, false},
                           {{Sort::bits(2), Sort::bits(4)}, false},
                           {{Sort::integer()}, true},
                           {{Sort::bits(2)}, true}};

class EachTheory : public testing::TestWithParam<unsigned> {
protected:
  RandomTerms termsFor(unsigned Seed) {
    RandomTerms Terms(Seed, Theories[GetParam()].Sorts, Theories[GetParam()].HasArrays);
    Terms.IsLinear = true;
    return Terms;
  }
};

bool isSatisfiable(Term Formula) {
  return makeSolver(SolverKind::Auto)->check(Formula, Budget()) != Satisfiability::Unsat;
}

TEST_P(EachTheory, ProjectionsHoldInTheModelAndExtend) {
  unsigned Projected = 0;
  for (unsigned Seed = 0; Seed < 150; ++Seed) {
    RandomTerms Terms = termsFor(Seed);
    Evaluator Model = Terms.assignment();
    Term Formula = mkTrue();
    for (unsigned Step = 0; Step < 40; ++Step)
      if (Term Made = Terms.next().second; Made.sort().isBool())
        Formula = mkAnd(Formula, mkEqual(Made, Model(Made)));
    std::vector<Term> Kept = freeVariables(Formula);
    std::erase_if(Kept, [&](Term) { return Terms.below(2) == 0; });
    auto IsKept = [&](Term T) { return is_contained(Kept, T); };
    Term Cube = mkAnd(project(Formula, IsKept, Model));
    ASSERT_EQ(Model(Cube), mkTrue()) << Seed;
    ASSERT_TRUE(all_of(freeVariables(Cube), IsKept)) << Seed;
    for (unsigned Try = 0, Points = 0; Try < 100 && Points < 2; ++Try) {
      Evaluator Other = Terms.assignment();
      if (!Other(Cube).isTrue())
        continue;
      ++Points;
      Projected += Cube.isTrue() ? 0 : 1;
      Substitution Fix;
      for (Term Variable : Kept)
        Fix.bind(Variable, Other(Variable));
      ASSERT_EQ(makeLinearSolver()->check(Fix(Formula), Budget()), Satisfiability::Sat) << Seed;
    }
  }
  EXPECT_GT(Projected, 50U);
}

TEST_P(EachTheory, InterpolantsMeetTheirThreeConditions) {
  unsigned Interpolated = 0;
  for (unsigned Seed = 0; Seed < 400 && Interpolated < 15; ++Seed) {
    RandomTerms Terms = termsFor(Seed);
    std::vector<Term> Parts = {Terms.formula(30), Terms.formula(30), Terms.formula(30)};
    if (any_of(Parts, [](Term T) { return T.isConstant(); }))
      continue;
    // Each part gets a variable that the others lack.
    for (Term &Part : Parts) {
      Term Own = Terms.variable(Theories[GetParam()].Sorts[0]);
      Part = Substitution({{Own, mkVariable(Own.sort())}})(Part);
    }
    auto [Answer, Interpolants] = interpolateWords(Parts, SolverKind::Auto, Budget().slice(2));
    if (Answer != Satisfiability::Unsat) {
      ASSERT_TRUE(Answer == Satisfiability::Unknown || isSatisfiable(mkAnd(Parts))) << Seed;
      continue;
    }
    ASSERT_EQ(Interpolants.size(), 2U);
    Interpolated += all_of(Interpolants, [](Term T) { return T.isConstant(); }) ? 0 : 1;
    Term Last = mkTrue();
    for (size_t Cut = 1; Cut < Parts.size(); Last = Interpolants[Cut++ - 1]) {
      Term Now = Interpolants[Cut - 1];
      ArrayRef<Term> Before = ArrayRef(Parts).take_front(Cut),
                     After = ArrayRef(Parts).drop_front(Cut);
      ASSERT_FALSE(isSatisfiable(mkAnd({Last, Before.back(), mkNot(Now)}))) << Seed;
      ASSERT_FALSE(isSatisfiable(mkAnd(Now, mkAnd(After)))) << Seed;
      for (Term Variable : freeVariables(Now))
        ASSERT_TRUE(is_contained(freeVariables(Before), Variable) &&
                    is_contained(freeVariables(After), Variable));
    }
  }
  EXPECT_GE(Interpolated, 10U);
}

INSTANTIATE_TEST_SUITE_P(Each, EachTheory, testing::Range<unsigned>(0, std::size(Theories)));

TEST(WordInterpolation, RelatesVariables) {
  Notation Read("((x Int) (y Int) (t Int) (a (_ BitVec 32)) (b (_ BitVec 32)))");
  auto Interpolant = [&](const char *A, const char *B) {
    return interpolateWords({Read(A), Read(B)}, SolverKind::Auto, Budget()).Interpolants.at(0);
  };
  EXPECT_EQ(Interpolant("(<= x t y)", "(and (= x 5) (= y 4))"), Read("(<= x y)"));
  EXPECT_FALSE(isSatisfiable(mkXor(
      Interpolant("(bvsle a b)", "(and (= a (_ bv5 32)) (= b (_ bv4 32)))"), Read("(bvsle a b)"))));
}

TEST(IntegerReading, KeepsTheValueOfFormulas) {
  unsigned Exact = 0;
  for (unsigned Seed = 0; Seed < 6000; ++Seed) {
    RandomTerms Terms(Seed, {Sort::bits(1), Sort::bits(4), Sort::bits(Seed % 2 == 0 ? 8 : 64)},
                      false);
    Term Formula = Terms.formula(30);
    IntegerReading Reading(Formula);
    Term Read = Reading.read(Formula);
    if (any_of(freeVariables(Read), [&](Term T) {
          return !Reading.originOf(T) && !is_contained(freeVariables(Formula), T);
        }))
      continue;
    Exact += Reading.isExact() && !Formula.isConstant() ? 1 : 0;
    for (unsigned Point = 0; Point < 4; ++Point) {
      Evaluator Words = Terms.assignment();
      Evaluator Numbers([&](Term Variable) {
        Term Word = Reading.originOf(Variable);
        return Word ? Reading.readAs(Words(Word), Word) : Words(Variable);
      });
      ASSERT_EQ(Numbers(Reading.readWithBounds(Formula)), Words(Formula)) << Seed;
      Implicant Plain(Numbers);
      Plain.justify(Read);
      for (Term Literal : Plain.literals())
        ASSERT_EQ(Words(Reading.writeBack(Literal)), mkTrue()) << Seed;
    }
  }
  EXPECT_GT(Exact, 300U);
}

} // namespace
