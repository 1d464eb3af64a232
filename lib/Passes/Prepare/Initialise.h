#pragma once
#include "Rewrite.h"

namespace vouch::prepare {

/// Promotes variables to SSA so that one that is read before it is written has one arbitrary value.
/// LLVM would give it `undef`, which may differ from one read to the next.
class ScalarPromotion {
public:
  ScalarPromotion(llvm::Function &F, const PrepareOptions &Options) : F(F), Options(Options) {}

  void add(llvm::AllocaInst &Variable) { Variables.push_back(&Variable); }

  /// Gives \p Variable a new arbitrary value just before \p Before.
  void forget(llvm::AllocaInst &Variable, llvm::Instruction &Before);

  /// Promotes the variables, and drops the arbitrary values that nothing reads.
  void run();

private:
  llvm::Function &F;
  const PrepareOptions &Options;
  llvm::SmallVector<llvm::AllocaInst *> Variables;
  llvm::SmallVector<llvm::Instruction *> Values;
};

} // namespace vouch::prepare
