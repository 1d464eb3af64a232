#pragma once
#include <llvm/IR/Instruction.h>

namespace vouch {

/// Pointers that source variables of the function's active frames certainly hold at \p At. These
/// are the variables that the debug records assign only once, on every path to \p At.
llvm::SmallVector<const llvm::Value *> pointersInVariables(const llvm::Instruction &At);

} // namespace vouch
