#include "Memory.h"

using namespace llvm;

namespace vouch::replay {

/// Keeps a pointer just past one object from being equal to the next.
static constexpr uint64_t GapBytes = 16;

Memory::Memory(unsigned PointerBits, Layout Placement)
    : PointerBits(PointerBits), Placement(Placement), Objects(1) {
  uint64_t Top = PointerBits == 64 ? uint64_t(1) << 47 : uint64_t(1) << (PointerBits - 1);
  NextAddress = Placement == Layout::Descending ? Top : Top / 8;
}

Datum Memory::pointerTo(ObjectId Id, uint64_t Offset) const {
  return {APInt(PointerBits, Offset, false, true), Id, Id != 0};
}

ObjectId Memory::create(Object Fresh, bool IsZeroed) {
  Fresh.IsLive = true;
  if (Placement == Layout::Descending) {
    Fresh.Address = NextAddress = alignDown(NextAddress - Fresh.Size - GapBytes, Fresh.Alignment);
  } else {
    Fresh.Address = (NextAddress + Fresh.Alignment - 1) & -Fresh.Alignment;
    NextAddress = Fresh.Address + Fresh.Size + GapBytes;
  }
  if (Fresh.Kind == Storage::Heap) {
    Fresh.HeapNumber = ++HeapCount;
    ++LiveHeapCount;
  }
  ObjectId Id = Objects.size();
  uint64_t Size = Objects.emplace_back(std::move(Fresh)).Size;
  if (IsZeroed)
    write(pointerTo(Id), {.Kind = Run::Type::Repeated, .Length = Size, .Value = {APInt(8, 0)}});
  else
    havoc(pointerTo(Id), Size, nullptr);
  return Id;
}

void Memory::release(ObjectId Id, const DILocation *Where) {
  Object &Dying = Objects[Id];
  if (!Dying.IsLive || (Dying.Kind != Storage::Heap && Dying.Kind != Storage::Stack))
    return;
  Dying.IsLive = false;
  Dying.Released = Where;
  Dying.Bytes = {};
  LiveHeapCount -= Dying.Kind == Storage::Heap;
  if (auto Placed = ByAddress.find(Dying.Address);
      Placed != ByAddress.end() && Placed->second == Id)
    ByAddress.erase(Placed);
}

std::optional<uint64_t> Memory::remaining(const Datum &Pointer) const {
  const Object &Target = Objects[Pointer.Object];
  uint64_t Offset = Pointer.Bits.getZExtValue();
  if (!Target.IsLive || Offset > Target.Size)
    return std::nullopt;
  return Target.Size - Offset;
}

bool Memory::isReadable(const Datum &Pointer, uint64_t Length) const {
  std::optional<uint64_t> Room = remaining(Pointer);
  return Room && Length <= *Room;
}

APInt Memory::bitsOf(const Run &Part, const APInt &Traced, Loaded &Result) {
  unsigned Width = Part.Length * 8;
  if (Part.Value.Object)
    Result.Value.Object = Part.Value.Object;
  if (Part.Kind == Run::Type::Repeated)
    return APInt::getSplat(Width, Part.Value.Bits);
  if (Part.Kind == Run::Type::Stored) {
    APInt Whole = toInteger(Part.Value).Bits;
    return Whole.zext(alignTo(Whole.getBitWidth(), 8)).extractBits(Width, Part.Skip * 8);
  }
  APInt Bits(Width, 0);
  for (unsigned Index = 0; Index < Part.Length; ++Index) {
    auto [Byte, IsNew] = ArbitraryBytes.try_emplace({Part.Source, Part.Skip + Index},
                                                    Traced.extractBitsAsZExtValue(8, Index * 8));
    if (IsNew)
      Result.FirstReadOf = Part.Source;
    Bits.insertBits(Byte->second, Index * 8, 8);
  }
  return Bits;
}

Loaded Memory::load(const Datum &Pointer, uint64_t Length, bool IsPointer, const APInt &Traced) {
  unsigned Width = Length * 8;
  if (!isReadable(Pointer, Length)) {
    HasStrayed = true;
    return {{Traced.zextOrTrunc(Width)}};
  }
  auto Parts = Objects[Pointer.Object].Bytes.read(Pointer.Bits.getZExtValue(), Length);
  // A value that is read back whole, even if it was copied in pieces, needs no address.
  uint64_t Offset = 0;
  const Datum &First = Parts.front().Value;
  auto Continues = [&](const Run &Part) {
    return Part.Kind == Run::Type::Stored && Part.Value.IsOffset == IsPointer &&
           Part.Value.Object == First.Object && Part.Value.Bits.getBitWidth() == Width &&
           Part.Value.Bits == First.Bits &&
           Part.Skip == std::exchange(Offset, Offset + Part.Length);
  };
  if (all_of(Parts, Continues))
    return {First};

  Loaded Result{{APInt(Width, 0)}};
  APInt Wanted = Traced.zextOrTrunc(Width);
  unsigned Low = 0;
  for (const Run &Part : Parts) {
    Result.Value.Bits.insertBits(bitsOf(Part, Wanted.lshr(Low), Result), Low);
    Low += Part.Length * 8;
  }
  if (IsPointer)
    Result.Value = toPointer(Result.Value);
  return Result;
}

void Memory::write(const Datum &Pointer, Run Written) {
  uint64_t Room = remaining(Pointer).value_or(0);
  HasStrayed |= Written.Length > Room;
  Written.Length = std::min(Written.Length, Room);
  Objects[Pointer.Object].Bytes.write(Pointer.Bits.getZExtValue(), std::move(Written));
}

void Memory::copy(const Datum &Target, const Datum &Source, uint64_t Length) {
  uint64_t Known = std::min(Length, remaining(Source).value_or(0));
  Datum Next = Target;
  for (const Run &Part : Objects[Source.Object].Bytes.read(Source.Bits.getZExtValue(), Known)) {
    write(Next, Part);
    Next.Bits += Part.Length;
  }
  if (Known < Length) {
    HasStrayed = true;
    havoc(Next, Length - Known, nullptr);
  }
}

uint32_t Memory::havoc(const Datum &Pointer, uint64_t Length, const Instruction *Writer) {
  uint32_t Number = Sources.size();
  Sources.push_back({Writer, Pointer});
  write(Pointer, {.Kind = Run::Type::Arbitrary, .Source = Number, .Length = Length});
  return Number;
}

std::vector<std::pair<uint64_t, uint8_t>> Memory::bytesRead(const Run &Part) const {
  std::vector<std::pair<uint64_t, uint8_t>> Bytes;
  for (auto &[Key, Byte] :
       make_range(ArbitraryBytes.lower_bound({Part.Source, Part.Skip}),
                  ArbitraryBytes.lower_bound({Part.Source, Part.Skip + Part.Length})))
    Bytes.emplace_back(Key.second - Part.Skip, Byte);
  return Bytes;
}

bool Memory::isVacant(uint64_t Address, const Object &Wanted) const {
  uint64_t Last = maxUIntN(PointerBits);
  if (Address == 0 || Address % Wanted.Alignment || Address >= Last || Wanted.Size > Last - Address)
    return false;
  auto After = ByAddress.lower_bound(Address + std::max<uint64_t>(Wanted.Size, 1));
  if (After == ByAddress.begin())
    return true;
  auto [Start, Before] = *std::prev(After);
  return Start + std::max<uint64_t>(Objects[Before].Size, 1) <= Address;
}

void Memory::suggestAddress(ObjectId Id, uint64_t Address) {
  if (Placement == Layout::AsTraced && !Objects[Id].HasAddress && isVacant(Address, Objects[Id]))
    Objects[Id].Address = Address;
}

uint64_t Memory::addressOf(ObjectId Id) {
  Object &Shown = Objects[Id];
  HasShownAddresses = true;
  if (std::exchange(Shown.HasAddress, true))
    return Shown.Address;
  // Failing its own place, it takes the first gap. An object too large for any stays unplaced.
  uint64_t Candidate = alignTo(GapBytes, Shown.Alignment);
  for (auto Next = ByAddress.begin(); !isVacant(Shown.Address, Shown); ++Next) {
    Shown.Address = Candidate;
    if (Next == ByAddress.end())
      break;
    Candidate = alignTo(Next->first + Objects[Next->second].Size + GapBytes, Shown.Alignment);
  }
  if (Shown.IsLive)
    ByAddress.try_emplace(Shown.Address, Id);
  return Shown.Address;
}

Datum Memory::toInteger(const Datum &Pointer) {
  if (!Pointer.IsOffset)
    return Pointer;
  return {Pointer.Bits + addressOf(Pointer.Object), Pointer.Object};
}

Datum Memory::toPointer(const Datum &Integer) const {
  uint64_t Address = Integer.Bits.zextOrTrunc(PointerBits).getZExtValue();
  auto Holds = [&](ObjectId Id) { return Id && Address - Objects[Id].Address <= Objects[Id].Size; };
  ObjectId Target = Address ? Integer.Object : 0;
  if (auto After = ByAddress.upper_bound(Address);
      !Holds(Target) && After != ByAddress.begin() && Holds(std::prev(After)->second))
    Target = std::prev(After)->second;
  return pointerTo(Target, Address - Objects[Target].Address);
}

ObjectId Memory::findLost(std::vector<ObjectId> Roots, bool FromStack) const {
  for (auto [Id, Each] : enumerate(Objects))
    if (Each.Kind == Storage::Global || Each.Kind == Storage::Constant ||
        (Each.Kind == Storage::Stack && FromStack))
      Roots.push_back(Id);
  BitVector Reached(Objects.size());
  while (!Roots.empty()) {
    ObjectId Id = Roots.back();
    Roots.pop_back();
    if (Reached[Id])
      continue;
    Reached.set(Id);
    for (const auto &[Start, Part] : Objects[Id].Bytes.runs())
      Roots.push_back(Part.Value.Object);
  }
  for (auto [Id, Each] : enumerate(Objects))
    if (Each.Kind == Storage::Heap && Each.IsLive && !Reached[Id])
      return Id;
  return 0;
}

ObjectId Memory::firstLiveHeap() const {
  auto Found = find_if(
      Objects, [](const Object &Each) { return Each.Kind == Storage::Heap && Each.IsLive; });
  return Found == Objects.end() ? 0 : Found - Objects.begin();
}

} // namespace vouch::replay
