#pragma once
#include "vouch/Model/Machine/Program.h"

namespace llvm {
class Module;
} // namespace llvm

namespace vouch::sim {

/// Adds to \p Into a function of type `NativeCode` that runs \p Blocks. With \p UsesLocals it keeps
/// registers in stack slots, for LLVM to promote, unless `Machine::perform` needs them.
void translate(const machine::Program &Code, llvm::ArrayRef<machine::BlockId> Blocks,
               bool UsesLocals, llvm::Module &Into, llvm::StringRef Name);

} // namespace vouch::sim
