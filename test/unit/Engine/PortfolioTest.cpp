#include "vouch/Engine/Portfolio.h"
#include "vouch/Model/Execute.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>
#include <unistd.h>

using namespace llvm;

namespace vouch {
namespace {

constexpr unsigned Width = 8;

/// Two loops that count in twos from zero, and fail at one. With two loops, each worker makes its
/// own variable for the location.
Cfa evenCounter() {
  Term X = mkVariable(Sort::bits(Width), "x");
  Cfa Automaton{.Checks = {Check()}};
  Automaton.Procedures = {{.Name = "main", .Entry = 0, .Exit = 3, .Locals = {X}}};
  Automaton.Locations.assign(4, {.Assumption = mkTrue()});
  Automaton.Locations[0].Edges = {{1, mkTrue(), {{X, mkBits(Width, 0)}}}};
  for (LocationId At : {1, 2}) {
    Term Stays = mkVariable(Sort::boolean());
    Location &Loop = Automaton.Locations[At];
    Loop.Inputs = {{Stays}};
    Loop.Failures = {{0, mkEqual(X, mkBits(Width, 1))}};
    Loop.Edges = {{At, Stays, {{X, mkAdd(X, mkBits(Width, 2))}}}, {At + 1, mkNot(Stays)}};
  }
  return Automaton;
}

Term trueInvariant(Problem &Task) {
  const TransitionSystem &System = Task.view()->system();
  Term IsEven = mkEqual(mkExtract(System.States.back().Variable, 0, 1), mkBits(1, 0));
  return mkAnd(IsEven, mkOr(System.isAt(System.Locations[0]), System.isAt(System.Locations[1])));
}

[[noreturn]] Verdict hang(Problem &, const Budget &) {
  while (true)
    pause();
}
Verdict prove(Problem &Task, const Budget &) { return Safe{Certificate{trueInvariant(Task)}}; }
Verdict proveWrongly(Problem &, const Budget &) { return Safe{Certificate{mkTrue()}}; }
Verdict refuteWrongly(Problem &, const Budget &) { return Unsafe{{.Steps = {{}, {}}}}; }
Verdict crash(Problem &, const Budget &) { std::abort(); }

Verdict giveUp(Problem &Task, const Budget &) {
  Task.report({7, "the first loop"});
  return Unknown{"too hard"};
}

Verdict hoard(Problem &Task, const Budget &Limit) {
  static std::vector<char> Hoard;
  Hoard.assign(128 << 20, 1);
  return hang(Task, Limit);
}

Verdict publish(Problem &Task, const Budget &Limit) {
  Task.publish(trueInvariant(Task));
  return hang(Task, Limit);
}

Verdict proveFromOthers(Problem &Task, const Budget &) {
  std::vector<Term> Received;
  while ((Received = Task.receive()).empty())
    usleep(1000);
  return Safe{Certificate{mkAnd(Received)}};
}

class PortfolioTest : public testing::Test, Referee {
protected:
  /// Runs the engines on one core, in this order.
  Findings run(std::vector<EngineFunction> Engines, const Budget &Limit = {}) {
    std::vector<Strategy> Strategies;
    for (EngineFunction Each : Engines)
      Strategies.push_back({"engine", Each});
    std::vector<ScheduledStrategy> Schedule;
    for (const Strategy &Each : Strategies)
      Schedule.push_back({&Each, 1});
    return runPortfolio(Automaton, Schedule, Options, *this, Limit).Found;
  }

  PortfolioOptions Options;

private:
  Expected<Violation> judgeTrace(const Trace &Steps) override {
    if (Error Failure = execute(Automaton, Steps))
      return Failure;
    return Violation();
  }

  Expected<ProofDetails> judgeProof(const SystemView *, const Safe &) override {
    return ProofDetails();
  }

  Cfa Automaton = evenCounter();
};

TEST_F(PortfolioTest, AWorkerThatHangsLeavesTimeForTheOthers) {
  Findings Found = run({hang, hang, prove});
  EXPECT_EQ(Found.Result, Outcome::Safe);
  EXPECT_TRUE(Found.InternalErrors.empty());
}

TEST_F(PortfolioTest, BadEvidenceAndCrashesAreInternalErrorsAndNoVerdict) {
  Findings Found = run({proveWrongly, refuteWrongly, crash});
  EXPECT_EQ(Found.Result, Outcome::Unknown);
  EXPECT_EQ(Found.Reason, InternalErrorReason);
  EXPECT_EQ(Found.InternalErrors.size(), 3U);
}

TEST_F(PortfolioTest, TheOthersGoOnAfterAFault) {
  for (EngineFunction Faulty : {proveWrongly, refuteWrongly, crash})
    EXPECT_EQ(run({Faulty, prove}).Result, Outcome::Safe);
}

TEST_F(PortfolioTest, UnknownSaysWhyAndHowFar) {
  Findings Found = run({giveUp});
  EXPECT_EQ(Found.Reason, "too hard");
  EXPECT_EQ(Found.BugFreeDepth, 7U);
  EXPECT_EQ(Found.Costliest, "the first loop");
  EXPECT_EQ(run({hang}, Budget().slice(0.05)).Reason, TimeoutReason);
}

TEST_F(PortfolioTest, AWorkerBeyondTheMemoryLimitIsGivenUp) {
  Options.MemoryBytes = 96 << 20;
  Findings Found = run({hoard});
  EXPECT_EQ(Found.Reason, OutOfMemoryReason);
  EXPECT_TRUE(Found.InternalErrors.empty());
}

TEST_F(PortfolioTest, InvariantsArriveInTheReceiversOwnVariables) {
  Findings Found = run({proveFromOthers, publish});
  EXPECT_EQ(Found.Result, Outcome::Safe);
  EXPECT_TRUE(Found.InternalErrors.empty());
}

} // namespace
} // namespace vouch
