#include "Recorder.h"
#include "vouch/Term/Build.h"

namespace vouch::sim {

void Recorder::beginLeg(Environment &From) {
  EarlierSteps += Runner.steps();
  Runner.restore(Runner.snapshot());
  Source = &From;
}

void Recorder::draw(uint32_t Input, Word *Value) {
  Source->draw(Input, Value);
  note(Input, constantAt(Value, Runner.program().Inputs[Input].sort()));
}

SharedArray Recorder::drawArray(uint32_t Input) {
  SharedArray Drawn = Source->drawArray(Input);
  const Fill &Contents = Drawn->fillAt(0);
  ArrayInput &Known = Arrays[Contents.Seed];
  if (!Known.Placeholder)
    Known = {mkVariable(Runner.program().Inputs[Input].sort()), Contents};
  note(Input, Known.Placeholder);
  return Drawn;
}

void Recorder::noteRead(const Fill &From, Key Index) {
  if (From.Noise)
    Arrays.at(From.Seed).Reads.insert(Index);
}

void Recorder::note(uint32_t Input, Term Value) {
  if (uint64_t Step = EarlierSteps + Runner.steps(); Step != PendingStep) {
    closeStep();
    PendingStep = Step;
  }
  Pending[Runner.program().Inputs[Input]] = Value;
}

/// An input that a step has not read may have any value there, so an entry lasts until an input is
/// read with a second value.
void Recorder::closeStep() {
  if (llvm::any_of(Pending, [&](const std::pair<Term, Term> &Read) {
        Term Earlier = Open.lookup(Read.first);
        return Earlier && Earlier != Read.second;
      }))
    closeEntry(PendingStep);
  for (const std::pair<Term, Term> &Read : Pending)
    Open.insert(Read);
  Pending.clear();
}

void Recorder::closeEntry(uint64_t End) {
  Trace::Step &Entry = Result.Steps.emplace_back();
  Entry.Count = End - std::exchange(OpenStep, End);
  for (auto [Variable, Value] : Open)
    Entry.push_back({Variable, Value});
  Open.clear();
}

Term Recorder::valueOf(const ArrayInput &Array) {
  Sort Type = Array.Placeholder.sort();
  llvm::SmallVector<Word, 1> Element = Array.Contents.Value;
  Term Value = mkConstantArray(Type.index(), constantAt(Element.data(), Type.element()));
  for (Key At : Array.Reads) {
    Array.Contents.elementAt(At, Element.data());
    Word Index[] = {static_cast<Word>(At), static_cast<Word>(At >> WordBits)};
    Value =
        mkStore(Value, constantAt(Index, Type.index()), constantAt(Element.data(), Type.element()));
  }
  return Value;
}

Trace Recorder::finish() && {
  closeStep();
  closeEntry(EarlierSteps + Runner.steps() + 1);
  TermMap Values;
  for (const auto &[Seed, Array] : Arrays)
    Values[Array.Placeholder] = valueOf(Array);
  for (Trace::Step &Entry : Result.Steps)
    for (Assignment &Read : Entry)
      Read.Value = Values.lookup_or(Read.Value, Read.Value);
  Result.Check = Runner.failedCheck();
  return std::move(Result);
}

} // namespace vouch::sim
