// Holds the monitors to the formal semantics of IEEE 1800, annex F, on random lassos.
#include "vouch/Frontend/Hardware/Simulator.h"
#include "vouch/Frontend/Hardware/Temporal.h"
#include <gtest/gtest.h>
#include <random>

using namespace vouch::hardware;
using namespace vouch::hardware::temporal;

namespace {

constexpr unsigned Signals = 2;
/// Matches are followed for this many cycles, which is plenty for small formulas on short lassos.
constexpr unsigned Horizon = 30;
constexpr unsigned Never = 1000;

/// An endless word. From `Cut` on its letters satisfy every condition, or none.
struct Word {
  std::vector<unsigned> Letters;
  unsigned LoopStart = 0;
  unsigned Cut = Never;
  bool EndsInTop = false;

  unsigned fold(unsigned At) const {
    return At < LoopStart ? At : LoopStart + (At - LoopStart) % (Letters.size() - LoopStart);
  }
  bool satisfies(unsigned Literal, unsigned At) const {
    return At >= Cut ? EndsInTop : ((Letters[fold(At)] >> Literal / 2 ^ Literal) & 1) != 0;
  }
  Word complement() const { return {Letters, LoopStart, Cut, !EndsInTop}; }
  Word cut(unsigned At, bool Top) const {
    return At < Cut ? Word{Letters, LoopStart, At, Top} : *this;
  }
};

/// Bit n says that a match may take n cycles.
using Lengths = uint64_t;
using Matching = std::function<Lengths(const Word &, unsigned Start)>;
using Truth = std::function<bool(const Word &, unsigned Start)>;

/// A formula for the monitors, with its meaning.
template <typename Meaning> struct Both {
  Temporal Tree;
  Meaning Of;
  std::string Text;
};
using Sequence = Both<Matching>;
using Claim = Both<Truth>;

std::vector<unsigned> members(Lengths Set) {
  std::vector<unsigned> All;
  for (; Set; Set &= Set - 1)
    All.push_back(std::countr_zero(Set));
  return All;
}

Lengths extend(Lengths Heads, const Matching &Tail, const Word &W, unsigned Start) {
  Lengths All = 0;
  for (unsigned Length : members(Heads))
    All |= Tail(W, Start + Length) << Length;
  return All;
}

Lengths repetitions(Lengths Heads, const Matching &Body, Span Range, const Word &W,
                    unsigned Start) {
  Lengths All = 0;
  for (unsigned Count = 0; Count <= Range.Max && Heads; ++Count) {
    if (Count >= Range.Min) {
      Heads &= ~All;
      All |= Heads;
    }
    Heads = extend(Heads, Body, W, Start);
  }
  return All;
}

Lengths anyLetter(const Word &W, unsigned At) { return At < W.Cut || W.EndsInTop ? 2 : 0; }

Matching letter(unsigned Literal) {
  return [=](const Word &W, unsigned At) -> Lengths { return W.satisfies(Literal, At) ? 2 : 0; };
}

/// The lengths from the shortest of \p Set up.
Lengths upwards(Lengths Set) { return Set | -Set; }

class Generator {
public:
  Generator(Netlist &Circuit, unsigned Seed) : Circuit(Circuit), Random(Seed) {}

  unsigned below(unsigned Bound) { return Random() % Bound; }

  Word word() {
    Word Result{std::vector<unsigned>(1 + below(5))};
    for (unsigned &Letter : Result.Letters)
      Letter = below(1 << Signals);
    Result.LoopStart = below(Result.Letters.size());
    return Result;
  }

  /// The standard forbids a sequence that cannot match, or can match nothing, as a property.
  Sequence properSequence() {
    while (true) {
      Sequence S = sequence(below(3));
      if (Lengths AtBest = S.Of(Word{{0}, 0, 0, true}, 0); AtBest != 0 && AtBest % 2 == 0)
        return S;
    }
  }

  Claim claim(unsigned Depth) {
    Claim Result = Depth == 0 ? sequenceClaim() : below(2) ? unary(Depth - 1) : binary(Depth - 1);
    Result.Of = [Plain = Result.Of](const Word &W, unsigned At) {
      return At >= W.Cut ? W.EndsInTop : Plain(W, W.Cut == Never ? W.fold(At) : At);
    };
    Result.Text = "(" + Result.Text + ")";
    return Result;
  }

private:
  Signal signalOf(unsigned Literal) {
    return Circuit.Inputs[Literal / 2].Value.invertedIf(Literal % 2);
  }
  static std::string show(unsigned Literal) {
    return (Literal % 2 ? "!" : "") + std::string(1, 'a' + Literal / 2);
  }
  static std::string show(Span Range) {
    return std::to_string(Range.Min) + ":" + (Range.isBounded() ? std::to_string(Range.Max) : "$");
  }
  Span span() {
    unsigned Min = below(3);
    return {Min, below(3) == 0 ? Span::Unbounded : Min + below(2)};
  }

  Sequence sequence(unsigned Depth) {
    unsigned Literal = below(2 * Signals);
    if (Depth == 0)
      return {boolean(signalOf(Literal)), letter(Literal), show(Literal)};
    Sequence A = sequence(Depth - 1), B = sequence(below(Depth));
    Span Range = span();
    auto Infix = [&](const std::string &Operator) {
      return "(" + A.Text + " " + Operator + " " + B.Text + ")";
    };
    Matching First = A.Of, Second = B.Of;
    Matching Wait = [=](const Word &W, unsigned At) {
      return repetitions(1, letter(Literal ^ 1), {}, W, At);
    };
    Matching Goto = [=](const Word &W, unsigned At) {
      auto Once = [&](const Word &, unsigned From) {
        return extend(Wait(W, From), letter(Literal), W, From);
      };
      return repetitions(1, Once, Range, W, At);
    };
    switch (below(12)) {
    case 0:
      return {repeat(A.Tree, Range),
              [=](const Word &W, unsigned At) { return repetitions(1, First, Range, W, At); },
              A.Text + "[*" + show(Range) + "]"};
    case 1:
      return {sequenceOr(A.Tree, B.Tree),
              [=](const Word &W, unsigned At) { return First(W, At) | Second(W, At); },
              Infix("or")};
    case 2:
      return {intersect(A.Tree, B.Tree),
              [=](const Word &W, unsigned At) { return First(W, At) & Second(W, At); },
              Infix("intersect")};
    case 3:
      return {sequenceAnd(A.Tree, B.Tree),
              [=](const Word &W, unsigned At) {
                Lengths Left = First(W, At), Right = Second(W, At);
                return (Left & upwards(Right)) | (Right & upwards(Left));
              },
              Infix("and")};
    case 4:
      return {throughout(boolean(signalOf(Literal)), A.Tree),
              [=](const Word &W, unsigned At) {
                return repetitions(1, letter(Literal), {}, W, At) & First(W, At);
              },
              "(" + show(Literal) + " throughout " + A.Text + ")"};
    case 5:
      return {within(A.Tree, B.Tree),
              [=](const Word &W, unsigned At) {
                return upwards(extend(~Lengths(0), First, W, At)) & Second(W, At);
              },
              Infix("within")};
    case 6:
      return {firstMatch(A.Tree),
              [=](const Word &W, unsigned At) { return First(W, At) & -First(W, At); },
              "first_match(" + A.Text + ")"};
    case 7:
      return {gotoRepeat(signalOf(Literal), Range), Goto,
              show(Literal) + "[->" + show(Range) + "]"};
    case 8:
      return {nonconsecutiveRepeat(signalOf(Literal), Range),
              [=](const Word &W, unsigned At) { return extend(Goto(W, At), Wait, W, At); },
              show(Literal) + "[=" + show(Range) + "]"};
    default:
      return {delay(A.Tree, Range, B.Tree),
              [=](const Word &W, unsigned At) {
                Lengths Heads = First(W, At), All = 0;
                auto NonEmpty = [&](const Word &, unsigned From) {
                  return Second(W, From) >> 1 << 1;
                };
                if (Range.Min == 0)
                  All = extend(Heads >> 1, NonEmpty, W, At);
                if (Range.Max == 0)
                  return All;
                Span Gap{std::max(Range.Min, 1U) - 1, Range.Max - Range.isBounded()};
                return All | extend(repetitions(Heads, anyLetter, Gap, W, At), Second, W, At);
              },
              Infix("##[" + show(Range) + "]")};
    }
  }

  Claim sequenceClaim() {
    Sequence S = properSequence();
    bool IsStrong = below(2);
    return {matches(S.Tree, IsStrong),
            [=](const Word &W, unsigned At) {
              return S.Of(IsStrong ? W : W.cut(At + Horizon, true), At) != 0;
            },
            (IsStrong ? "strong " : "weak ") + S.Text};
  }

  Claim unary(unsigned Depth) {
    Claim P = claim(Depth);
    Truth Inner = P.Of;
    Span Range = span();
    auto Count = [=](const Word &W, unsigned At, bool Wanted) {
      for (unsigned Ahead = Range.Min; Ahead <= std::min(Range.Max, Horizon / 3); ++Ahead)
        if (Inner(W, At + Ahead) == Wanted)
          return true;
      return false;
    };
    switch (unsigned Literal = below(2 * Signals); below(5)) {
    case 0:
      return {negation(P.Tree),
              [=](const Word &W, unsigned At) { return !Inner(W.complement(), At); },
              "not " + P.Text};
    case 1:
      return {always(P.Tree, Range),
              [=](const Word &W, unsigned At) { return !Count(W, At, false); },
              "always [" + show(Range) + "] " + P.Text};
    case 2:
      return {eventually(P.Tree, Range),
              [=](const Word &W, unsigned At) { return Count(W, At, true); },
              "eventually [" + show(Range) + "] " + P.Text};
    case 3: {
      bool Accepts = below(2);
      return {(Accepts ? acceptOn : rejectOn)(signalOf(Literal), P.Tree),
              [=](const Word &W, unsigned At) {
                unsigned Abort = At;
                while (Abort < At + Horizon / 3 && !W.satisfies(Literal, Abort))
                  ++Abort;
                return Inner(W.satisfies(Literal, Abort) ? W.cut(Abort, Accepts) : W, At);
              },
              (Accepts ? "accept_on " : "reject_on ") + show(Literal) + " " + P.Text};
    }
    default: {
      Sequence S = properSequence();
      bool Overlaps = below(2);
      return {implication(S.Tree, Overlaps, P.Tree),
              [=](const Word &W, unsigned At) {
                Lengths Matches = S.Of(W.complement(), At);
                if (!Overlaps)
                  Matches = extend(Matches, anyLetter, W.complement(), At);
                return llvm::all_of(members(Matches),
                                    [&](unsigned Length) { return Inner(W, At + Length - 1); });
              },
              S.Text + (Overlaps ? " |-> " : " |=> ") + P.Text};
    }
    }
  }

  Claim binary(unsigned Depth) {
    Claim P = claim(Depth), Q = claim(below(Depth + 1));
    Truth Left = P.Of, Right = Q.Of;
    switch (unsigned Choice = below(5)) {
    case 0:
      return {conjunction(P.Tree, Q.Tree),
              [=](const Word &W, unsigned At) { return Left(W, At) && Right(W, At); },
              P.Text + " and " + Q.Text};
    case 1:
      return {disjunction(P.Tree, Q.Tree),
              [=](const Word &W, unsigned At) { return Left(W, At) || Right(W, At); },
              P.Text + " or " + Q.Text};
    case 2:
      return {iff(P.Tree, Q.Tree),
              [=](const Word &W, unsigned At) {
                return (!Left(W.complement(), At) || Right(W, At)) &&
                       (!Right(W.complement(), At) || Left(W, At));
              },
              P.Text + " iff " + Q.Text};
    default:
      return {until(P.Tree, Q.Tree, Choice == 3),
              [=](const Word &W, unsigned At) {
                for (unsigned Now = At; Now <= At + Horizon / 3; ++Now)
                  if (bool Arrives = Right(W, Now); Arrives || !Left(W, Now))
                    return Arrives;
                return Choice != 3;
              },
              P.Text + (Choice == 3 ? " s_until " : " until ") + Q.Text};
    }
  }

  Netlist &Circuit;
  std::mt19937 Random;
};

/// Whether, on the word and for some values of the monitor's own inputs, an execution that keeps
/// the constraints makes \p Once true, or \p Often true again and again. Either may be null.
bool canShow(const Netlist &Circuit, const Word &W, Signal Once, Signal Often) {
  using State = std::pair<unsigned, std::vector<bool>>;
  std::map<State, size_t> Numbers;
  std::vector<std::pair<unsigned, Simulator>> Found;
  Found.emplace_back(0, Simulator(Circuit, std::vector<Datum>(Circuit.Registers.size())));
  std::vector<std::set<size_t>> Successors;
  std::set<std::pair<size_t, size_t>> GoodSteps;
  for (size_t From = 0; From < Found.size(); ++From) {
    Successors.emplace_back();
    for (unsigned Choice = 0; Choice >> (Circuit.Inputs.size() - Signals) == 0; ++Choice) {
      auto [At, Machine] = Found[From];
      std::vector<Datum> Inputs;
      for (unsigned Index = 0; Index < Circuit.Inputs.size(); ++Index)
        Inputs.emplace_back(llvm::APInt(1, (Choice << Signals | W.Letters[At]) >> Index & 1));
      Machine.step(Inputs);
      if (!llvm::all_of(Circuit.Constraints, [&](Signal Each) { return Machine.holds(Each); }))
        continue;
      if (Once && Machine.holds(Once))
        return true;
      State Next{W.fold(At + 1), {}};
      for (const Datum &Bit : Machine.nextState())
        Next.second.push_back(Bit.word().isOne());
      auto [Place, IsNew] = Numbers.try_emplace(Next, Found.size());
      if (Often && Machine.holds(Often))
        GoodSteps.emplace(From, Place->second);
      Successors[From].insert(Place->second);
      if (IsNew)
        Found.emplace_back(Next.first, std::move(Machine));
    }
  }
  return llvm::any_of(GoodSteps, [&](std::pair<size_t, size_t> Step) {
    llvm::SetVector<size_t> Reached;
    Reached.insert(Step.second);
    for (size_t Done = 0; Done < Reached.size(); ++Done)
      Reached.insert_range(Successors[Reached[Done]]);
    return Reached.contains(Step.first);
  });
}

/// Compares the monitors of random properties with their meaning, for attempts in the first cycle
/// alone and in every cycle.
void compare(bool AsAssumption) {
  constexpr unsigned Formulas = 600, WordsEach = 4, MaxInputs = Signals + 4;
  unsigned Outcomes[2] = {};
  for (unsigned Seed = 0; Seed < Formulas; ++Seed) {
    Netlist Circuit;
    for (unsigned Index = 0; Index < Signals; ++Index)
      Circuit.addInput({}, "signal");
    Generator Random(Circuit, 2 * Seed + AsAssumption);
    Claim Property = Random.claim(Random.below(3));
    bool EveryCycle = Random.below(2);
    Attempts When{EveryCycle ? Signal::boolean(true) : Circuit.firstCycle()};
    Signal Once, Often;
    if (AsAssumption) {
      ASSERT_TRUE(assumeProperty(Circuit, Property.Tree, When, "monitor"));
      Often = Circuit.Fairness.empty() ? Signal::boolean(true) : Circuit.Fairness.front();
    } else {
      std::optional<Success> Fails =
          watchForSuccess(Circuit, negation(Property.Tree), When, "monitor");
      ASSERT_TRUE(Fails);
      Once = Fails->Settled;
      Often = Fails->Recurring.empty() ? Signal() : Fails->Recurring.front();
    }
    for (unsigned Round = 0; Round < WordsEach && Circuit.Inputs.size() <= MaxInputs; ++Round) {
      Word W = Random.word();
      bool Holds = true;
      for (unsigned At = 0; At < (EveryCycle ? W.Letters.size() : 1); ++At)
        Holds &= Property.Of(W, At);
      ++Outcomes[Holds];
      ASSERT_EQ(canShow(Circuit, W, Once, Often), Holds == AsAssumption)
          << Property.Text << (EveryCycle ? " in every cycle" : " at first") << " on "
          << testing::PrintToString(W.Letters) << " with a loop from " << W.LoopStart;
    }
  }
  EXPECT_GT(std::min(Outcomes[false], Outcomes[true]), Formulas / 2);
}

TEST(Monitor, FindsAViolationJustIfThePropertyFails) { compare(false); }
TEST(Monitor, AssumptionKeepsJustTheWordsThatSatisfyIt) { compare(true); }

} // namespace
