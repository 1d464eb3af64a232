// Tells which part of the library models an instruction belongs to.
#pragma once
#include "vouch/Passes/Intrinsics.h"

namespace vouch {

/// The function of the library that the user called to get to \p Location, if any.
llvm::StringRef libraryFunctionAt(const llvm::DILocation *Location);

/// Whether \p I keeps the state of the models of threads and locks.
bool isInLockModel(const llvm::Instruction &I);

/// The label of a `nondet` call that is part of the schedule, and no input of the program.
inline constexpr llvm::StringLiteral ScheduleLabel = "<schedule>";

} // namespace vouch
