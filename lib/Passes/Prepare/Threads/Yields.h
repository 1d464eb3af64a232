#pragma once
#include "Conflicts.h"

namespace vouch::prepare {

/// The instructions before which threads must be able to switch.
std::vector<llvm::Instruction *> planYields(const Contexts &Known, const Conflicts &Found,
                                            const PrepareOptions &Options);

} // namespace vouch::prepare
