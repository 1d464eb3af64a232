// The interpreter and the JIT against the evaluator of terms.
#include "vouch/Model/Machine/Machine.h"
#include "Term/RandomTerms.h"
#include "vouch/Engine/Sim/Jit.h"
#include "vouch/Term/Walk.h"

using namespace vouch;
using namespace vouch::machine;

namespace {

enum class Tier : uint8_t { Interpreted, Quick, Optimised };

/// A loop whose turns assign its variables, observed through events. It starts from constants.
class Loop final : Environment {
public:
  Loop(RandomTerms &Terms, const std::vector<Term> &Computed) {
    Automaton.Globals = freeVariables(Computed);
    Automaton.Procedures = {{.Entry = 0, .Exit = 2}};
    Automaton.Locations.assign(3, {.Assumption = mkTrue()});
    Edge Start = {1, mkTrue()}, Turn = {1, mkTrue()};
    auto Watch = [&](Term T) {
      Term Value = T.sort().isArray() ? mkSelect(T, Terms.operand(T.sort().index())) : T;
      Term When = Terms.below(2) ? mkTrue() : Terms.operand(Sort::boolean());
      if (llvm::all_of(freeVariables({Value, When}),
                       [&](Term V) { return llvm::is_contained(Automaton.Globals, V); }))
        Automaton.Locations[1].Events.push_back({.Condition = When, .Value = Value});
    };
    for (Term Variable : Automaton.Globals) {
      Start.Updates.push_back({Variable, State[Variable] = Terms.constant(Variable.sort())});
      Term Next = Variable;
      for (Term T : Computed)
        if (T.sort() == Variable.sort() && Terms.below(4) == 0)
          Next = T;
      Turn.Updates.push_back({Variable, Next});
      for (unsigned Count = Variable.sort().isArray() ? 4 : 1; Count > 0; --Count)
        Watch(Variable);
    }
    for (Term T : Computed)
      if (Computed.size() < 8 || Terms.below(8) == 0)
        Watch(T);
    Automaton.Locations[0].Edges = {Start};
    Automaton.Locations[1].Edges = {Turn};
  }

  void compare(Tier How, unsigned Turns) {
    Machine Runner(Automaton, Program::Focus{0, [](const Event &) { return true; }});
    sim::Jit Native(Runner.program());
    ASSERT_EQ(Runner.run(*this, 0), Outcome::OutOfWork);
    for (unsigned Turn = 0; Turn < Turns; ++Turn) {
      if (Turn == 1 && How != Tier::Interpreted)
        ASSERT_TRUE(Native.compile({1}, How == Tier::Optimised));
      Evaluator ValueOf([&](Term Variable) { return State.lookup(Variable); });
      std::vector<Term> Expected;
      for (const Event &Each : Automaton.Locations[1].Events)
        if (ValueOf(Each.Condition).isTrue())
          Expected.push_back(ValueOf(Each.Value));
      Observed.clear();
      ASSERT_EQ(Runner.run(*this, 0), Outcome::OutOfWork);
      ASSERT_EQ(Observed, Expected) << "in turn " << Turn;
      TermMap Next;
      for (auto [Variable, Value] : Automaton.Locations[1].Edges[0].Updates)
        Next[Variable] = ValueOf(Value);
      State = std::move(Next);
    }
  }

private:
  void draw(uint32_t, Word *) override { FAIL() << "there are no inputs"; }
  SharedArray drawArray(uint32_t) override { return nullptr; }
  void observe(const Event &Happened, const Word *Value) override {
    Observed.push_back(constantAt(Value, Happened.Value.sort()));
  }

  Cfa Automaton;
  TermMap State;
  std::vector<Term> Observed;
};

Tier tierFor(unsigned Seed) {
  return Seed % 16 == 0 ? Tier::Optimised : Seed % 16 < 3 ? Tier::Quick : Tier::Interpreted;
}

TEST(Machine, AgreesWithTheEvaluatorOnWordsAndArrays) {
  constexpr unsigned Widths[] = {1, 2, 3, 7, 8, 32, 63, 64, 65, 72, 96, 128};
  for (unsigned Seed = 0; Seed < 700 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    auto Any = [&](unsigned Salt) { return Sort::bits(Widths[mix(Seed, Salt) % 12]); };
    RandomTerms Terms(Seed, {Any(0), Any(1), Any(2)});
    std::vector<Term> Computed;
    while (Computed.size() < 120)
      Computed.push_back(Terms.next().second);
    Loop(Terms, Computed).compare(tierFor(Seed), 5);
  }
}

TEST(Machine, AgreesWithTheEvaluatorOnFloats) {
  constexpr unsigned Widths[] = {32, 64, 32, 64, 16, 128};
  for (unsigned Seed = 0; Seed < 400 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    unsigned Width = Widths[mix(Seed, 0) % 6], Other = Widths[mix(Seed, 1) % 6];
    RandomTerms Terms(Seed, {Sort::bits(Width)});
    auto Any = [&] { return Terms.variable(Sort::bits(Width)); };
    Term A = Any(), B = Any(), Whole = mkSignedToFloat(Any(), Width);
    std::vector<Term> All = {mkFAdd(A, B),
                             mkFMul(A, Whole),
                             mkFDiv(Whole, B),
                             mkFSqrt(A),
                             mkFLess(A, B),
                             mkFEqual(A, B),
                             mkFConvert(A, Other),
                             mkUnsignedToFloat(A, Other),
                             mkFloatToSigned(Whole, Other),
                             mkFloatToUnsigned(Whole, Other),
                             mkFloatToSigned(A, Other),
                             mkFAdd(mkFMul(A, B), Whole)};
    for (llvm::ArrayRef<Term> Half :
         {llvm::ArrayRef(All).take_front(6), llvm::ArrayRef(All).take_back(6)})
      Loop(Terms, Half).compare(tierFor(Seed), 4);
  }
}

TEST(Machine, ArraysAgreeWithVectors) {
  constexpr unsigned IndexBits = 9, Size = 1 << IndexBits;
  std::mt19937 Random(1);
  ArrayStore Array(IndexBits, {{7}});
  std::vector<Word> Plain(Size, 7);
  for (unsigned Round = 0; Round < 1500; ++Round) {
    Word At = Random() % Size, From = Random() % Size, Count = Random() % (Size >> Random() % 6);
    std::vector<Word> Source = Plain;
    if (Round % 8 == 0) {
      Array.splice(At, Count, ArrayStore(IndexBits, {{From}}), From);
      Source.assign(Size, From);
    } else if (Round % 8 == 1) {
      Array.splice(At, Count, Array, From);
    } else {
      Array.store(At, &From);
      Source.assign(Size, From);
      Count = 1;
    }
    for (Word Distance = 0; Distance < Count; ++Distance)
      Plain[(At + Distance) % Size] = Source[(From + Distance) % Size];
    for (Word Index = Round % 4; Index < Size; Index += 4) {
      const Word *Stored = Array.find(Index);
      ASSERT_EQ(Stored ? *Stored : Array.fillAt(Index).Value[0], Plain[Index]) << Round;
    }
  }
}

} // namespace
