#include "vouch/Model/Execute.h"
#include "NumberRun.h"
#include "vouch/Model/Playback.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"

namespace vouch {

Execution::Execution(const Cfa &Automaton)
    : Automaton(Automaton), Evaluator(Automaton), State(Evaluator.start()),
      At(Automaton.main().Entry), ReadInput([this](Term Input) {
        Term Given = InputValues.lookup(Input);
        return Given ? Given : mkZero(Input.sort());
      }) {}

void Execution::begin(llvm::ArrayRef<Assignment> Inputs) {
  InputValues.clear();
  for (const Input &Read : Automaton.Locations[At].Inputs)
    if (Read.NamesObject)
      InputValues[Read.Variable] = mkBits(Read.Variable.width(), NextName++);
    else if (Read.Thread != Input::Names::NoThread)
      InputValues[Read.Variable] =
          mkBits(Read.Variable.width(),
                 Read.Thread == Input::Names::OwnThread ? Running : Others.size() + 1);
  for (const Assignment &Given : Inputs)
    InputValues[Given.Variable] = Given.Value;
  Evaluator.begin(State, ReadInput);
}

/// Finishes what rewriting leaves of a term without variables, such as an equality of arrays.
static Term settle(Term Ground) {
  return Ground.isConstant() ? Ground : Evaluator([](Term) { return Term(); })(Ground);
}

Term Execution::valueOf(Term T) { return settle(Evaluator.termOf(T)); }

bool Execution::fails(CheckId Check) {
  return llvm::any_of(Automaton.Locations[At].Failures, [&](const CheckCondition &Failure) {
    return Failure.Check == Check && valueOf(Failure.Condition).isTrue();
  });
}

std::optional<unsigned> Execution::advance() {
  const Location &Here = Automaton.Locations[At];
  auto Taken = llvm::find_if(Here.Edges, [&](const Edge &E) { return valueOf(E.Guard).isTrue(); });
  if (Taken == Here.Edges.end() || !valueOf(Here.Assumption).isTrue())
    return std::nullopt;
  StepEvaluator::Effects New = Evaluator.effectsOf(*Taken);
  for (auto [Update, Result] : llvm::zip_first(Taken->Updates, New))
    if (Sort Type = Update.Variable.sort(); Result && !Type.isArray())
      Result = settle(Result.term(Type));
  bool Spawns = Taken->Callee && Taken->Callee->Spawns;
  Term Number = Spawns ? valueOf(Taken->Callee->Arguments.front()) : Term();
  Variables CallerLocals = Evaluator.apply(*Taken, std::move(New), State);
  At = Taken->Target;
  if (Spawns) {
    Others[Number.bits().getZExtValue()] = {Automaton.Procedures[Taken->Callee->Callee].Entry,
                                            std::exchange(State.Locals, std::move(CallerLocals))};
  } else if (Taken->Callee) {
    Stack.push_back({&*Taken, std::move(CallerLocals)});
    At = Automaton.Procedures[Taken->Callee->Callee].Entry;
  }
  while (!Stack.empty() && At == Automaton.Procedures[Stack.back().From->Callee->Callee].Exit) {
    Evaluator.finishCall(*Stack.back().From->Callee, std::move(Stack.back().CallerLocals), State);
    At = Stack.back().From->Target;
    Stack.pop_back();
  }
  return Taken - Here.Edges.begin();
}

bool Execution::isBetweenTurns() const {
  return Automaton.Locations[At].Yields ||
         llvm::any_of(Automaton.Procedures, [&](const Procedure &P) { return P.Exit == At; });
}

bool Execution::switchTo(uint32_t Thread) {
  if (Thread != Running) {
    auto Next = Others.extract(Thread);
    if (!Next)
      return false;
    std::swap(At, Next.mapped().At);
    std::swap(State.Locals, Next.mapped().Locals);
    std::swap(Stack, Next.mapped().Stack);
    Next.key() = std::exchange(Running, Thread);
    Others.insert(std::move(Next));
  }
  return Automaton.Locations[At].Yields;
}

namespace {

/// Watches the loop of a lasso: it must close, and meet each of the check's conditions.
class LassoWatch {
public:
  LassoWatch(const Cfa &Automaton, CheckId Check, Execution &Run)
      : Automaton(Automaton), Check(Check), Run(Run), Start(Run.location()) {
    Relevance Needed(Automaton, [&](CheckId Other) { return Other == Check; });
    for (Term Variable : llvm::concat<const Term>(Automaton.Globals, Automaton.main().Locals))
      if (Needed.isLive(Start, Variable))
        AtStart.push_back({Variable, Run.valueOf(Variable)});
    for (const Location &L : Automaton.Locations)
      for (const CheckCondition &Recurrence : L.Recurrences)
        if (Recurrence.Check == Check)
          Unmet.insert(&Recurrence);
  }

  void observe() {
    for (const CheckCondition &Recurrence : Automaton.Locations[Run.location()].Recurrences)
      if (Recurrence.Check == Check && Run.valueOf(Recurrence.Condition).isTrue())
        Unmet.erase(&Recurrence);
  }

  llvm::Error finish() {
    Run.begin({});
    if (!Unmet.empty())
      return llvm::createStringError("the loop does not meet every liveness condition");
    if (Run.location() != Start || !llvm::all_of(AtStart, [&](const Assignment &Was) {
          return settle(mkEqual(Was.Value, Run.valueOf(Was.Variable))).isTrue();
        }))
      return llvm::createStringError("the loop does not return to its first state");
    return llvm::Error::success();
  }

private:
  const Cfa &Automaton;
  CheckId Check;
  Execution &Run;
  LocationId Start;
  std::vector<Assignment> AtStart;
  llvm::DenseSet<const CheckCondition *> Unmet;
};

} // namespace

llvm::Error execute(const Cfa &Automaton, const Trace &Steps, StepObserver Observer) {
  if (Playback::suits(Steps))
    if (std::optional<NumberRun> Numbers = NumberRun::compile(Automaton))
      return Numbers->follow(Steps, Observer)
                 ? llvm::Error::success()
                 : llvm::createStringError(
                       "the execution does not fail the check at the last step");
  // Where the machine does not confirm the trace, the terms decide, and say why.
  if (!Observer && !Automaton.IsThreaded && Playback::suits(Steps)) {
    Playback Fast(Automaton, Steps);
    while (Fast.advance())
      continue;
    if (Fast.hasFailed())
      return llvm::Error::success();
  }
  Execution Run(Automaton);
  std::optional<LassoWatch> Loop;
  uint64_t Number = 0, Length = Steps.length();
  llvm::ArrayRef<uint32_t> Turns = Steps.Schedule;
  for (const Trace::Step &Inputs : Steps.Steps)
    for (uint64_t End = Number + Inputs.Count; Number < End; ++Number) {
      if (Automaton.IsThreaded && Run.isBetweenTurns() &&
          (Turns.empty() || !Run.switchTo(Turns.consume_front())))
        return llvm::createStringError("the schedule names no thread that can take step " +
                                       llvm::Twine(Number));
      const Location &Here = Automaton.Locations[Run.location()];
      Run.begin(Inputs);
      if (Observer)
        Observer(Number, Run.location(), [&](Term T) { return Run.valueOf(T); });
      if (Steps.LoopStart == Number)
        Loop.emplace(Automaton, Steps.Check, Run);
      if (Loop)
        Loop->observe();
      if (!Steps.LoopStart && Number + 1 == Length && Run.fails(Steps.Check))
        return llvm::Error::success();
      if (!Run.advance())
        return llvm::createStringError("the execution ends at step " + llvm::Twine(Number) +
                                       " of " + llvm::Twine(Length) + ", in " + Here.Name);
    }
  return Loop ? Loop->finish() : llvm::createStringError("the last step does not fail the check");
}

} // namespace vouch
