#include "Evidence.h"
#include "vouch/Model/Execute.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

/// An array that is given as a function is read cell by cell, up to this many index bits.
constexpr unsigned MaxEnumeratedIndex = 16;
/// Closing a loop may simulate this many gates before it gives up.
constexpr uint64_t ClosingEffort = 100'000'000;

APInt wordOf(Term Constant) {
  return Constant.sort().isBool() ? APInt(1, Constant.isTrue()) : Constant.bits();
}

std::optional<Datum> datumOf(Term Value, Shape Type) {
  if (!Type.isArray())
    return Datum(wordOf(Value));
  std::vector<Term> Stores;
  for (; Value.op() == Op::Store; Value = Value[0])
    Stores.push_back(Value);
  Datum Array = Datum::zero(Type);
  if (Value.op() == Op::ConstantArray) {
    Array = Datum(wordOf(Value[0]));
  } else if (Type.IndexWidth > MaxEnumeratedIndex) {
    return std::nullopt;
  } else {
    for (uint64_t Cell = 0; Cell >> Type.IndexWidth == 0; ++Cell) {
      Term Index = Value.sort().index().isBool() ? mkBool(Cell) : mkBits(Type.IndexWidth, Cell);
      Array = Array.written(wordOf(Index), wordOf(mkSelect(Value, Index)));
    }
  }
  for (Term Store : reverse(Stores))
    Array = Array.written(wordOf(Store[1]), wordOf(Store[2]));
  return Array.flattened();
}

Error mismatch(const Twine &What) {
  return createStringError("the circuit's simulator disagrees with the trace: " + What);
}

} // namespace

Expected<Stimulus> stimulusOf(const Netlist &Circuit, const Cfa &Automaton, const Trace &Steps) {
  Stimulus Run;
  for (const Register &Each : Circuit.Registers)
    Run.Initial.push_back(Datum::zero(Circuit.shapeOf(Each.Value)));
  std::vector<Datum> Idle;
  for (const InputPort &Each : Circuit.Inputs)
    Idle.push_back(Datum::zero(Circuit.shapeOf(Each.Value)));

  bool IsComplete = true;
  auto Take = [&](Term Value, Signal For, Datum &Into) {
    std::optional<Datum> Taken = datumOf(Value, Circuit.shapeOf(For));
    IsComplete &= Taken.has_value();
    Into = Taken.value_or(Into);
  };
  std::optional<std::vector<Term>> Previous;
  auto AddCycle = [&](std::vector<Term> Given) {
    if (Given == Previous)
      return Run.Cycles.repeatLast();
    std::vector<Datum> Inputs = Idle;
    for (auto [Value, Port, Into] : zip_equal(Given, Circuit.Inputs, Inputs))
      if (Value)
        Take(Value, Port.Value, Into);
    Run.Cycles.add(std::move(Inputs));
    Previous = std::move(Given);
  };
  auto Observe = [&](size_t Step, LocationId At, function_ref<Term(Term)> ValueOf) {
    if (Step == Steps.LoopStart)
      Run.LoopStart = Run.Cycles.size();
    std::vector<Term> Given(Idle.size());
    for (const Event &Each : Automaton.Locations[At].Events) {
      if (Each.Kind != Event::Type::Input)
        continue;
      if (size_t Site = Each.Site; Site < Idle.size())
        Given[Site] = ValueOf(Each.Value);
      else
        Take(ValueOf(Each.Value), Circuit.Registers[Site - Idle.size()].Value,
             Run.Initial[Site - Idle.size()]);
    }
    if (At != Automaton.main().Entry)
      AddCycle(std::move(Given));
  };
  if (Error Failure = execute(Automaton, Steps, Observe))
    return Failure;
  if (!IsComplete)
    return inconclusive("a counterexample has an array that is too large to replay");
  return Run;
}

BitVector coneOf(const Netlist &Circuit, const Property &Failed) {
  std::vector<Signal> Roots = Failed.Conditions;
  append_range(Roots, Circuit.Constraints);
  if (Failed.Kind == CheckKind::Liveness)
    append_range(Roots, Circuit.Fairness);
  return Circuit.coneOf(Roots);
}

Error closeLoop(const Netlist &Circuit, const BitVector &Watched, Stimulus &Run) {
  size_t Start = *Run.LoopStart, Length = Run.Cycles.size() - Start;
  Simulator Machine(Circuit, Run.Initial);
  for (size_t Cycle = 0; Cycle < Start; ++Cycle)
    Machine.step(Run.Cycles[Cycle]);

  // Brent's method: compare with the state after the last number of turns that is a power of two.
  std::vector<Datum> Earlier = Machine.nextState();
  size_t EarlierTurns = 0;
  auto IsBack = [&](const Register &Each) {
    size_t Index = &Each - Circuit.Registers.data();
    return !Watched.test(Each.Value.node()) ||
           Earlier[Index].equals(Machine.nextState()[Index], Circuit.shapeOf(Each.Value));
  };
  for (size_t Turns = 1; Turns <= 2 || Turns * Length * Circuit.size() < ClosingEffort; ++Turns) {
    for (size_t Cycle = Start; Cycle < Start + Length; ++Cycle)
      Machine.step(Run.Cycles[Cycle]);
    if (all_of(Circuit.Registers, IsBack)) {
      Run.LoopStart = Start + EarlierTurns * Length;
      while (Run.Cycles.size() < Start + Turns * Length)
        Run.Cycles.add(Run.Cycles[Run.Cycles.size() - Length]);
      return Error::success();
    }
    if (isPowerOf2_64(Turns)) {
      Earlier = Machine.nextState();
      EarlierTurns = Turns;
    }
  }
  return inconclusive("the loop of a counterexample is too long to write out");
}

Error replay(const Netlist &Circuit, const Property &Failed, const Stimulus &Run) {
  bool IsLiveness = Failed.Kind == CheckKind::Liveness;
  if (Run.Cycles.size() == 0 || IsLiveness != Run.LoopStart.has_value())
    return mismatch("it has the wrong shape");
  std::vector<Signal> Awaited = Failed.Conditions;
  if (IsLiveness)
    append_range(Awaited, Circuit.Fairness);
  bool KeepsConstraints = true;
  simulate(Circuit, Run, [&](size_t Cycle, const Simulator &Machine) {
    auto Holds = [&](Signal Bit) { return Machine.holds(Bit); };
    KeepsConstraints &= all_of(Circuit.Constraints, Holds);
    if (Cycle >= Run.LoopStart.value_or(Run.Cycles.size() - 1))
      erase_if(Awaited, Holds);
  });
  if (!KeepsConstraints)
    return mismatch("a constraint is broken");
  return Awaited.empty() ? Error::success() : mismatch(Failed.Name + " does not fail");
}

} // namespace vouch::hardware
