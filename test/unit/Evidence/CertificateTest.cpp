#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>

using namespace vouch;

namespace {

Term word(uint64_t Value) { return mkBits(32, Value); }
Term variable() { return mkVariable(Sort::bits(32)); }

std::string complaint(const TransitionSystem &System, const Certificate &Proof) {
  return llvm::toString(checkCertificate(System, Proof, SolverKind::Auto, Budget()));
}

/// Counts in twos up to ten, and fails at \p Bad.
TransitionSystem counter(Term X, uint64_t Bad) {
  return {.States = {{X, word(0), mkAdd(X, word(2))}},
          .InitialConstraint = mkTrue(),
          .Constraint = mkUlt(X, word(10)),
          .Failures = {{0, mkEqual(X, word(Bad))}}};
}

TEST(Certificate, EachConditionOfAnInvariantIsChecked) {
  Term X = variable(), IsEven = mkEqual(mkExtract(X, 0, 1), mkBits(1, 0));
  TransitionSystem System = counter(X, 7);
  EXPECT_EQ(complaint(System, {IsEven}), "");
  EXPECT_EQ(complaint(System, {mkFalse()}), "the invariant does not hold initially");
  EXPECT_EQ(complaint(System, {mkTrue()}), "the invariant allows a failure");
  EXPECT_EQ(complaint(System, {mkUlt(X, word(7))}), "a step breaks the invariant");
  EXPECT_EQ(complaint(System, {mkAnd(IsEven, mkEqual(variable(), X))}),
            "the invariant is not over the state variables");
  EXPECT_EQ(complaint(System, {IsEven, 0, {X}}), "the invariant is not over the state variables");
}

TEST(Certificate, BothCasesOfAnInductionAreChecked) {
  Term X = variable();
  EXPECT_EQ(complaint(counter(X, 7), {mkTrue(), 4}), "");
  EXPECT_EQ(complaint(counter(X, 7), {mkTrue(), 3}), "the induction step fails");
  EXPECT_EQ(complaint(counter(X, 6), {mkTrue(), 4}), "one of the first steps fails");
}

TEST(Certificate, PolynomialInvariants) {
  Term N = variable(), Square = variable();
  Term Next = mkAdd(Square, mkAdd(mkMul(N, word(2)), word(1))),
       IsSquare = mkEqual(Square, mkMul(N, N));
  TransitionSystem System = {
      .States = {{N, word(0), mkAdd(N, word(1))}, {Square, word(0), Next}},
      .InitialConstraint = mkTrue(),
      .Constraint = mkTrue(),
      .Failures = {{0, mkDistinct(mkSub(Square, N), mkMul(N, mkSub(N, word(1))))}}};
  EXPECT_EQ(complaint(System, {IsSquare}), "");
  System.States[1].Next = mkAdd(Next, N);
  EXPECT_EQ(complaint(System, {IsSquare}), "a step breaks the invariant");
}

TEST(Certificate, QuantifiedInvariants) {
  Term I = variable(), K = variable(), Probe = variable();
  Term A = mkVariable(Sort::array(Sort::bits(32), Sort::bits(32)));
  TransitionSystem System = {
      .States = {{I, word(0), mkAdd(I, word(1))}, {A, Term(), mkStore(A, I, word(5))}},
      .InitialConstraint = mkTrue(),
      .Inputs = {Probe},
      .Constraint = mkUlt(I, word(1000)),
      .Failures = {{0, mkAnd(mkUlt(Probe, I), mkDistinct(mkSelect(A, Probe), word(5)))}}};
  auto Filled = [&](Term Within) { return mkImplies(Within, mkEqual(mkSelect(A, K), word(5))); };
  EXPECT_EQ(complaint(System, {Filled(mkUlt(K, I)), 0, {K}}), "");
  EXPECT_EQ(complaint(System, {Filled(mkUle(K, I)), 0, {K}}),
            "the invariant does not hold initially");
  System.States[1].Next = mkStore(mkStore(A, Probe, word(6)), I, word(5));
  EXPECT_EQ(complaint(System, {Filled(mkUlt(K, I)), 0, {K}}), "a step breaks the invariant");
}

} // namespace
