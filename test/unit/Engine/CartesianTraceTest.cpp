// Holds the steps of PDR to the semantics of Rinetzky and Shoham (Property Directed Abstract
// Interpretation), made executable on systems whose state sets fit in a word.
#include "SmallSystem.h"
#include "vouch/Engine/Bit/CircuitOracle.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Engine/Pdr/StepChecker.h"
#include <gtest/gtest.h>

namespace vouch {
namespace {

using Set = SmallSystem::Set;
using CartesianTrace = std::vector<Set>;

CartesianTrace startingTrace(const SmallSystem &Model, size_t Length) {
  CartesianTrace Trace(Length);
  Trace.front() = Model.Bad;
  Trace.back() = ~Model.Initial;
  return Trace;
}

/// What backward steps can add to the set \p J: predecessors of the states in the set before.
Set backwardStep(const SmallSystem &Model, const CartesianTrace &Trace, size_t J) {
  return J == 0 ? 0 : Model.predecessors(Trace[J - 1]);
}

/// What a generalisation step can add to the set \p J: states that are not initial, and whose
/// predecessors all lie in the set after.
Set generalisationStep(const SmallSystem &Model, const CartesianTrace &Trace, size_t J) {
  return J + 1 == Trace.size() ? 0 : ~Model.Initial & ~Model.successors(~Trace[J + 1]);
}

/// The greatest reachable trace within \p Bound. A step stays possible when sets grow, so taking
/// every step that fits finds it.
CartesianTrace greatestReachable(const SmallSystem &Model, const CartesianTrace &Bound) {
  CartesianTrace Trace = startingTrace(Model, Bound.size()), Before;
  while (Trace != Before) {
    Before = Trace;
    for (size_t J = 0; J < Trace.size(); ++J)
      Trace[J] |= (backwardStep(Model, Trace, J) | generalisationStep(Model, Trace, J)) & Bound[J];
  }
  return Trace;
}

CartesianTrace greatestReachable(const SmallSystem &Model, size_t Length) {
  return greatestReachable(Model, CartesianTrace(Length, ~Set{0}));
}

TEST(CartesianTraces, SafeExactlyWhenNoLastSetHasAnInitialState) {
  for (unsigned Seed = 0; Seed < 40; ++Seed) {
    SmallSystem Model(Seed);
    // The semantics speaks of executions with at least one step.
    if ((Model.Initial & Model.Bad) != 0)
      continue;
    bool Reaches = false;
    for (size_t Length = 2; Length <= SmallSystem::StateCount && !Reaches; ++Length)
      Reaches = (greatestReachable(Model, Length).back() & Model.Initial) != 0;
    EXPECT_EQ(Model.isSafe(), !Reaches) << "seed " << Seed;
  }
}

/// The engine on a small system, with its configuration read as sets of states.
class ObservedPdr {
public:
  ObservedPdr(const SmallSystem &Model, const bit::PdrOptions &Settings)
      : Model(Model), Circuit(bit::lower(Model.System, 0)->Circuit), TermOf(Circuit),
        Oracle(Circuit, Settings), Search(Oracle, Settings) {}

  Set statesOf(const pdr::Cube &States) {
    auto [Entry, IsNew] = Known.try_emplace(TermOf.conjunction(States.Literals));
    return IsNew ? Entry->second = Model.statesOf(Entry->first) : Entry->second;
  }

  /// The one trace with which the frames could be proof-compatible is reachable.
  bool framesAreProofCompatible() {
    unsigned Last = Search.frames().last();
    if (Last == 0)
      return true;
    CartesianTrace Trace = startingTrace(Model, Last + 1);
    for (unsigned Level = 1; Level <= Last; ++Level)
      for (const pdr::Cube *Excluded : Search.frames().excludedBy(Level))
        Trace[Last - Level] |= statesOf(*Excluded);
    return greatestReachable(Model, Trace) == Trace;
  }

  /// Backward steps alone must do, since generalisation steps would admit harmless states.
  bool isCexCompatible(const pdr::Obligation &Goal) {
    CartesianTrace Trace(Goal.Frame + Goal.Depth + 1);
    Trace.front() = Model.Bad;
    for (size_t J = 1; J < Trace.size(); ++J)
      Trace[J] = backwardStep(Model, Trace, J);
    return (statesOf(Goal.States) & ~Trace[Trace.size() - Goal.Frame - 1]) == 0;
  }

  const SmallSystem &Model;
  bit::Machine Circuit;
  bit::SignalTerms TermOf;
  bit::CircuitOracle Oracle;
  pdr::Pdr Search;
  llvm::DenseMap<Term, Set> Known;
};

TEST(CartesianTraces, EveryConfigurationOfPdrIsCompatible) {
  const bit::PdrOptions Variants[] = {{{.Generalisation = {}}},
                                      {{.Generalisation = {3, 1}}},
                                      {{.Generalisation = {5, 15}}},
                                      {{.IsDynamic = true}, /*UsesInternalSignals=*/true}};
  std::set<pdr::Step> Seen;
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    SmallSystem Model(Seed);
    // The engine lets a failing step go on past a broken constraint, which changes no verdict but
    // would add edges to the graph.
    Model.System.Failures[0].Condition = mkAnd(Model.System.fails(), Model.System.Constraint);
    Model.Bad = Model.statesOf(Model.System.fails());
    ObservedPdr Engine(Model, Variants[Seed % std::size(Variants)]);
    Engine.Search.Observer = [&](pdr::Step Done) {
      Seen.insert(Done);
      ASSERT_TRUE(Engine.framesAreProofCompatible()) << "seed " << Seed;
      for (const std::shared_ptr<pdr::Obligation> &Goal : Engine.Search.obligations())
        ASSERT_TRUE(Engine.isCexCompatible(*Goal)) << "seed " << Seed;
    };
    ASSERT_EQ(Engine.Search.run({}) == pdr::Outcome::Proved, Model.isSafe()) << "seed " << Seed;
  }
  EXPECT_EQ(Seen.size(), 6U) << "every kind of step is exercised";
}

/// The checker is shown the search of one system and the rules of a slightly different one.
TEST(StepChecker, AcceptsTheSystemSearchedAndFindsFaultsForOthers) {
  std::set<std::string> Faults;
  for (unsigned Seed = 0; Seed < 120; ++Seed) {
    SmallSystem Model(Seed);
    Model.System.Failures[0].Condition = mkAnd(Model.System.fails(), Model.System.Constraint);
    TransitionSystem Other = Model.System;
    if (Seed % 4 == 1)
      Other.States[Seed % SmallSystem::Variables].Next = Model.formula(1);
    else if (Seed % 4 == 2)
      Other.Failures[0].Condition = mkOr(Other.fails(), mkAnd(Model.formula(1), Model.formula(1)));
    else if (Seed % 4 == 3)
      Other.States[0].Initial = Term();

    ObservedPdr Engine(Model, {});
    Term Initial = mkTrue();
    for (const TransitionSystem::State &State : Model.System.States)
      if (State.Initial)
        Initial = mkAnd(Initial, mkEqual(State.Variable, State.Initial));
    pdr::StepChecker Checker(
        Other, {[&](const pdr::Cube &States) { return Engine.TermOf.conjunction(States.Literals); },
                Initial});
    Engine.Search.Observer = [&](pdr::Step) {
      if (std::optional<std::string> Fault = Checker.findFault(Engine.Search)) {
        ASSERT_NE(Seed % 4, 0U) << *Fault << " for seed " << Seed;
        std::erase_if(*Fault, llvm::isDigit);
        Faults.insert(*Fault);
      }
    };
    ASSERT_NE(Engine.Search.run({}), pdr::Outcome::Paused);
  }
  EXPECT_EQ(Faults, (std::set<std::string>{"F() has a bad state", "F() is not the initial states",
                                           "a step from F() leaves F()",
                                           "an obligation of F() does not reach a bad state"}));
}

} // namespace
} // namespace vouch
