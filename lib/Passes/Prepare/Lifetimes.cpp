// Turns each `alloca` whose address matters into `stack` where a lifetime starts and `release`
// where it ends. Each lifetime is a new object, so a pointer to an earlier one stays dead.
#include "Scopes.h"
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// A call of `alloca()` in the entry block looks static, but unlike a variable it has a location.
bool isDynamic(const AllocaInst &Object) {
  return !Object.getParent()->isEntryBlock() || !isa<ConstantInt>(Object.getArraySize()) ||
         (Object.getDebugLoc() && findDVRDeclares(const_cast<AllocaInst *>(&Object)).empty());
}

bool isScalarVariable(const AllocaInst &Object) {
  Type *T = Object.getAllocatedType();
  return (T->isIntOrPtrTy() || T->isFloatingPointTy()) && !Object.isArrayAllocation() &&
         all_of(Object.users(), [&](const User *U) {
           if (const auto *Store = dyn_cast<StoreInst>(U))
             return Store->getValueOperand() != &Object && getLoadStoreType(U) == T;
           return isa<LoadInst>(U) ? U->getType() == T
                                   : cast<Instruction>(U)->isLifetimeStartOrEnd();
         });
}

bool isIntrinsic(const Value *V, Intrinsic::ID Which) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->getIntrinsicID() == Which;
}

/// The `stacksave` that \p Restore goes back to. Clang keeps it in a variable.
const Instruction *saveOf(const IntrinsicInst &Restore) {
  const Value *Saved = Restore.getArgOperand(0);
  if (const auto *Load = dyn_cast<LoadInst>(Saved))
    for (const User *U : Load->getPointerOperand()->users())
      if (const auto *Store = dyn_cast<StoreInst>(U))
        Saved = Store->getValueOperand();
  return dyn_cast<Instruction>(Saved);
}

class FrameLowering {
public:
  FrameLowering(Function &F, const PrepareOptions &Options) : F(F), Options(Options) {}

  void run() {
    EliminateUnreachableBlocks(F);
    Returns = collect<ReturnInst>(F);
    copyByValueParameters();
    SmallVector<AllocaInst *> Fixed, Dynamic;
    for (AllocaInst *Object : collect<AllocaInst>(F)) {
      if (isDynamic(*Object))
        Dynamic.push_back(Object);
      else if (!isScalarVariable(*Object))
        Fixed.push_back(Object);
    }
    if (!Fixed.empty())
      lowerFixed(Fixed);
    if (!Dynamic.empty())
      lowerDynamic(Dynamic);
    for (IntrinsicInst *Call : collect<IntrinsicInst>(F))
      if (Call->isLifetimeStartOrEnd() || isIntrinsic(Call, Intrinsic::stacksave) ||
          isIntrinsic(Call, Intrinsic::stackrestore))
        replace(*Call, nullptr);
    promote(F, Slots);
  }

private:
  Instruction *entryPoint() const { return &*F.front().getFirstNonPHIOrDbgOrAlloca(); }

  void copyByValueParameters() {
    for (Argument &Parameter : F.args()) {
      if (!Parameter.hasByValAttr())
        continue;
      Builder B(entryPoint(), Options);
      B.SetCurrentDebugLocation({});
      AllocaInst *Copy = B.variable(Parameter.getParamByValType());
      Copy->setAlignment(std::max(Copy->getAlign(), Parameter.getParamAlign().valueOrOne()));
      Parameter.replaceAllUsesWith(Copy);
      B.CreateMemCpy(Copy, {}, &Parameter, {}, B.size(*Copy->getAllocationSize(B.layout())));
      Parameter.removeAttr(Attribute::ByVal);
    }
  }

  /// A variable for a pointer, which is null at first.
  AllocaInst *createSlot() {
    Builder B(&F.front().front(), Options);
    Slots.push_back(B.variable(B.getPtrTy()));
    return Slots.back();
  }

  /// Allocation never fails, so a size that does not fit the address space does not occur.
  static CallInst *allocate(Builder &B, AllocaInst &Object) {
    uint64_t Stride = B.layout().getTypeAllocSize(Object.getAllocatedType());
    Value *Size = B.CreateZExtOrTrunc(Object.getArraySize(), B.sizeType());
    if (Stride > 1)
      B.assume(B.CreateICmpULE(Size, B.size(B.sizeType()->getBitMask() / Stride)));
    if (Stride != 1)
      Size = B.CreateMul(Size, B.size(Stride));
    CallInst *Address = B.stack(Size, Object.getAlign());
    for (DbgVariableRecord *Declaration : findDVRDeclares(&Object)) {
      DbgVariableRecord *Copy = Declaration->clone();
      Copy->setRawLocation(ValueAsMetadata::get(Address));
      Address->getParent()->insertDbgRecordAfter(Copy, Address);
      Address->setDebugLoc(Declaration->getDebugLoc());
    }
    return Address;
  }

  static void erase(AllocaInst &Object, Value *Replacement) {
    for (DbgVariableRecord *Declaration : findDVRDeclares(&Object))
      Declaration->eraseFromParent();
    replace(Object, Replacement);
  }

  void lowerFixed(ArrayRef<AllocaInst *> Objects) {
    ScopeWalk Scopes(F, Objects);
    MapVector<AllocaInst *, AllocaInst *> SlotOf;
    std::optional<DominatorTree> Dominators;
    SmallVector<std::pair<AllocaInst *, Instruction *>> Marked;
    for (AllocaInst *Object : Objects) {
      if (Scopes.isScoped(*Object))
        SlotOf[Object] = createSlot();
      else
        Marked.emplace_back(Object, markedStart(*Object, Dominators));
    }
    Scopes.run(
        [&](AllocaInst &Object, Instruction &Before) {
          Builder B(&Before, Options);
          B.CreateStore(allocate(B, Object), SlotOf[&Object]);
        },
        [&](AllocaInst &Object, Instruction &Before) {
          Builder B(&Before, Options);
          B.release(B.CreateLoad(B.getPtrTy(), SlotOf[&Object]));
        });
    for (auto [Object, Slot] : SlotOf) {
      for (Use &U : make_early_inc_range(Object->uses())) {
        auto *At = cast<Instruction>(U.getUser());
        if (auto *Phi = dyn_cast<PHINode>(At))
          At = Phi->getIncomingBlock(U)->getTerminator();
        if (!At->isLifetimeStartOrEnd())
          U.set(new LoadInst(Object->getType(), Slot, "", At->getIterator()));
      }
      erase(*Object, nullptr);
    }
    for (auto [Object, Start] : Marked)
      lowerUnscoped(*Object, Start);
  }

  /// The one `lifetime.start` that precedes all uses of \p Object, if there is one.
  Instruction *markedStart(AllocaInst &Object, std::optional<DominatorTree> &Dominators) const {
    SmallVector<User *> Starts;
    for (User *U : Object.users())
      if (isIntrinsic(U, Intrinsic::lifetime_start))
        Starts.push_back(U);
    if (Starts.size() != 1)
      return nullptr;
    if (!Dominators)
      Dominators.emplace(F);
    auto *Start = cast<Instruction>(Starts.front());
    return all_of(Object.uses(),
                  [&](Use &U) { return U.getUser() == Start || Dominators->dominates(Start, U); })
               ? Start
               : nullptr;
  }

  void lowerUnscoped(AllocaInst &Object, Instruction *Start) {
    Builder B(Start ? Start : &Object, Options);
    CallInst *Address = allocate(B, Object);
    SmallVector<Instruction *> Ends;
    if (!Start)
      append_range(Ends, Returns);
    for (User *U : Object.users())
      if (Start && isIntrinsic(U, Intrinsic::lifetime_end))
        Ends.push_back(cast<Instruction>(U));
    for (Instruction *End : Ends)
      Builder(End, Options).release(Address);
    erase(Object, Address);
  }

  /// A variable-length array ends where its block restores the stack, and the result of `alloca()`
  /// where the function returns.
  void lowerDynamic(ArrayRef<AllocaInst *> Objects) {
    DominatorTree Dominators(F);
    std::vector<IntrinsicInst *> Restores = collect<IntrinsicInst>(F);
    erase_if(Restores, [](Value *V) { return !isIntrinsic(V, Intrinsic::stackrestore); });
    SmallVector<AllocaInst *> Accumulating;
    for (AllocaInst *Object : Objects) {
      SmallVector<Instruction *> Ends;
      bool IsArray = !F.getSubprogram() || !findDVRDeclares(Object).empty();
      for (IntrinsicInst *Restore : Restores)
        if (const Instruction *Save = saveOf(*Restore);
            IsArray && Save && Dominators.dominates(Save, Object) &&
            (F.getSubprogram() || Save->getParent() == Object->getParent()))
          Ends.push_back(Restore);
      if (Ends.empty() && repeats(*Object->getParent())) {
        Accumulating.push_back(Object);
        continue;
      }
      append_range(Ends, Returns);
      AllocaInst *Slot = createSlot();
      Builder B(Object, Options);
      CallInst *Address = allocate(B, *Object);
      B.CreateStore(Address, Slot);
      for (Instruction *End : Ends) {
        B.SetInsertPoint(End);
        B.release(B.CreateLoad(B.getPtrTy(), Slot));
        B.CreateStore(B.null(), Slot);
      }
      erase(*Object, Address);
    }
    for (AllocaInst *Object : Accumulating)
      lowerAccumulating(*Object);
  }

  static bool repeats(BasicBlock &Block) {
    for (BasicBlock *Later : depth_first(&Block))
      for (BasicBlock *Next : successors(Later))
        if (Next == &Block)
          return true;
    return false;
  }

  /// `alloca()` in a loop: the objects are kept in a list of (object, next) pairs.
  void lowerAccumulating(AllocaInst &Object) {
    AllocaInst *Head = createSlot();
    Builder B(&Object, Options);
    Type *Pointer = B.getPtrTy();
    CallInst *Address = allocate(B, Object);
    Value *Node = B.stack(B.size(2 * B.layout().getPointerSize()), Align(16));
    B.CreateStore(Address, Node);
    Value *Older = B.CreateLoad(Pointer, Head);
    B.CreateStore(Older, B.CreateConstGEP1_32(Pointer, Node, 1));
    B.CreateStore(Node, Head);
    erase(Object, Address);
    for (ReturnInst *Return : Returns) {
      B.SetInsertPoint(splitBefore(*Return));
      BasicBlock *Body = B.block(), *Test = B.block();
      B.CreateBr(Test);
      B.SetInsertPoint(Test);
      Node = B.CreateLoad(Pointer, Head);
      B.CreateCondBr(B.CreateIsNull(Node), Return->getParent(), Body);
      B.SetInsertPoint(Body);
      B.release(B.CreateLoad(Pointer, Node));
      B.CreateStore(B.CreateLoad(Pointer, B.CreateConstGEP1_32(Pointer, Node, 1)), Head);
      B.release(Node);
      B.CreateBr(Test);
    }
  }

  Function &F;
  const PrepareOptions &Options;
  std::vector<ReturnInst *> Returns;
  SmallVector<AllocaInst *> Slots;
};

} // namespace

void makeLifetimes(Module &M, const PrepareOptions &Options) {
  // Prepared IR knows no volatile or atomic accesses.
  for (Instruction *I : collect<Instruction>(M)) {
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      Load->setVolatile(false);
      Load->setAtomic(AtomicOrdering::NotAtomic);
    } else if (auto *Store = dyn_cast<StoreInst>(I)) {
      Store->setVolatile(false);
      Store->setAtomic(AtomicOrdering::NotAtomic);
    }
  }
  for (Function *F : definitions(M))
    FrameLowering(*F, Options).run();
}

} // namespace vouch::prepare
