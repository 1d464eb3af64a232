#include "vouch/Model/Liveness.h"
#include "vouch/Model/SystemRun.h"
#include "vouch/Term/Build.h"

namespace vouch {
namespace {

class MonitorBuilder {
public:
  MonitorBuilder(const TransitionSystem &System, llvm::ArrayRef<Stabiliser> Stabilisers)
      : Result{System}, Conditions(conditionsByCheck(System)),
        HadStarted(addVariable(Sort::boolean())),
        IsOn(mkOr(HadStarted, Result.System.Inputs.emplace_back(addVariable(Sort::boolean())))) {
    Result.System.Recurrences.clear();
    setNext(HadStarted, IsOn);
    StabiliserRules Rules(System);
    for (const Stabiliser &Fact : Stabilisers) {
      Term Applies = Fact.Kind == Stabiliser::Type::AlwaysTrue ? mkTrue() : IsOn;
      Result.System.Constraint =
          mkAnd(Result.System.Constraint, mkImplies(Applies, Rules.eventually(Fact)));
    }
  }

  void addFailure(CheckId Check, Term Condition) {
    Result.System.Failures.push_back({Check, mkAnd(Result.System.Constraint, Condition)});
  }

  Term addVariable(Sort Type) { return Result.Variables.emplace_back(mkVariable(Type, "monitor")); }
  /// Makes \p Variable a state that starts at zero.
  void setNext(Term Variable, Term Next) {
    Result.System.States.push_back({Variable, mkZero(Variable.sort()), Next});
  }

  MonitoredSystem Result;
  std::map<CheckId, std::vector<Term>> Conditions;
  Term HadStarted, IsOn;
};

bool isFinite(Sort Type) {
  return Type.isArray() ? isFinite(Type.index()) && isFinite(Type.element()) : !Type.isArithmetic();
}

} // namespace

std::map<CheckId, std::vector<Term>> conditionsByCheck(const TransitionSystem &System) {
  std::map<CheckId, std::vector<Term>> Conditions;
  for (auto [Check, Condition] : System.Recurrences)
    Conditions[Check].push_back(Condition);
  return Conditions;
}

StabiliserRules::StabiliserRules(const TransitionSystem &System) {
  for (const TransitionSystem::State &State : System.States)
    AfterStep.bind(State.Variable, State.Next);
}

Term StabiliserRules::contradicts(const Stabiliser &Fact) {
  Term Lasting = Fact.Kind == Stabiliser::Type::AlwaysTrue ? mkNot(Fact.Signal) : Fact.Signal;
  return mkAnd(Lasting, mkNot(AfterStep(Lasting)));
}

Term StabiliserRules::eventually(const Stabiliser &Fact) {
  Term After = AfterStep(Fact.Signal);
  return Fact.Kind == Stabiliser::Type::Settles ? mkEqual(Fact.Signal, After)
                                                : mkAnd(Fact.Signal, After);
}

MonitoredSystem monitorRounds(const TransitionSystem &System, unsigned Rounds,
                              llvm::ArrayRef<Stabiliser> Stabilisers) {
  MonitorBuilder Monitor(System, Stabilisers);
  for (const auto &[Check, Conditions] : Monitor.Conditions) {
    std::vector<Term> HadHeld, HasHeld;
    for (Term Condition : Conditions)
      HasHeld.push_back(mkOr(HadHeld.emplace_back(Monitor.addVariable(Sort::boolean())),
                             mkAnd(Monitor.IsOn, Condition)));
    Term RoundEnds = mkAnd(HasHeld);
    for (auto [Flag, Now] : llvm::zip_equal(HadHeld, HasHeld))
      Monitor.setNext(Flag, mkAnd(Now, mkNot(RoundEnds)));
    // The count is unary, so that "at least n rounds" is one literal of a lemma.
    Term Exceeds = RoundEnds;
    for (unsigned Count = 0; Count < Rounds; ++Count) {
      Term AtLeast = Monitor.addVariable(Sort::boolean());
      Monitor.setNext(AtLeast, mkOr(AtLeast, Exceeds));
      Exceeds = mkAnd(RoundEnds, AtLeast);
    }
    Monitor.addFailure(Check, Exceeds);
  }
  return std::move(Monitor.Result);
}

std::optional<MonitoredSystem> monitorLassos(const TransitionSystem &System,
                                             llvm::ArrayRef<Stabiliser> Stabilisers) {
  MonitorBuilder Monitor(System, Stabilisers);
  std::vector<Term> Recurs = {Monitor.HadStarted};
  for (const TransitionSystem::State &State : System.States) {
    if (!isFinite(State.Variable.sort()))
      return std::nullopt;
    Term Copy = Monitor.addVariable(State.Variable.sort());
    Monitor.setNext(Copy, mkIte(Monitor.HadStarted, Copy, State.Variable));
    Recurs.push_back(mkEqual(State.Variable, Copy));
  }
  for (const auto &[Check, Conditions] : Monitor.Conditions) {
    Term Fails = mkAnd(Recurs);
    for (Term Condition : Conditions) {
      Term HasHeld = Monitor.addVariable(Sort::boolean());
      Monitor.setNext(HasHeld, mkOr(HasHeld, mkAnd(Monitor.IsOn, Condition)));
      Fails = mkAnd(Fails, HasHeld);
    }
    Monitor.addFailure(Check, Fails);
  }
  return std::move(Monitor.Result);
}

std::optional<Trace> findLasso(const TransitionSystem &System, Trace Run) {
  llvm::DenseSet<Term> Inputs(llvm::from_range, System.Inputs);
  SystemRun Replay(System, Run.Initial);
  std::map<std::vector<uint32_t>, size_t> FirstVisits;
  auto Visit = [&](size_t Steps) {
    auto Ids = llvm::map_range(Replay.state(), [](Term Value) { return Value.id(); });
    return FirstVisits.try_emplace({Ids.begin(), Ids.end()}, Steps).first->second;
  };
  Visit(0);
  // For each recurrence, how many steps there were when it last held.
  std::vector<size_t> LastHeld(System.Recurrences.size());
  for (size_t Steps = 1; Steps <= Run.Steps.size(); ++Steps) {
    Trace::Step &Step = Run.Steps[Steps - 1];
    std::erase_if(Step, [&](const Assignment &Each) { return !Inputs.contains(Each.Variable); });
    Replay.beginStep(Step);
    size_t AllHeldWithin = Steps;
    for (auto [Recurrence, Last] : llvm::zip_equal(System.Recurrences, LastHeld)) {
      if (Recurrence.Check != Run.Check)
        continue;
      Last = Replay.holds(Recurrence.Condition) ? Steps : Last;
      AllHeldWithin = std::min(AllHeldWithin, Last);
    }
    Replay.finishStep();
    if (size_t Start = Visit(Steps); Start < AllHeldWithin && Replay.isPossible()) {
      Run.Steps.resize(Steps);
      Run.LoopStart = Start;
      return Run;
    }
  }
  return std::nullopt;
}

} // namespace vouch
