#include "Term/RandomTerms.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Rational.h"

using namespace llvm;
using namespace vouch;

namespace {

TEST(Rational, AgreesWithGmp) {
  std::mt19937_64 Random;
  auto Draw = [&] {
    mpq_class Value(static_cast<int64_t>(Random()) >> Random() % 64,
                    Random() % 2 == 0 ? 1 : (Random() >> Random() % 64) | 1);
    Value.canonicalize();
    return Value;
  };
  for (unsigned Case = 0; Case < 20000; ++Case) {
    mpq_class A = Draw(), B = Draw(), C = Draw();
    Rational X(A), Y(B), Z(C);
    ASSERT_TRUE(X * Y - Z == Rational(A * B - C));
    ASSERT_EQ(X + Y < Z, A + B < C);
    ASSERT_TRUE(B == 0 || (X / Y).toMpq() == A / B);
    ASSERT_TRUE(X.floor().isInteger() && X.floor() <= X && X < X.floor() + 1);
  }
}

TEST(LinearSolver, AgreesWithZ3AcrossQueries) {
  unsigned Refuted = 0, Satisfied = 0, PassedOn = 0;
  for (unsigned Seed = 0; Seed < 120; ++Seed) {
    std::vector<Sort> Sorts[] = {
        {Sort::integer()}, {Sort::real()}, {Sort::integer(), Sort::real()}};
    RandomTerms Terms(Seed, Sorts[Seed % 16 == 7 ? 2 : Seed % 2], false);
    Terms.IsLinear = true;
    auto Tested = makeLinearSolver(), Judge = makeSolver(SolverKind::Z3);
    Term Asserted = mkTrue();
    for (unsigned Query = 0; Query < 10; ++Query) {
      Term Formula = mkOr(Terms.formula(15), Terms.formula(15));
      Tested->add(Formula);
      Judge->add(Formula);
      Asserted = mkAnd(Asserted, Formula);
      std::vector<Term> Assumptions = {Terms.formula(10), Terms.formula(20), Terms.formula(5)};
      uint64_t Before = counter("z3.queries");
      Satisfiability Answer = Tested->check(Assumptions, Budget());
      PassedOn += counter("z3.queries") - Before;
      if (Answer == Satisfiability::Sat) {
        ++Satisfied;
        ASSERT_EQ(Tested->value(mkAnd(Asserted, mkAnd(Assumptions))), mkTrue()) << Seed;
      } else {
        ++Refuted;
        ASSERT_EQ(Judge->check(Tested->unsatCore(), Budget()), Satisfiability::Unsat) << Seed;
      }
    }
  }
  EXPECT_GT(std::min(Refuted, Satisfied), 100U);
  EXPECT_LT(PassedOn, 30U);
}

} // namespace
