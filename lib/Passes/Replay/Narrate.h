#pragma once
#include "Story.h"
#include "vouch/Model/Findings.h"

namespace vouch::replay {

/// Where an input of a story came from.
enum class InputKind : uint8_t {
  /// A `nondet` function, a function without a body or the C library.
  Call,
  Parameter,
  Uninitialised,
  /// A variable that is declared and not defined, or a string from the program's environment.
  External
};

InputKind kindOf(const Moment &Input, const Memory &Store);

/// The check that ended the story, at the user's own position.
Check failedCheck(const Story &Told);

/// Puts a story that ends in a failed check into the user's terms.
Violation narrate(const Story &Told, const Memory &Store);

} // namespace vouch::replay
