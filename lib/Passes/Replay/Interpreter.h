#pragma once
#include "Choices.h"
#include "Story.h"

namespace vouch::replay {

/// Runs from \p Start until a check fails, the program ends, or \p StepLimit operations have run.
/// A `monitor` ends the run only if \p IsAwaited accepts it. Unless \p KeepsAllInputs, the
/// story has only the first and the latest of very many inputs.
Story interpret(const llvm::Function &Start, Code &Program, Memory &Store, Choices &Chosen,
                uint64_t StepLimit, bool KeepsAllInputs,
                llvm::function_ref<bool(const llvm::Instruction &)> IsAwaited);

} // namespace vouch::replay
