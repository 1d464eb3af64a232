#pragma once
#include <llvm/IR/Instruction.h>

namespace vouch {

/// For people: the name of \p V in the IR, or else of a source variable that it is assigned to.
llvm::StringRef sourceNameOf(const llvm::Value &V);

} // namespace vouch
