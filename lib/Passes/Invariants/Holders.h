#pragma once
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>

namespace vouch {

/// Finds from the debug records which source variable holds an SSA value.
class Holders {
public:
  explicit Holders(const llvm::Function &F);

  /// A variable that holds \p Held whenever \p At is entered, if any. One of the innermost frame
  /// is preferred.
  const llvm::DILocalVariable *find(const llvm::Value &Held, const llvm::BasicBlock &At) const;

private:
  /// For each block that assigns a variable, the last value that it gives it.
  using Assignments = llvm::DenseMap<const llvm::BasicBlock *, const llvm::Value *>;

  static bool holds(const Assignments &Of, const llvm::Value &Held, const llvm::BasicBlock &At);

  llvm::MapVector<llvm::DebugVariable, Assignments> Variables;
};

/// The position of the first instruction in \p Block that has one.
const llvm::DILocation *firstLocation(const llvm::BasicBlock &Block);

} // namespace vouch
