#include "RandomCfa.h"
#include "vouch/Engine/Engine.h"
#include "vouch/Engine/Simulation.h"
#include "vouch/Engine/Tpa.h"
#include "vouch/Engine/Word/Engines.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Evidence/CheckSolution.h"
#include "vouch/Model/Execute.h"
#include "vouch/Model/Slice.h"
#include <gtest/gtest.h>

using namespace vouch;

namespace {

struct Tally {
  unsigned Safe = 0, Unsafe = 0;
};

void expectOnlyTheSolutionPasses(const ClauseSystem &System, std::vector<Definition> Solution) {
  auto Fault = [&] {
    return llvm::toString(checkSolution(System, Solution, SolverKind::Auto, Budget()));
  };
  EXPECT_EQ(Fault(), "");
  // Without its lemmas a solution fails, unless no failure is possible from any state.
  for (auto [Id, Each] : llvm::enumerate(Solution))
    Each.Body = mkBool(Id != System.Error);
  bool CanFail = llvm::any_of(System.Clauses, [&](const ClauseSystem::Clause &Each) {
    return Each.Target == System.Error &&
           makeSolver(SolverKind::Auto)->check(Each.Guard, Budget()) == Satisfiability::Sat;
  });
  EXPECT_EQ(Fault().empty(), !CanFail);
  Solution[System.Error].Body = mkTrue();
  EXPECT_NE(Fault(), "");
}

struct TunedProblem final : Problem {
  TunedProblem(const Cfa &Automaton, SolverKind Kind, TpaOptions Options)
      : Problem(Automaton, Kind), Options(Options) {}
  TpaOptions tpaOptions() const override { return Options; }
  TpaOptions Options;
};

/// Every verdict must be the true one, and its evidence must pass its check.
Tally compareWithSearch(Verdict (*Run)(Problem &, const Budget &), double Seconds,
                        TpaOptions Options = {}, SolverKind Kind = SolverKind::Auto) {
  Tally Decided;
  for (unsigned Seed = 0; Seed < 140; ++Seed) {
    SCOPED_TRACE(Seed);
    test::RandomCfa Made(Seed, Seed % 2);
    Cfa Sliced = slice(Made.cfa(), [](CheckId) { return true; });
    TunedProblem Task(Sliced, Kind, Options);
    Verdict Result = Run(Task, Budget().slice(Seconds));
    if (const auto *Bug = std::get_if<Unsafe>(&Result)) {
      ++Decided.Unsafe;
      EXPECT_TRUE(Made.canFail());
      EXPECT_EQ(llvm::toString(execute(Made.cfa(), Bug->Counterexample)), "");
    } else if (const auto *Proved = std::get_if<Safe>(&Result)) {
      ++Decided.Safe;
      EXPECT_FALSE(Made.canFail());
      if (Proved->Proof && !Proved->Proof->Solution.empty())
        expectOnlyTheSolutionPasses(clausesOf(Sliced), Proved->Proof->Solution);
      else if (Proved->Proof)
        EXPECT_EQ(llvm::toString(checkCertificate(Task.view()->system(), *Proved->Proof,
                                                  SolverKind::Auto, Budget())),
                  "");
    }
  }
  return Decided;
}

TEST(CfaEngines, BmcAgreesWithSearch) {
  Tally Decided = compareWithSearch(runBmc, 0.015);
  EXPECT_GT(Decided.Safe, 15U);
  EXPECT_GT(Decided.Unsafe, 15U);
}

TEST(CfaEngines, KInductionAgreesWithSearch) {
  Tally Decided = compareWithSearch(runKInduction, 0.015);
  EXPECT_GT(Decided.Safe, 15U);
  EXPECT_GT(Decided.Unsafe, 15U);
}

TEST(CfaEngines, SimulationDecidesEverySmallAutomaton) {
  Tally Decided = compareWithSearch(runSimulation, 10);
  EXPECT_EQ(Decided.Safe + Decided.Unsafe, 140U);
}

TEST(CfaEngines, GuessedInvariantsAgreeWithSearch) {
  Tally Decided = compareWithSearch(runInvariants, 0.015);
  EXPECT_GT(Decided.Safe, 15U);
  EXPECT_EQ(Decided.Unsafe, 0U);
}

TEST(CfaEngines, WordLevelEnginesAgreeWithSearch) {
  for (auto *Run : {word::runPdr, word::runPdrForSolution, word::runInterpolation}) {
    Tally Decided = compareWithSearch(Run, 0.05);
    EXPECT_GT(Decided.Safe, 15U);
    EXPECT_GT(Decided.Unsafe, 15U);
  }
}

TEST(CfaEngines, TpaAgreesWithSearch) {
  for (auto *Run : {runTpa, runSplitTpa})
    for (Tally Decided :
         {compareWithSearch(Run, 0.03), compareWithSearch(Run, 0.03, {.Accelerates = false}),
          compareWithSearch(Run, 0.01, {.UsesHoudini = false}, SolverKind::Cadical)}) {
      EXPECT_GT(Decided.Safe, 15U);
      EXPECT_GT(Decided.Unsafe, 15U);
    }
}

} // namespace
