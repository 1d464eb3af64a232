#include "vouch/Model/Machine/Machine.h"
#include <llvm/Support/LEB128.h>
#include <llvm/Support/xxhash.h>

namespace vouch::machine {

/// The stack is given room for this much work at a time.
static constexpr uint64_t WorkPerStretch = 1 << 15;

bool Snapshot::operator==(const Snapshot &Other) const {
  return Words == Other.Words &&
         std::ranges::equal(Arrays, Other.Arrays, [](const SharedArray &A, const SharedArray &B) {
           return A == B || *A == *B;
         });
}

uint64_t Snapshot::hash() const {
  uint64_t Sum = llvm::xxh3_64bits(Words);
  for (const SharedArray &Array : Arrays)
    Sum = mix(Sum, Array->hash());
  return Sum;
}

size_t Snapshot::footprint(const Snapshot &Earlier) const {
  size_t Bytes = sizeof(*this) + Words.capacity() + Arrays.size() * sizeof(SharedArray);
  for (auto [Position, Array] : llvm::enumerate(Arrays))
    if (Position >= Earlier.Arrays.size() || Array != Earlier.Arrays[Position])
      Bytes += Array->footprint();
  return Bytes;
}

Machine::Machine(const Cfa &Automaton, std::optional<Program::Focus> Only)
    : Code(Automaton, std::move(Only)) {
  for (uint32_t Id : Code.SlotLayers) {
    const Layer &Shape = Code.Layers[Id];
    Fill Zero = {llvm::SmallVector<Word, 1>(wordsFor(Shape.ElementBits))};
    Slots.push_back(new ArrayStore(Shape.IndexBits, std::move(Zero)));
  }
  Code.Registers[AtRegister] = Automaton.main().Entry;
  Code.Registers[NextNameRegister] = FirstObjectName;
  Start = snapshot();
  restart();
}

Snapshot Machine::snapshot() {
  const Program::LiveState &Live = Code.liveAt(location());
  constexpr size_t MaxBytesPerWord = 10;
  llvm::SmallVector<uint8_t, 1024> Bytes;
  Bytes.resize_for_overwrite(MaxBytesPerWord * (1 + Live.Words.size() + stackSize()));
  uint8_t *End = Bytes.data();
  auto Put = [&](Word Value) { End += llvm::encodeULEB128(Value, End); };
  Put(location());
  for (Register Each : Live.Words)
    Put(Code.Registers[Each]);
  std::for_each_n(Stack.begin(), stackSize(), Put);
  Snapshot State = {.Words = std::string(Bytes.data(), End),
                    .NextName = Code.Registers[NextNameRegister]};
  for (uint32_t Slot : Live.ArraySlots)
    State.Arrays.push_back(Slots[Slot]);
  return State;
}

void Machine::restore(const Snapshot &State) {
  llvm::ArrayRef<uint8_t> Bytes = llvm::arrayRefFromStringRef(State.Words);
  const uint8_t *Next = Bytes.begin();
  auto Take = [&] { return *Next < 0x80 ? *Next++ : llvm::decodeULEB128AndIncUnsafe(Next); };
  Word *Registers = Code.Registers.data();
  const Program::LiveState &Live = Code.liveAt(Registers[AtRegister] = Take());
  for (Register Each : Live.Words)
    Registers[Each] = Take();
  // The stack has held this state before, and never shrinks.
  for (Registers[StackSizeRegister] = 0; Next != Bytes.end();)
    Stack[Registers[StackSizeRegister]++] = Take();
  for (auto [Slot, Array] : llvm::zip_equal(Live.ArraySlots, State.Arrays))
    Slots[Slot] = Array;
  Registers[NextNameRegister] = State.NextName;
  Registers[StepsRegister] = Registers[WorkRegister] = 0;
  Registers[PauseAfterRegister] = ~Word(0);
}

size_t Machine::footprint() {
  size_t Bytes = stackSize() * sizeof(Word);
  for (uint32_t Slot : Code.liveAt(location()).ArraySlots)
    Bytes += Slots[Slot]->footprint();
  return Bytes;
}

void Machine::prepare(BlockId Id) {
  if (Code.Blocks[Id].Code.empty()) {
    Code.compile(Id);
    Slots.resize(Code.SlotLayers.size());
    HighestCost = std::max(HighestCost, Code.Blocks[Id].Cost);
  }
  if (Code.Automaton.Procedures.size() > 1)
    if (size_t Room = stackSize() + WorkPerStretch + HighestCost; Stack.size() < Room)
      Stack.resize(Room + Room / 2);
}

Outcome Machine::run(Environment &Inputs, uint64_t WorkLimit, Novelty *Watch) {
  Outside = &Inputs;
  Outcome Result;
  do {
    prepare(location());
    Code.Registers[WorkLimitRegister] = std::min(WorkLimit, work() + WorkPerStretch);
    NativeCode Native = Code.Blocks[location()].Native;
    Result = Watch    ? interpret<true>(Watch)
             : Native ? Native(Code.Registers.data(), Stack.data(), this)
                      : interpret<false>(nullptr);
  } while (Result == Outcome::Continue || (Result == Outcome::OutOfWork && work() < WorkLimit));
  if (Result == Outcome::Paused)
    Code.Registers[PauseAfterRegister] = ~Word(0);
  else if (Result != Outcome::OutOfWork)
    Code.Registers[WorkRegister] += Code.Blocks[location()].Cost;
  return Result;
}

} // namespace vouch::machine
