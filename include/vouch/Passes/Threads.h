#pragma once
#include <llvm/ADT/StringRef.h>

namespace vouch {

/// The label of a `nondet` call that is part of the schedule, and no input of the program.
inline constexpr llvm::StringLiteral ScheduleLabel = "<schedule>";

} // namespace vouch
