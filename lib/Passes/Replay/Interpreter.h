#pragma once
#include "Story.h"

namespace vouch::replay {

/// For each site, the values of its `Input`, `Read` or `Allocate` events in order.
using Choices = std::vector<std::vector<llvm::APInt>>;

/// Runs from \p Start until a check fails, the program ends, or \p StepLimit operations have run.
/// A `monitor` ends the run only if \p IsAwaited accepts it.
Story interpret(const llvm::Function &Start, Code &Program, Memory &Store, const Choices &Chosen,
                uint64_t StepLimit, llvm::function_ref<bool(const llvm::Instruction &)> IsAwaited);

} // namespace vouch::replay
