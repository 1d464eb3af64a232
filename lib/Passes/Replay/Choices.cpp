#include "Choices.h"
#include "vouch/Model/Execute.h"

using namespace llvm;

namespace vouch::replay {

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

Error Choices::start() {
  if (!Automaton.IsThreaded && Playback::suits(Steps)) {
    Stream.emplace(Automaton, Steps, isChoice, [this](const Event &Happened, APInt Value) {
      Queues[Happened.Site].Values.push_back(std::move(Value));
    });
    return Error::success();
  }
  return execute(Automaton, Steps, [&](size_t, LocationId At, function_ref<Term(Term)> ValueOf) {
    for (const Event &Each : Automaton.Locations[At].Events) {
      if (!isChoice(Each) || !ValueOf(Each.Condition).isTrue())
        continue;
      Term Value = ValueOf(Each.Value);
      Queues[Each.Site].Values.push_back(Value.sort().isBool() ? APInt(1, Value.isTrue())
                                                               : Value.bits());
    }
  });
}

std::optional<APInt> Choices::take(uint32_t Site) {
  Queue &Waiting = Queues[Site];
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
