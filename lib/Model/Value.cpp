#include "vouch/Model/Value.h"
#include "vouch/Model/Cfa.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Range.h"
#include <llvm/ADT/DenseSet.h>

namespace vouch {
namespace {

using Key = CellMap::Key;
using Entries = llvm::ArrayRef<std::pair<Key, Term>>;

/// A write at an unknown offset updates this many cells one by one. More are left to the solver.
constexpr size_t MaxUpdatedCells = 128;
/// A read at an unknown offset chooses among this many cells by the offset's bits.
constexpr size_t MaxSelectedCells = 4096;
constexpr uint64_t MaxOffset = ~uint64_t(0);

bool hasCells(Sort Indices) { return Indices.isBits() && Indices.width() <= ObjectBits + 64; }
bool hasObjects(Sort Indices) { return hasCells(Indices) && Indices.width() > ObjectBits; }
uint64_t numberOf(Term Constant) { return Constant.bits().getZExtValue(); }
uint64_t objectOf(Key At) { return At >> 64; }

unsigned offsetWidth(const ArrayValue &Array) {
  Sort Indices = Array.Type.index();
  return Indices.width() - (hasObjects(Indices) ? ObjectBits : 0);
}

Term indexAt(const ArrayValue &Array, uint64_t Object, Term Offset) {
  return hasObjects(Array.Type.index()) ? mkConcat(mkBits(ObjectBits, Object), Offset) : Offset;
}

Term indexAt(const ArrayValue &Array, Key At) {
  return indexAt(Array, objectOf(At), mkBits(offsetWidth(Array), static_cast<uint64_t>(At)));
}

Term names(Index At, uint64_t Object) {
  return At.Object ? mkEqual(At.Object, mkBits(ObjectBits, Object)) : mkTrue();
}

/// `mkIte` for terms that may be unassigned.
Term either(Term Condition, Term Then, Term Else) {
  return Then && Else ? mkIte(Condition, Then, Else) : Then ? Then : Else;
}

Term baseOf(const ArrayValue &Array, uint64_t Object) {
  Term Base = Array.Bases.lookup(Object);
  return Base ? Base : Array.Default;
}

Term assignedBase(const ArrayValue &Array, uint64_t Object) {
  Term Base = baseOf(Array, Object);
  return Base ? Base : mkZero(Array.Type);
}

void setBase(ArrayValue &Array, uint64_t Object, Term Base) {
  if (hasObjects(Array.Type.index()))
    Array.Bases.set(Object, Base);
  else
    Array.Default = Base;
}

Term readBase(const ArrayValue &Array, Key At) {
  Term Base = baseOf(Array, objectOf(At));
  if (Base && Base.op() == Op::ConstantArray)
    return Base[0];
  return Base ? mkSelect(Base, indexAt(Array, At)) : Term();
}

Term readCell(const ArrayValue &Array, Key At) {
  Term Cell = Array.Cells.lookup(At);
  return Cell ? Cell : readBase(Array, At);
}

/// An array term that is right for \p Object at the offsets from \p First to \p Last.
Term objectTerm(const ArrayValue &Array, uint64_t Object, uint64_t First = 0,
                uint64_t Last = MaxOffset) {
  Term Whole = assignedBase(Array, Object);
  for (auto [At, Cell] :
       Array.Cells.entries(CellMap::key(Object, First), CellMap::key(Object, Last)))
    Whole = mkStore(Whole, indexAt(Array, At), Cell);
  return Whole;
}

llvm::SmallVector<uint64_t, 4> allObjects(const ArrayValue &Array) {
  llvm::SmallVector<uint64_t, 4> Objects;
  for (auto [Object, Base] : Array.Bases.entries())
    Objects.push_back(Object);
  for (auto At = Array.Cells.next(0); At;
       At = objectOf(*At) == MaxOffset ? std::nullopt
                                       : Array.Cells.next(CellMap::key(objectOf(*At) + 1, 0)))
    if (!Array.Bases.lookup(objectOf(*At)))
      Objects.push_back(objectOf(*At));
  return Objects;
}

Term wholeTerm(const ArrayValue &Array) {
  if (!hasObjects(Array.Type.index()))
    return objectTerm(Array, 0);
  Term Whole = Array.Default ? Array.Default : mkZero(Array.Type);
  Term Length = mkBits(llvm::APInt::getOneBitSet(Array.Type.index().width(), offsetWidth(Array)));
  for (auto [Object, Base] : Array.Bases.entries()) {
    Term Start = indexAt(Array, CellMap::key(Object, 0));
    Whole = mkSplice(Whole, Start, Length, Base, Start);
  }
  for (auto [At, Cell] : Array.Cells.entries())
    Whole = mkStore(Whole, indexAt(Array, At), Cell);
  return Whole;
}

/// Gives \p Update each cell of \p Object between two offsets, or moves them all into its base.
void updateCells(ArrayValue &Array, uint64_t Object, uint64_t First, uint64_t Last,
                 llvm::function_ref<Term(Term Offset, Term Old)> Update) {
  Key From = CellMap::key(Object, First), To = CellMap::key(Object, Last);
  if (Array.Cells.count(From, To) > MaxUpdatedCells) {
    setBase(Array, Object, objectTerm(Array, Object, First, Last));
    Array.Cells.erase(From, To);
  }
  for (auto [At, Old] : Array.Cells.entries(From, To))
    Array.Cells.set(At, Update(mkBits(offsetWidth(Array), static_cast<uint64_t>(At)), Old));
}

/// Which of \p Cells \p Offset selects, and whether it selects any. They agree with it in all
/// but the low \p Bits.
std::pair<Term, Term> selectAmong(Entries Cells, Term Offset, unsigned Bits) {
  auto First = static_cast<uint64_t>(Cells.front().first);
  unsigned Free = std::bit_width(First ^ static_cast<uint64_t>(Cells.back().first));
  Term Matches = Free == Bits ? mkTrue()
                              : mkEqual(mkExtract(Offset, Free, Bits - Free),
                                        mkBits(Bits - Free, First >> Free));
  if (Free == 0)
    return {Cells.front().second, Matches};
  size_t Half =
      llvm::partition_point(Cells, [&](auto &Cell) { return !(Cell.first >> (Free - 1) & 1); }) -
      Cells.begin();
  auto [Low, LowMatches] = selectAmong(Cells.take_front(Half), Offset, Free - 1);
  auto [High, HighMatches] = selectAmong(Cells.drop_front(Half), Offset, Free - 1);
  Term Bit = mkBitToBool(mkExtract(Offset, Free - 1, 1));
  return {mkIte(Bit, High, Low), mkAnd(Matches, mkIte(Bit, HighMatches, LowMatches))};
}

} // namespace

Index Index::split(Term Whole) {
  if (!hasObjects(Whole.sort()))
    return {Term(), Whole};
  unsigned Width = Whole.width() - ObjectBits;
  return {mkExtract(Whole, Width, ObjectBits), mkExtract(Whole, 0, Width)};
}

Term Index::whole() const { return Object ? mkConcat(Object, Offset) : Offset; }

Term Value::build(Sort Type) const { return Array ? wholeTerm(*Array) : mkZero(Type); }

ArrayValue Value::array(Sort Type) const {
  return Array ? ArrayValue(*Array) : ArrayValue{.Type = Type, .Default = Scalar};
}

Value Value::choose(Term Condition, const Value &Then, const Value &Else) {
  if (!Then || !Else || Then == Else)
    return Then ? Then : Else;
  if (Then.Scalar && Else.Scalar)
    return mkIte(Condition, Then.Scalar, Else.Scalar);
  Sort Type = (Then.Array ? Then.Array : Else.Array)->Type;
  ArrayValue A = Then.array(Type), B = Else.array(Type), Both = A;
  Both.Default = either(Condition, A.Default, B.Default);
  CellMap::compare(A.Bases, B.Bases, [&](Key Object, Term, Term) {
    Both.Bases.set(Object, either(Condition, baseOf(A, Object), baseOf(B, Object)));
  });
  CellMap::compare(A.Cells, B.Cells, [&](Key At, Term InA, Term InB) {
    Both.Cells.set(At, either(Condition, InA ? InA : readBase(A, At), InB ? InB : readBase(B, At)));
  });
  return Both;
}

const ArrayAccess::Choices &ArrayAccess::choicesOf(Term Root) {
  auto [Entry, IsNew] = Known.try_emplace(Root.id());
  if (!IsNew)
    return Entry->second;
  std::vector<uint64_t> Found;
  llvm::SmallDenseSet<Term, 16> Seen;
  for (llvm::SmallVector<Term, 16> Work = {Root}; !Work.empty();) {
    Term T = Work.pop_back_val();
    if (!Seen.insert(T).second)
      continue;
    if (auto Earlier = Known.find(T.id()); T != Root && Earlier != Known.end()) {
      if (!Earlier->second)
        return Entry->second;
      llvm::append_range(Found, *Earlier->second);
      continue;
    }
    switch (T.op()) {
    case Op::Constant:
      Found.push_back(numberOf(T));
      break;
    case Op::Ite:
      Work.append({T[1], T[2]});
      break;
    case Op::Select:
    case Op::ConstantArray:
      Work.push_back(T[0]);
      break;
    case Op::Store:
      Work.append({T[0], T[2]});
      break;
    case Op::Splice:
      Work.append({T[0], T[3]});
      break;
    default:
      return Entry->second;
    }
  }
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Entry->second = std::move(Found);
}

std::pair<llvm::SmallVector<uint64_t, 4>, bool> ArrayAccess::objectsOf(const ArrayValue &Array,
                                                                       Index At) {
  if (!At.Object || At.Object.isConstant())
    return {{At.Object ? numberOf(At.Object) : 0}, false};
  if (const Choices &Named = choicesOf(At.Object))
    return {llvm::to_vector<4>(*Named), false};
  return {allObjects(Array), true};
}

Term ArrayAccess::readObject(const ArrayValue &Array, uint64_t Object, Term Offset) {
  if (Offset.isConstant())
    return readCell(Array, CellMap::key(Object, numberOf(Offset)));
  if (const Choices &Offsets = choicesOf(Offset)) {
    Term Element;
    for (uint64_t Choice : *Offsets)
      if (Term Cell = readCell(Array, CellMap::key(Object, Choice)); Cell && Cell != Element)
        Element = either(mkEqual(Offset, mkBits(Offset.width(), Choice)), Cell, Element);
    return Element;
  }
  Range Bounds = rangeOf(Offset);
  Key First = CellMap::key(Object, Bounds.UnsignedMin),
      Last = CellMap::key(Object, Bounds.UnsignedMax);
  size_t Count = Array.Cells.count(First, Last);
  Term Base = Count > MaxSelectedCells
                  ? objectTerm(Array, Object, Bounds.UnsignedMin, Bounds.UnsignedMax)
                  : baseOf(Array, Object);
  Term Element = Base ? mkSelect(Base, indexAt(Array, Object, Offset)) : Term();
  if (Count == 0 || Count > MaxSelectedCells)
    return Element;
  auto [Cell, IsCell] = selectAmong(Array.Cells.entries(First, Last), Offset, Offset.width());
  return either(IsCell, Cell, Element);
}

Term ArrayAccess::read(const ArrayValue &Array, Index At) {
  if (!hasCells(Array.Type.index()))
    return Array.Default ? mkSelect(Array.Default, At.Offset) : Term();
  auto [Objects, MayBeOther] = objectsOf(Array, At);
  Term Element = MayBeOther && Array.Default ? mkSelect(Array.Default, At.whole()) : Term();
  for (uint64_t Object : Objects)
    if (Term Held = readObject(Array, Object, At.Offset); Held && Held != Element)
      Element = Element ? mkIte(names(At, Object), Held, Element) : Held;
  return Element;
}

void ArrayAccess::writeObject(ArrayValue &Array, uint64_t Object, Index At, Term Element) {
  Term Named = names(At, Object);
  auto Update = [&](Term Offset, Term Old) {
    return either(mkAnd(Named, mkEqual(At.Offset, Offset)), Element, Old);
  };
  if (At.Offset.isConstant()) {
    Key Cell = CellMap::key(Object, numberOf(At.Offset));
    Array.Cells.set(Cell, Named.isTrue() ? Element : Update(At.Offset, readCell(Array, Cell)));
  } else if (const Choices &Offsets = choicesOf(At.Offset)) {
    for (uint64_t Choice : *Offsets) {
      Key Cell = CellMap::key(Object, Choice);
      Array.Cells.set(Cell, Update(mkBits(At.Offset.width(), Choice), readCell(Array, Cell)));
    }
  } else {
    Range Bounds = rangeOf(At.Offset);
    updateCells(Array, Object, Bounds.UnsignedMin, Bounds.UnsignedMax, Update);
    setBase(Array, Object, mkStore(assignedBase(Array, Object), At.whole(), Element));
  }
}

void ArrayAccess::write(ArrayValue &Array, Index At, Term Element) {
  if (!hasCells(Array.Type.index())) {
    Array.Default = mkStore(assignedBase(Array, 0), At.Offset, Element);
    return;
  }
  auto [Objects, MayBeOther] = objectsOf(Array, At);
  for (uint64_t Object : Objects)
    writeObject(Array, Object, At, Element);
  if (MayBeOther)
    Array.Default =
        mkStore(Array.Default ? Array.Default : mkZero(Array.Type), At.whole(), Element);
}

/// An array term that is right for the object that \p Start names.
Term ArrayAccess::sourceTerm(const ArrayValue &Source, Index Start) {
  auto [Objects, MayBeOther] = objectsOf(Source, Start);
  if (MayBeOther)
    return wholeTerm(Source);
  Term Whole;
  for (uint64_t Object : Objects)
    Whole = either(names(Start, Object), objectTerm(Source, Object), Whole);
  return Whole;
}

void ArrayAccess::splice(ArrayValue &Array, Index Start, Term Count, const ArrayValue &Source,
                         Index SourceStart) {
  auto Plainly = [&] {
    Array = {.Type = Array.Type,
             .Default = mkSplice(wholeTerm(Array), Start.whole(), Count, wholeTerm(Source),
                                 SourceStart.whole())};
  };
  if (!hasCells(Array.Type.index()))
    return Plainly();
  auto [Objects, MayBeOther] = objectsOf(Array, Start);
  Index Length = Index::split(Count);
  if (Length.Object && Length.Object != mkBits(ObjectBits, 0)) {
    // Only an allocation covers a whole object.
    bool IsAllocation = Start.Object.isConstant() && Length.Object == mkBits(ObjectBits, 1) &&
                        Length.Offset == mkZero(Length.Offset.sort()) &&
                        Start.Offset == Length.Offset && Start.whole() == SourceStart.whole();
    if (!IsAllocation)
      return Plainly();
    Array.Cells.erase(CellMap::key(Objects[0], 0), CellMap::key(Objects[0], MaxOffset));
    return setBase(Array, Objects[0], sourceTerm(Source, SourceStart));
  }
  if (MayBeOther)
    return Plainly();

  Range Starts = rangeOf(Start.Offset), Lengths = rangeOf(Length.Offset);
  if (Lengths.UnsignedMax == 0)
    return;
  uint64_t Limit = llvm::maxUIntN(offsetWidth(Array));
  bool MayWrap = Lengths.UnsignedMax - 1 > Limit - Starts.UnsignedMax;
  uint64_t First = MayWrap ? 0 : Starts.UnsignedMin,
           Last = MayWrap ? Limit : Starts.UnsignedMax + Lengths.UnsignedMax - 1;
  if (!MayWrap && Count.isConstant() && Start.whole().isConstant() &&
      SourceStart.whole().isConstant() && Last - First <= Limit - numberOf(SourceStart.Offset)) {
    uint64_t Object = Objects[0], Origin = objectsOf(Source, SourceStart).first[0];
    Key From = CellMap::key(Origin, numberOf(SourceStart.Offset)), To = CellMap::key(Object, First);
    Array.Cells.erase(To, To + (Last - First));
    for (auto [At, Cell] : Source.Cells.entries(From, From + (Last - First)))
      Array.Cells.set(At - From + To, Cell);
    return setBase(Array, Object,
                   mkSplice(assignedBase(Array, Object), Start.whole(), Count,
                            assignedBase(Source, Origin), SourceStart.whole()));
  }
  Term Contents = sourceTerm(Source, SourceStart);
  for (uint64_t Object : Objects) {
    Term Named = names(Start, Object);
    updateCells(Array, Object, First, Last, [&](Term Offset, Term Old) {
      Term Distance = mkSub(Offset, Start.Offset);
      Term Covered = mkAnd(Named, mkUlt(Distance, Length.Offset));
      return Covered.isFalse()
                 ? Old
                 : either(Covered,
                          read(Source, {SourceStart.Object, mkAdd(SourceStart.Offset, Distance)}),
                          Old);
    });
    setBase(
        Array, Object,
        mkSplice(assignedBase(Array, Object), Start.whole(), Count, Contents, SourceStart.whole()));
  }
}

void Variables::set(uint32_t Slot, Value New) {
  auto &Holder = Chunks[Slot / ChunkSize];
  if (!Holder)
    Holder = new Chunk;
  else if (Holder.useCount() > 1)
    Holder = new Chunk(*Holder);
  Holder->Values[Slot % ChunkSize] = std::move(New);
}

bool Variables::agreesWith(const Variables &Other,
                           llvm::function_ref<bool(uint32_t)> Matters) const {
  for (uint32_t Number = 0; Number < Chunks.size(); ++Number)
    if (Chunks[Number] != Other.Chunks[Number])
      for (uint32_t Slot = Number * ChunkSize; Slot < (Number + 1) * ChunkSize; ++Slot)
        if ((*this)[Slot] != Other[Slot] && Matters(Slot))
          return false;
  return true;
}

void Variables::join(Term Selector, const Variables &Other,
                     llvm::function_ref<bool(uint32_t)> Matters) {
  for (uint32_t Number = 0; Number < Chunks.size(); ++Number) {
    if (!Chunks[Number])
      Chunks[Number] = Other.Chunks[Number];
    if (Chunks[Number] == Other.Chunks[Number] || !Other.Chunks[Number])
      continue;
    for (uint32_t Slot = Number * ChunkSize; Slot < (Number + 1) * ChunkSize; ++Slot)
      if ((*this)[Slot] != Other[Slot] && Matters(Slot))
        set(Slot, Value::choose(Selector, (*this)[Slot], Other[Slot]));
  }
}

} // namespace vouch
