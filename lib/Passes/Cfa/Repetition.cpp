#include "Repetition.h"
#include "vouch/Passes/Intrinsics.h"
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace vouch {

Repetition::Repetition(const Module &M) : IsThreaded(isThreaded(M)) {
  for (const Function &F : M)
    if (!F.isDeclaration())
      for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
        if (Component.hasCycle())
          InLoop.insert_range(*Component);
  CallGraph Calls(const_cast<Module &>(M));
  if (const Function *Start = M.getFunction(StartFunction))
    for (auto Component = scc_begin(Calls[Start]); !Component.isAtEnd(); ++Component)
      if (Component.hasCycle())
        for (const CallGraphNode *Member : *Component)
          Recursive.insert(Member->getFunction());
}

bool Repetition::runsAtMostOnce(const Instruction &I) const {
  SmallPtrSet<const Function *, 8> Seen;
  for (const Instruction *At = &I; !InLoop.contains(At->getParent());) {
    const Function *F = At->getFunction();
    auto Callers = make_filter_range(F->uses(), [](const Use &U) {
      const auto *Call = dyn_cast<CallInst>(U.getUser());
      return Call && Call->isCallee(&U);
    });
    if (Callers.empty())
      return true;
    if (!hasSingleElement(Callers) || !Seen.insert(F).second)
      return false;
    At = cast<Instruction>(Callers.begin()->getUser());
  }
  return false;
}

/// Whether every use of \p Pointer sees the latest object of its allocation.
static bool isOnlyAccessed(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const auto *By = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(By))
      return isOnlyAccessed(*By);
    if (const auto *Call = dyn_cast<CallInst>(By))
      return Call->getCalledFunction()->isDeclaration();
    return isa<LoadInst, ICmpInst>(By) ||
           (isa<StoreInst>(By) && U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// Whether the object is released on every path to the next allocation or a return.
static bool isReleasedInTime(const CallInst &Allocation) {
  const BasicBlock *Start = Allocation.getParent();
  SmallPtrSet<const BasicBlock *, 16> Stops;
  for (const User *U : Allocation.users())
    if (primitiveOf(*cast<Instruction>(U)) == Primitive::Release)
      Stops.insert(cast<Instruction>(U)->getParent());
  if (!Stops.insert(Start).second)
    return true;
  for (SmallVector<const BasicBlock *, 16> Work = {Start}; !Work.empty();) {
    const BasicBlock *Block = Work.pop_back_val();
    if (isa<ReturnInst>(Block->getTerminator()) || is_contained(successors(Block), Start))
      return false;
    for (const BasicBlock *Next : successors(Block))
      if (Stops.insert(Next).second)
        Work.push_back(Next);
  }
  return true;
}

bool Repetition::canReuseObject(const CallInst &Allocation, bool DanglingMatters) const {
  const Function &F = *Allocation.getFunction();
  // Several threads may be in one function at once.
  if (Recursive.contains(&F) || (IsThreaded && !runsAtMostOnce(F.front().front())))
    return false;
  return isOnlyAccessed(Allocation) ||
         (!DanglingMatters && !IsThreaded && isReleasedInTime(Allocation));
}

} // namespace vouch
