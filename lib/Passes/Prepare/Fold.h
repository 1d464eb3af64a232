#pragma once
#include "Rewrite.h"

namespace vouch::prepare {

/// An existing value or a constant that \p I always equals under the total semantics of prepared
/// IR, or null. LLVM's own simplifier would also use what is undefined in LLVM.
llvm::Value *fold(llvm::Instruction &I, const llvm::DataLayout &Layout);

/// Whether \p I is a check, an assumption or a release that does nothing.
bool hasNoEffect(const llvm::Instruction &I);

/// Whether no execution gets past \p I.
bool alwaysStops(const llvm::Instruction &I);

/// The one successor that \p Terminator takes if its condition is \p Condition, or null.
llvm::BasicBlock *successorFor(llvm::Instruction &Terminator, llvm::Value *Condition);

/// The condition of a conditional branch or a switch, or null.
llvm::Value *conditionOf(llvm::Instruction &Terminator);

} // namespace vouch::prepare
