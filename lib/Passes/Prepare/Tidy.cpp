// The allow-listed clean-up: folding, unreachable and dead code, straight-line blocks, and globals
// that are never written. None of it relies on the absence of undefined behaviour.
#include "Fold.h"
#include "Hooks.h"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// A round is linear. Each one after the first only gains what a removed edge has made constant.
constexpr unsigned MaxRounds = 8;

/// Makes \p Block go on to \p Only alone, or nowhere, from \p From on.
void cutOff(Instruction &From, BasicBlock *Only) {
  BasicBlock *Block = From.getParent();
  bool IsKept = false;
  for (BasicBlock *Successor : successors(Block))
    if (Successor != Only || std::exchange(IsKept, true))
      Successor->removePredecessor(Block, true);
  IRBuilder<> B(&From);
  Instruction *End = Only ? static_cast<Instruction *>(B.CreateBr(Only)) : B.CreateUnreachable();
  while (&Block->back() != End) {
    Block->back().dropDbgRecords();
    replace(Block->back(), nullptr);
  }
}

/// Returns whether the block lost a successor.
bool foldBlock(BasicBlock &Block, const DataLayout &Layout) {
  for (Instruction &I : make_early_inc_range(Block)) {
    if (Value *Same = fold(I, Layout); Same && Same != &I) {
      replace(I, Same);
    } else if (hasNoEffect(I)) {
      I.eraseFromParent();
    } else if (alwaysStops(I) && !isa<UnreachableInst>(I.getNextNode())) {
      cutOff(*I.getNextNode(), nullptr);
      return true;
    }
  }
  Instruction &Terminator = *Block.getTerminator();
  BasicBlock *Only = successorFor(Terminator, conditionOf(Terminator));
  if (Only)
    cutOff(Terminator, Only);
  return Only;
}

/// Returns whether another round may find more.
bool foldFunction(Function &F) {
  bool Changed = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    // Cutting a dead block off at once lets the phis that it feeds fold in this round.
    if (!Block->isEntryBlock() && pred_empty(Block))
      cutOff(*Block->getTerminator(), nullptr);
    else
      Changed |= foldBlock(*Block, F.getDataLayout());
  }
  return EliminateUnreachableBlocks(F, nullptr, true) || Changed;
}

bool isNeeded(const Instruction &I) {
  if (!isa<CallInst>(I))
    return I.isTerminator() || isa<StoreInst>(I);
  if (isa<IntrinsicInst>(I))
    return isa<MemIntrinsic>(I);
  return !answerHook(I) &&
         !is_contained({Primitive::Readable, Primitive::Writable, Primitive::Freeable,
                        Primitive::Remaining, Primitive::Allocated, Primitive::Lost},
                       primitiveOf(I));
}

/// A pointer in a variable keeps its object from being lost, even if it is never read again.
bool holdsVariable(Instruction &I) {
  SmallVector<DbgVariableRecord *, 1> Records;
  findDbgValues(&I, Records);
  return I.getType()->isPointerTy() && !Records.empty();
}

void removeDeadCode(Function &F, const PrepareOptions &Options) {
  bool TracksLeaks = tracksPointers(Options);
  // A read can race even if nothing uses its value.
  bool FindsRaces = Options.enabled(CheckKind::Race);
  DenseSet<Instruction *> Live;
  SmallVector<Instruction *> Pending;
  for (Instruction &I : instructions(F))
    if (isNeeded(I) || (FindsRaces && isa<LoadInst>(I)) || (TracksLeaks && holdsVariable(I))) {
      Live.insert(&I);
      Pending.push_back(&I);
    }
  while (!Pending.empty())
    for (Value *Operand : Pending.pop_back_val()->operands())
      if (auto *Definition = dyn_cast<Instruction>(Operand);
          Definition && Live.insert(Definition).second)
        Pending.push_back(Definition);
  for (Instruction &I : instructions(F))
    if (!Live.contains(&I)) {
      I.dropAllReferences();
      Pending.push_back(&I);
    }
  for (Instruction *Dead : Pending)
    Dead->eraseFromParent();
}

void mergeBlocks(Function &F) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    MergeBlockIntoPredecessor(Block);
}

bool isOnlyRead(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const User *By = U.getUser();
    if (isa<GEPOperator>(By))
      return isOnlyRead(*By);
    if (isa<MemTransferInst>(By))
      return U.getOperandNo() == 1;
    const auto *I = dyn_cast<Instruction>(By);
    return I && (isa<LoadInst, ICmpInst>(I) || primitiveOf(*I) == Primitive::Readable);
  });
}

} // namespace

void tidy(Module &M, const PrepareOptions &Options) {
  for (GlobalVariable &Global : M.globals()) {
    Global.removeDeadConstantUsers();
    if (!Global.isConstant() && Global.hasInitializer() && isOnlyRead(Global))
      Global.setConstant(true);
  }
  for (Function *F : definitions(M)) {
    for (unsigned Round = 0; Round < MaxRounds && foldFunction(*F); ++Round)
      ;
    removeDeadCode(*F, Options);
    mergeBlocks(*F);
  }
}

} // namespace vouch::prepare
