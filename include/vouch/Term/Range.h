#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

/// Closed bounds on a bit-vector of at most 64 bits, under both readings.
struct Range {
  uint64_t UnsignedMin, UnsignedMax;
  int64_t SignedMin, SignedMax;

  static Range full(unsigned Width);
  static Range exactly(const llvm::APInt &Value);
  bool operator==(const Range &) const = default;
};

/// Bounds that hold for \p T under every assignment. They are computed when a term is made, so
/// this takes constant time.
Range rangeOf(Term T);

/// Bounds on the bit-vector \p T, given bounds on its bit-vector operands of at most 64 bits.
/// Conditions are not looked at.
Range transferRange(Term T, llvm::function_ref<Range(Term)> OperandRange);

/// The value that a comparison or overflow test has for all operands within their bounds, if any.
std::optional<bool> decideByRange(Term Test, llvm::function_ref<Range(Term)> OperandRange);

} // namespace vouch
