#include "Objects.h"
#include "vouch/Passes/Intrinsics.h"

using namespace llvm;

namespace vouch {
namespace {

/// The last byte of a name: the logarithm of the alignment, and then two flags.
constexpr unsigned AlignmentBits = 6, HeapBit = 6, ConstantBit = 7, TraitBits = 8;
constexpr unsigned SerialBits = ObjectBits - TraitBits;

constexpr Slot Addresses = {Slot::Plane::Addresses};
constexpr Slot LatestName = {Slot::Plane::LatestName};

Slot liveSlot(const MemoryObject &Object) { return {Slot::Plane::Live, Object.Number}; }
Slot sizeSlot(const MemoryObject &Object) { return {Slot::Plane::Size, Object.Number}; }
Slot liveSlot(const Region &R) { return {Slot::Plane::Live, R.Number, true}; }
Slot sizeSlot(const Region &R) { return {Slot::Plane::Size, R.Number, true}; }

Term withTraits(Term Serial, const MemoryObject &Object) {
  unsigned Traits =
      Log2(Object.Alignment) | Object.IsHeap << HeapBit | Object.IsConstant << ConstantBit;
  return mkConcat(Serial, mkBits(TraitBits, Traits));
}

Term hasTrait(Term Name, unsigned Bit) { return mkBitToBool(mkExtract(Name, Bit, 1)); }

} // namespace

Objects::Objects(const Regions &Layout, Block &Current, unsigned PointerBits)
    : Layout(Layout), Current(Current), PointerBits(PointerBits) {}

std::string Objects::describe(const MemoryObject &Object) {
  const DIVariable *Declared = declarationOf(*Object.Origin);
  StringRef Name = Declared ? Declared->getName() : Object.Origin->getName();
  if (const auto *Call = dyn_cast<Instruction>(Object.Origin); Call && !labelOf(*Call).empty())
    Name = labelOf(*Call);
  return Name.empty() ? "object" + std::to_string(Object.Number) : Name.str();
}

void Objects::initialise() {
  if (Layout.objects().empty())
    return;
  auto Start = [&](const Slot &S, Term Value, const Twine &Name) {
    Current.declare(S, Value.sort(), [&] { return Name.str(); });
    Current.set(S, Value);
  };
  Sort Names = Sort::bits(ObjectBits), Offsets = Sort::bits(PointerBits);
  Start(Addresses, Current.input(Sort::array(Names, Offsets), "addresses"), "addresses");
  Start(LatestName, mkBits(SerialBits, FirstObjectName - 1), "latest.object");
  for (const Region &R : Layout.regions()) {
    if (!R.hasShared())
      continue;
    std::string Name = "region" + std::to_string(R.Number);
    Start(liveSlot(R), mkConstantArray(Names, mkBits(1, 0)), Name + ".live");
    if (!R.SharedSize)
      Current.declare(sizeSlot(R), Sort::array(Names, Offsets), [&] { return Name + ".size"; });
  }
  for (const MemoryObject &Object : Layout.objects()) {
    if (Object.Place == MemoryObject::Home::Shared) {
      if (Object.isGlobal())
        enter(Object, nameOf(Object), offset(*Object.Size));
    } else if (!Object.isGlobal()) {
      Start(liveSlot(Object), mkFalse(), describe(Object) + ".live");
      if (!Object.Size)
        Current.declare(sizeSlot(Object), Offsets, [&] { return describe(Object) + ".size"; });
    }
  }
}

Term Objects::nameOf(const MemoryObject &Object) {
  assert(Object.Number < FirstObjectName && "too many objects");
  return withTraits(mkBits(SerialBits, Object.Number), Object);
}

void Objects::enter(const MemoryObject &Object, Term Name, Term Size) {
  const Region &R = *Object.In;
  if (Object.Place == MemoryObject::Home::Shared) {
    Current.set(liveSlot(R), mkStore(Current.get(liveSlot(R)), Name, mkBits(1, 1)));
    if (!R.SharedSize)
      Current.set(sizeSlot(R), mkStore(Current.get(sizeSlot(R)), Name, Size));
    return;
  }
  Current.set(liveSlot(Object), mkTrue());
  if (!Object.Size)
    Current.set(sizeSlot(Object), Size);
}

Term Objects::create(const MemoryObject &Object, Term Size) {
  Term Name = nameOf(Object);
  if (Object.IsRepeated) {
    Term Serial = Current.input(Sort::bits(SerialBits), describe(Object), /*NamesObject=*/true);
    if (!Current.isThreaded()) {
      Current.assume(mkUlt(Current.get(LatestName), Serial));
      Current.set(LatestName, Serial);
    }
    Name = withTraits(Serial, Object);
  }
  enter(Object, Name, Size);
  return Name;
}

void Objects::release(const Region &In, Term Name) {
  for (const MemoryObject *Object : In.Separate) {
    Term IsIt = mkEqual(Name, nameOf(*Object));
    if (!Object->isGlobal() && !IsIt.isFalse())
      Current.set(liveSlot(*Object), mkAnd(Current.get(liveSlot(*Object)), mkNot(IsIt)));
    if (IsIt.isTrue())
      return;
  }
  if (In.hasShared())
    Current.set(liveSlot(In), mkStore(Current.get(liveSlot(In)), Name, mkBits(1, 0)));
}

Term Objects::query(const Region &In, Term Name, function_ref<Term(Term, Term)> Ask) {
  if (Name.isConstant())
    if (uint64_t Serial = Name.bits().getZExtValue() >> TraitBits;
        Serial - 1 < Layout.objects().size())
      if (const MemoryObject &Object = Layout.objects()[Serial - 1]; Object.isGlobal())
        return Ask(mkTrue(), offset(*Object.Size));
  Term Answer = Ask(mkFalse(), offset(0));
  if (In.hasShared())
    Answer =
        Ask(mkBitToBool(mkSelect(Current.get(liveSlot(In)), Name)),
            In.SharedSize ? offset(*In.SharedSize) : mkSelect(Current.get(sizeSlot(In)), Name));
  for (const MemoryObject *Object : In.Separate)
    if (Term IsIt = mkEqual(Name, nameOf(*Object)); !IsIt.isFalse())
      Answer = mkIte(IsIt,
                     Ask(Object->isGlobal() ? mkTrue() : Current.get(liveSlot(*Object)),
                         Object->Size ? offset(*Object->Size) : Current.get(sizeSlot(*Object))),
                     Answer);
  return Answer;
}

Term Objects::isLive(const Region &In, Term Name) {
  return query(In, Name, [](Term Live, Term) { return Live; });
}

Term Objects::sizeOf(const Region &In, Term Name) {
  return query(In, Name, [&](Term Live, Term Size) { return mkIte(Live, Size, offset(0)); });
}

Term Objects::isAccessible(const Region &In, Scalar Pointer, Term Length, bool Writes) {
  Term Fits = query(In, Pointer.object(), [&](Term Live, Term Size) {
    return mkAnd(Live, mkAnd(mkUle(Length, Size), mkUle(Pointer.Bits, mkSub(Size, Length))));
  });
  if (Writes && any_of(In.Objects, [](const MemoryObject *Object) { return Object->IsConstant; }))
    return mkAnd(Fits, mkNot(hasTrait(Pointer.object(), ConstantBit)));
  return Fits;
}

Term Objects::isInside(const Region &In, Scalar Pointer) {
  return query(In, Pointer.object(), [&](Term Live, Term Size) {
    return mkAnd(Live, mkOr(mkEqual(Pointer.Bits, offset(0)), mkUlt(Pointer.Bits, Size)));
  });
}

Term Objects::isFreeable(const Region &In, Scalar Pointer) {
  bool AllOnHeap = all_of(In.Objects, [](const MemoryObject *Object) { return Object->IsHeap; });
  return mkAnd({AllOnHeap ? mkTrue() : hasTrait(Pointer.object(), HeapBit),
                mkEqual(Pointer.Bits, offset(0)), isLive(In, Pointer.object())});
}

Term Objects::remaining(const Region &In, Scalar Pointer) {
  return query(In, Pointer.object(), [&](Term Live, Term Size) {
    return mkIte(mkAnd(Live, mkUle(Pointer.Bits, Size)), mkSub(Size, Pointer.Bits), offset(0));
  });
}

Term Objects::isLiveOnHeap(Term Name) {
  Term Live = mkFalse();
  for (const Region &R : Layout.regions()) {
    bool SharesHeap = false;
    for (const MemoryObject *Object : R.Objects)
      if (Object->IsHeap && Object->Place == MemoryObject::Home::Shared)
        SharesHeap = true;
      else if (Object->IsHeap)
        Live = mkOr(Live, mkAnd(Current.get(liveSlot(*Object)), mkEqual(Name, nameOf(*Object))));
    if (SharesHeap)
      Live = mkOr(Live, mkBitToBool(mkSelect(Current.get(liveSlot(R)), Name)));
  }
  return mkAnd(Live, hasTrait(Name, HeapBit));
}

Term Objects::baseOf(Term Name) {
  Term IsNone = mkEqual(Name, mkBits(ObjectBits, 0));
  if (IsNone.isTrue() || Layout.objects().empty())
    return offset(0);
  Term Mask =
      mkShl(offset(~uint64_t(0)), mkZeroExtend(mkExtract(Name, 0, AlignmentBits), PointerBits));
  return mkIte(IsNone, offset(0), mkBitAnd(mkSelect(Current.get(Addresses), Name), Mask));
}

Term Objects::expose(const Region &In, Scalar Pointer, Term When) {
  Term Name = Pointer.object(), Base = baseOf(Name), Size = sizeOf(In, Name);
  // An allocation never fails, so one that fills most of the address space must be let through.
  Term Fits = mkOr(mkSlt(Size, offset(0)), mkUle(Base, mkBitNot(Size)));
  Current.assume(mkImplies(mkAnd(When, mkDistinct(Name, mkBits(ObjectBits, 0))),
                           mkAnd(mkDistinct(Base, offset(0)), Fits)));
  return mkAdd(Base, Pointer.Bits);
}

void Objects::separate(const Region &InA, Term A, const Region &InB, Term B) {
  Term Differ = mkDistinct(A, B);
  if (Differ.isFalse())
    return;
  // Objects of up to a quarter of the address space can always be laid apart.
  auto Extent = [&](const Region &In, Term Name) {
    Term Size = sizeOf(In, Name);
    return mkIte(mkUlt(Size, offset(uint64_t(1) << (PointerBits - 2))), Size, offset(0));
  };
  Term SizeA = Extent(InA, A), SizeB = Extent(InB, B), Distance = mkSub(baseOf(B), baseOf(A));
  Current.assume(
      mkImplies(mkAnd({Differ, mkDistinct(SizeA, offset(0)), mkDistinct(SizeB, offset(0))}),
                mkAnd(mkUle(SizeA, Distance), mkUle(SizeB, mkNeg(Distance)))));
}

} // namespace vouch
