// Turns atomic operations into atomic sections, and gives each thread its own copy of the
// thread-local variables. In a program without threads it only removes what the models say of them.
#include "Threads.h"
#include "vouch/Model/Cfa.h"
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

void removeThreadPrimitives(Module &M, const PrepareOptions &Options) {
  for (Function &F : M) {
    Primitive Which = primitiveOf(F);
    if (Which < Primitive::Yield || Which == Primitive::Blocked)
      continue;
    for (User *Call : make_early_inc_range(F.users())) {
      if (Which == Primitive::ThreadExit)
        Builder(cast<Instruction>(Call), Options).checkLeaks(false);
      replace(*cast<Instruction>(Call), nullptr);
    }
  }
}

/// The weakest order that \p I asks for.
AtomicOrdering orderOf(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->getOrdering();
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getOrdering();
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOrdering();
  const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
  if (!Exchange)
    return AtomicOrdering::NotAtomic;
  return Exchange->getSuccessOrdering() == AtomicOrdering::SequentiallyConsistent
             ? Exchange->getFailureOrdering()
             : Exchange->getSuccessOrdering();
}

void enclose(Instruction &I, AtomicOrdering Order, const PrepareOptions &Options) {
  Builder B(&I, Options);
  if (Order != AtomicOrdering::SequentiallyConsistent && !Options.Competition)
    doubt(B, Twine("an atomic access with the order '") +
                 (Order == AtomicOrdering::Monotonic ? "relaxed" : toIRString(Order)) +
                 "', which is weaker than sequential consistency");
  emitMarker(B, Primitive::AtomicBegin);
  B.SetInsertPoint(I.getNextNode());
  emitMarker(B, Primitive::AtomicEnd);
}

void markAtomicSections(Function &F, const PrepareOptions &Options) {
  bool IsAtomic = F.getName().starts_with("__VERIFIER_atomic_");
  for (Instruction *I : collect<Instruction>(F)) {
    Builder B(I, Options);
    const auto *Call = dyn_cast<CallInst>(I);
    StringRef Callee = Call && calleeOf(*Call) ? calleeOf(*Call)->getName() : "";
    if (AtomicOrdering Order = orderOf(*I); Order != AtomicOrdering::NotAtomic) {
      enclose(*I, Order, Options);
    } else if (Callee == "__VERIFIER_atomic_begin" || Callee == "__VERIFIER_atomic_end") {
      emitMarker(B, Callee.ends_with("end") ? Primitive::AtomicEnd : Primitive::AtomicBegin);
      replace(*I, nullptr);
    } else if (Callee.contains("longjmp") && calleeOf(*Call)->isDeclaration()) {
      // The state of a jump in progress is kept in globals.
      replaceUnsupported(*I, "longjmp in a program with threads", Options);
    } else if (IsAtomic && isa<ReturnInst>(I)) {
      emitMarker(B, Primitive::AtomicEnd);
    }
  }
  if (IsAtomic) {
    Builder B(&*F.front().getFirstNonPHIOrDbgOrAlloca(), Options);
    emitMarker(B, Primitive::AtomicBegin);
  }
}

/// The first thread keeps the variable itself, and the others make a copy when they start.
void localise(GlobalVariable &Variable, const PrepareOptions &Options) {
  Module &M = *Variable.getParent();
  SmallVector<Instruction *> Addresses;
  bool IsRead = false;
  for (User *U : Variable.users()) {
    auto *Call = dyn_cast<IntrinsicInst>(U);
    if (Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address) {
      Addresses.push_back(Call);
      IsRead |= any_of(Call->uses(), [](const Use &By) {
        return !isa<StoreInst>(By.getUser()) || By.getOperandNo() == 0;
      });
    } else if (auto *Direct = dyn_cast<Instruction>(U)) {
      Builder(&*Direct->getParent()->getFirstInsertionPt(), Options)
          .unsupported("a use of a thread-local variable without llvm.threadlocal.address");
    }
  }
  if (!IsRead && !tracksPointers(Options)) {
    for (Instruction *Address : Addresses)
      for (User *Store : make_early_inc_range(Address->users()))
        cast<Instruction>(Store)->eraseFromParent();
    return;
  }

  Type *T = Variable.getValueType();
  auto *TableType = ArrayType::get(Variable.getType(), MaxThreads);
  SmallVector<Constant *, MaxThreads> Entries(MaxThreads, &Variable);
  auto *Table =
      new GlobalVariable(M, TableType, false, GlobalValue::InternalLinkage,
                         ConstantArray::get(TableType, Entries), CopiesPrefix + Variable.getName());
  auto *Initial = new GlobalVariable(M, T, true, GlobalValue::InternalLinkage,
                                     Variable.hasInitializer() ? Variable.getInitializer()
                                                               : UndefValue::get(T));
  auto OwnEntry = [&](Builder &B) {
    Value *Self = emitPrimitive(B, Primitive::Self, B.getInt32Ty());
    return B.CreateGEP(B.getPtrTy(), Table, B.CreateURem(Self, B.getInt32(MaxThreads)));
  };
  for (Instruction *Address : Addresses) {
    Builder B(Address, Options);
    replace(*Address, B.CreateLoad(B.getPtrTy(), OwnEntry(B)));
  }
  for (Function &Body : make_filter_range(M, isThreadBody)) {
    Builder B(&*Body.front().getFirstNonPHIOrDbgOrAlloca(), Options);
    AllocaInst *Copy = B.variable(T);
    Copy->setAlignment(std::max(Copy->getAlign(), Variable.getAlign().valueOrOne()));
    B.CreateMemCpy(Copy, {}, Initial, {}, B.size(B.layout().getTypeAllocSize(T)));
    B.CreateStore(Copy, OwnEntry(B));
  }
}

} // namespace

void lowerThreads(Module &M, const PrepareOptions &Options) {
  if (!isThreaded(M))
    return removeThreadPrimitives(M, Options);
  for (Function *F : definitions(M))
    markAtomicSections(*F, Options);
  for (GlobalVariable &Variable : M.globals())
    if (Variable.isThreadLocal())
      localise(Variable, Options);
}

} // namespace vouch::prepare
