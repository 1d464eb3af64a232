// Puts in the yields and the race check, and removes what only served to place them.
#include "Yields.h"
#include "vouch/Passes/BuildCfa.h"
#include "vouch/Passes/LibraryCalls.h"
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// Returning from the entry function ends all threads, so none sees its variables die.
bool endsWithProgram(CallInst &Release, const PrepareOptions &Options) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Release.getArgOperand(0), Objects);
  auto IsOfEntry = [&](const Value *Object) {
    const auto *Made = dyn_cast<Instruction>(Object);
    if (!Made || primitiveOf(*Made) != Primitive::Stack)
      return isa<ConstantPointerNull>(Object);
    const DIVariable *Variable = declarationOf(*Made);
    return !Variable || Variable->getScope()->getName() == Options.Entry;
  };
  auto Accesses = [](const Instruction &I) {
    return isa<LoadInst, StoreInst>(I) || procedureOf(I);
  };
  BasicBlock *Own = Release.getParent();
  if (!all_of(Objects, IsOfEntry))
    return false;
  for (BasicBlock *Later : depth_first(Own))
    if (std::any_of(Later == Own ? Release.getIterator() : Later->begin(), Later->end(), Accesses))
      return false;
  return true;
}

/// A thread that exits loses the variables of the calls that were inlined into its function.
void releaseFrames(CallInst &Exit, ArrayRef<CallInst *> Calls, const PrepareOptions &Options) {
  DominatorTree Dominators(*Exit.getFunction());
  Builder B(&Exit, Options);
  for (CallInst *Call : Calls)
    if (primitiveOf(*Call) == Primitive::Stack && declarationOf(*Call) &&
        Dominators.dominates(Call, &Exit))
      B.release(Call);
  const Function *Heap = B.module().getFunction("__vouch_heap");
  if (Options.enabled(CheckKind::Leak) && Heap && !isThreadBody(*Exit.getFunction()))
    doubt(B, "the search for leaks after the first thread has exited");
}

void adjustLifetimes(Module &M, const PrepareOptions &Options) {
  for (Function *F : definitions(M)) {
    std::vector<CallInst *> Calls = collect<CallInst>(*F), Final;
    for (CallInst *Call : Calls) {
      Primitive Which = primitiveOf(*Call);
      if (Which == Primitive::ThreadExit)
        releaseFrames(*Call, Calls, Options);
      else if (Which == Primitive::Release && F->getName() == StartFunction &&
               endsWithProgram(*Call, Options))
        Final.push_back(Call);
    }
    for (CallInst *Release : Final)
      Release->eraseFromParent();
  }
}

/// Two accesses race if one thread is about to make the first when another makes the second. So a
/// thread may stop for good before a plain access of the watched byte, leaving a flag, and any
/// access of that byte then checks the flags.
void checkRaces(Module &M, ArrayRef<Conflicts::RaceCandidate> Candidates,
                const PrepareOptions &Options) {
  for (const auto &[At, Pointer, Size, Writes, Region, Role] : Candidates) {
    Builder B(At, Options);
    auto Flag = [&, In = Region](bool ForWrite) {
      std::string Name = (ForWrite ? "__vouch_will_write." : "__vouch_will_read.") + utostr(In);
      GlobalVariable *Made = M.getOrInsertGlobal(Name, B.getInt8Ty());
      Made->setInitializer(B.getInt8(0));
      return Made;
    };
    auto IsSet = [&](bool ForWrite) {
      return B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Flag(ForWrite)));
    };
    Value *IsWatched = emitPrimitive(B, Primitive::Watched, B.getInt1Ty(),
                                     {Pointer, B.CreateZExtOrTrunc(Size, B.sizeType())});
    Value *IsOpposed = Role.ChecksWrites ? IsSet(true) : B.getFalse();
    if (Role.ChecksReads)
      IsOpposed = B.CreateOr(IsSet(false), IsOpposed);
    if (Role.checks())
      B.check(B.CreateNot(B.CreateAnd(IsWatched, IsOpposed)), CheckKind::Race,
              Writes ? "a write races with another thread's access"
                     : "a read races with another thread's write");
    if (!Role.Waits)
      continue;
    Value *Stops = B.CreateAnd(IsWatched, B.arbitrary(B.getInt1Ty(), ScheduleLabel));
    B.SetInsertPoint(SplitBlockAndInsertIfThen(Stops, At, /*Unreachable=*/true));
    B.SetCurrentDebugLocation(At->getDebugLoc());
    // Without a position the flag stays out of traces.
    B.CreateStore(B.getInt8(1), Flag(Writes))->setDebugLoc({});
    setLabel(*emitPrimitive(B, Primitive::Blocked, B.getVoidTy(), Pointer),
             Writes ? "write" : "read");
    emitMarker(B, Primitive::Yield);
  }
}

} // namespace

void placeSwitchPoints(Module &M, const PrepareOptions &Options) {
  if (count_if(M, [](const Function &F) {
        return primitiveOf(F) >= Primitive::Yield && primitiveOf(F) != Primitive::Blocked;
      }) == 0)
    return;
  adjustLifetimes(M, Options);
  Contexts Known(M, Options);
  Conflicts Found = findConflicts(M, Known);
  // Inlining may have shown that no spawn is reached.
  if (isThreaded(M)) {
    for (Instruction *Before : planYields(Known, Found, Options)) {
      Builder B(Before, Options);
      emitMarker(B, Primitive::Yield);
    }
    if (Options.enabled(CheckKind::Race))
      checkRaces(M, Found.Racing, Options);
  }
  for (CallInst *Call : collect<CallInst>(M))
    if (Primitive Which = primitiveOf(*Call);
        Which >= Primitive::AtomicBegin || (Which == Primitive::Self && !isThreaded(M)))
      replace(*Call, nullptr);
  prune(M, Options);
}

} // namespace vouch::prepare
