// Lets `while (condition) pthread_cond_wait(...)` wait at most once each time the loop is entered.
//
// Between two waits the thread locks the mutex, reads, and unlocks it again. Leave all that out of
// an execution, and what remains is an execution with one longer wait. That holds unless another
// thread can tell that the mutex was held, or a deadlock depends on which wait a signal ended.
#include "Threads.h"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// Whether \p V is the same in each turn of a loop that writes nothing.
bool isFixed(const Value *V) {
  if (const auto *Load = dyn_cast<LoadInst>(V)) {
    const auto *Variable = dyn_cast<AllocaInst>(Load->getPointerOperand());
    return Variable && isAllocaPromotable(Variable);
  }
  return isa<GetElementPtrInst, CastInst>(V) ? all_of(cast<User>(V)->operand_values(), isFixed)
                                             : isa<Constant, Argument, AllocaInst>(V);
}

bool onlyWaits(const Loop &Around, const CallInst &Wait) {
  if (!Wait.use_empty() || !Wait.getNextNode()->isTerminator() || !all_of(Wait.args(), isFixed) ||
      Wait.getParent()->getSingleSuccessor() != Around.getHeader() ||
      !Around.getHeader()->phis().empty() || !Around.getLoopPredecessor())
    return false;
  for (const BasicBlock *Block : Around.blocks())
    for (const Instruction &I : *Block)
      if (&I != &Wait && !isa<LoadInst>(I) && I.mayWriteToMemory() &&
          primitiveOf(I) != Primitive::Check)
        return false;
  return true;
}

} // namespace

void boundWaitLoops(Module &M, const PrepareOptions &Options) {
  if (Options.enabled(CheckKind::Deadlock) || !isThreaded(M))
    return;
  for (StringRef Name :
       {"pthread_mutex_trylock", "pthread_mutex_timedlock", "mtx_trylock", "mtx_timedlock"})
    if (M.getFunction(Name))
      return;
  if (const Function *Destroy = M.getFunction("pthread_mutex_destroy");
      Destroy && !all_of(Destroy->users(), [](const User *U) { return U->use_empty(); }))
    return;
  for (CallInst *Wait : collect<CallInst>(M)) {
    const Function *Callee = calleeOf(*Wait);
    if (!Callee || !isModel(*Callee) ||
        !is_contained({"pthread_cond_wait", "cnd_wait"}, Callee->getName()))
      continue;
    LoopInfo Loops{DominatorTree(*Wait->getFunction())};
    const Loop *Around = Loops.getLoopFor(Wait->getParent());
    if (!Around || !onlyWaits(*Around, *Wait))
      continue;
    Builder B(Around->getLoopPredecessor()->getTerminator(), Options);
    AllocaInst *MayWait = B.variable(B.getInt1Ty());
    B.CreateStore(B.getTrue(), MayWait);
    B.SetInsertPoint(Wait);
    B.assume(B.CreateLoad(B.getInt1Ty(), MayWait));
    B.CreateStore(B.getFalse(), MayWait);
  }
}

} // namespace vouch::prepare
