#include "Samples.h"
#include "Generator.h"
#include "vouch/Support/Statistics.h"

namespace vouch {
namespace {

using namespace sim;

/// The work for each sample that is wanted at a location, and in all.
constexpr uint64_t WorkPerSample = 2000, MaxWork = 4'000'000;
/// One run in eight may be long, to get past a loop with a fixed bound.
constexpr uint64_t ShortRunSteps = 200, LongRunSteps = 20'000;
/// A run gives its first few visits of a location, and then ever fewer.
constexpr uint64_t EarlyVisits = 6;

class Sampler {
public:
  Sampler(const Cfa &Flat, size_t PerLocation)
      : Flat(Flat), PerLocation(PerLocation), Runner(Flat), Inputs(Runner),
        Places(Flat.Locations.size()) {
    for (auto [Position, Local] : llvm::enumerate(Flat.main().Locals))
      Positions[Local] = Position;
  }

  std::vector<std::vector<std::vector<Term>>> run(const Budget &Limit) && {
    uint64_t Allowance = std::min(MaxWork, WorkPerSample * PerLocation * Places.size());
    for (uint64_t Number = 0, Spent = 0; Spent < Allowance && !Limit.isSpent(); ++Number) {
      Runner.restart();
      Inputs.start({.Seed = Dice(), .IsModest = true});
      follow(Number % 8 == 1 ? LongRunSteps : ShortRunSteps, Allowance / 4);
      Spent += Runner.work() + Places.size() + Positions.size();
      if (Inputs.readings().empty() && Number > 0)
        break;
    }
    std::vector<std::vector<std::vector<Term>>> Samples;
    for (Place &Each : Places)
      Samples.push_back(std::move(Each.States));
    return Samples;
  }

private:
  struct Place {
    std::vector<std::vector<Term>> States;
    llvm::DenseSet<uint64_t> Offered;
    uint64_t Visits = 0;
  };

  void follow(uint64_t MaxSteps, uint64_t WorkLimit) {
    IsAssigned.assign(Positions.size(), false);
    for (Place &Each : Places)
      Each.Visits = 0;
    while (true) {
      LocationId From = Runner.location();
      uint64_t Visits = ++Places[From].Visits;
      if (Visits <= EarlyVisits || Dice.below(Visits) < EarlyVisits || Inputs.readings().empty())
        offer(Places[From]);
      if (Runner.steps() == MaxSteps || Runner.work() > WorkLimit ||
          Inputs.run(Inputs, 0) != Outcome::OutOfWork)
        return;
      for (const Edge &E : Flat.Locations[From].Edges)
        if (E.Target == Runner.location())
          for (const Assignment &Update : E.Updates)
            IsAssigned[Positions.at(Update.Variable)] = true;
    }
  }

  /// Null unless the variable has a scalar value.
  const Word *valueOf(Term Local) {
    std::optional<Register> Home = Runner.program().homeOf(Local);
    bool HasValue = Home && !Local.sort().isArray() && IsAssigned[Positions.at(Local)];
    return HasValue ? &Runner.program().Registers[*Home] : nullptr;
  }

  /// Keeps a uniform choice among the distinct states offered.
  void offer(Place &To) {
    uint64_t Hash = 0;
    for (Term Local : Flat.main().Locals)
      if (const Word *Value = valueOf(Local))
        for (Word Part : llvm::ArrayRef(Value, wordsFor(bitsIn(Local.sort()))))
          Hash = mix(Hash, Part);
    if (!To.Offered.insert(Hash >> 1).second)
      return;
    size_t Slot = To.States.size() < PerLocation ? To.States.size() : Dice.below(To.Offered.size());
    if (Slot >= PerLocation)
      return;
    To.States.resize(std::max(To.States.size(), Slot + 1));
    To.States[Slot].clear();
    for (Term Local : Flat.main().Locals) {
      const Word *Value = valueOf(Local);
      To.States[Slot].push_back(Value ? constantAt(Value, Local.sort()) : Term());
    }
  }

  const Cfa &Flat;
  size_t PerLocation;
  Machine Runner;
  Generator Inputs;
  Random Dice;
  std::vector<Place> Places;
  llvm::DenseMap<Term, size_t> Positions;
  std::vector<bool> IsAssigned;
};

} // namespace

std::vector<std::vector<std::vector<Term>>> sampleStates(const Cfa &Flat, size_t PerLocation,
                                                         const Budget &Limit) {
  PhaseTimer Timer("sim.samples");
  return Sampler(Flat, PerLocation).run(Limit);
}

} // namespace vouch
