// Runs a tableau as a circuit. A register for each state says that the obligation is pending, and
// an input picks a side of each `Or` that this cycle does not decide.
//
// No chain may stay among strong states. As in Miyano and Hayashi's construction, a second
// register marks the strong obligations that descend from those pending when none was last marked.
// Every chain leaves the strong states just if the marks run out again and again.
#include "Tableau.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

using Rule = Tableau::Rule;
using Stay = Tableau::Stay;

const Signal False = Signal::boolean(false), True = Signal::boolean(true);

class Monitor {
public:
  Monitor(Netlist &Circuit, const Tableau &Automaton, const Attempts &When, const std::string &Name)
      : Circuit(Circuit), Automaton(Automaton), When(When), Name(Name) {
    for (const Tableau::State &Each : Automaton.States) {
      Pending.push_back(addFlag("pending"));
      Marked.push_back(Each.Kind == Stay::Strong ? addFlag("marked") : False);
    }
    AnyPending = anyOf(Pending);
    AnyMarked = anyOf(Marked);
    for (const Rule &Each : Automaton.Rules)
      Facts.push_back(analyse(Each));
  }

  Signal addFlag(const char *Role) { return Circuit.addRegister({}, Name + "." + Role, False); }

  /// Whether a cycle breaks an obligation, and whether it passes any on.
  struct Outcome {
    Signal Breaks, Continues;
  };

  /// Connects the registers. \p Trigger raises the root obligation. A broken one ends them all.
  Outcome connect(Signal Trigger, bool EndsWhenBroken) {
    Signal Breaks = Circuit.both(Trigger, ~Facts[Automaton.Root].IsPossible);
    for (auto [State, IsPending] : zip(Automaton.States, Pending))
      Breaks = Circuit.either(Breaks, Circuit.both(IsPending, ~Facts[State.Meets].IsPossible));
    Breaks = Circuit.both(Breaks, When.Tick);
    Signal Clears = Circuit.either(When.Disable, EndsWhenBroken ? Breaks : False);
    auto Advance = [&](ArrayRef<Signal> Flags, ArrayRef<Signal> Next) {
      for (auto [Flag, Raised] : zip(Flags, Next))
        if (!Flag.isFalse()) {
          Signal Value = Circuit.both(~Clears, Circuit.ite(When.Tick, Raised, Flag));
          Circuit.registerOf(Flag).Next = Value;
        }
    };
    std::vector<Signal> Passed = passOn(Trigger, Pending);
    Advance(Pending, Passed);

    std::vector<Signal> Followed;
    for (auto [IsPending, IsMarked] : zip(Pending, Marked))
      Followed.push_back(IsMarked.isFalse() ? False : Circuit.ite(AnyMarked, IsMarked, IsPending));
    Advance(Marked, passOn(False, Followed));
    return {Breaks, anyOf(Passed)};
  }

  Signal AnyPending, AnyMarked;

private:
  /// What this cycle says of a rule.
  struct Fact {
    /// It is met whatever follows.
    Signal IsMet;
    /// It is met if the obligations that it passes on are.
    Signal IsPossible;
    /// For `Or`.
    Signal TakesLeft;
  };

  Signal anyOf(ArrayRef<Signal> Bits) {
    Signal Any = False;
    for (Signal Bit : Bits)
      Any = Circuit.either(Any, Bit);
    return Any;
  }

  Fact analyse(const Rule &Of) {
    if (Of.Kind == Rule::Form::Now)
      return {Of.Bit, Of.Bit};
    if (Of.Kind == Rule::Form::Next)
      return {False, True};
    Fact Left = Facts[Of.Left], Right = Facts[Of.Right];
    Gate Join = Of.Kind == Rule::Form::And ? Gate::And : Gate::Or;
    Fact Result{Circuit.apply(Join, Left.IsMet, Right.IsMet),
                Circuit.apply(Join, Left.IsPossible, Right.IsPossible)};
    if (Join == Gate::And)
      return Result;
    // The choice matters only while the rule is not met, and then a `Now` side is of no use.
    if (Automaton.Rules[Of.Left].Bit || Automaton.Rules[Of.Right].Bit) {
      Result.TakesLeft = Signal::boolean(!Automaton.Rules[Of.Left].Bit);
    } else {
      Signal Choice = Circuit.addInput({}, Name + ".choice");
      Result.TakesLeft = Circuit.both(Left.IsPossible, Circuit.either(~Right.IsPossible, Choice));
    }
    return Result;
  }

  /// The obligations that the root, if \p Trigger, and the states \p Sources pass on.
  std::vector<Signal> passOn(Signal Trigger, ArrayRef<Signal> Sources) {
    std::vector<Signal> Demands(Automaton.Rules.size(), False), Passed(Sources.size(), False);
    auto Raise = [&](Signal &Flag, Signal If) { Flag = Circuit.either(Flag, If); };
    Raise(Demands[Automaton.Root], Trigger);
    for (auto [State, Source] : zip(Automaton.States, Sources))
      Raise(Demands[State.Meets], Source);
    for (size_t Id = Demands.size(); Id-- > 0;) {
      const Rule &Of = Automaton.Rules[Id];
      if (Of.Kind == Rule::Form::Next) {
        Raise(Passed[Of.Left], Demands[Id]);
      } else if (Of.Kind == Rule::Form::And) {
        Raise(Demands[Of.Left], Demands[Id]);
        Raise(Demands[Of.Right], Demands[Id]);
      } else if (Of.Kind == Rule::Form::Or) {
        Signal IsOpen = Circuit.both(Demands[Id], ~Facts[Id].IsMet);
        Raise(Demands[Of.Left], Circuit.both(IsOpen, Facts[Id].TakesLeft));
        Raise(Demands[Of.Right], Circuit.both(IsOpen, ~Facts[Id].TakesLeft));
      }
    }
    return Passed;
  }

  Netlist &Circuit;
  const Tableau &Automaton;
  const Attempts &When;
  const std::string &Name;
  /// For each state. Only strong ones are ever marked.
  std::vector<Signal> Pending, Marked;
  /// For each rule.
  std::vector<Fact> Facts;
};

} // namespace

std::optional<Success> watchForSuccess(Netlist &Circuit, const Temporal &Property,
                                       const Attempts &When, const std::string &Name) {
  std::optional<Tableau> Automaton = compileProperty(Circuit, *Property);
  if (!Automaton)
    return std::nullopt;
  Monitor Watcher(Circuit, *Automaton, When, Name);
  Signal Trigger = Circuit.both(When.Start, When.Tick);
  if (!Automaton->States.empty()) {
    Signal Picks = Circuit.addInput({}, Name + ".attempt");
    Trigger = Circuit.both(Trigger, Circuit.both(Picks, ~Watcher.AnyPending));
  }

  Success Result;
  if (any_of(Automaton->States, [](auto &State) { return State.Kind == Stay::Weak; })) {
    // There is one attempt only, so that broken ones cannot keep obligations pending between them.
    Signal HasStarted = Watcher.addFlag("started");
    Trigger = Circuit.both(Trigger, ~HasStarted);
    Signal Next = Circuit.either(HasStarted, Trigger);
    Circuit.registerOf(HasStarted).Next = Next;
    Signal IsAlive = Circuit.both(Watcher.AnyPending, When.Tick);
    Result.Recurring = {Circuit.both(IsAlive, ~Watcher.AnyMarked)};
  }
  auto [Breaks, Continues] = Watcher.connect(Trigger, true);
  if (Automaton->Rules[Automaton->Root].CanSettle) {
    Signal IsActive = Circuit.both(Circuit.either(Trigger, Watcher.AnyPending), When.Tick);
    Signal GoesOnOrEnds = Circuit.either(Circuit.either(Breaks, Continues), When.Disable);
    Result.Settled = Circuit.both(IsActive, ~GoesOnOrEnds);
  }
  return Result;
}

bool assumeProperty(Netlist &Circuit, const Temporal &Property, const Attempts &When,
                    const std::string &Name) {
  std::optional<Tableau> Automaton = compileProperty(Circuit, *Property);
  if (!Automaton)
    return false;
  Monitor Watcher(Circuit, *Automaton, When, Name);
  Signal Breaks = Watcher.connect(When.Start, false).Breaks;
  Circuit.Constraints.push_back(Circuit.either(When.Disable, ~Breaks));
  if (!Watcher.AnyMarked.isFalse())
    Circuit.Fairness.push_back(Circuit.both(~Watcher.AnyMarked, When.Tick));
  return true;
}

void addViolation(Netlist &Circuit, const Success &Violation, Property Pattern) {
  if (Violation.Settled || Violation.Recurring.empty()) {
    Pattern.Kind = CheckKind::Assertion;
    Pattern.Conditions = {Violation.Settled ? Violation.Settled : False};
    Circuit.Properties.push_back(Pattern);
  }
  if (!Violation.Recurring.empty()) {
    Pattern.Kind = CheckKind::Liveness;
    Pattern.Conditions = Violation.Recurring;
    Circuit.Properties.push_back(std::move(Pattern));
  }
}

} // namespace vouch::hardware
