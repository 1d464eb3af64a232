#include "Memory.h"

using namespace llvm;

namespace vouch {

using Home = MemoryObject::Home;

/// The pointers that `isReachable` follows at most.
static constexpr size_t MaxTracedPointers = 96;

std::vector<Memory::Column> Memory::columnsOf(const Region &In, const Field &Of) {
  std::vector<Column> Columns = {{In, Of, Slot::Plane::Bits}};
  if (Of.HasObjects)
    Columns.push_back({In, Of, Slot::Plane::Objects});
  return Columns;
}

std::vector<Memory::Column> Memory::columnsOf(const Region &In) {
  std::vector<Column> Columns;
  for (const Field &F : In.Fields)
    for (const Column &C : columnsOf(In, F))
      Columns.push_back(C);
  return Columns;
}

Term Memory::sharedIndex(const Region &In, Scalar Pointer) {
  return In.Stride ? mkConcat(Pointer.object(), Pointer.Bits) : Pointer.object();
}

bool Memory::mayBeShared(const Region &In, Term Name) {
  return In.hasShared() && none_of(In.Separate, [&](const MemoryObject *Object) {
           return Name == Objects::nameOf(*Object);
         });
}

void Memory::declare() {
  for (const Region &R : Layout.regions())
    for (const Column &C : columnsOf(R)) {
      auto Declare = [&](const Slot &S, Sort Type, const MemoryObject *Object, int64_t Offset) {
        Current.declare(S, Type, [&] {
          std::string Name =
              Object ? Objects::describe(*Object) : "region" + std::to_string(R.Number);
          if (!Object || Offset || Object->Size != C.Of.Size)
            Name += "+" + std::to_string(Offset);
          return C.Kind == Slot::Plane::Objects ? Name + ".object" : Name;
        });
        if (Object && C.Kind == Slot::Plane::Bits)
          Current.Origins.Variables[Current.variableAt(S.key())] = {Object->Origin, Offset};
      };
      if (R.hasShared())
        Declare(C.shared(),
                Sort::array(Sort::bits(ObjectBits + (R.Stride ? PointerBits : 0)), C.sort()),
                nullptr, C.Of.Start);
      for (const MemoryObject *Object : R.Separate) {
        if (Object->Place == Home::Arrays)
          Declare(C.own(*Object), Sort::array(Sort::bits(PointerBits), C.sort()), Object,
                  C.Of.Start);
        else
          for (int64_t Offset : Object->cellsOf(C.Of))
            Declare(C.own(*Object, Offset), C.sort(), Object, Offset);
      }
    }
}

Term Memory::arbitrary(const Column &C, std::optional<Sort> Index) {
  Sort Type = Index ? Sort::array(*Index, C.sort()) : C.sort();
  return C.Kind == Slot::Plane::Objects ? mkZero(Type) : Current.input(Type, "uninitialised");
}

void Memory::clear(const MemoryObject &Object, Term Name, Term Zeroed) {
  for (const Column &C : columnsOf(*Object.In)) {
    auto Contents = [&](std::optional<Sort> Index = std::nullopt) {
      Term Zero = mkZero(Index ? Sort::array(*Index, C.sort()) : C.sort());
      return Zeroed.isTrue() ? Zero : mkIte(Zeroed, Zero, arbitrary(C, Index));
    };
    if (Object.Place == Home::Scalars) {
      for (int64_t Offset : Object.cellsOf(C.Of))
        Current.set(C.own(Object, Offset), Contents());
    } else if (Object.Place == Home::Arrays) {
      Current.set(C.own(Object), Contents(Sort::bits(PointerBits)));
    } else if (C.In.Stride) {
      Term Start = sharedIndex(C.In, {offset(0), Name});
      Term All = mkBits(APInt::getOneBitSet(Start.width(), PointerBits));
      Current.set(C.shared(),
                  mkSplice(Current.get(C.shared()), Start, All, Contents(Start.sort()), Start));
    } else if (!Object.cellsOf(C.Of).empty()) {
      Current.set(C.shared(), mkStore(Current.get(C.shared()), Name, Contents()));
    }
  }
}

void Memory::freezeConstants() {
  ConstantsAreFrozen = true;
  for (const MemoryObject &Object : Layout.objects())
    if (Object.IsConstant && Object.Place == Home::Scalars)
      for (const Column &C : columnsOf(*Object.In))
        for (int64_t Offset : Object.cellsOf(C.Of))
          Current.freeze(C.own(Object, Offset));
}

/// Null if the object has no such cell.
Term Memory::readOwn(const Column &C, const MemoryObject &Object, Term Offset) {
  if (Object.Place == Home::Arrays)
    return mkSelect(Current.get(C.own(Object)), Offset);
  Term Value;
  SmallVector<int64_t, 4> Cells = Object.cellsOf(C.Of);
  for (int64_t Cell : reverse(Cells)) {
    Term IsIt = C.In.Stride ? mkEqual(Offset, offset(Cell)) : mkTrue();
    if (IsIt.isFalse())
      continue;
    Term Held = Current.get(C.own(Object, Cell));
    if (!Value && !IsIt.isTrue() && !Layout.areAccessesChecked())
      Value = arbitrary(C);
    Value = Value ? mkIte(IsIt, Held, Value) : Held;
  }
  return Value;
}

Term Memory::read(const Column &C, Scalar Pointer) {
  Term Value;
  if (mayBeShared(C.In, Pointer.object()))
    Value = mkSelect(Current.get(C.shared()), sharedIndex(C.In, Pointer));
  for (const MemoryObject *Object : C.In.Separate)
    if (Term IsIt = mkEqual(Pointer.object(), Objects::nameOf(*Object)); !IsIt.isFalse())
      if (Term Held = readOwn(C, *Object, Pointer.Bits))
        Value = Value ? mkIte(IsIt, Held, Value) : Held;
  return Value ? Value : arbitrary(C);
}

void Memory::write(const Column &C, Scalar Pointer, Term Value) {
  if (mayBeShared(C.In, Pointer.object()))
    Current.set(C.shared(), mkStore(Current.get(C.shared()), sharedIndex(C.In, Pointer), Value));
  bool IsAlone = C.In.Objects.size() == 1 && Layout.areAccessesChecked();
  for (const MemoryObject *Object : C.In.Separate) {
    Term IsIt = IsAlone ? mkTrue() : mkEqual(Pointer.object(), Objects::nameOf(*Object));
    if (IsIt.isFalse() || (Object->IsConstant && ConstantsAreFrozen))
      continue;
    if (Object->Place == Home::Arrays) {
      Term Old = Current.get(C.own(*Object));
      Current.set(C.own(*Object), mkIte(IsIt, mkStore(Old, Pointer.Bits, Value), Old));
      continue;
    }
    for (int64_t Cell : Object->cellsOf(C.Of)) {
      Term Hits = C.In.Stride ? mkAnd(IsIt, mkEqual(Pointer.Bits, offset(Cell))) : IsIt;
      if (Slot S = C.own(*Object, Cell); !Hits.isFalse())
        Current.set(S, mkIte(Hits, Value, Current.get(S)));
    }
  }
}

Scalar Memory::load(Place At, Scalar Pointer, Shape As) {
  Scalar Value;
  bool IsOffset = false;
  At.In->forEachCell(At.Position, As.Bytes, [&](const Field &F, int64_t Distance) {
    Scalar Cell = advance(Pointer, offset(Distance));
    Term Piece = read({*At.In, F, Slot::Plane::Bits}, Cell);
    Value.Bits = Value.Bits ? mkConcat(Piece, Value.Bits) : Piece;
    // Tagging a pointer may rewrite its first bytes, so the last one tells the object.
    if (F.HasObjects)
      Value.Object = read({*At.In, F, Slot::Plane::Objects}, Cell);
    IsOffset = F.HoldsOffsets && F.Size == As.Bytes;
  });
  if (!Value.Bits)
    return {Current.input(Sort::bits(8 * As.Bytes), "invalid")};
  assert(Value.Bits.width() == 8 * As.Bytes && "a load covers whole fields");
  if (Value.Object && IsOffset != As.IsPointer) {
    Term Base = Lives.baseOf(Value.Object);
    Value.Bits = IsOffset ? mkAdd(Value.Bits, Base) : mkSub(Value.Bits, Base);
  }
  return Value;
}

void Memory::store(Place At, Scalar Pointer, Shape As, Scalar Value, const Region &Target) {
  At.In->forEachCell(At.Position, As.Bytes, [&](const Field &F, int64_t Distance) {
    Scalar Cell = advance(Pointer, offset(Distance));
    Column Bits = {*At.In, F, Slot::Plane::Bits};
    Term Whole = Value.Bits;
    bool IsOffset = F.HoldsOffsets && F.Size == As.Bytes;
    if (Value.Object && IsOffset != As.IsPointer)
      Whole = IsOffset ? mkSub(Whole, Lives.baseOf(Value.Object)) : Lives.expose(Target, Value);

    // Only an initialiser's integers can cover part of a cell.
    int64_t First = std::max<int64_t>(Distance, 0),
            End = std::min<int64_t>(Distance + F.Size, As.Bytes);
    Term Piece = mkExtract(Whole, 8 * First, 8 * (End - First));
    if (Distance < 0)
      Piece = mkConcat(Piece, mkExtract(read(Bits, Cell), 0, 8 * -Distance));
    if (unsigned Missing = 8 * F.Size - Piece.width())
      Piece = mkConcat(mkExtract(read(Bits, Cell), Piece.width(), Missing), Piece);
    write(Bits, Cell, Piece);
    if (F.HasObjects)
      write({*At.In, F, Slot::Plane::Objects}, Cell, Value.object());
  });
}

void Memory::copy(Place At, Scalar To, Scalar From, Term Length) {
  overwrite(At, To, {.From = From}, Length);
}

void Memory::fill(Place At, Scalar To, Term Byte, Term Length) {
  overwrite(At, To, {.Byte = Byte}, Length);
}

Term Memory::sourceCell(const Column &C, const Source &From, Term Distance) {
  if (From.From)
    return read(C, advance(*From.From, Distance));
  if (!From.Byte || C.Kind == Slot::Plane::Objects)
    return arbitrary(C);
  Term Cell = From.Byte;
  for (unsigned I = 1; I < C.Of.Size; ++I)
    Cell = mkConcat(From.Byte, Cell);
  return Cell;
}

/// A cell whose first \p Covered bytes are \p New's.
Term Memory::partlyOverwritten(const Column &C, Term Old, Term New, Term Covered) {
  if (C.Kind == Slot::Plane::Objects)
    return mkIte(mkUlt(Covered, offset(C.Of.Size)), Old, New);
  Term Cell = Old;
  for (unsigned Bytes = 1; Bytes < C.Of.Size; ++Bytes)
    Cell = mkIte(
        mkEqual(Covered, offset(Bytes)),
        mkConcat(mkExtract(Old, 8 * Bytes, Old.width() - 8 * Bytes), mkExtract(New, 0, 8 * Bytes)),
        Cell);
  return mkIte(mkUlt(Covered, offset(C.Of.Size)), Cell, New);
}

void Memory::overwrite(Place At, Scalar To, const Source &From, Term Length) {
  std::optional<uint64_t> Known;
  if (Length.isConstant())
    Known = Length.bits().getZExtValue();
  if (!At.In->hasFewCells(Known)) {
    for (const Column &C : columnsOf(*At.In))
      overwriteColumn(C, At.Position, To, From, Length);
    return;
  }
  // All reads come before the first write, since the two ends may overlap.
  std::vector<std::tuple<Column, Scalar, Term>> Writes;
  At.In->forEachCell(
      At.Position, Known.value_or(maxIntN(PointerBits)), [&](const Field &F, int64_t Distance) {
        Scalar Cell = advance(To, offset(Distance));
        Term Covered =
            mkIte(mkUlt(offset(Distance), Length), mkSub(Length, offset(Distance)), offset(0));
        for (const Column &C : columnsOf(*At.In, F)) {
          Term Value = sourceCell(C, From, offset(Distance));
          if (!mkUlt(Covered, offset(F.Size)).isFalse())
            Value = partlyOverwritten(C, read(C, Cell), Value, Covered);
          Writes.emplace_back(C, Cell, Value);
        }
      });
  for (const auto &[C, Cell, Value] : Writes)
    write(C, Cell, Value);
}

void Memory::overwriteColumn(const Column &C, int64_t Position, Scalar To, const Source &From,
                             Term Length) {
  // A cell is covered whole if it starts within `Span` bytes. One more may be covered in part.
  auto Stride = static_cast<int64_t>(C.In.Stride);
  Term Slack = offset(C.Of.Size - 1), First = offset(mod(C.Of.Start - Position, Stride));
  Term Span = mkIte(mkUlt(Length, Slack), offset(0), mkSub(Length, Slack));
  Term Rest = mkIte(mkUlt(Length, First), offset(0), mkURem(mkSub(Length, First), offset(Stride)));
  Term HasPart = mkAnd(mkDistinct(Rest, offset(0)), mkUlt(Rest, offset(C.Of.Size)));
  Term PartDistance = mkSub(Length, Rest);
  Term Part = HasPart.isFalse() || C.Of.Size == 1 ? Term() : sourceCell(C, From, PartDistance);

  auto Splice = [&](Term Old, Term Start, Term SourceStart) {
    Term Contents = From.From   ? Old
                    : From.Byte ? mkConstantArray(Start.sort(), sourceCell(C, From, Term()))
                                : arbitrary(C, Start.sort());
    return mkSplice(Old, Start, mkZeroExtend(Span, Start.width()), Contents, SourceStart);
  };
  Scalar Origin = From.From.value_or(To);
  std::vector<std::pair<Slot, Term>> Writes;
  if (mayBeShared(C.In, To.object()))
    Writes.emplace_back(C.shared(), Splice(Current.get(C.shared()), sharedIndex(C.In, To),
                                           sharedIndex(C.In, Origin)));
  for (const MemoryObject *Object : C.In.Separate) {
    Term IsIt = mkEqual(To.object(), Objects::nameOf(*Object));
    if (IsIt.isFalse() || (Object->IsConstant && ConstantsAreFrozen))
      continue;
    if (Object->Place == Home::Arrays) {
      Term Old = Current.get(C.own(*Object));
      Writes.emplace_back(C.own(*Object), mkIte(IsIt, Splice(Old, To.Bits, Origin.Bits), Old));
      continue;
    }
    for (int64_t Cell : Object->cellsOf(C.Of)) {
      Term Distance = mkSub(offset(Cell), To.Bits);
      Term Hits = mkAnd({IsIt, mkUle(To.Bits, offset(Cell)), mkUlt(Distance, Span)});
      if (Slot S = C.own(*Object, Cell); !Hits.isFalse())
        Writes.emplace_back(S, mkIte(Hits, sourceCell(C, From, Distance), Current.get(S)));
    }
  }
  for (const auto &[S, Value] : Writes)
    Current.set(S, Value);
  if (Part) {
    Scalar Cell = advance(To, PartDistance);
    write(C, Cell, partlyOverwritten(C, read(C, Cell), Part, mkIte(HasPart, Rest, offset(0))));
  }
}

Term Memory::isReachable(Term Name, ArrayRef<Term> Roots, bool FromStack) {
  SetVector<Term> Held(Roots.begin(), Roots.end());
  Term None = mkBits(ObjectBits, 0);
  // Follows the pointers in an object's first cells, which are all of them unless it is an array.
  auto Follow = [&](const Region &In, Term Holder, const MemoryObject *Known) {
    Term Live = Lives.isLive(In, Holder);
    for (const Field &F : In.Fields) {
      if (!F.HasObjects || Live.isFalse())
        continue;
      Column C = {In, F, Slot::Plane::Objects};
      if (Known && Known->Place == Home::Scalars) {
        for (int64_t Cell : Known->cellsOf(F))
          Held.insert(mkIte(Live, Current.get(C.own(*Known, Cell)), None));
        continue;
      }
      // A cell outside its object was never assigned, so the holder's own layout must have it.
      if (!In.Stride && all_of(In.Objects, [&](const MemoryObject *Object) {
            return !Object->cellsOf(F).empty();
          }))
        Held.insert(mkIte(Live, read(C, {offset(0), Holder}), None));
      else if (Known && In.Stride)
        for (int64_t Cell = 0; Cell < 4; ++Cell)
          Held.insert(mkIte(
              Live,
              read(C, {offset(mod(F.Start - Known->Position, static_cast<int64_t>(In.Stride)) +
                              Cell * In.Stride),
                       Holder}),
              None));
    }
  };
  for (const MemoryObject &Object : Layout.objects())
    if (Object.isGlobal() || (FromStack && !Object.IsHeap && !Object.IsRepeated))
      Follow(*Object.In, Objects::nameOf(Object), &Object);
  size_t Limit = Held.size() + MaxTracedPointers;
  for (size_t Next = 0; Next < Held.size() && Held.size() < Limit; ++Next)
    for (const Region &R : Layout.regions())
      if (any_of(R.Objects, [](const MemoryObject *Object) { return Object->IsHeap; }))
        Follow(R, Held[Next], nullptr);

  Term Reached = mkFalse();
  for (Term Pointer : Held)
    Reached = mkOr(Reached, mkEqual(Pointer, Name));
  return Reached;
}

} // namespace vouch
