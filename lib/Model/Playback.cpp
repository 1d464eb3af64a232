#include "vouch/Model/Playback.h"
#include "vouch/Term/Build.h"

namespace vouch {

using namespace machine;

/// Shorter traces are left to `Execution`, which shares no code with the engine that simulates.
static constexpr uint64_t MinLength = 2000;
static constexpr uint64_t WorkPerStretch = 1 << 14;

bool Playback::suits(const Trace &Steps) {
  if (Steps.LoopStart || Steps.length() < MinLength)
    return false;
  llvm::DenseSet<Term> Arrays;
  for (const Trace::Step &Entry : Steps.Steps)
    for (auto [Variable, Value] : Entry) {
      if (Value.isConstant() || !Arrays.insert(Value).second)
        continue;
      while (Value.op() == Op::Store && Value[1].isConstant() && Value[2].isConstant())
        Value = Value[0];
      if (Value.op() != Op::ConstantArray || !Value[0].isConstant())
        return false;
    }
  return true;
}

Playback::Playback(const Cfa &Automaton, const Trace &Steps,
                   std::function<bool(const Event &)> Observes, Observer Observe)
    : Steps(Steps), Length(Steps.length()), Observe(std::move(Observe)),
      Runner(Automaton, Program::Focus{Steps.Check, std::move(Observes)}),
      Values(Runner.program().Inputs.size()) {
  Runner.ignoreFailuresBefore(Length - 1);
}

bool Playback::advance() {
  if (Last != Outcome::OutOfWork || Runner.steps() >= Length)
    return false;
  Last = Runner.run(*this, Runner.work() + WorkPerStretch);
  return true;
}

Term Playback::valueOf(uint32_t Input) {
  while (Covered <= Runner.steps() && NextEntry < Steps.Steps.size()) {
    const Trace::Step &Entry = Steps.Steps[NextEntry++];
    Covered += Entry.Count;
    for (const Assignment &Given : Entry)
      if (std::optional<uint32_t> Number = Runner.program().inputNumber(Given.Variable))
        Values[*Number] = {Given.Value, NextEntry};
  }
  auto [Value, Entry] = Values[Input];
  return Entry == NextEntry ? Value : mkZero(Runner.program().Inputs[Input].sort());
}

void Playback::draw(uint32_t Input, Word *Value) { storeConstant(valueOf(Input), Value); }

SharedArray Playback::drawArray(uint32_t Input) {
  Term Value = valueOf(Input);
  SharedArray &Known = Arrays[Value];
  if (Known)
    return Known;
  std::vector<Term> Stores;
  for (; Value.op() == Op::Store; Value = Value[0])
    Stores.push_back(Value);
  llvm::SmallVector<Word, 1> Element(wordsFor(bitsIn(Value.sort().element())));
  storeConstant(Value[0], Element.data());
  Known = new ArrayStore(bitsIn(Value.sort().index()), {Element});
  for (Term Store : llvm::reverse(Stores)) {
    Word Index[2] = {};
    storeConstant(Store[1], Index);
    storeConstant(Store[2], Element.data());
    Known->store(Key(Index[1]) << WordBits | Index[0], Element.data());
  }
  return Known;
}

void Playback::observe(const Event &Happened, const Word *Value) {
  unsigned Bits = bitsIn(Happened.Value.sort());
  Observe(Happened, llvm::APInt(Bits, llvm::ArrayRef(Value, wordsFor(Bits))));
}

} // namespace vouch
