#pragma once
#include "Block.h"
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

namespace vouch {

/// Follows the objects that the source's pointer variables hold, by their debug records. A block
/// that such a variable points to is not lost, even if the program never reads it again.
class Roots {
public:
  explicit Roots(Block &Current) : Current(Current) {}

  /// Finds the variables of the functions that test for lost blocks, and sets them to no object.
  void initialise(const llvm::Module &M);
  /// Makes the assignments that are recorded just before \p I.
  void update(const llvm::Instruction &I, llvm::function_ref<Term(const llvm::Value *)> ObjectOf);
  /// What the variables of the function's frames that are active at \p At hold.
  llvm::SmallVector<Term> heldAt(const llvm::Instruction &At) const;

private:
  Block &Current;
  llvm::MapVector<llvm::DebugVariable, Slot> Slots;
  llvm::DenseMap<const llvm::Function *, llvm::DominatorTree> Dominators;
};

} // namespace vouch
