#include "Fuzzer.h"
#include "Explorer.h"
#include "Recorder.h"
#include "vouch/Support/Statistics.h"

namespace vouch::sim {

/// The shortest runs get this much work, and that of this many steps of the largest kind.
static constexpr uint64_t ShortestWork = 2000, ShortestSteps = 24;
/// Each length is two to this power times the one before.
static constexpr unsigned LengthGrowthBits = 4;
/// A run is watched for this many times the shortest length. The rest may run natively.
static constexpr uint64_t WatchedLengths = 8;
static constexpr uint64_t StrideWork = 1 << 20;
/// What starting a run costs, in units of work.
static constexpr uint64_t RunOverhead = 300;
/// Each change of an input takes an entry of the trace.
static constexpr uint64_t MaxChanges = 2'000'000;
static constexpr size_t MaxOverrides = 48, MaxFindBytes = MaxBytes / 4;

Fuzzer::Fuzzer(Machine &Runner) : Runner(Runner), Inputs(Runner) {
  Runner.restart();
  Finds.push_back({.State = Runner.snapshot()});
  Resumable.push_back(0);
}

/// The least tried of a few, half of which are recent.
uint32_t Fuzzer::choose(llvm::ArrayRef<uint32_t> Among) {
  uint32_t Best = Dice.among(Among);
  for (llvm::ArrayRef<uint32_t> Pool : {Among, Among.take_back(8), Among.take_back(64)})
    if (uint32_t Rival = Dice.among(Pool); Finds[Rival].Picks < Finds[Best].Picks)
      Best = Rival;
  ++Finds[Best].Picks;
  return Best;
}

void Fuzzer::mutate(const Find &Original) {
  Run.Parent = Original.Parent;
  Run.Plan = Original.Plan;
  std::vector<Reading> &Overrides = Run.Plan.Overrides;
  do {
    Reading New = Dice.among(Original.Readings);
    auto [Left, Right] = Dice.among(Original.Seen.Compared);
    if (Dice.oneIn(2))
      std::swap(Left, Right);
    switch (Dice.below(8)) {
    case 0:
      New.Value += Dice.below(9) - 4;
      break;
    case 1:
      New.Value ^= Word(1) << Dice.below(Dice.oneIn(2) ? 32 : WordBits);
      break;
    case 2:
      New.Value += (Dice.oneIn(2) ? 1 : ~Word(0)) << Dice.below(std::bit_width((Left ^ Right) | 1));
      break;
    case 3:
      New.Value += Left - Right;
      break;
    case 4:
      New.Value = Dice.oneIn(2) ? Left : Dice.among(Original.Readings).Value;
      break;
    default:
      New.Value = Inputs.anyValue(New.Input, Dice);
    }
    if (Dice.oneIn(8))
      New.Ordinal = Reading::Every;
    llvm::erase_if(Overrides, [&](const Reading &Old) {
      return Old.Input == New.Input && Old.Ordinal == New.Ordinal;
    });
    Overrides.push_back(New);
  } while (Dice.oneIn(3));
  if (Overrides.size() > MaxOverrides)
    Overrides.erase(Overrides.begin(), Overrides.end() - MaxOverrides);
}

void Fuzzer::beginRun() {
  uint64_t Shortest = ShortestWork + ShortestSteps * Runner.highestCost();
  Length = llvm::min_element(SpentOnLength) - SpentOnLength.begin();
  if (SpentOnLength[Length] >= Shortest << LengthGrowthBits * SpentOnLength.size()) {
    SpentOnLength.push_back(SpentOnLength[Length]);
    Length = SpentOnLength.size() - 1;
  }
  WorkLimit = Shortest << LengthGrowthBits * Length;

  Run = {.Plan = {Dice()}};
  if (uint64_t Way = Dice.below(3); Way == 0 && !Covering.empty())
    mutate(Finds[choose(Covering)]);
  else if (Way == 1)
    Run.Parent = choose(Resumable);
  Runner.restore(*Finds[Run.Parent].State);
  Inputs.start(Run.Plan);
}

/// Small values are each a kind, and others go by their magnitude.
bool Fuzzer::hasNewValue() {
  constexpr Word Small = 128;
  bool IsNew = false;
  Program &Code = Runner.program();
  for (Register Each : Code.liveAt(Runner.location()).Words) {
    if (Each >= Values.size())
      Values.resize(Each + 1);
    Word Value = Code.Registers[Each];
    size_t Kind = Value < Small ? Value : Small + std::bit_width(Value);
    IsNew |= !Values[Each][Kind];
    Values[Each][Kind] = true;
  }
  return IsNew;
}

void Fuzzer::keep(bool Covers, bool GoesOn) {
  Covers &= !Inputs.readings().empty();
  if ((!Covers && !GoesOn) || Bytes > MaxFindBytes)
    return;
  Find &New = Finds.emplace_back(Find{Run.Parent, Run.Plan, Runner.work()});
  New.Changes = Finds[Run.Parent].Changes + Inputs.changes();
  if (Covers) {
    Covering.push_back(Finds.size() - 1);
    New.Readings = Inputs.readings();
    New.Seen = Seen;
  }
  if (GoesOn) {
    Resumable.push_back(Finds.size() - 1);
    New.State = Runner.snapshot();
    Bytes += New.State->footprint(*Finds[Run.Parent].State);
  }
  Bytes += sizeof(Find) + (New.Readings.size() + New.Plan.Overrides.size()) * sizeof(Reading);
  ++counter("sim.finds");
}

/// Runs the first part of a run with coverage, and looks at each state in which inputs are read.
Outcome Fuzzer::watch() {
  uint64_t Limit = std::min(WorkLimit, WatchedLengths * (WorkLimit >> LengthGrowthBits * Length));
  Outcome Result;
  do {
    uint64_t Before = Seen.Count;
    Runner.pauseAtInputs();
    Result = Inputs.run(Inputs, Limit, &Seen);
    bool Covers = Seen.Count != Before, IsPaused = Result == Outcome::Paused;
    if (Result != Outcome::Failed && ((IsPaused && hasNewValue()) || Covers))
      keep(Covers, IsPaused);
  } while (Result == Outcome::Paused);
  return Result;
}

Trace Fuzzer::traceToFailure() {
  Run.Work = Runner.work();
  std::vector<const Find *> Path;
  for (const Find *At = &Run; At != &Finds.front(); At = &Finds[At->Parent])
    Path.push_back(At);
  Recorder Notes(Runner);
  for (const Find *Each : llvm::reverse(Path)) {
    Notes.beginLeg(Inputs);
    Inputs.start(Each->Plan);
    Inputs.run(Notes, Each->Work);
  }
  return std::move(Notes).finish();
}

std::optional<Trace> Fuzzer::advance(uint64_t Work, llvm::function_ref<bool()> MayGoOn) {
  static uint64_t &Runs = counter("sim.runs");
  for (Credit += static_cast<int64_t>(Work); Credit > 0; ++Runs) {
    beginRun();
    Outcome Result = watch();
    auto CanGoOn = [&] {
      return (Result == Outcome::OutOfWork || Result == Outcome::Paused) &&
             Finds[Run.Parent].Changes + Inputs.changes() < MaxChanges &&
             Runner.footprint() < MaxBytes;
    };
    while (Runner.work() < WorkLimit && CanGoOn() && (Runner.work() < StrideWork || MayGoOn()))
      Result = Inputs.run(Inputs, std::min(WorkLimit, Runner.work() + StrideWork));
    if (Result == Outcome::Failed)
      return traceToFailure();
    if (Result == Outcome::OutOfWork && CanGoOn() && hasNewValue())
      keep(false, true);
    SpentOnLength[Length] += Runner.work() + RunOverhead;
    Credit -= static_cast<int64_t>(Runner.work() + RunOverhead);
  }
  return std::nullopt;
}

} // namespace vouch::sim
