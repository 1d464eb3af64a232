#pragma once
#include "Objects.h"

namespace vouch {

/// The contents of memory, as terms over the variables that Regions.h lays out.
class Memory {
public:
  Memory(const Regions &Layout, Objects &Lives, Block &Current, unsigned PointerBits)
      : Layout(Layout), Lives(Lives), Current(Current), PointerBits(PointerBits) {}

  /// Declares the variables for all contents.
  void declare();
  /// Gives the new object \p Name arbitrary contents, or zeros if \p Zeroed.
  void clear(const MemoryObject &Object, Term Name, Term Zeroed);
  /// Marks the end of initialisation: constant objects no longer change.
  void freezeConstants();

  /// How the bytes of a load or store are meant.
  struct Shape {
    unsigned Bytes;
    /// `Scalar::Bits` is an offset, not an address.
    bool IsPointer;
  };

  Scalar load(Place At, Scalar Pointer, Shape As);
  /// \p Target is the region that \p Value may point into.
  void store(Place At, Scalar Pointer, Shape As, Scalar Value, const Region &Target);

  /// Copies as `memmove` does. The points-to analysis gives both ends the same place.
  void copy(Place At, Scalar To, Scalar From, Term Length);
  /// Sets each byte to \p Byte, or to an arbitrary value if that is null.
  void fill(Place At, Scalar To, Term Byte, Term Length);

  /// A formula under which the object \p Name can be reached from the globals or \p Roots, and
  /// from the stack if \p FromStack. It follows only so many pointers, so it may miss some ways.
  Term isReachable(Term Name, llvm::ArrayRef<Term> Roots, bool FromStack);

private:
  /// The bits of a field's cells, or the objects that they point into.
  struct Column {
    const Region &In;
    const Field &Of;
    Slot::Plane Kind;

    Sort sort() const { return Sort::bits(Kind == Slot::Plane::Bits ? 8 * Of.Size : ObjectBits); }
    Slot shared() const { return {Kind, In.Number, true, Of.Number}; }
    Slot own(const MemoryObject &Object, int64_t Offset = 0) const {
      return {Kind, Object.Number, false, Of.Number, static_cast<uint64_t>(Offset)};
    }
  };

  /// What a copy or fill puts into memory. With neither member it is arbitrary.
  struct Source {
    std::optional<Scalar> From;
    Term Byte;
  };

  static std::vector<Column> columnsOf(const Region &In, const Field &Of);
  static std::vector<Column> columnsOf(const Region &In);
  Term offset(int64_t Value) const { return mkBits(PointerBits, Value); }
  Scalar advance(Scalar Pointer, Term Distance) const {
    return {mkAdd(Pointer.Bits, Distance), Pointer.object()};
  }
  static Term sharedIndex(const Region &In, Scalar Pointer);
  static bool mayBeShared(const Region &In, Term Name);
  Term arbitrary(const Column &C, std::optional<Sort> Index = std::nullopt);

  Term read(const Column &C, Scalar Pointer);
  Term readOwn(const Column &C, const MemoryObject &Object, Term Offset);
  void write(const Column &C, Scalar Pointer, Term Value);

  Term sourceCell(const Column &C, const Source &From, Term Distance);
  Term partlyOverwritten(const Column &C, Term Old, Term New, Term Covered);
  void overwrite(Place At, Scalar To, const Source &From, Term Length);
  void overwriteColumn(const Column &C, int64_t Position, Scalar To, const Source &From,
                       Term Length);

  const Regions &Layout;
  Objects &Lives;
  Block &Current;
  unsigned PointerBits;
  bool ConstantsAreFrozen = false;
};

} // namespace vouch
