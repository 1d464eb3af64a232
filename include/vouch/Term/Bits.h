// The meaning of operators on plain numbers, for code that cannot afford a term for each value.
#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

/// A bit-vector or float operator, or `Equal`, on bit-vector values. A Bool result is one bit.
struct BitsApplication {
  Op Operator;
  unsigned Width;
  llvm::ArrayRef<llvm::APInt> Operands;
  unsigned Parameter = 0;

  const llvm::APInt &operator[](unsigned Index) const { return Operands[Index]; }
};

llvm::APInt evaluateBits(const BitsApplication &T);

} // namespace vouch
