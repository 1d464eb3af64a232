#include "Unroller.h"
#include "vouch/Term/Build.h"

namespace vouch {

/// Calls of the program are calls here, and must fit into a worker's stack.
static constexpr size_t MaxCallDepth = 400'000;

Unroller::Unroller(const Cfa &Automaton)
    : Automaton(Automaton), Order(Automaton), Needed(Automaton, [](CheckId) { return true; }),
      Evaluator(Automaton), Bounds(Automaton.Locations.size()) {}

const Unroller::Outcome &Unroller::run() {
  Result = {};
  Visits.clear();
  VisitCounts.assign(Automaton.Locations.size(), 0);
  Activations.assign(Automaton.Procedures.size(), std::nullopt);
  Assumed = mkTrue();
  NextName = FirstObjectName;
  WorkAtStart = work();
  IsDone = false;
  runProcedure(Automaton.main(), {PathCondition(), Evaluator.start()});
  Result.Work = work() - WorkAtStart;
  return Result;
}

/// Whether the loop has been in this state before, so that what can follow has been covered. The
/// landmark moves at each power of two (Brent), which finds a cycle of any length.
bool Unroller::repeats(const Procedure &P, LocationId At, Stay &Current, const State &S) const {
  if (const std::optional<State> &Was = Current.Landmark;
      Was && PathCondition::common(Was->Path, S.Path) == Was->Path &&
      Was->Values.Locals.agreesWith(
          S.Values.Locals, [&](uint32_t Slot) { return Needed.isLive(At, P.Locals[Slot]); }) &&
      Was->Values.Globals.agreesWith(S.Values.Globals, [](uint32_t) { return true; }))
    return true;
  if (!Automaton.MustExhaust && std::has_single_bit(Current.Depth + 1))
    Current.Landmark = S;
  return false;
}

/// Counts one more turn of \p Current, or cuts the path if that is past its bound.
bool Unroller::takeTurn(LocationId At, Stay &Current, const State &S) {
  bool IsSymbolic = S.Path != Current.Path || Decisions != Current.Decisions;
  Current.Turns += IsSymbolic;
  ++Current.Depth;
  Current.Path = S.Path;
  Current.Decisions = Decisions;
  bool NeedsTurns = Current.Turns > Bounds[At].Turns;
  bool NeedsWork =
      (!IsSymbolic && work() - Current.WorkAtStart > Bounds[At].Work) || CallDepth > MaxCallDepth;
  if (!NeedsTurns && !NeedsWork)
    return true;
  if (Result.Cuts.empty())
    Result.LastingWork = work() - WorkAtStart;
  Cut &Here = Result.Cuts.try_emplace(At, Cut{mkFalse()}).first->second;
  Here.Condition = mkOr(Here.Condition, mkAnd(Assumed, S.Path.term()));
  Here.Cost += work() - Current.WorkAtStart;
  Here.Depth = std::min(Here.Depth, Current.Depth);
  Here.NeedsTurns |= NeedsTurns;
  Here.NeedsWork |= NeedsWork;
  return false;
}

Unroller::State Unroller::join(const Procedure &P, LocationId At,
                               llvm::MutableArrayRef<State> Arrivals) {
  return joinAll(Arrivals, [&](State &Into, const State &Other) {
    Term Selector = Into.Path.join(Other.Path);
    Into.Values.Globals.join(Selector, Other.Values.Globals, [](uint32_t) { return true; });
    Into.Values.Locals.join(Selector, Other.Values.Locals,
                            [&](uint32_t Slot) { return Needed.isLive(At, P.Locals[Slot]); });
  });
}

std::optional<Unroller::State> Unroller::runProcedure(const Procedure &P, State Start) {
  Agenda Pending;
  llvm::SmallDenseMap<LocationId, Stay, 2> Stays;
  llvm::SmallVector<State, 1> Returning;
  step(P.Entry, std::move(Start), Pending);
  while (!Pending.empty() && !IsDone) {
    auto Entry = Pending.extract(Pending.begin());
    auto &[At, Arrivals] = Entry.mapped();
    if (At == P.Exit) {
      Returning = std::move(Arrivals);
      continue;
    }
    State Joined = join(P, At, Arrivals);
    if (Order.isHead(At)) {
      auto [Current, IsNew] = Stays.try_emplace(At, beginStay(Joined));
      if (Entry.key() == Order.rank(At))
        Current->second = beginStay(Joined);
      else if (repeats(P, At, Current->second, Joined) || !takeTurn(At, Current->second, Joined))
        continue;
    }
    step(At, std::move(Joined), Pending);
  }
  if (Returning.empty() || IsDone)
    return std::nullopt;
  return join(P, P.Exit, Returning);
}

std::optional<Unroller::State> Unroller::call(const Edge &Along, State S, Variables CallerLocals) {
  const Procedure &Callee = Automaton.Procedures[Along.Callee->Callee];
  std::optional<Stay> &Innermost = Activations[Along.Callee->Callee];
  std::optional<Stay> Outer = Innermost;
  Stay Current = Outer.value_or(beginStay(S));
  // What an earlier call from the same activation decided does not make this one deeper.
  Current.Decisions = Decisions;
  if (Outer && !takeTurn(Callee.Entry, Current, S))
    return std::nullopt;
  Innermost = Current;
  ++CallDepth;
  std::optional<State> After = runProcedure(Callee, std::move(S));
  --CallDepth;
  Innermost = Outer;
  if (After)
    Evaluator.finishCall(*Along.Callee, std::move(CallerLocals), After->Values);
  return After;
}

void Unroller::step(LocationId At, State Before, Agenda &Pending) {
  const Location &Here = Automaton.Locations[At];
  Term Path = Before.Path.term();
  uint32_t Ordinal = VisitCounts[At]++;
  Visits.push_back({Path, At, Ordinal});
  ++Steps;
  for (const Input &Read : Here.Inputs)
    if (Read.NamesObject)
      Inputs[{Read.Variable, Ordinal}] = mkBits(Read.Variable.width(), NextName++);
  auto InputValue = [&](Term Input) -> Value {
    Term &Instance = Inputs[{Input, Ordinal}];
    if (!Instance)
      Instance = mkVariable(Input.sort(), Input.name());
    return Instance;
  };
  Evaluator.begin(Before.Values, InputValue);

  for (const CheckCondition &Failed : Here.Failures) {
    Term Fails = Evaluator.termOf(Failed.Condition);
    if (Fails.isFalse())
      continue;
    Fails = mkAnd(Assumed, mkAnd(Path, Fails));
    if (!Fails.isFalse())
      Result.Failures.push_back({Failed.Check, Assumed, Fails, Visits.size() - 1});
    ++Decisions;
    IsDone |= Fails.isTrue();
  }
  Term Assumption = Here.Edges.empty() || IsDone ? mkFalse() : Evaluator.termOf(Here.Assumption);
  if (Assumption.isFalse())
    return;
  if (!Assumption.isTrue()) {
    Assumed = mkAnd(Assumed, mkImplies(Path, Assumption));
    ++Decisions;
  }

  struct Departure {
    const Edge *Along;
    PathCondition Path;
    StepEvaluator::Effects New;
  };
  llvm::SmallVector<Departure, 2> Departures;
  for (const Edge &E : Here.Edges)
    if (Term Guard = Evaluator.termOf(E.Guard); !Guard.isFalse())
      if (PathCondition Next = Before.Path & Guard; !Next.isFalse())
        Departures.push_back({&E, Next, Evaluator.effectsOf(E)});
  for (Departure &D : Departures) {
    std::optional<State> After =
        State{D.Path, &D == &Departures.back() ? std::move(Before.Values) : Before.Values};
    Variables CallerLocals = Evaluator.apply(*D.Along, std::move(D.New), After->Values);
    if (D.Along->Callee)
      After = call(*D.Along, std::move(*After), std::move(CallerLocals));
    if (!After)
      continue;
    LocationId Target = D.Along->Target;
    auto &[Waits, Arrivals] =
        Pending[Order.rank(Target) <= Order.rank(At) ? Order.endRank(Target) : Order.rank(Target)];
    Waits = Target;
    Arrivals.push_back(std::move(*After));
  }
}

Trace Unroller::traceTo(const Failure &Failed, llvm::function_ref<Term(Term)> ValueOf) const {
  Trace Found = {.Check = Failed.Check};
  for (const Visit &V : llvm::ArrayRef(Visits).take_front(Failed.Visit + 1)) {
    if (!V.Path.isTrue() && !ValueOf(V.Path).isTrue())
      continue;
    Trace::Step &Given = Found.Steps.emplace_back();
    for (const Input &Read : Automaton.Locations[V.At].Inputs)
      if (Term Instance = Inputs.lookup({Read.Variable, V.Ordinal}))
        Given.push_back({Read.Variable, ValueOf(Instance)});
  }
  return Found;
}

} // namespace vouch
