#include "vouch/Engine/Bit/GateEncoding.h"
#include "vouch/Solver/CircuitSolver.h"
#include <gtest/gtest.h>
#include <random>

namespace vouch::bit {
namespace {

/// The same stream of lemmas and queries goes to a `GateSolver` and to CaDiCaL.
class Comparison {
public:
  explicit Comparison(unsigned Seed) : Random(Seed), Signals(Graph.addInputs(24)) {
    for (unsigned Count = 0; Count < 300; ++Count) {
      Word In = pick(Signals, 3);
      Literal Gates[] = {Graph.makeAnd(In[0], In[1]), Graph.makeXor(In[0], In[1]),
                         Graph.makeIte(In[0], In[1], In[2]),
                         Graph.makeMajority(In[0], In[1], In[2])};
      Signals.push_back(Gates[Random() % std::size(Gates)]);
    }
    Roots = pick(Signals, 60);
    Encoding.emplace(Graph, Roots);
  }

  void addLemma() {
    Word Clause = pick(Roots, 3);
    Reference.requireAny(Clause);
    Lemmas.push_back(encoded(Clause));
    if (Random() % 8 != 0)
      return Encoding->Solver.addLemma(Lemmas.back());
    Encoding->Solver.forgetLemmas();
    for (const Word &Each : Lemmas)
      Encoding->Solver.addLemma(Each);
  }

  /// A model must extend to one of the whole circuit, and a core must be refuted by itself.
  Satisfiability query() {
    Word Assumptions = pick(Roots, Random() % 10), Temporary = pick(Roots, Random() % 3);
    GateSolver &Subject = Encoding->Solver;
    Satisfiability Answer = Subject.solve(encoded(Assumptions), encoded(Temporary), {});
    if (Answer == Satisfiability::Unsat)
      llvm::erase_if(Assumptions, [&](Literal A) { return !Subject.failed((*Encoding)[A]); });
    else
      for (Literal Input : WordRef(Signals).take_front(24))
        for (Literal Value : {Input, ~Input})
          if (Subject.isTrue((*Encoding)[Value]))
            Assumptions.push_back(Value);
    if (!Temporary.empty())
      Assumptions.push_back(Graph.makeOr(Temporary));
    EXPECT_EQ(Reference.solve(Assumptions, {}), Answer);
    return Answer;
  }

private:
  Word pick(WordRef From, unsigned Count) {
    Word Result;
    while (Result.size() < Count)
      Result.push_back(From[Random() % From.size()] ^ (Random() % 2 == 0));
    return Result;
  }

  Word encoded(Word Literals) const {
    for (Literal &Signal : Literals)
      Signal = (*Encoding)[Signal];
    return Literals;
  }

  std::mt19937 Random;
  Aig Graph;
  Word Signals, Roots;
  std::optional<GateEncoding> Encoding;
  std::vector<Word> Lemmas;
  CircuitSolver Reference{Graph};
};

TEST(GateSolver, AgreesWithCadicalOnSimplifiedCircuits) {
  std::map<Satisfiability, unsigned> Answers;
  for (unsigned Seed = 0; Seed < 25; ++Seed) {
    SCOPED_TRACE(Seed);
    Comparison Both(Seed);
    for (unsigned Query = 0; Query < 200 && !HasFailure(); ++Query) {
      if (Query % 5 == 4)
        Both.addLemma();
      ++Answers[Both.query()];
    }
  }
  EXPECT_GT(Answers[Satisfiability::Sat], 500U);
  EXPECT_GT(Answers[Satisfiability::Unsat], 500U);
}

} // namespace
} // namespace vouch::bit
