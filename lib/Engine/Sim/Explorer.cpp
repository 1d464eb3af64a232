#include "Explorer.h"
#include "Recorder.h"
#include "vouch/Support/Statistics.h"

namespace vouch::sim {

static constexpr uint64_t MaxLegsFromState = 1 << 16;
/// A leg is checked for repetition after this much work, and this much more for each word of state.
static constexpr uint64_t StrideWork = 1 << 14, StrideWorkPerWord = 64;
/// What it costs, in units of work, to restore, compare and keep a state.
static constexpr int64_t LegOverhead = 200;
/// A landmark makes the run copy its arrays, so a larger state gets none.
static constexpr size_t MaxLandmarkBytes = 4 << 20;

Explorer::Explorer(Machine &Runner, const Budget &Limit)
    : Runner(Runner), Values(Runner.program(), Limit),
      MustExhaust(Runner.program().Automaton.MustExhaust), Table(1024) {
  Runner.restart();
  Nodes.push_back({Runner.snapshot()});
}

void Explorer::draw(uint32_t Input, Word *Value) {
  HasReadInputs = true;
  Runner.pauseAtInputs();
  llvm::ArrayRef<Term> Domain = Obstacle ? llvm::ArrayRef<Term>() : Values.of(Input);
  if (Domain.empty()) {
    Obstacle = "an input has too many values";
    return;
  }
  if (ChoicesUsed == Choices.size())
    Choices.push_back({0, static_cast<uint16_t>(Domain.size())});
  storeConstant(Domain[Choices[ChoicesUsed++].Taken], Value);
}

SharedArray Explorer::drawArray(uint32_t Input) {
  Sort Type = Runner.program().Inputs[Input].sort();
  return new ArrayStore(bitsIn(Type.index()),
                        {llvm::SmallVector<Word, 1>(wordsFor(bitsIn(Type.element()))), Input + 1});
}

/// A state that comes again, with no input read in between, comes again for ever.
bool Explorer::isCircling() {
  if (Runner.footprint() > MaxLandmarkBytes)
    return false;
  Snapshot Now = Runner.snapshot();
  if (Current.Landmark == Now)
    return true;
  if (std::has_single_bit(++Current.Strides))
    Current.Landmark = std::move(Now);
  return false;
}

/// Nothing if the allowance ran out first. A leg that circles counts as blocked.
std::optional<Outcome> Explorer::runLeg(int64_t &Allowance) {
  Runner.restore(Current.Suspended ? *Current.Suspended : Nodes[Expanding].State);
  Current.Suspended.reset();
  if (Expanding == 0 || ChoicesUsed > 0)
    Runner.pauseAtInputs();
  for (Allowance -= LegOverhead;;) {
    uint64_t Before = Runner.work(), ChoicesBefore = ChoicesUsed;
    size_t Words = Runner.stackSize() + Runner.program().liveAt(Runner.location()).Words.size();
    Outcome Result = Runner.run(*this, Before + StrideWork + StrideWorkPerWord * Words);
    Current.Work += Runner.work() - Before;
    Allowance -= static_cast<int64_t>(Runner.work() - Before);
    if (Runner.footprint() > MaxBytes)
      Obstacle = "a state is too large";
    if (Result != Outcome::OutOfWork || Obstacle)
      return Result;
    if (ChoicesUsed != ChoicesBefore)
      Current.Landmark.reset();
    if (isCircling()) {
      if (MustExhaust)
        Obstacle = "an execution never ends";
      return Outcome::Blocked;
    }
    if (Allowance <= 0) {
      Current.Suspended = Runner.snapshot();
      return std::nullopt;
    }
  }
}

void Explorer::keepState() {
  Snapshot State = Runner.snapshot();
  auto SlotOf = [](const std::vector<uint64_t> &In, uint64_t Tag, auto Matches) {
    size_t Slot = (Tag >> 32) % In.size();
    while (In[Slot] && !Matches(In[Slot]))
      Slot = (Slot + 1) & (In.size() - 1);
    return Slot;
  };
  // Where executions must end, equal states stay apart: joining them would hide a cycle.
  if (!MustExhaust) {
    uint64_t Tag = State.hash() << 32;
    uint64_t &Entry = Table[SlotOf(Table, Tag, [&](uint64_t Other) {
      return Other >> 32 == Tag >> 32 && Nodes[Other - Tag - 1].State == State;
    })];
    if (Entry)
      return;
    Entry = Tag + Nodes.size() + 1;
    if (2 * Nodes.size() > Table.size())
      for (uint64_t Old : std::exchange(Table, std::vector<uint64_t>(2 * Table.size())))
        if (Old)
          Table[SlotOf(Table, Old, [](uint64_t) { return false; })] = Old;
  }
  Bytes += sizeof(Node) + State.footprint(Nodes[Expanding].State);
  if (Bytes > MaxBytes)
    Obstacle = "there are too many states";
  Nodes.push_back({std::move(State), Expanding, Current.Work, Choices});
  static uint64_t &States = counter("sim.states");
  ++States;
}

bool Explorer::nextLeg() {
  Current = {};
  ChoicesUsed = 0;
  while (!Choices.empty() && ++Choices.back().Taken == Choices.back().Count)
    Choices.pop_back();
  if (Choices.empty()) {
    LegsFromState = 0;
    return ++Expanding < Nodes.size();
  }
  if (++LegsFromState > MaxLegsFromState)
    Obstacle = "a step has too many inputs";
  return true;
}

Trace Explorer::traceToFailure() {
  Node Last = {{}, Expanding, Current.Work, Choices};
  std::vector<const Node *> Path;
  for (const Node *At = &Last; At != &Nodes.front(); At = &Nodes[At->Parent])
    Path.push_back(At);
  Recorder Notes(Runner);
  for (const Node *Each : llvm::reverse(Path)) {
    Choices = Each->Choices;
    ChoicesUsed = 0;
    Notes.beginLeg(*this);
    while (Runner.run(Notes, Each->Work) == Outcome::Paused)
      continue;
  }
  return std::move(Notes).finish();
}

std::optional<Verdict> Explorer::advance(uint64_t Work) {
  for (auto Allowance = static_cast<int64_t>(Work); Allowance > 0;) {
    std::optional<Outcome> Result = runLeg(Allowance);
    if (!Result)
      break;
    if (Result == Outcome::Unsupported)
      Obstacle = "it has a term that cannot be executed";
    if (Obstacle)
      return Unknown{Obstacle};
    if (Result == Outcome::Failed)
      return Unsafe{traceToFailure()};
    if (Result == Outcome::Paused)
      keepState();
    if (!nextLeg() && !Obstacle)
      return Safe{};
    if (Obstacle)
      return Unknown{Obstacle};
  }
  return std::nullopt;
}

} // namespace vouch::sim
