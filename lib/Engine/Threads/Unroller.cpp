#include "Unroller.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::threads {

/// A turn of a loop that decides nothing and meets no other thread counts as this part of one.
static constexpr uint64_t QuietTurns = 256;

Unroller::Unroller(const Cfa &Automaton)
    : Automaton(Automaton), Order(Automaton), Needed(Automaton, [](CheckId) { return true; }),
      Slots(Automaton), Globals(llvm::from_range, Automaton.Globals),
      Bounds(Automaton.Locations.size(), 1) {
  for (const Location &Place : Automaton.Locations)
    for (const Input &Read : Place.Inputs)
      Inputs[Read.Variable] = &Read;
}

llvm::Expected<Events> Unroller::run() {
  PhaseTimer Timer("threads.unroll");
  do
    unrollThreads();
  while (!Contested.confirm(Result));
  if (ReadsContestedArray)
    return llvm::createStringError("a long copy reads memory that another thread writes");
  return std::move(Result);
}

void Unroller::unrollThreads() {
  ++counter("threads.unrollings");
  Result = {.Threads = {{}}, .Crowded = mkFalse(), .Torn = mkFalse()};
  Activations.assign(Automaton.Procedures.size(), 0);
  NextName = FirstObjectName;
  NextNumber = 1;
  HasForgotten = false;
  Waiting = {{&Automaton.main(), Slots.start(), mkTrue()}};
  for (Thread = 0; !Waiting.empty() && Thread < RunningThreads; ++Thread, Waiting.pop_front()) {
    Spawns = 0;
    Alive = Waiting.front().Guard;
    if (Thread == 0)
      Result.Turns.push_back({0, Alive});
    runProcedure(*Waiting.front().Runs, {PathCondition(), std::move(Waiting.front().Values)});
  }
}

/// Paths in different turns stay apart until one yields, so that a visit belongs to one turn.
Unroller::States Unroller::join(const Procedure &P, LocationId At, States Arrivals) const {
  std::map<uint32_t, States> ByTurn;
  for (State &Each : Arrivals)
    ByTurn[Automaton.Locations[At].Yields ? 0 : Each.Turn].push_back(std::move(Each));
  States Joined;
  for (auto &[Turn, Together] : ByTurn)
    Joined.push_back(joinAll<State>(Together, [&](State &Into, const State &Other) {
      Term Selector = Into.Path.join(Other.Path);
      Into.Values.Globals.join(Selector, Other.Values.Globals, [](uint32_t) { return true; });
      Into.Values.Locals.join(Selector, Other.Values.Locals,
                              [&](uint32_t Slot) { return Needed.isLive(At, P.Locals[Slot]); });
    }));
  return Joined;
}

void Unroller::cut(LocationId At, const State &S, Term &Condition) {
  Term Reached = mkAnd(Alive, S.Path.term());
  Condition = Condition ? mkOr(Condition, Reached) : Reached;
  if (!Automaton.Locations[At].Yields)
    Result.Torn = mkOr(Result.Torn, Reached);
}

/// Counts one more turn of a loop, or cuts the paths. A turn that only read, and left the locals as
/// they were, is a spin: all that could follow it could have come without it.
bool Unroller::takeTurn(const Procedure &P, LocationId At, Stay &Current, States &Arrivals) {
  if (Automaton.Locations[At].Yields && !Automaton.MustExhaust &&
      Current.Effects == effectCount() && (Thread != 0 || Spawns != 0))
    llvm::erase_if(Arrivals, [&](const State &S) {
      return S.Values.Locals.agreesWith(Current.Start.Values.Locals, [&](uint32_t Slot) {
        return Needed.isLive(At, P.Locals[Slot]);
      });
    });
  if (Arrivals.empty())
    return false;
  bool IsQuiet = Arrivals.size() == 1 && Arrivals.front().Path == Current.Start.Path &&
                 Current.Reads == Result.Reads.size() && Current.Effects == effectCount();
  Current.Cost += IsQuiet ? 1 : QuietTurns;
  if (Current.Cost <= Bounds[At] * QuietTurns)
    return true;
  for (const State &S : Arrivals)
    cut(At, S, Result.Cuts[At]);
  return false;
}

Unroller::States Unroller::runProcedure(const Procedure &P, State Start) {
  Agenda Pending;
  llvm::SmallDenseMap<LocationId, Stay, 2> Stays;
  States Returning;
  step(P.Entry, std::move(Start), Pending);
  while (!Pending.empty()) {
    auto Entry = Pending.extract(Pending.begin());
    auto &[At, Arrivals] = Entry.mapped();
    bool IsBackEdge = Entry.key() != Order.rank(At);
    if (IsBackEdge && Stays.contains(At) && !takeTurn(P, At, Stays[At], Arrivals))
      continue;
    States Joined = join(P, At, std::move(Arrivals));
    if (At == P.Exit) {
      llvm::append_range(Returning, Joined);
      continue;
    }
    if (Order.isHead(At)) {
      Stay &Current = Stays[At];
      Current = {IsBackEdge ? Current.Cost : 0, Joined.front(), Result.Reads.size(), effectCount()};
      // A path that enters the loop from the side has not been at its head, and so cannot spin.
      if (!Order.isReducible())
        Current.Effects = 0;
    }
    for (State &Each : Joined)
      step(At, std::move(Each), Pending);
  }
  return Returning;
}

const Value &Unroller::ownValue(Term Variable) const {
  return (Globals.contains(Variable) ? Visible->Globals : Visible->Locals)[Slots.slotOf(Variable)];
}

Term Unroller::instanceOf(Term Variable) {
  std::vector<Assignment> &Given = Result.Visits.back().Inputs;
  for (const Assignment &Each : Given)
    if (Each.Variable == Variable)
      return Each.Value;
  const Input &Read = *Inputs.at(Variable);
  Term Instance = Read.NamesObject ? mkBits(Variable.width(), NextName++)
                  : Read.Thread == Input::Names::OwnThread
                      ? mkBits(Variable.width(), Result.Threads[Thread].Number)
                  : Read.Thread == Input::Names::NewThread
                      ? mkBits(Variable.width(), NextNumber++)
                      : mkVariable(Variable.sort(), Variable.name());
  Given.push_back({Variable, Instance});
  return Instance;
}

Term Unroller::read(Term Variable, Term At) {
  if (Inputs.contains(Variable))
    return At ? mkSelect(instanceOf(Variable), At) : instanceOf(Variable);
  Sort Type = Variable.sort();
  Term Own = At ? Arrays.read(ownValue(Variable).array(Type), Index::split(At))
                : ownValue(Variable).term(Type);
  if (!Own)
    Own = mkZero(Type.element());
  if (!Globals.contains(Variable) || !Contested.isContested(Thread, Variable, At, Spawns))
    return Own;
  Term Seen = mkVariable(Own.sort(), Variable.name());
  Result.Reads.push_back(
      {static_cast<uint32_t>(Result.Visits.size() - 1), Variable, At, Seen, Own});
  return Seen;
}

Term Unroller::readWhole(Term Variable) {
  if (Inputs.contains(Variable))
    return instanceOf(Variable);
  ReadsContestedArray |=
      Globals.contains(Variable) && Contested.isContested(Thread, Variable, Variable, Spawns);
  return ownValue(Variable).term(Variable.sort());
}

Term Unroller::approximate(Term Exact) {
  if (!ForgetsFloats ||
      !llvm::is_contained({Op::FAdd, Op::FMul, Op::FDiv, Op::FSqrt, Op::FFma}, Exact.op()))
    return Exact;
  HasForgotten = true;
  return mkVariable(Exact.sort(), "float");
}

bool Unroller::spawn(const Call &Made, Term Number, Valuation Values, Term Guard) {
  if (!Number.isConstant() || Number.bits().uge(MaxThreads)) {
    Result.Crowded = mkOr(Result.Crowded, Guard);
    Result.Torn = mkOr(Result.Torn, Guard);
    return false;
  }
  Result.Threads.push_back({static_cast<uint32_t>(Number.bits().getZExtValue()),
                            static_cast<uint32_t>(Result.Visits.size() - 1)});
  Waiting.push_back({&Automaton.Procedures[Made.Callee], std::move(Values), Guard});
  return true;
}

Unroller::States Unroller::call(const Call &Made, State Caller, Variables Locals) {
  const Procedure &Callee = Automaton.Procedures[Made.Callee];
  if (Activations[Made.Callee] > Bounds[Callee.Entry]) {
    cut(Callee.Entry, Caller, Result.Cuts[Callee.Entry]);
    return {};
  }
  Variables CallerLocals = std::exchange(Caller.Values.Locals, std::move(Locals));
  ++Activations[Made.Callee];
  States Returned = runProcedure(Callee, std::move(Caller));
  --Activations[Made.Callee];
  for (State &Each : Returned)
    Slots.finishCall(Made, CallerLocals, Each.Values);
  return Returned;
}

bool Unroller::update(const Edge &Along, SharedStep &Step, Departure &Leaving) {
  Valuation &Values = Leaving.After.Values;
  for (auto [Variable, New] : Along.Updates) {
    if (!Globals.contains(Variable)) {
      Values.Locals.set(Slots.slotOf(Variable), Step.valueOf(New));
      continue;
    }
    Effect Made = Step.assignment(Variable, New);
    if (Made.Happens.isFalse())
      continue;
    Values.Globals.set(Slots.slotOf(Variable),
                       applyWrite(Variable, Made, ownValue(Variable), Arrays));
    if (Thread != 0 || Spawns != 0)
      Result.Writes.push_back({static_cast<uint32_t>(Result.Visits.size() - 1), Variable,
                               mkAnd(Leaving.Guard, Made.Happens), Made.Value});
  }
  if (!Along.Callee)
    return true;
  const Procedure &Callee = Automaton.Procedures[Along.Callee->Callee];
  Leaving.CalleeLocals = Variables(Callee.Locals.size());
  for (auto [Parameter, Argument] : llvm::zip_equal(Callee.Parameters, Along.Callee->Arguments))
    Leaving.CalleeLocals.set(Slots.slotOf(Parameter), Step.valueOf(Argument));
  return !Along.Callee->Spawns ||
         spawn(*Along.Callee, Step.valueOf(Along.Callee->Arguments.front()),
               {Values.Globals, Leaving.CalleeLocals}, Leaving.Guard);
}

std::vector<Unroller::Departure> Unroller::visit(LocationId At, State Before) {
  const Location &Here = Automaton.Locations[At];
  Term Path = Before.Path.term();
  if (Here.Yields) {
    Alive = mkAnd(Alive, mkImplies(Path, mkVariable(Sort::boolean(), "runs")));
    Before.Turn = Result.Turns.size();
    Result.Turns.push_back({Thread, mkAnd(Alive, Path)});
  }
  Term Reached = mkAnd(Alive, Path), MayEnd = mkFalse();
  auto Number = static_cast<uint32_t>(Result.Visits.size());
  Result.Visits.push_back({Before.Turn, At, Reached});
  for (const Input &Read : Here.Inputs)
    if (Read.NamesObject)
      instanceOf(Read.Variable);
  Visible = &Before.Values;
  SharedStep Step(*this);
  for (const CheckCondition &Failed : Here.Failures)
    if (Term Fails = Step.valueOf(Failed.Condition); !Fails.isFalse()) {
      Result.Failures.push_back({Number, Failed.Check, mkAnd(Reached, Fails)});
      MayEnd = mkOr(MayEnd, Fails);
    }

  Term Assumption = Here.Edges.empty() ? mkFalse() : Step.valueOf(Here.Assumption);
  Alive = mkAnd(Alive, mkImplies(Path, Assumption));
  std::vector<Departure> Departures;
  size_t ThreadsBefore = Result.Threads.size();
  for (const Edge &Along : Here.Edges) {
    Term Guard = Assumption.isFalse() ? Assumption : Step.valueOf(Along.Guard);
    PathCondition Next = Before.Path & Guard;
    if (Guard.isFalse() || Next.isFalse())
      continue;
    MayEnd = mkOr(MayEnd, mkAnd(Assumption, Guard));
    Departures.push_back({&Along, {Next, Before.Values, Before.Turn}, mkAnd(Alive, Next.term())});
    if (!update(Along, Step, Departures.back()))
      Departures.pop_back();
  }
  Spawns += Result.Threads.size() - ThreadsBefore;
  Result.Constraints.push_back(mkImplies(Reached, MayEnd));
  return Departures;
}

void Unroller::step(LocationId At, State Before, Agenda &Pending) {
  for (Departure &Leaving : visit(At, std::move(Before))) {
    const std::optional<Call> &Made = Leaving.Along->Callee;
    LocationId Target = Leaving.Along->Target;
    States Arriving = Made && !Made->Spawns
                          ? call(*Made, std::move(Leaving.After), std::move(Leaving.CalleeLocals))
                          : States{std::move(Leaving.After)};
    if (Arriving.empty())
      continue;
    auto &[Waits, Arrivals] =
        Pending[Order.rank(Target) <= Order.rank(At) ? Order.endRank(Target) : Order.rank(Target)];
    Waits = Target;
    llvm::append_range(Arrivals, Arriving);
  }
}

} // namespace vouch::threads
