#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>

using namespace vouch;

namespace {

Term word(uint64_t Value) { return mkBits(8, Value); }
Term variable() { return mkVariable(Sort::bits(8)); }

std::string complaint(const TransitionSystem &System, TransitionInvariant Proof) {
  Certificate Whole = {.Invariant = mkTrue(), .Transitions = std::move(Proof)};
  return llvm::toString(checkCertificate(System, Whole, SolverKind::Auto, Budget()));
}

constexpr const char *LacksIdentity = "the relation lacks the identity";
constexpr const char *IsNotClosed = "a further stride leaves the relation";
constexpr const char *AllowsFailure = "the relation joins an initial state to a failure";
constexpr const char *IsMalformed = "the relations are not over two copies of the state";

/// Climbs from 10 to 200 by an input's amount, and fails at \p Bad.
TransitionSystem climber(Term X, uint64_t Bad) {
  Term Amount = variable();
  return {.States = {{X, word(10), mkAdd(X, Amount)}},
          .InitialConstraint = mkTrue(),
          .Inputs = {Amount},
          .Constraint =
              mkAnd({mkUlt(X, word(200)), mkUlt(word(0), Amount), mkUlt(Amount, word(4))}),
          .Failures = {{0, mkEqual(X, word(Bad))}}};
}

TEST(Transitions, EachConditionIsCheckedInBothDirections) {
  Term X = variable(), Later = variable();
  for (bool IsBackward : {false, true}) {
    auto Check = [&](uint64_t Bad, Term Relation) {
      return complaint(climber(X, Bad), {{Later}, Relation, IsBackward});
    };
    EXPECT_EQ(Check(5, mkUle(X, Later)), "");
    // This is closed and safe, but an initial state could fail at once.
    EXPECT_EQ(Check(10, mkUlt(X, Later)), LacksIdentity);
    EXPECT_EQ(Check(50, mkFalse()), LacksIdentity);
    EXPECT_EQ(Check(50, mkUlt(mkSub(Later, X), word(8))), IsNotClosed);
    EXPECT_EQ(Check(50, mkUle(X, Later)), AllowsFailure);
    EXPECT_EQ(Check(5, mkTrue()), AllowsFailure);
  }
}

TEST(Transitions, ClosureIsAskedOnlyAtTheAnchoredEnd) {
  Term X = variable(), Later = variable(), StaysHigh = mkUle(word(10), Later),
       StartsLow = mkUle(X, word(5));
  EXPECT_EQ(complaint(climber(X, 5), {{Later}, StaysHigh, false}), "");
  EXPECT_EQ(complaint(climber(X, 5), {{Later}, StaysHigh, true}), LacksIdentity);
  EXPECT_EQ(complaint(climber(X, 5), {{Later}, StartsLow, true}), "");
  EXPECT_EQ(complaint(climber(X, 5), {{Later}, StartsLow, false}), LacksIdentity);
}

TEST(Transitions, OnlyTwoCopiesOfTheStateMayOccur) {
  Term X = variable(), Later = variable(), Rises = mkUle(X, Later);
  TransitionSystem System = climber(X, 5);
  EXPECT_EQ(complaint(System, {{Later}, mkAnd(Rises, mkEqual(System.Inputs[0], X))}), IsMalformed);
  EXPECT_EQ(complaint(System, {{X}, mkTrue()}), IsMalformed);
  EXPECT_EQ(complaint(System, {{}, mkTrue()}), IsMalformed);
  EXPECT_EQ(complaint(System, {{word(3)}, mkTrue()}), IsMalformed);
  EXPECT_EQ(complaint(System, {{Later}, Rises, false, {{mkEqual(variable(), X), mkTrue()}}}),
            IsMalformed);
  System.Recurrences = System.Failures;
  EXPECT_EQ(complaint(System, {{Later}, Rises}), "a transition invariant says nothing of liveness");
}

/// Adding 64 comes back after four steps, so "unchanged" is closed under strides of four.
TEST(Transitions, StridesRestOnEveryLevel) {
  Term X = variable(), Later = variable(), Change = mkSub(Later, X);
  auto Is = [&](uint64_t Value) { return mkEqual(Change, word(Value)); };
  Term UpToOne = mkOr(Is(0), Is(64)), UpToThree = mkOr({UpToOne, Is(128), Is(192)});
  for (bool IsBackward : {false, true}) {
    auto Check = [&](uint64_t Bad, Term Relation, std::vector<TransitionInvariant::Level> Levels) {
      TransitionSystem System = {.States = {{X, word(1), mkAdd(X, word(64))}},
                                 .InitialConstraint = mkTrue(),
                                 .Constraint = mkTrue(),
                                 .Failures = {{0, mkEqual(X, word(Bad))}}};
      return complaint(System, {{Later}, Relation, IsBackward, std::move(Levels)});
    };
    TransitionInvariant::Level Two = {Is(128), UpToOne}, Four = {Is(0), UpToThree};
    EXPECT_EQ(Check(2, Is(0), {Two, Four}), "");
    EXPECT_EQ(Check(2, Is(0), {Two}), IsNotClosed);
    EXPECT_EQ(Check(2, mkFalse(), {Two, Four}), LacksIdentity);
    // The failure lies between two strides.
    EXPECT_EQ(Check(193, Is(0), {Two, Four}), AllowsFailure);
    EXPECT_EQ(Check(193, Is(0), {Two, {Is(0), UpToOne}}), "a level lacks a shorter path");
    EXPECT_EQ(Check(2, Is(0), {{Is(128), Is(64)}, Four}), "a level lacks a shorter path");
    EXPECT_EQ(Check(129, Is(0), {{Is(0), UpToOne}}), "a level lacks a path of its exact length");
    EXPECT_EQ(Check(2, Is(0), {Two, {mkFalse(), UpToThree}}),
              "a level lacks a path of its exact length");
  }
}

} // namespace
