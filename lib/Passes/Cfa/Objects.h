#pragma once
#include "Block.h"
#include "Regions.h"

namespace vouch {

/// The names, lifetimes, sizes and addresses of memory objects, as terms.
///
/// A name is a serial number, followed by a byte that tells how the object was made. An object's
/// address is an arbitrary aligned number, which stays out of formulas until the program looks.
class Objects {
public:
  Objects(const Regions &Layout, Block &Current, unsigned PointerBits);

  /// Gives every variable its value at the start of the program.
  void initialise();

  /// Of an object that is not repeated.
  static Term nameOf(const MemoryObject &Object);
  /// Starts the life of an object, and returns its name.
  Term create(const MemoryObject &Object, Term Size);
  void release(const Region &In, Term Name);

  Term isLive(const Region &In, Term Name);
  /// Zero unless the object is live.
  Term sizeOf(const Region &In, Term Name);
  Term isAccessible(const Region &In, Scalar Pointer, Term Size, bool Writes);
  /// Whether the pointer is at the start of a live object, or at one of its bytes.
  Term isInside(const Region &In, Scalar Pointer);
  Term isFreeable(const Region &In, Scalar Pointer);
  Term remaining(const Region &In, Scalar Pointer);
  /// Whether \p Name, which may be any number, names a live heap object.
  Term isLiveOnHeap(Term Name);

  /// Zero for no object.
  Term baseOf(Term Name);
  /// The address of \p Pointer. Assumes what is known of it: it is not null, and does not wrap.
  Term expose(const Region &In, Scalar Pointer, Term When = mkTrue());
  /// Assumes that two objects, if they differ, do not overlap.
  void separate(const Region &InA, Term A, const Region &InB, Term B);

  /// The source name of an object, or a name for a region.
  static std::string describe(const MemoryObject &Object);

private:
  /// Applies \p Ask to the liveness and size of whichever object \p Name names.
  Term query(const Region &In, Term Name, llvm::function_ref<Term(Term Live, Term Size)> Ask);
  void enter(const MemoryObject &Object, Term Name, Term Size);
  Term offset(uint64_t Value) const { return mkBits(PointerBits, Value); }

  const Regions &Layout;
  Block &Current;
  unsigned PointerBits;
};

} // namespace vouch
