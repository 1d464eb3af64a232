#include "vouch/Passes/BuildCfa.h"
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace vouch {

static bool isCheck(const Instruction &I) {
  Primitive Which = primitiveOf(I);
  return Which == Primitive::Check || Which == Primitive::Monitor || Which == Primitive::Recur;
}

/// The blocks from which an execution may still come to a check.
static DenseSet<const BasicBlock *> findUsefulBlocks(const Module &M) {
  DenseSet<const BasicBlock *> Useful;
  DenseSet<const Function *> Checking, Returning;
  std::vector<const BasicBlock *> Work;
  auto Mark = [&](const BasicBlock *B) {
    if (Useful.insert(B).second)
      Work.push_back(B);
  };
  std::vector<const Function *> Callees;
  for (const Function &F : M)
    if (any_of(instructions(F), isCheck))
      Callees.push_back(&F);
  Checking.insert_range(Callees);
  for (const Function *F : Callees)
    for (const BasicBlock &B : *F)
      if (any_of(B, isCheck))
        Mark(&B);
  while (!Callees.empty()) {
    const Function *F = Callees.back();
    Callees.pop_back();
    for (const User *U : F->users())
      if (const auto *Site = dyn_cast<CallInst>(U); Site && Site->getCalledFunction() == F) {
        Mark(Site->getParent());
        if (Checking.insert(Site->getFunction()).second)
          Callees.push_back(Site->getFunction());
      }
  }
  // What a useful block calls must be able to return.
  while (!Work.empty()) {
    const BasicBlock *B = Work.back();
    Work.pop_back();
    for_each(predecessors(B), Mark);
    for (const Instruction &I : *B)
      if (const auto *Site = dyn_cast<CallInst>(&I);
          Site && Returning.insert(Site->getCalledFunction()).second)
        for (const BasicBlock &Last : *Site->getCalledFunction())
          if (isa<ReturnInst>(Last.getTerminator()))
            Mark(&Last);
  }
  return Useful;
}

PreservedAnalyses SlicePass::run(Module &M, ModuleAnalysisManager &) {
  // A block may be lost anywhere, and only following every path to its end rules that out.
  // Any step of one thread may lead to a check in another.
  if (isThreaded(M) ||
      any_of(M, [](const Function &F) { return primitiveOf(F) == Primitive::Lost; }))
    return PreservedAnalyses::all();
  DenseSet<const BasicBlock *> Useful = findUsefulBlocks(M);
  for (Function &F : M) {
    for (BasicBlock &B : F)
      if (!Useful.contains(&B))
        changeToUnreachable(&*B.getFirstNonPHIIt(), /*PreserveLCSSA=*/true);
    if (!F.isDeclaration())
      EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
  }
  return PreservedAnalyses::none();
}

} // namespace vouch
