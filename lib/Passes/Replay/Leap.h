#pragma once
#include "Choices.h"
#include "Code.h"

namespace vouch::replay {

/// Turns of a loop whose outcome has been computed without running each.
struct Leap {
  uint64_t Turns = 0;
  /// In each turn: all operations, those that a report shows, and those that read an input.
  uint64_t Operations = 0, Lines = 0, Inputs = 0;
};

/// If the operation at \p At lies in a loop of plain arithmetic and steady inputs whose next many
/// turns provably take one path and add the same to each slot, moves \p Frame past all but the last
/// few of them. That stands for at most \p MostOperations.
Leap leap(const Routine &Running, uint32_t At, llvm::MutableArrayRef<Datum> Frame,
          const Code &Program, const Choices &Chosen, uint64_t MostOperations);

} // namespace vouch::replay
