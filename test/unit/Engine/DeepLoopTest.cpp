// Random loops of thousands of turns over the integers, whose end is known from running them.
#include "vouch/Engine/Tpa.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Model/Execute.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Linear.h"
#include <gtest/gtest.h>
#include <random>

using namespace vouch;

namespace {

Term number(int Value) { return mkRational(Sort::integer(), Value); }

/// for (i = 0; i < Turns; ++i) sum += i is in a first phase ? Early : Late
class PhasedLoop {
public:
  explicit PhasedLoop(unsigned Seed) : Random(Seed) {
    int Switch = between(1, Turns), Modulus = between(2, 5), Early = between(-9, 9),
        Late = between(-9, 9);
    Term Tests[] = {mkLess(Index, number(Switch)),
                    mkEqual(mkMod(Index, number(Modulus)), number(1)),
                    mkLess(mkDiv(Index, number(Modulus)), number(Switch / Modulus)),
                    mkEqual(mkDiv(Index, number(1000)), number(1))};
    IsEarly = Tests[Seed % 4];
    Added = mkIte(IsEarly, number(Early), number(Late));
    for (int Turn = 0; Turn < Turns; ++Turn) {
      bool Holds[] = {Turn < Switch, Turn % Modulus == 1, Turn / Modulus < Switch / Modulus,
                      Turn / 1000 == 1};
      Total += Holds[Seed % 4] ? Early : Late;
    }
  }

  /// Fails if the sum ends up \p Offset above its true value.
  Cfa failingAt(int Offset) const {
    Term Continues = mkLess(Index, number(Turns));
    Edge Enter = {1, mkTrue(), {{Index, number(0)}, {Sum, number(0)}}};
    Edge Turn = {1, Continues, {{Index, mkAdd(Index, number(1))}, {Sum, mkAdd(Sum, Added)}}};
    Term Fails = mkAnd(mkNot(Continues), mkEqual(Sum, number(Total + Offset)));
    return {.Locations = {{.Assumption = mkTrue(), .Edges = {Enter}},
                          {.Failures = {{0, Fails}}, .Assumption = mkTrue(), .Edges = {Turn}},
                          {.Assumption = mkTrue()}},
            .Procedures = {{.Entry = 0, .Exit = 2, .Locals = {Index, Sum}}},
            .Checks = {{}}};
  }

  int turns() const { return Turns; }

private:
  int between(int Least, int Most) {
    return Least + static_cast<int>(Random() % (Most - Least + 1));
  }

  std::mt19937 Random;
  int Turns = between(2500, 9000), Total = 0;
  Term Index = mkVariable(Sort::integer(), "i"), Sum = mkVariable(Sort::integer(), "sum"), IsEarly,
       Added;
};

TEST(DeepLoops, ClosedFormsReachTheTrueEndAndNoOther) {
  for (unsigned Seed = 0; Seed < 8; ++Seed) {
    SCOPED_TRACE(Seed);
    PhasedLoop Loop(Seed);
    Cfa Failing = Loop.failingAt(0), Passing = Loop.failingAt(Seed % 3 == 0 ? -1 : 1);
    Problem Refute(Failing, SolverKind::Auto), Prove(Passing, SolverKind::Auto);
    Verdict Refuted = runTpa(Refute, Budget()), Proved = runSplitTpa(Prove, Budget());

    ASSERT_TRUE(std::holds_alternative<Unsafe>(Refuted));
    Trace Steps = std::get<Unsafe>(Refuted).Counterexample;
    EXPECT_EQ(Steps.length(), Loop.turns() + 2U);
    EXPECT_LE(Steps.Steps.size(), 3U);
    EXPECT_EQ(llvm::toString(execute(Failing, Steps)), "");
    EXPECT_NE(llvm::toString(execute(Passing, Steps)), "");
    ++Steps.Steps.back().Count;
    EXPECT_NE(llvm::toString(execute(Failing, Steps)), "");

    ASSERT_TRUE(std::holds_alternative<Safe>(Proved));
    EXPECT_EQ(llvm::toString(
                  checkCertificate(Prove.view()->system(),
                                   std::get<Safe>(Proved).Proof.value_or(Certificate{mkFalse()}),
                                   SolverKind::Auto, Budget())),
              "");
  }
}

} // namespace
