#include "SmallSystem.h"
#include "vouch/Engine/Bit/Decide.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Engine/Bit/Stabilisers.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Model/Liveness.h"
#include <gtest/gtest.h>

namespace vouch::bit {
namespace {

using Set = SmallSystem::Set;

std::string complaint(const TransitionSystem &System, const Certificate &Proof) {
  return llvm::toString(checkCertificate(System, Proof, SolverKind::Cadical, {}));
}

bool isTrueIn(llvm::ArrayRef<Assignment> Values, Term Variable) {
  return llvm::any_of(Values,
                      [&](Assignment A) { return A.Variable == Variable && A.Value.isTrue(); });
}

/// The state and the input of each step, and then the state after the last.
std::vector<std::pair<unsigned, unsigned>> walkThrough(const SmallSystem &Model, const Trace &Run) {
  unsigned State = 0;
  for (auto [Index, Each] : llvm::enumerate(Model.System.States))
    if (Term Start = Each.Initial ? Each.Initial : Each.Variable;
        Start.isTrue() || isTrueIn(Run.Initial, Start))
      State |= 1U << Index;
  std::vector<std::pair<unsigned, unsigned>> Path;
  for (const Trace::Step &Step : Run.Steps) {
    unsigned Input = 0;
    for (auto [Index, Variable] : llvm::enumerate(Model.System.Inputs))
      Input |= unsigned{isTrueIn(Step, Variable)} << Index;
    Path.emplace_back(State, Input);
    if (State < SmallSystem::StateCount)
      State = std::countr_zero(Model.Successor[State][Input]);
  }
  Path.emplace_back(State, 0);
  return Path;
}

void expectDecided(const SmallSystem &Model, const std::vector<Role> &Plan) {
  Verdict Answer = decide(Model.System, Plan, {});
  if (Model.isSafe()) {
    ASSERT_TRUE(std::holds_alternative<Safe>(Answer));
    EXPECT_EQ(complaint(Model.System, *std::get<Safe>(Answer).Proof), "");
    return;
  }
  ASSERT_TRUE(std::holds_alternative<Unsafe>(Answer));
  auto [State, Input] = walkThrough(Model, std::get<Unsafe>(Answer).Counterexample).end()[-2];
  ASSERT_LT(State, SmallSystem::StateCount);
  EXPECT_TRUE(Model.at(State, Input)(Model.System.fails()).isTrue());
}

TEST(BitEngines, CompleteSearchesAgreeWithTheStateGraph) {
  const Role Searches[] = {{Method::Pdr},
                           {Method::Pdr, 1, 0, {{.Generalisation = {}}}},
                           {Method::Pdr, 1, 0, {{.IsDynamic = true}, /*UsesInternalSignals=*/true}},
                           {Method::Pdr, 1, 0, {{}, false, /*AbstractsLocally=*/true}},
                           {Method::Pdr, 1, 0, {{}, true, false, /*ChecksSteps=*/true}},
                           {Method::Interpolation}};
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    SCOPED_TRACE(Seed);
    SmallSystem Model(Seed);
    for (const Role &Search : Searches)
      expectDecided(Model, {Search});
    expectDecided(Model, {{Method::Merging}, {Method::Pdr}});
    if (!Model.isSafe())
      expectDecided(Model, {{Method::Bmc}});
  }
}

/// Neither is complete, so the state graph only says which answer would be wrong.
TEST(BitEngines, InductionAndSimulationAreSound) {
  unsigned Proved = 0, Refuted = 0;
  for (unsigned Seed = 0; Seed < 150; ++Seed) {
    SCOPED_TRACE(Seed);
    SmallSystem Model(Seed);
    Machine Circuit = lower(Model.System, 0)->Circuit;
    if (Model.isSafe()) {
      const unsigned SafeSteps = 6;
      Finding Found = makeInduction(Circuit, SafeSteps)->run({});
      if (const auto *Step = std::get_if<Proof>(&Found); Step && ++Proved > 0)
        EXPECT_EQ(complaint(Model.System, {Step->Invariant, Step->Depth}), "");
    } else {
      Finding Found = makeSimulation(Circuit)->run(Budget().slice(0.05));
      if (const auto *Run = std::get_if<Execution>(&Found); Run && ++Refuted > 0)
        EXPECT_TRUE(raise(Model.System, Circuit, *Run).has_value());
    }
  }
  EXPECT_GT(Proved, 20U);
  EXPECT_GT(Refuted, 20U);
}

TEST(BitEngines, MergedSignalsAreEqualByInduction) {
  unsigned Shrunk = 0;
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    SmallSystem Model(Seed);
    auto Circuit = std::make_shared<const Machine>(lower(Model.System, 0)->Circuit);
    std::unique_ptr<Sweeper> Sweep =
        makeSweeper(Circuit, Seed % 2 == 0 ? Merging::Signals : Merging::Latches);
    ASSERT_TRUE(Sweep->run({}));
    std::shared_ptr<const Machine> Merged = Sweep->merged();
    Shrunk += Merged->Graph.size() < Circuit->Graph.size() ? 1 : 0;
    Model.System.Failures.clear();
    EXPECT_EQ(complaint(Model.System, {mergedEqualities(*Merged)}), "") << "seed " << Seed;
  }
  EXPECT_GT(Shrunk, 30U);
}

/// Emerson and Lei: the states from which each condition can be met again and again.
Set fairStates(const SmallSystem &Model) {
  Set Fair = ~Set{0};
  for (Set Before = 0; Fair != Before;) {
    Before = Fair;
    for (const CheckCondition &Each : Model.System.Recurrences) {
      Set Meets = 0;
      for (unsigned State = 0; State < SmallSystem::StateCount; ++State)
        for (unsigned Input = 0; Input < SmallSystem::InputCount; ++Input)
          if ((Model.Successor[State][Input] & Fair) != 0 &&
              Model.at(State, Input)(Each.Condition).isTrue())
            Meets |= Set{1} << State;
      Fair &= Model.ancestors(Meets);
    }
  }
  return Fair;
}

void expectLasso(const SmallSystem &Model, const Trace &Run) {
  auto Path = walkThrough(Model, Run);
  ASSERT_LT(Run.LoopStart.value_or(SIZE_MAX), Run.Steps.size());
  ASSERT_LT(Path.back().first, SmallSystem::StateCount);
  EXPECT_EQ(Path[*Run.LoopStart].first, Path.back().first);
  for (const CheckCondition &Each : Model.System.Recurrences)
    EXPECT_TRUE(std::any_of(Path.begin() + *Run.LoopStart, Path.end() - 1, [&](auto Step) {
      return Model.at(Step.first, Step.second)(Each.Condition).isTrue();
    }));
}

/// A certificate is good for its own bound, and not for the other monitor.
void expectProvedByRounds(const TransitionSystem &System) {
  MonitoredSystem Monitored = monitorRounds(System, SmallSystem::StateCount);
  Verdict Answer = decide(Monitored.System, {{Method::Pdr}}, {});
  ASSERT_TRUE(std::holds_alternative<Safe>(Answer));
  Certificate Proof = *std::get<Safe>(Answer).Proof;
  Proof.Monitor = {SmallSystem::StateCount, Monitored.Variables};
  EXPECT_EQ(complaint(System, Proof), "");
  Proof.Monitor->Rounds.reset();
  EXPECT_NE(complaint(System, Proof), "");
}

TEST(BitEngines, LivenessAgreesWithFairCycles) {
  unsigned Proofs = 0, Lassos = 0;
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    SCOPED_TRACE(Seed);
    SmallSystem Model(Seed);
    Model.System.Failures.clear();
    for (unsigned Count = 0; Count <= Seed % 3; ++Count)
      Model.System.Recurrences.push_back({0, mkAnd(Model.formula(0), Model.formula(1))});
    Verdict Answer = decide(Model.System, {{Method::Pdr}}, {});
    if ((fairStates(Model) & Model.Initial) != 0) {
      ASSERT_TRUE(std::holds_alternative<Unsafe>(Answer));
      expectLasso(Model, std::get<Unsafe>(Answer).Counterexample);
      EXPECT_TRUE(std::holds_alternative<Unsafe>(
          decide(monitorRounds(Model.System, 3).System, {{Method::Bmc}}, {})));
      ++Lassos;
      continue;
    }
    ASSERT_TRUE(std::holds_alternative<Safe>(Answer));
    Certificate Proof = *std::get<Safe>(Answer).Proof;
    EXPECT_EQ(complaint(Model.System, Proof), "");
    expectProvedByRounds(Model.System);
    ++Proofs;
    Proof.Monitor.reset();
    EXPECT_NE(complaint(Model.System, Proof), "");
  }
  EXPECT_GT(Proofs, 20U);
  EXPECT_GT(Lassos, 20U);
}

/// The checker accepts the stabilisers found, and none that would hide a violation.
TEST(BitEngines, StabilisersKeepEveryViolation) {
  using Type = Stabiliser::Type;
  std::set<Type> KindsFound;
  unsigned Hidden = 0;
  for (unsigned Seed = 0; Seed < 150; ++Seed) {
    SCOPED_TRACE(Seed);
    SmallSystem Model(Seed);
    Model.System.Failures.clear();
    Model.System.Recurrences = {{0, mkAnd(Model.formula(0), Model.formula(0))}};
    if ((fairStates(Model) & Model.Initial) == 0)
      continue;
    std::vector<Stabiliser> Facts = findStabilisers(Model.System, {});
    for (const Stabiliser &Fact : Facts)
      KindsFound.insert(Fact.Kind);
    MonitoredSystem Monitored = *monitorLassos(Model.System, Facts);
    ASSERT_TRUE(
        std::holds_alternative<Unsafe>(decide(Monitored.System, {{Method::LeapingBmc}}, {})));

    Facts = {{Model.Leaves[Seed % SmallSystem::Variables], static_cast<Type>(Seed % 3)}};
    Monitored = *monitorLassos(Model.System, Facts);
    Verdict Answer = decide(Monitored.System, {{Method::Pdr}}, {});
    if (auto *Proved = std::get_if<Safe>(&Answer)) {
      ++Hidden;
      Proved->Proof->Monitor = {std::nullopt, Monitored.Variables, Facts};
      EXPECT_NE(complaint(Model.System, *Proved->Proof), "");
    }
  }
  EXPECT_EQ(KindsFound.size(), 3U);
  EXPECT_GT(Hidden, 10U);
}

/// A memory that starts empty and is written only with values below ten.
TransitionSystem memorySystem(unsigned AddressBits, unsigned Forbidden) {
  Sort Address = Sort::bits(AddressBits), Byte = Sort::bits(8);
  Term Memory = mkVariable(Sort::array(Address, Byte));
  Term From = mkVariable(Address), To = mkVariable(Address), Data = mkVariable(Byte);
  return {.States = {{Memory, mkZero(Memory.sort()), mkStore(Memory, To, Data)}},
          .InitialConstraint = mkTrue(),
          .Inputs = {From, To, Data},
          .Constraint = mkUlt(Data, mkBits(8, 10)),
          .Failures = {{0, mkEqual(mkSelect(Memory, From), mkBits(8, Forbidden))}}};
}

TEST(BitEngines, SmallArraysAreExpandedAndLargeOnesNeverGiveFalseAlarms) {
  TransitionSystem Small = memorySystem(2, 12);
  Verdict Answer = decide(Small, {{Method::Pdr}}, {});
  ASSERT_TRUE(std::holds_alternative<Safe>(Answer));
  EXPECT_EQ(complaint(Small, *std::get<Safe>(Answer).Proof), "");
  EXPECT_TRUE(std::holds_alternative<Unsafe>(decide(memorySystem(2, 7), {{Method::Pdr}}, {})));
  EXPECT_TRUE(std::holds_alternative<Unsafe>(decide(memorySystem(9, 7), {{Method::Bmc}}, {})));
  EXPECT_TRUE(std::holds_alternative<Unknown>(decide(memorySystem(32, 12), {{Method::Pdr}}, {})));
}

} // namespace
} // namespace vouch::bit
