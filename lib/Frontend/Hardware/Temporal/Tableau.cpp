#include "Tableau.h"
#include "Matcher.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

using Form = Formula::Form;
using Rule = Tableau::Rule;
using RuleId = Tableau::RuleId;
using Stay = Tableau::Stay;

/// Negation is pushed down to the signals. It swaps `And` with `Or`, and weak with strong.
class PropertyCompiler {
public:
  explicit PropertyCompiler(Netlist &Circuit) : Circuit(Circuit) {}

  std::optional<Tableau> run(const Formula &Property) {
    Result.Root = compile(Property, false);
    if (isTooLarge())
      return std::nullopt;
    return std::move(Result);
  }

private:
  /// An enclosing `accept_on` or `reject_on`.
  struct Abort {
    Signal Bit;
    bool Rejects;
  };

  bool isTooLarge() const { return HasLargeSequence || Result.Rules.size() > MaxAutomatonSize; }

  RuleId add(const Rule &New) {
    Result.Rules.push_back(New);
    return Result.Rules.size() - 1;
  }

  RuleId now(Signal Bit) {
    return add({.Kind = Rule::Form::Now, .Bit = Bit, .CanSettle = !Bit.isFalse()});
  }

  RuleId join(bool IsAnd, RuleId Left, RuleId Right) {
    Rule A = Result.Rules[Left], B = Result.Rules[Right];
    if (A.Bit && B.Bit)
      return now(Circuit.apply(IsAnd ? Gate::And : Gate::Or, A.Bit, B.Bit));
    Signal Neutral = Signal::boolean(IsAnd);
    if (A.Bit == Neutral || B.Bit == ~Neutral)
      return Right;
    if (B.Bit == Neutral || A.Bit == ~Neutral)
      return Left;
    bool CanSettle = IsAnd ? A.CanSettle && B.CanSettle : A.CanSettle || B.CanSettle;
    return add({IsAnd ? Rule::Form::And : Rule::Form::Or, Left, Right, {}, CanSettle});
  }

  RuleId aborted(RuleId Plain, const Abort &By) {
    return join(By.Rejects, now(By.Bit.invertedIf(By.Rejects)), Plain);
  }

  /// The rule that passes on a new obligation, which `define` must then give a meaning.
  RuleId addState(Stay Kind, bool CanSettle) {
    Result.States.push_back({0, Kind});
    auto State = static_cast<unsigned>(Result.States.size() - 1);
    return add({Rule::Form::Next, State, 0, {}, CanSettle});
  }

  void define(RuleId Next, RuleId Meets) {
    for (const Abort &Each : reverse(Aborts))
      Meets = aborted(Meets, Each);
    Result.States[Result.Rules[Next].Left].Meets = Meets;
  }

  RuleId next(RuleId Then) {
    RuleId Next = addState(Stay::Finite, !Aborts.empty() || Result.Rules[Then].CanSettle);
    define(Next, Then);
    return Next;
  }

  /// `Goal or (Meanwhile and nexttime itself)`, or with `and` and `or` swapped if \p Negated.
  RuleId until(RuleId Meanwhile, RuleId Goal, bool IsStrong, bool Negated) {
    RuleId Again = addState(IsStrong != Negated ? Stay::Strong : Stay::Weak, !Aborts.empty());
    RuleId Whole = join(Negated, Goal, join(!Negated, Meanwhile, Again));
    define(Again, Whole);
    return Whole;
  }

  RuleId always(RuleId Body, Span Range, bool Negated) {
    RuleId Whole = Body;
    if (!Range.isBounded())
      Whole = until(Body, now(Signal::boolean(Negated)), false, Negated);
    for (unsigned Cycle = Range.isBounded() ? Range.Max : Range.Min; Cycle > 0 && !isTooLarge();
         --Cycle)
      Whole = Cycle > Range.Min ? join(!Negated, Body, next(Whole)) : next(Whole);
    return Whole;
  }

  /// \p Then holds at the end of every match of \p Sequence, or else of some match.
  RuleId afterMatches(const Formula &Sequence, RuleId Then, bool OfEvery, bool IsStrong) {
    std::optional<Matcher> Automaton = compileSequence(Circuit, Sequence);
    if (!Automaton) {
      HasLargeSequence = true;
      return Then;
    }
    Stay Kind = !Automaton->hasLoop() ? Stay::Finite : IsStrong ? Stay::Strong : Stay::Weak;
    RuleId Neutral = now(Signal::boolean(OfEvery));
    // For each state, what remains to be shown in the cycle of an edge that leads there.
    std::vector<RuleId> Next(Automaton->Edges.size(), Neutral), Arrival = Next;
    for (unsigned State = 1; State < Next.size(); ++State) {
      if (!Automaton->Edges[State].empty())
        Next[State] = addState(Kind, true);
      Arrival[State] =
          Automaton->Accepting.contains(State) ? join(OfEvery, Then, Next[State]) : Next[State];
    }
    auto Leave = [&](unsigned State) {
      RuleId Whole = Neutral;
      for (auto [Guard, Target] : Automaton->Edges[State])
        Whole =
            join(OfEvery, Whole, join(!OfEvery, now(Guard.invertedIf(OfEvery)), Arrival[Target]));
      return Whole;
    };
    for (unsigned State = 1; State < Next.size(); ++State)
      if (Next[State] != Neutral)
        define(Next[State], Leave(State));
    return Leave(0);
  }

  RuleId compile(const Formula &Property, bool Negated) {
    if (isTooLarge())
      return 0;
    if (auto Known = Compiled.find({&Property, Negated}); Known != Compiled.end())
      return Known->second;
    RuleId New = expand(Property, Negated);
    return Compiled[{&Property, Negated}] = New;
  }

  RuleId expand(const Formula &Property, bool Negated) {
    const Formula &Left = *Property.Left;
    switch (Property.Kind) {
    case Form::Matches:
      return afterMatches(Left, now(Signal::boolean(!Negated)), Negated,
                          Property.IsStrong != Negated);
    case Form::Implication:
      return afterMatches(Left, compile(*Property.Right, Negated), !Negated, Negated);
    case Form::Not:
      return compile(Left, !Negated);
    case Form::And:
    case Form::Until: {
      RuleId First = compile(Left, Negated), Second = compile(*Property.Right, Negated);
      return Property.Kind == Form::And ? join(!Negated, First, Second)
                                        : until(First, Second, Property.IsStrong, Negated);
    }
    case Form::Always:
      return always(compile(Left, Negated), Property.Range, Negated);
    case Form::AcceptOn: {
      // The states within differ from those of the same formula outside.
      auto Outside = std::exchange(Compiled, {});
      Aborts.push_back({Property.Bit, Negated});
      RuleId Inner = compile(Left, Negated);
      Compiled = std::move(Outside);
      return aborted(Inner, Aborts.pop_back_val());
    }
    default:
      llvm_unreachable("not a property");
    }
  }

  Netlist &Circuit;
  Tableau Result;
  SmallVector<Abort> Aborts;
  std::map<std::pair<const Formula *, bool>, RuleId> Compiled;
  bool HasLargeSequence = false;
};

} // namespace

std::optional<Tableau> compileProperty(Netlist &Circuit, const Formula &Property) {
  return PropertyCompiler(Circuit).run(Property);
}

} // namespace vouch::hardware
