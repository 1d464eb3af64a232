// The meaning of each operator, on constants.
#pragma once
#include "vouch/Term/Bits.h"
#include "vouch/Term/Rules.h"
#include <llvm/ADT/APFloat.h>

namespace vouch {

/// The value of \p A, whose operands are constants and whose sort is not an array.
Term foldConstants(const Application &A);
llvm::APInt evaluateFloat(const BitsApplication &A);

/// The format of floats that are \p Width bits wide.
const llvm::fltSemantics &floatSemantics(unsigned Width);

} // namespace vouch
