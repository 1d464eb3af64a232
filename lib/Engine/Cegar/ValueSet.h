#pragma once
#include "vouch/Term/Term.h"

namespace vouch::cegar {

/// The values from `Low` up to `High` of a word, wrapping around if `High` is less.
struct Arc {
  uint64_t Low, High;
};

/// A set of values of a word of at most 64 bits.
class ValueSet {
public:
  /// All values up to \p Last, which is all ones.
  explicit ValueSet(uint64_t Last = 0) : Last(Last), Runs({{0, Last}}) {}

  /// Those on \p Range, or those off it.
  ValueSet within(Arc Range) const;
  ValueSet outside(Arc Range) const;

  bool isEmpty() const { return Runs.empty(); }
  bool isAtMost(uint64_t Count) const;
  uint64_t least() const { return Runs.front().Low; }
  /// That the bit-vector \p Word is in the set.
  Term formula(Term Word) const;

private:
  uint64_t Last;
  /// Ascending, and none wraps.
  llvm::SmallVector<Arc, 3> Runs;
};

} // namespace vouch::cegar
