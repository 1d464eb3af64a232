#include "Context.h"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace vouch::prepare {

Function *procedureOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? calleeOf(*Call) : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

Mutex fixedAddressOf(const Value &Pointer, const DataLayout &Layout) {
  APInt Offset(Layout.getPointerSizeInBits(), 0);
  const Value *Base = Pointer.stripAndAccumulateConstantOffsets(Layout, Offset, true);
  return {dyn_cast<GlobalVariable>(Base), Offset.getSExtValue()};
}

void Context::pass(const Instruction &I) {
  Primitive Which = primitiveOf(I);
  if (Which == Primitive::AtomicBegin) {
    ++Depth;
  } else if (Which == Primitive::AtomicEnd) {
    Depth -= Depth > 0;
  } else if (Which == Primitive::Locked || Which == Primitive::Unlocking) {
    Mutex Named = fixedAddressOf(*I.getOperand(0), I.getDataLayout());
    erase(Held, Named);
    if (Which == Primitive::Locked && Named.first)
      Held.push_back(Named);
  } else if (procedureOf(I)) {
    IsConcurrent = true;
  }
}

Contexts::Contexts(Module &M, const PrepareOptions &Options) : Options(Options) {
  // The copies are made first, since the analysis redirects the calls in what it has seen.
  for (Function *F : definitions(M))
    if (!isThreadBody(*F) && any_of(F->users(), IsaPred<CallInst>)) {
      ValueToValueMapTy Copied;
      AtomicCopies[F] = CloneFunction(F, Copied);
    }
  Entries.insert({M.getFunction(StartFunction), Context()});
  for (size_t Next = 0; Next < Entries.size(); ++Next) {
    auto [F, AtEntry] = Entries.begin()[Next];
    analyse(*F, AtEntry);
  }
  prune(M, Options);
}

bool Contexts::join(BasicBlock &From, BasicBlock &To, const Context &Arriving) {
  auto [Entry, IsNew] = Starts.try_emplace(&To, Arriving);
  Context &Known = Entry->second, Before = Known;
  if (Known.Depth != Arriving.Depth) {
    Unbalanced.insert({&From, &To});
    return false;
  }
  Known.IsConcurrent |= Arriving.IsConcurrent;
  erase_if(Known.Held, [&](const Mutex &Each) { return !is_contained(Arriving.Held, Each); });
  return IsNew || Known != Before;
}

void Contexts::resolveCall(CallInst &Call, const Context &Before) {
  Function *Callee = calleeOf(Call);
  bool IsAtomic = Before.Depth > 0 && !isThreadBody(*Callee);
  if (IsAtomic)
    Call.setCalledFunction(AtomicCopies.at(Callee));
  Entries.insert({calleeOf(Call), {.Depth = IsAtomic, .IsConcurrent = true}});
}

void Contexts::analyse(Function &F, const Context &AtEntry) {
  constexpr StringLiteral Complaint = "atomic sections that do not balance";
  ReversePostOrderTraversal<Function *> Order(&F);
  Starts[&F.front()] = AtEntry;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *Block : Order) {
      Context Now = Starts.at(Block);
      for (const Instruction &I : *Block)
        Now.pass(I);
      for (BasicBlock *Next : successors(Block))
        Changed |= join(*Block, *Next, Now);
    }

  for (BasicBlock *Block : Order) {
    Context Now = Starts.at(Block);
    for (Instruction &I : *Block) {
      if (procedureOf(I))
        resolveCall(cast<CallInst>(I), Now);
      bool Leaves = isa<ReturnInst>(I)
                        ? Now.Depth != AtEntry.Depth
                        : primitiveOf(I) == Primitive::AtomicEnd && Now.Depth == 1 &&
                              AtEntry.Depth == 1 && !isa<UnreachableInst>(Block->getTerminator());
      if (Leaves && !isThreadBody(F) && F.getName() != StartFunction)
        Builder(&I, Options).unsupported(Complaint);
      Now.pass(I);
    }
  }
  for (auto [From, To] : Unbalanced.takeVector()) {
    BasicBlock *Stop = BasicBlock::Create(F.getContext(), "", &F);
    Builder B(Stop, Options);
    B.SetCurrentDebugLocation(From->getTerminator()->getDebugLoc());
    B.unsupported(Complaint);
    B.CreateUnreachable();
    for (BasicBlock *Next : successors(From))
      if (Next == To)
        To->removePredecessor(From, /*KeepOneInputPHIs=*/true);
    From->getTerminator()->replaceSuccessorWith(To, Stop);
    Starts[Stop] = {.Depth = 1};
  }
}

void Contexts::forEach(function_ref<void(Instruction &, const Context &)> Visit) const {
  for (Function *F : Entries.keys())
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(F)) {
      Context Now = Starts.at(Block);
      for (Instruction &I : *Block) {
        Visit(I, Now);
        Now.pass(I);
      }
    }
}

} // namespace vouch::prepare
