#include "Samples.h"
#include "vouch/Model/Execute.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <random>
#include <set>

namespace vouch {
namespace {

constexpr unsigned Runs = 160, StepsPerRun = 120, TriesPerStep = 24;

class Sampler {
public:
  Sampler(const Cfa &Flat, size_t PerLocation)
      : Flat(Flat), PerLocation(PerLocation), States(Flat.Locations.size()), Seen(States.size()) {
    for (Term T : topologicalOrder(Flat.Locations.front().terms()))
      if (T.isConstant() && T.sort().isBits() && T.width() <= 64)
        Constants.push_back(T.bits().getSExtValue());
  }

  std::vector<std::vector<std::vector<Term>>> run(const Budget &Limit) && {
    for (Run = 0; Run < Runs && !Limit.isSpent(); ++Run) {
      Execution Running(Flat);
      for (unsigned Step = 0; Step < StepsPerRun && advance(Running); ++Step)
        if (Step < 3 || Run < 3 || Random() % 4 == 0)
          record(Running);
    }
    return std::move(States);
  }

private:
  /// Each run has a scale of its own, and every other one avoids the zeros that end most loops.
  int64_t number(unsigned Try) {
    constexpr unsigned Scales[] = {3, 6, 12, 25, 60};
    int64_t Small = Random() % Scales[(Run + Try) % std::size(Scales)];
    if (Try > 2 && !Constants.empty() && Random() % 2)
      return Constants[Random() % Constants.size()] + Small % 3 - 1;
    if (Run % 2 && Try == 0 && Random() % 16)
      return Run % 4 == 1 ? Small | 1 : Small + 1;
    return Run % 3 == 0 && Random() % 3 == 0 ? -Small : Small;
  }

  bool advance(Execution &Running) {
    const std::vector<Input> &Inputs = Flat.Locations[Running.location()].Inputs;
    for (unsigned Try = 0; Try < (Inputs.empty() ? 1 : TriesPerStep); ++Try) {
      std::vector<Assignment> Values;
      for (auto [Variable, NamesObject] : Inputs)
        if (Variable.sort().isBool())
          Values.push_back({Variable, mkBool(number(Try) != 0)});
        else if (Variable.sort().isBits() && !NamesObject)
          Values.push_back({Variable, mkSignExtend(mkBits(64, number(Try)), Variable.width())});
      Running.begin(Values);
      if (Running.advance())
        return true;
    }
    return false;
  }

  void record(Execution &Running) {
    LocationId At = Running.location();
    if (States[At].size() == PerLocation)
      return;
    Running.begin({});
    std::vector<Term> State;
    std::vector<uint32_t> Ids;
    for (Term Variable : Flat.main().Locals) {
      State.push_back(Variable.sort().isArray() ? Term() : Running.valueOf(Variable));
      Ids.push_back(State.back() ? State.back().id() : 0);
    }
    if (Seen[At].insert(Ids).second)
      States[At].push_back(State);
  }

  const Cfa &Flat;
  size_t PerLocation;
  std::vector<std::vector<std::vector<Term>>> States;
  std::vector<std::set<std::vector<uint32_t>>> Seen;
  std::vector<int64_t> Constants;
  std::mt19937 Random;
  unsigned Run = 0;
};

} // namespace

std::vector<std::vector<std::vector<Term>>> sampleStates(const Cfa &Flat, size_t PerLocation,
                                                         const Budget &Limit) {
  return Sampler(Flat, PerLocation).run(Limit);
}

} // namespace vouch
