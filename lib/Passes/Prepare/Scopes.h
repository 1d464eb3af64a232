#pragma once
#include "Rewrite.h"

namespace vouch::prepare {

/// Finds where control enters and leaves the C blocks that hold a function's objects.
///
/// Clang's lifetime markers miss compound literals and variables that a jump passes over, and
/// tangle the control flow. Its debug scopes, in unoptimised code, cover all of them.
class ScopeWalk {
public:
  /// A lifetime starts or ends just before an instruction.
  using Action = llvm::function_ref<void(llvm::AllocaInst &Object, llvm::Instruction &Before)>;

  ScopeWalk(llvm::Function &F, llvm::ArrayRef<llvm::AllocaInst *> Objects);

  /// Whether \p Object belongs to an inner block, and not to the function as a whole.
  bool isScoped(const llvm::AllocaInst &Object) const { return Homes.contains(&Object); }

  /// Reports each start and end of a scoped object. Splits edges where it must.
  void run(Action Start, Action End);

private:
  /// Null stands for the function as a whole.
  using Scope = const llvm::DILocalScope *;

  /// What one point in the code says about the scope that it is in.
  struct Sighting {
    llvm::Instruction *At;
    Scope Where;
    /// Clang locates clean-up code outside the block that it belongs to. So only code that can
    /// observe a lifetime, a label and a loop's back edge count as having left a block.
    bool IsCertain;
  };

  Scope holderOf(Scope Inner) const;
  llvm::SmallVector<Sighting> sightings(llvm::BasicBlock &Block) const;
  void move(Scope From, Scope To, llvm::Instruction &Before, Action Start, Action End) const;

  llvm::Function &F;
  llvm::SmallPtrSet<const llvm::Value *, 16> Objects;
  llvm::DenseMap<const llvm::Value *, Scope> Homes;
  llvm::DenseMap<Scope, llvm::SmallVector<llvm::AllocaInst *, 2>> Residents;
};

} // namespace vouch::prepare
