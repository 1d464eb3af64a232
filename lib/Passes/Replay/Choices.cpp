#include "Choices.h"
#include "vouch/Model/Execute.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::replay {

/// A trace with more entries is not searched for inputs that never change.
static constexpr size_t MostSteadyEntries = 32;

static bool isChoice(const Event &Each) {
  return Each.Kind == Event::Type::Input || Each.Kind == Event::Type::Read ||
         Each.Kind == Event::Type::Allocate;
}

Choices::Choices(const Cfa &Automaton, const Trace &Steps, size_t SiteCount)
    : Automaton(Automaton), Steps(Steps), Queues(SiteCount) {
  for (const Location &L : Automaton.Locations)
    for (const Event &Each : L.Events)
      Queues[Each.Site].HasEvents |= isChoice(Each);
}

static APInt bitsOf(Term Value) {
  return Value.sort().isBool() ? APInt(1, Value.isTrue()) : Value.bits();
}

/// The value that \p Input has in each of \p Entries. Null if they differ.
static Term commonValue(Term Input, ArrayRef<Trace::Step> Entries) {
  Term Common;
  for (const Trace::Step &Entry : Entries) {
    auto Given = find_if(Entry, [&](const Assignment &Each) { return Each.Variable == Input; });
    Term Value = Given == Entry.end() ? mkZero(Input.sort()) : Given->Value;
    if (Common && Common != Value)
      return {};
    Common = Value;
  }
  return Common;
}

void Choices::findSteadySites() {
  // The first step is the only one at the entry.
  ArrayRef<Trace::Step> Later = ArrayRef(Steps.Steps).drop_front(Steps.Steps[0].Count == 1 ? 1 : 0);
  DenseSet<uint32_t> Seen;
  for (auto [At, Place] : enumerate(Automaton.Locations))
    for (const Event &Each : make_filter_range(Place.Events, isChoice)) {
      auto IsValue = [&](const Input &Read) {
        return Read.Variable == Each.Value && !Read.NamesObject;
      };
      bool Fits = Seen.insert(Each.Site).second && At != Automaton.main().Entry &&
                  Each.Kind == Event::Type::Input && any_of(Place.Inputs, IsValue);
      Term Value = Fits ? commonValue(Each.Value, Later) : Term();
      Queues[Each.Site].Steady = Value ? std::optional(bitsOf(Value)) : std::nullopt;
    }
}

Error Choices::start() {
  if (!Automaton.IsThreaded && Playback::suits(Steps)) {
    if (Steps.Steps.size() <= MostSteadyEntries)
      findSteadySites();
    auto Varies = [this](const Event &Each) { return isChoice(Each) && !Queues[Each.Site].Steady; };
    Stream.emplace(Automaton, Steps, Varies, [this](const Event &Happened, APInt Value) {
      Queues[Happened.Site].Values.push_back(std::move(Value));
    });
    return Error::success();
  }
  return execute(Automaton, Steps, [&](size_t, LocationId At, function_ref<Term(Term)> ValueOf) {
    for (const Event &Each : Automaton.Locations[At].Events) {
      if (!isChoice(Each) || !ValueOf(Each.Condition).isTrue())
        continue;
      Queues[Each.Site].Values.push_back(bitsOf(ValueOf(Each.Value)));
    }
  });
}

std::optional<APInt> Choices::take(uint32_t Site) {
  Queue &Waiting = Queues[Site];
  if (Waiting.Steady)
    return Waiting.Steady;
  if (Waiting.Taken == Waiting.Values.size()) {
    Waiting.Values.clear();
    Waiting.Taken = 0;
    while (Waiting.Values.empty())
      if (!Waiting.HasEvents || !Stream || !Stream->advance())
        return std::nullopt;
  }
  return std::move(Waiting.Values[Waiting.Taken++]);
}

} // namespace vouch::replay
