// What the library models ask about their arguments once they are inlined (runtime/libc/model.h).
#pragma once
#include <llvm/IR/Instructions.h>

namespace vouch::prepare {

/// The answer to \p I if it is such a question, and otherwise null.
llvm::Constant *answerHook(const llvm::Instruction &I);

/// The address of \p Name in the system's C library, or null.
void *findInSystemLibrary(llvm::StringRef Name);

} // namespace vouch::prepare
