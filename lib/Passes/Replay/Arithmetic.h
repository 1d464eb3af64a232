// The operations that do not touch the contents of memory, with the total meanings of Intrinsics.h.
#pragma once
#include "Code.h"

namespace vouch::replay {

using OperandReader = llvm::function_ref<const Datum &(unsigned Index)>;

/// Arithmetic, comparisons, casts, addresses and LLVM's float intrinsics.
Datum compute(const Operation &Step, OperandReader Operand, Memory &Store);

/// The result and the flag of a `*.with.overflow` call.
std::pair<Datum, Datum> computeWithOverflow(const llvm::WithOverflowInst &Call, const Datum &Left,
                                            const Datum &Right);

/// The format that floats of \p Width bits have.
const llvm::fltSemantics &floatFormat(unsigned Width);

} // namespace vouch::replay
