// A path is solved from its end, a stretch at a time. Each stretch may start anywhere in a reached
// cube, and the state that it picks is the goal of the stretch before it. So no query grows with
// the depth, and the turns of a shortcut cost only arithmetic.
#include "Paths.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Linear.h"

using namespace llvm;

namespace vouch::tpa {
namespace {

constexpr size_t MovesPerStretch = 64;
/// Steps that read the same values share an entry, so only inputs that keep changing count.
constexpr size_t MaximumEntries = size_t(1) << 22;
constexpr unsigned MaximumLengthBits = 48;

/// A move with values for its inputs.
struct Leg {
  const Move *Taken;
  SmallVector<Term> Values;
};

/// One entry for all of \p Steps, if no two give an input different values.
std::optional<Trace::Step> merged(const Trace &Steps) {
  Trace::Step All;
  All.Count = Steps.length();
  TermMap Values;
  for (const Trace::Step &Each : Steps.Steps)
    for (const Assignment &Read : Each) {
      auto [Known, IsNew] = Values.try_emplace(Read.Variable, Read.Value);
      if (Known->second != Read.Value)
        return std::nullopt;
      if (IsNew)
        All.push_back(Read);
    }
  return All;
}

/// Turns legs into steps. Its functions return false if the trace gets too long.
class Expander {
public:
  explicit Expander(const MoveSystem &System) : System(System) {}

  bool expand(const Leg &Given, Trace &Into) const {
    if (Given.Taken->isShortcut())
      return expandShortcut(Given, Into);
    Trace::Step Inputs;
    for (auto [Input, Value] : zip_equal(Given.Taken->Inputs, Given.Values))
      System.record(Input, Value, Inputs);
    Into.append(std::move(Inputs));
    return true;
  }

private:
  bool expandTurn(const Leg &Shortcut, const Rational &Turn, Trace &Into) const {
    const Term *Start = Shortcut.Values.data();
    for (const Move::Part &Part : Shortcut.Taken->Cycle) {
      Leg Inner = {Part.Taken};
      for (Term Input : Part.Inputs) {
        Term Value = *Start++, Slope = Shortcut.Taken->Slopes.lookup(Input);
        Inner.Values.push_back(
            Slope ? mkRational(Input.sort(), numberOf(Value) + Turn * numberOf(Slope)) : Value);
      }
      if (!expand(Inner, Into))
        return false;
    }
    return Into.Steps.size() <= MaximumEntries;
  }

  bool expandShortcut(const Leg &Shortcut, Trace &Into) const {
    Rational Turns = numberOf(Shortcut.Values.back());
    if (Turns > Rational::powerOfTwo(MaximumLengthBits))
      return false;
    auto Count = static_cast<uint64_t>(Turns.smallInteger());
    Trace First;
    if (!expandTurn(Shortcut, 0, First))
      return false;
    bool RepeatsInputs = none_of(
        Shortcut.Taken->Inputs, [&](Term Input) { return Shortcut.Taken->Slopes.contains(Input); });
    if (std::optional<Trace::Step> All = merged(First); All && RepeatsInputs) {
      All->Count = SaturatingMultiply(All->Count, Count);
      Into.append(*All);
      return All->Count >> MaximumLengthBits == 0;
    }
    if (Count > MaximumEntries / First.Steps.size())
      return false;
    for (Rational Turn = 0; Turn < Turns; Turn += 1)
      if (!expandTurn(Shortcut, Turn, Into))
        return false;
    return true;
  }

  const MoveSystem &System;
};

/// Finds a model in which the longest run of a shortcut is within twice the least possible.
bool solveWithFewTurns(Prover &Stretch, ArrayRef<Move::Part> Parts) {
  for (unsigned Bits = 0; Bits < MaximumLengthBits; ++Bits) {
    std::vector<Term> Bounds;
    for (const Move::Part &Part : Parts)
      if (Part.Taken->isShortcut())
        Bounds.push_back(mkLessEqual(Part.Inputs.back(),
                                     mkRational(Sort::integer(), Rational::powerOfTwo(Bits))));
    if (Stretch.allows(Bounds))
      return true;
  }
  return false;
}

/// The last step of a trace: the failure of the model, with its inputs.
Leg failureIn(const MoveSystem &System, function_ref<Term(Term)> ValueOf) {
  Leg Last = {
      *find_if(System.failures(), [&](const Move *Each) { return ValueOf(Each->Guard).isTrue(); })};
  for (Term Input : Last.Taken->Inputs)
    Last.Values.push_back(ValueOf(Input));
  return Last;
}

} // namespace

std::optional<Trace> rebuildTrace(MoveSystem &System, const Reached &Last, Session &Work) {
  PhaseTimer Timer("tpa.rebuild");
  Trace Result;
  std::vector<Leg> Backwards;
  Term Goal = System.failing();
  for (const Reached *End = &Last; End;) {
    std::vector<const Move *> Moves;
    for (; End->Before && Moves.size() < MovesPerStretch; End = End->Before)
      Moves.push_back(End->Taken);
    std::ranges::reverse(Moves);
    Composition Path(Moves);
    Substitution After = Path.after();
    Prover Stretch(Work, Path.Guards);
    Stretch.add(End->Before ? End->States : System.initial());
    Stretch.add(After(Goal));
    if (!solveWithFewTurns(Stretch, Path.Parts))
      return std::nullopt;

    if (Backwards.empty())
      Backwards.push_back(failureIn(System, [&](Term T) { return Stretch(After(T)); }));
    for (const Move::Part &Part : reverse(Path.Parts))
      Backwards.push_back(
          {Part.Taken, to_vector_of<Term>(map_range(Part.Inputs, std::ref(Stretch)))});
    if (!End->Before) {
      Result.Initial = System.initialValues(Stretch);
      break;
    }
    Goal = mkTrue();
    for (const Assignment &Update : End->Taken->Updates)
      Goal = mkAnd(Goal, mkEqual(Update.Variable, Stretch(Update.Variable)));
  }
  Result.Check = Backwards.front().Taken->Check;
  for (const Leg &Each : reverse(Backwards))
    if (!Expander(System).expand(Each, Result))
      return std::nullopt;
  return Result;
}

} // namespace vouch::tpa
