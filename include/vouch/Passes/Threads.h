// What preparation and replay both know of threads.
#pragma once
#include "vouch/Passes/Intrinsics.h"
#include <llvm/IR/DebugInfoMetadata.h>

namespace vouch {

/// The label of a `nondet` call that is part of the schedule, and no input of the program.
inline constexpr llvm::StringLiteral ScheduleLabel = "<schedule>";

/// Whether \p I keeps the state of the models of threads and locks, which the user never sees.
inline bool isInLockModel(const llvm::Instruction &I) {
  const llvm::DILocation *Where = I.getDebugLoc();
  return Where && isModelFile(Where->getFilename()) &&
         (Where->getFilename().contains("thread") || Where->getFilename().ends_with("/locks.c")) &&
         !Where->getScope()->getSubprogram()->getName().starts_with("for_caller_");
}

} // namespace vouch
