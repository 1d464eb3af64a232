#include "vouch/Circuit/Cnf.h"
#include "vouch/Circuit/Simulation.h"
#include <gtest/gtest.h>
#include <random>

namespace vouch {
namespace {

constexpr unsigned InputCount = 6;

/// A random graph over six inputs, with the truth table that each literal should have.
struct RandomGraph {
  explicit RandomGraph(unsigned Seed) : Random(Seed) {
    Signals.emplace_back(Literal::constant(false), 0);
    for (unsigned Input = 0; Input < InputCount; ++Input) {
      uint64_t Table = 0;
      for (unsigned Row = 0; Row < 64; ++Row)
        Table |= uint64_t{Row >> Input & 1} << Row;
      Signals.emplace_back(Graph.addInput(), Table);
    }
    for (unsigned Count = 0; Count < 40; ++Count)
      Signals.push_back(makeGate());
  }

  std::pair<Literal, uint64_t> pick() {
    size_t Window = Random() % 2 == 0 ? 4 : Signals.size();
    auto [Signal, Table] = Signals[Signals.size() - 1 - Random() % Window];
    return Random() % 2 == 0 ? std::pair(Signal, Table) : std::pair(~Signal, ~Table);
  }

  std::pair<Literal, uint64_t> makeGate() {
    auto [A, X] = pick();
    auto [B, Y] = pick();
    auto [C, Z] = pick();
    switch (Random() % 6) {
    case 0:
      return {Graph.makeXor(A, B), X ^ Y};
    case 1:
      return {Graph.makeIte(A, B, C), (X & Y) | (~X & Z)};
    case 2:
      return {Graph.makeMajority(A, B, C), (X & Y) | (X & Z) | (Y & Z)};
    default:
      return {Graph.makeAnd(A, B), X & Y};
    }
  }

  Simulation simulate() const {
    Simulation Values(Graph);
    for (unsigned Input = 1; Input <= InputCount; ++Input)
      Values.set(Signals[Input].first, Signals[Input].second);
    Values.run();
    return Values;
  }

  std::mt19937 Random;
  Aig Graph;
  std::vector<std::pair<Literal, uint64_t>> Signals;
};

TEST(Aig, MinimisationKeepsTruthTables) {
  for (unsigned Seed = 0; Seed < 1000; ++Seed) {
    RandomGraph Sample(Seed);
    Simulation Values = Sample.simulate();
    for (auto [Signal, Table] : Sample.Signals)
      ASSERT_EQ(Values[Signal], Table) << "seed " << Seed;
  }
}

TEST(Aig, SharesAndAbsorbsGates) {
  Aig Graph;
  Word In = Graph.addInputs(2);
  Literal Both = Graph.makeAnd(In[0], In[1]);
  EXPECT_EQ(Graph.makeAnd(In[1], In[0]), Both);
  EXPECT_EQ(Graph.makeAnd(Both, In[0]), Both);
  EXPECT_TRUE(Graph.makeAnd(Both, ~In[1]).isFalse());
  EXPECT_EQ(Graph.makeOr(Both, Graph.makeAnd(In[0], ~In[1])), In[0]);
}

/// A gate's clauses hold on every row, and fail on every row once its output is negated.
TEST(Cnf, ClausesDefineRecognisedGates) {
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    RandomGraph Sample(Seed);
    Simulation Values = Sample.simulate();
    for (uint32_t Node = InputCount + 1; Node < Sample.Graph.size(); ++Node) {
      Gate Read = recogniseGate(Sample.Graph, Node, [&](uint32_t) { return Seed % 2 == 0; });
      for (bool Negate : {false, true}) {
        uint64_t Satisfied = ~uint64_t{0};
        Read.define({Node, Negate}, [&](WordRef Clause) {
          uint64_t Any = 0;
          for (Literal Signal : Clause)
            Any |= Values[Signal];
          Satisfied &= Any;
        });
        ASSERT_EQ(Satisfied, Negate ? 0 : ~uint64_t{0}) << "seed " << Seed;
      }
    }
  }
}

TEST(Cnf, FullAdderIsTwoGates) {
  Aig Graph;
  Word In = Graph.addInputs(3);
  Literal Sum = Graph.makeXor(Graph.makeXor(In[0], In[1]), In[2]);
  Literal Carry = Graph.makeMajority(In[0], In[1], In[2]);
  auto Always = [](uint32_t) { return true; };
  EXPECT_EQ(recogniseGate(Graph, Sum.node(), Always).Operands.size(), 3U);
  EXPECT_EQ(recogniseGate(Graph, Carry.node(), Always).Kind, Gate::Type::Majority);
}

} // namespace
} // namespace vouch
