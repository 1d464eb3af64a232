#include "../../../lib/Evidence/Cases.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <gtest/gtest.h>

using namespace vouch;

TEST(Cases, CoverTheStatesOfALargeStep) {
  constexpr unsigned Width = 16, Rows = 300;
  auto Bits = [](unsigned Value) { return mkBits(Width, Value); };
  Term X = mkVariable(Sort::bits(Width)), Y = mkVariable(Sort::bits(Width)), Table = Y;
  for (unsigned Row = 0; Row < Rows; ++Row)
    Table = mkIte(mkEqual(X, Bits(Row)), mkAdd(Y, Bits(Row * Row)), Table);
  // Where X is 7, Y may have values that are not listed.
  Term States = mkOr({mkAnd(mkEqual(X, Bits(1)), mkEqual(Y, Bits(2))),
                      mkAnd(mkEqual(X, Bits(3)), mkEqual(Y, Bits(4))), mkEqual(X, Bits(7))});
  EXPECT_TRUE(mayHaveCases(States, {Table}));
  EXPECT_FALSE(mayHaveCases(States, {X}));

  std::unique_ptr<Solver> Uncovered = makeSolver(SolverKind::Auto);
  Uncovered->add(States);
  for (const TermMap &Case : casesOf(States, {Table}, SolverKind::Auto, Budget())) {
    ASSERT_TRUE(Case.contains(X));
    Uncovered->add(mkNot(mkAnd(mkEqual(X, Case.at(X)), mkEqual(Y, Case.lookup_or(Y, Y)))));
  }
  EXPECT_EQ(Uncovered->check({}, Budget()), Satisfiability::Unsat);

  std::vector<TermMap> Whole =
      casesOf(mkOr(States, mkUlt(Bits(Rows), X)), {Table}, SolverKind::Auto, Budget());
  ASSERT_EQ(Whole.size(), 1U);
  EXPECT_TRUE(Whole.front().empty());
}
