#include "RandomRun.h"
#include "vouch/Engine/Bit/Search.h"
#include "vouch/Engine/Bit/Unroller.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {

/// An input leaves its leaning one time in 2 in the first lanes, in 8 in the next, else in 32.
static constexpr uint64_t FairLanes = 0xFFFF, LooseLanes = 0xFFFFFFFFFF;

RandomRun::RandomRun(const Machine &Circuit, uint64_t Seed)
    : Values(Circuit.Graph), Circuit(Circuit), Random(Seed), Leanings(Circuit.Inputs.size()) {
  for (const Latch &Each : Circuit.Latches)
    Values.set(Each.Current, Each.Reset ? -uint64_t{*Each.Reset} : Random());
  std::ranges::generate(Leanings, std::ref(Random));
}

void RandomRun::evaluate() {
  for (size_t Index = 0; Index < Leanings.size(); ++Index) {
    uint64_t Flips = Random();
    for (uint64_t Exempt : {FairLanes, FairLanes, LooseLanes, LooseLanes})
      Flips &= Random() | Exempt;
    Values.set(Circuit.Inputs[Index].Current, Leanings[Index] ^ Flips);
  }
  Values.run();
}

uint64_t RandomRun::allowed() const {
  uint64_t Lanes = ~uint64_t{0};
  for (Literal Constraint : Circuit.Constraints)
    Lanes &= Values[Constraint];
  return Lanes;
}

void RandomRun::advance() {
  uint64_t Moving = allowed();
  NextState.clear();
  for (const Latch &Each : Circuit.Latches)
    NextState.push_back((Values[Each.Next] & Moving) | (Values[Each.Current] & ~Moving));
  for (size_t Index = 0; Index < NextState.size(); ++Index)
    Values.set(Circuit.Latches[Index].Current, NextState[Index]);
  if (~Moving != 0)
    for (uint64_t &Leaning : Leanings)
      Leaning ^= Random() & ~Moving;
}

namespace {

constexpr unsigned ShortestEpisode = 32;
/// Every other episode is short; the rest double in length up to this many times.
constexpr unsigned MostDoublings = 11;
constexpr unsigned StepsBetweenClockReads = 8;

class RandomSearch final : public Search {
public:
  explicit RandomSearch(const Machine &Circuit) : Circuit(Circuit) {}

  Finding run(const Budget &Limit) override {
    PhaseTimer Timer("circuit.simulation");
    if (!Circuit.InitialConstraint.isTrue() && !Start && !findStart(Limit))
      return Paused();
    for (; Step % StepsBetweenClockReads != 0 || !Limit.isSpent(); ++Step) {
      if (!Run || Step == ShortestEpisode
                              << std::min<unsigned>(std::countr_zero(Episode), MostDoublings))
        begin(Episode + 1);
      Run->evaluate();
      if (uint64_t Lanes = Run->Values[Circuit.Bad] & Run->allowed())
        return replay(std::countr_zero(Lanes), Step);
      Run->advance();
    }
    return Paused();
  }

private:
  /// Random values seldom meet an initial constraint, so all episodes start from one solution.
  bool findStart(const Budget &Limit) {
    Unroller First(Circuit, Unroller::Start::Initial);
    First.addStep();
    CircuitSolver Sat(First.Graph);
    if (Sat.solve(First.InitialConstraint, Limit) == Satisfiability::Sat)
      Start = First.execution(Sat).Initial;
    return Start.has_value();
  }

  void begin(uint64_t Number) {
    Run.emplace(Circuit, Episode = Number);
    Step = 0;
    if (!Start)
      return;
    for (const Latch &Each : Circuit.Latches)
      Run->Values.set(Each.Current, -uint64_t{llvm::binary_search(*Start, Each.Current)});
  }

  Execution replay(unsigned Lane, unsigned LastStep) {
    auto TrueLeaves = [&](const auto &Leaves) {
      std::vector<Literal> Result;
      for (const Input &Leaf : Leaves)
        if ((Run->Values[Leaf.Current] >> Lane & 1) != 0)
          Result.push_back(Leaf.Current);
      return Result;
    };
    begin(Episode);
    Execution Found{Start.value_or(TrueLeaves(Circuit.Latches))};
    for (; Step <= LastStep; ++Step) {
      Run->evaluate();
      if ((Run->allowed() >> Lane & 1) != 0)
        Found.Steps.push_back(TrueLeaves(Circuit.Inputs));
      Run->advance();
    }
    return Found;
  }

  const Machine &Circuit;
  std::optional<std::vector<Literal>> Start;
  std::optional<RandomRun> Run;
  uint64_t Episode = 0;
  unsigned Step = 0;
};

} // namespace

std::unique_ptr<Search> makeSimulation(const Machine &Circuit) {
  return std::make_unique<RandomSearch>(Circuit);
}

} // namespace vouch::bit
