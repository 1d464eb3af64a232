#pragma once
#include "Rewrite.h"

namespace vouch::prepare {

/// The pointer that \p Pointer is computed from by indexing alone.
llvm::Value *baseOf(llvm::Value *Pointer);

/// Whether the \p Size bytes at \p Pointer lie within the first \p ObjectSize bytes from its base.
llvm::Value *emitInBounds(Builder &B, llvm::Value *Pointer, llvm::Value *Size, uint64_t ObjectSize);

} // namespace vouch::prepare
