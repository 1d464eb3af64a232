#include "vouch/Solver/CircuitInterpolant.h"
#include "vouch/Solver/CircuitSolver.h"
#include <gtest/gtest.h>
#include <random>

namespace vouch {
namespace {

/// Random clauses over \p Signals and parities of them.
Literal randomFormula(Aig &Graph, WordRef Inputs, unsigned Clauses, std::mt19937 &Random) {
  Word Signals(Inputs), Conjuncts;
  auto Pick = [&] { return Signals[Random() % Signals.size()] ^ (Random() % 2 == 0); };
  for (unsigned Count = 0; Count < 4; ++Count) {
    Literal First = Pick();
    Signals.push_back(Graph.makeXor(First, Pick()));
  }
  while (Conjuncts.size() < Clauses)
    Conjuncts.push_back(Graph.makeOr({Pick(), Pick(), Pick()}));
  return Graph.makeAnd(Conjuncts);
}

TEST(CircuitInterpolant, SeparatesOverSharedInputs) {
  unsigned Proper = 0;
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    Aig Graph;
    Word Inputs = Graph.addInputs(24);
    Literal First = randomFormula(Graph, WordRef(Inputs).take_front(18), 60, Random);
    Literal Second = randomFormula(Graph, WordRef(Inputs).take_back(18), 60, Random);
    auto [Answer, Separator] = interpolate(Graph, First, Second, {});
    CircuitSolver Reference(Graph);
    ASSERT_EQ(Reference.solve({First, Second}, {}), Answer);
    if (Answer == Satisfiability::Sat)
      continue;
    Proper += Separator.isConstant() ? 0 : 1;
    EXPECT_EQ(Reference.solve({First, ~Separator}, {}), Satisfiability::Unsat);
    EXPECT_EQ(Reference.solve({Second, Separator}, {}), Satisfiability::Unsat);
    CircuitSolver Cone(Graph);
    Cone.encode(Separator);
    for (unsigned Index = 0; Index < 6; ++Index)
      EXPECT_EQ(Cone.lookup(Inputs[Index]) | Cone.lookup(Inputs[18 + Index]), 0);
  }
  EXPECT_GT(Proper, 30U);
}

TEST(CircuitInterpolant, TakesFormulasThatAreFalseAlone) {
  Aig Graph;
  Literal Input = Graph.addInput(), False = Literal::constant(false);
  EXPECT_TRUE(interpolate(Graph, False, Input, {}).Separator.isFalse());
  EXPECT_TRUE(interpolate(Graph, Input, False, {}).Separator.isTrue());
  EXPECT_EQ(interpolate(Graph, Input, ~Input, {}).Separator, Input);
}

} // namespace
} // namespace vouch
