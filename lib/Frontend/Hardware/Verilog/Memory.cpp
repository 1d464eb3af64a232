#include "Memory.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

/// Bit-level engines do best with plain registers, and word-level ones with arrays once those
/// would be many.
constexpr uint64_t MaxRegisterWords = 256;

uint64_t numberOf(ArrayRef<Bit> Constant) {
  uint64_t Value = 0;
  for (Bit Each : reverse(Constant))
    Value = Value << 1 | (Each == Bit1);
  return Value;
}

} // namespace

Memory::Memory(Nets &Values, const MemoryDeclaration &Declared, std::vector<const Cell *> Ports)
    : Values(Values), Circuit(Values.Circuit), Declared(Declared),
      HasModel(Declared.Offset >= 0 && !Declared.IsAnySequence) {
  // Later ports win.
  auto Rank = [](const Cell *Port) { return Port->number("PRIORITY") + Port->number("PORTID"); };
  stable_sort(Ports, [&](const Cell *A, const Cell *B) { return Rank(A) < Rank(B); });
  for (const Cell *Port : Ports) {
    bool Writes = Port->Type.starts_with("$memwr");
    HasModel &= Writes == static_cast<bool>(Port->number("CLK_ENABLE"));
    if (Writes)
      Writers.push_back(Port);
    if (Port->Type.starts_with("$meminit")) {
      Initialisers.push_back(Port);
      HasModel &= none_of(Port->input("DATA"), isNet) && none_of(Port->input("ADDR"), isNet);
    }
  }
  std::string Name = Declared.Name.str();
  if (!HasModel)
    return;
  if (isArray()) {
    Stored = {Circuit.addRegister({Declared.Width, indexWidth()}, Name, initialArray())};
    return;
  }
  std::map<uint64_t, Bits> Initial = initialWords();
  for (uint64_t Index = 0; Index < Declared.Size; ++Index) {
    uint64_t Address = Declared.Offset + Index;
    std::string Word = Name + "[" + std::to_string(Address) + "]";
    Signal First =
        Initial.contains(Address) ? Values.initialValue(Initial[Address], Word) : Signal();
    Stored.push_back(Circuit.addRegister({Declared.Width}, Word, First));
  }
}

bool Memory::isArray() const { return Declared.Size > MaxRegisterWords; }

unsigned Memory::indexWidth() const {
  return std::max(Log2_64_Ceil(Declared.Offset + Declared.Size), 1U);
}

Signal Memory::indexOf(Signal Address) { return Circuit.resize(Address, indexWidth()); }

Signal Memory::isInRange(Signal Address) {
  unsigned Width = Circuit.widthOf(Address);
  auto IsBelow = [&](uint64_t Bound) {
    if (Bound == 0 || !isUIntN(Width, Bound))
      return Signal::boolean(Bound != 0);
    return Circuit.apply(Gate::Ult, Address, Circuit.constant(Width, Bound));
  };
  Signal IsTooLow = IsBelow(Declared.Offset);
  return Circuit.both(~IsTooLow, IsBelow(Declared.Offset + Declared.Size));
}

std::map<uint64_t, Bits> Memory::initialWords() const {
  std::map<uint64_t, Bits> Words;
  for (const Cell *Port : Initialisers) {
    ArrayRef<Bit> Mask = Port->input("EN");
    uint64_t First = numberOf(Port->input("ADDR"));
    for (auto [Index, Value] : enumerate(Port->input("DATA"))) {
      uint64_t Address = First + Index / Declared.Width, Place = Index % Declared.Width;
      if (Address - Declared.Offset < Declared.Size && (Mask.empty() || Mask[Place] == Bit1))
        Words.try_emplace(Address, Declared.Width, BitX).first->second[Place] = Value;
    }
  }
  std::erase_if(Words, [](auto &Word) { return count(Word.second, BitX) == ssize(Word.second); });
  return Words;
}

Signal Memory::initialArray() {
  std::map<uint64_t, Bits> Words = initialWords();
  if (Words.empty())
    return {};
  std::string Name = Declared.Name.str();
  Bits Common = Words.begin()->second;
  Signal Array;
  if (Words.size() == Declared.Size && !is_contained(Common, BitX)) {
    Array = Circuit.fill(indexWidth(), Values.word(Common));
    std::erase_if(Words, [&](auto &Word) { return Word.second == Common; });
  } else {
    Array = Circuit.addRegister({Declared.Width, indexWidth()}, Name + ".seed");
    Circuit.registerOf(Array).Next = Array;
  }
  for (const auto &[Address, Word] : Words) {
    Signal Index = Circuit.constant(indexWidth(), Address);
    Array = Circuit.write(Array, Index, Values.initialValue(Word, Name));
  }
  return Array;
}

/// The mask has a bit for each bit of the word, or one for all.
void Memory::apply(const Write &Change, Contents &To) {
  auto Merged = [&](Signal Old, Signal Applies) {
    if (Circuit.widthOf(Change.Mask) == 1)
      return Circuit.ite(Circuit.both(Applies, Change.Mask), Change.Data, Old);
    Signal Kept = Circuit.both(~Change.Mask, Old);
    return Circuit.ite(Applies, Circuit.either(Kept, Circuit.both(Change.Mask, Change.Data)), Old);
  };
  Signal Applies = isInRange(Change.Address), Index = indexOf(Change.Address);
  if (isArray()) {
    To[0] = Circuit.write(To[0], Index, Merged(Circuit.read(To[0], Index), Applies));
    return;
  }
  for (auto [Place, Word] : enumerate(To)) {
    Signal Hits = Circuit.equal(Index, Circuit.constant(indexWidth(), Declared.Offset + Place));
    Word = Merged(Word, Circuit.both(Applies, Hits));
  }
}

Bits Memory::edgeClocks() const {
  Bits Clocks;
  for (const Cell *Port : Writers)
    if (Bit Clock = Port->input("CLK").front(); !Values.ticksEveryStep(Clock))
      Clocks.push_back(Clock);
  return Clocks;
}

const Memory::Contents &Memory::current() {
  if (!Current.empty())
    return Current;
  Current = Stored;
  for (const Cell *Port : Writers) {
    Bit Clock = Port->input("CLK").front();
    if (Values.ticksEveryStep(Clock))
      continue;
    auto Sampler = [&](StringRef Input) {
      unsigned Width = std::max<size_t>(Port->input(Input).size(), 1);
      return Circuit.addRegister({Width}, "sampled", Circuit.constant(Width, 0));
    };
    Write Change{Sampler("ADDR"), Sampler("DATA"), Sampler("EN")};
    Sampled.emplace_back(Port, Change);
    Signal Edge = Values.edge(Clock, Port->number("CLK_POLARITY"));
    Change.Mask = Circuit.both(Change.Mask, Circuit.resize(Edge, Declared.Width, true));
    apply(Change, Current);
  }
  return Current;
}

Signal Memory::read(const Cell &Port) {
  if (!HasModel)
    return Values.unmodelled(
        Declared.Width,
        ("the memory '" + Declared.Name + "' is of a kind " + "that is not supported").str());
  Signal Address = Values.word(Port.input("ADDR"));
  Signal Index = indexOf(Address), Word;
  if (isArray()) {
    Word = Circuit.read(current()[0], Index);
  } else {
    if (Declared.Offset != 0)
      Index = Circuit.apply(Gate::Sub, Index, Circuit.constant(indexWidth(), Declared.Offset));
    Word = selectAmong(Circuit, current(), Index);
  }
  Signal IsThere = isInRange(Address);
  return IsThere.isTrue() ? Word : Circuit.ite(IsThere, Word, Values.unknown(Declared.Width));
}

void Memory::finish() {
  if (!HasModel)
    return;
  Contents Next = current();
  for (const Cell *Port : Writers) {
    if (!Values.ticksEveryStep(Port->input("CLK").front()))
      continue;
    ArrayRef<Bit> Mask = Port->input("EN");
    apply({Values.word(Port->input("ADDR")), Values.word(Port->input("DATA")),
           Values.word(all_equal(Mask) ? Mask.take_front() : Mask)},
          Next);
  }
  for (auto [Port, Registers] : Sampled) {
    Circuit.registerOf(Registers.Address).Next = Values.word(Port->input("ADDR"));
    Circuit.registerOf(Registers.Data).Next = Values.word(Port->input("DATA"));
    Circuit.registerOf(Registers.Mask).Next = Values.word(Port->input("EN"));
  }
  for (auto [Word, Now, Then] : zip_equal(Stored, Current, Next)) {
    Circuit.registerOf(Word).Next = Then;
    Circuit.Wires.push_back({Circuit.registerOf(Word).Name, Now, Wire::Role::Register});
  }
}

} // namespace vouch::hardware
