// Lowers computed goto to a switch, and `setjmp` and `longjmp` to early returns.
//
// `setjmp` writes the number of its activation and of its call site to the buffer. `longjmp` copies
// them to globals. After each call that may jump, a function that finds a jump under way either
// resumes at its own `setjmp` or returns, which ends the lifetimes in its frame as usual.
#include "Rewrite.h"
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// A label's address is its number, from one up.
void lowerComputedGoto(Module &M, const PrepareOptions &Options) {
  DenseMap<BasicBlock *, ConstantInt *> Numbers;
  IntegerType *Size = M.getDataLayout().getIntPtrType(M.getContext());
  for (Function &F : M)
    for (BasicBlock &Block : F)
      if (BlockAddress *Address = BlockAddress::lookup(&Block)) {
        ConstantInt *Number = ConstantInt::get(Size, Numbers.size() + 1);
        Numbers[&Block] = Number;
        Address->replaceAllUsesWith(ConstantExpr::getIntToPtr(Number, Address->getType()));
        Address->destroyConstant();
      }
  for (IndirectBrInst *Jump : collect<IndirectBrInst>(M)) {
    Builder B(Jump, Options);
    BasicBlock *Invalid = B.block();
    SwitchInst *Choice = B.CreateSwitch(B.CreatePtrToInt(Jump->getAddress(), Size), Invalid);
    SmallPtrSet<BasicBlock *, 16> Seen;
    for (BasicBlock *Label : successors(Jump)) {
      if (Numbers.contains(Label) && Seen.insert(Label).second)
        Choice->addCase(Numbers[Label], Label);
      else
        Label->removePredecessor(Jump->getParent(), true);
    }
    // Clang funnels every computed goto of a function through one block without a location.
    if (BasicBlock *Funnel = Jump->getParent(); !Jump->getDebugLoc() && !pred_empty(Funnel))
      B.SetCurrentDebugLocation((*pred_begin(Funnel))->getTerminator()->getDebugLoc());
    B.SetInsertPoint(Invalid);
    B.check(B.getFalse(),
            Options.enabled(CheckKind::Deref) ? CheckKind::Deref : CheckKind::Unsupported,
            "goto through a pointer to no label");
    B.CreateUnreachable();
    Jump->eraseFromParent();
  }
}

bool callsLibrary(const CallInst &Call, StringRef Part, unsigned Arguments) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->isDeclaration() && Callee->getName().contains(Part) &&
         Call.arg_size() >= Arguments && Call.getArgOperand(0)->getType()->isPointerTy();
}
bool isSetjmp(const CallInst &Call) { return callsLibrary(Call, "setjmp", 1); }
bool isLongjmp(const CallInst &Call) { return callsLibrary(Call, "longjmp", 2); }

/// Puts the values whose definitions no longer dominate their uses into variables.
void repairDominance(Function &F) {
  EliminateUnreachableBlocks(F);
  DominatorTree Dominators(F);
  for (Instruction *I : collect<Instruction>(F))
    if (any_of(I->uses(), [&](const Use &U) { return !Dominators.dominates(I, U); }))
      DemoteRegToStack(*I);
}

class LongJumpLowering {
public:
  LongJumpLowering(Module &M, const PrepareOptions &Options) : M(M), Options(Options) {}

  void run() {
    SetVector<Function *> Affected;
    for (CallInst *Call : collect<CallInst>(M)) {
      if (isLongjmp(*Call))
        MayJump.insert(Call->getFunction());
      if (isSetjmp(*Call))
        Affected.insert(Call->getFunction());
    }
    for (size_t I = 0; I < MayJump.size(); ++I)
      for (Use &U : MayJump[I]->uses())
        if (auto *Call = dyn_cast<CallInst>(U.getUser()); Call && Call->isCallee(&U))
          MayJump.insert(Call->getFunction());
    Affected.insert_range(MayJump);
    if (Affected.empty())
      return;
    for (GlobalVariable **Global : {&Activations, &TargetActivation, &TargetSite, &PassedValue})
      *Global = new GlobalVariable(M, Number, false, GlobalValue::InternalLinkage,
                                   ConstantInt::get(Number, 0), "__vouch_jump");
    for (Function *F : Affected)
      lower(*F);
  }

private:
  /// What one function needs to resume at its `setjmp` calls.
  struct Frame {
    Value *Activation = nullptr;
    SmallVector<BasicBlock *> Landings;
    BasicBlock *Leave = nullptr;
  };

  Value *siteField(Builder &B, Value *Buffer) const {
    return B.CreateConstGEP1_32(Number, Buffer, 1);
  }

  void lower(Function &F) {
    std::vector<CallInst *> Calls = collect<CallInst>(F);
    Frame Own;
    for (CallInst *&Call : Calls)
      if (isSetjmp(*Call))
        lowerSetjmp(*std::exchange(Call, nullptr), Own);
    Own.Leave = BasicBlock::Create(M.getContext(), "", &F);
    Builder B(Own.Leave, Options);
    if (F.getName() == StartFunction)
      B.unsupported("a longjmp to a function that has returned");
    Type *Result = F.getReturnType();
    B.CreateRet(Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
    for (CallInst *Call : Calls) {
      if (!Call || !(isLongjmp(*Call) || MayJump.contains(calleeOf(*Call))))
        continue;
      Instruction *Next = Call->getNextNode();
      if (isLongjmp(*Call))
        lowerLongjmp(*Call);
      dispatchBefore(*Next, Own);
    }
    repairDominance(F);
  }

  void lowerSetjmp(CallInst &Call, Frame &Own) {
    if (!Own.Activation) {
      Builder B(&*Call.getFunction()->front().getFirstNonPHIOrDbgOrAlloca(), Options);
      B.SetCurrentDebugLocation({});
      Own.Activation = B.CreateAdd(B.CreateLoad(Number, Activations), B.getInt32(1));
      B.CreateStore(Own.Activation, Activations);
    }
    BasicBlock *Direct = splitBefore(Call);
    Builder B(Direct, Options);
    B.SetCurrentDebugLocation(Call.getDebugLoc());
    B.CreateStore(Own.Activation, Call.getArgOperand(0));
    B.CreateStore(B.getInt32(Own.Landings.size()), siteField(B, Call.getArgOperand(0)));
    B.CreateBr(Call.getParent());

    Own.Landings.push_back(B.block());
    B.SetInsertPoint(Own.Landings.back());
    Value *Passed = B.CreateLoad(Number, PassedValue);
    B.CreateStore(B.getInt32(0), PassedValue);
    B.CreateBr(Call.getParent());

    B.SetInsertPoint(&Call);
    PHINode *Result = B.CreatePHI(Number, 2);
    Result->addIncoming(B.getInt32(0), Direct);
    Result->addIncoming(Passed, Own.Landings.back());
    replace(Call, B.convert(Result, Call.getType()));
  }

  /// The value passed is never zero, so it also says that a jump is under way.
  void lowerLongjmp(CallInst &Call) {
    Builder B(&Call, Options);
    B.CreateStore(B.CreateLoad(Number, Call.getArgOperand(0)), TargetActivation);
    B.CreateStore(B.CreateLoad(Number, siteField(B, Call.getArgOperand(0))), TargetSite);
    Value *Passed = B.convert(Call.getArgOperand(1), Number);
    B.CreateStore(Passed ? B.CreateSelect(B.CreateIsNull(Passed), B.getInt32(1), Passed)
                         : B.getInt32(1),
                  PassedValue);
    replace(Call, nullptr);
  }

  /// The code has no location, so that it does not count as leaving a scope.
  void dispatchBefore(Instruction &Next, const Frame &Own) {
    Builder B(splitBefore(Next), Options);
    BasicBlock *Jumping = Own.Activation ? B.block() : Own.Leave;
    B.CreateCondBr(B.CreateIsNull(B.CreateLoad(Number, PassedValue)), Next.getParent(), Jumping);
    if (!Own.Activation)
      return;
    B.SetInsertPoint(Jumping);
    Value *IsOwn = B.CreateICmpEQ(B.CreateLoad(Number, TargetActivation), Own.Activation);
    Value *Site =
        B.CreateSelect(IsOwn, B.CreateLoad(Number, TargetSite), B.getInt32(Own.Landings.size()));
    SwitchInst *Choice = B.CreateSwitch(Site, Own.Leave);
    for (auto [Index, Landing] : enumerate(Own.Landings))
      Choice->addCase(B.getInt32(Index), Landing);
  }

  Module &M;
  const PrepareOptions &Options;
  IntegerType *Number = Type::getInt32Ty(M.getContext());
  SetVector<Function *> MayJump;
  GlobalVariable *Activations = nullptr;
  GlobalVariable *TargetActivation = nullptr;
  GlobalVariable *TargetSite = nullptr;
  GlobalVariable *PassedValue = nullptr;
};

} // namespace

void lowerJumps(Module &M, const PrepareOptions &Options) {
  lowerComputedGoto(M, Options);
  LongJumpLowering(M, Options).run();
}

} // namespace vouch::prepare
