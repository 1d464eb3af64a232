#pragma once
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace vouch {

/// Tells which allocations need a new object each time, and which can keep one.
class Repetition {
public:
  explicit Repetition(const llvm::Module &M);

  bool runsAtMostOnce(const llvm::Instruction &I) const;

  /// Whether nothing can tell the objects of the `stack` call \p Allocation apart. A pointer that
  /// outlives its object could, but only if \p DanglingMatters.
  bool canReuseObject(const llvm::CallInst &Allocation, bool DanglingMatters) const;

private:
  bool IsThreaded;
  llvm::DenseSet<const llvm::BasicBlock *> InLoop;
  llvm::DenseSet<const llvm::Function *> Recursive;
};

} // namespace vouch
