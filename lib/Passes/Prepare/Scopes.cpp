#include "Scopes.h"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

using Scope = const DILocalScope *;

Scope blockOf(const DILocalScope *S) {
  return dyn_cast<DILexicalBlock>(S->getNonLexicalBlockFileScope());
}

Scope parentOf(Scope S) { return blockOf(cast<DILexicalBlock>(S)->getScope()); }

Scope scopeOf(const DILocation *Location) { return blockOf(Location->getInlinedAtScope()); }

bool encloses(Scope Outer, Scope Inner) {
  while (Inner && Inner != Outer)
    Inner = parentOf(Inner);
  return Inner == Outer;
}

Scope commonScope(Scope A, Scope B) {
  while (!encloses(A, B))
    A = parentOf(A);
  return A;
}

/// The innermost block around all uses of \p Address, which is where a compound literal lives.
void widenToUses(const Value &Address, std::optional<Scope> &Home) {
  for (const User *U : Address.users()) {
    if (const DILocation *Location = cast<Instruction>(U)->getDebugLoc())
      Home = Home ? commonScope(*Home, scopeOf(Location)) : scopeOf(Location);
    else if (!isa<PHINode>(U))
      Home = nullptr;
    if (isa<GetElementPtrInst>(U))
      widenToUses(*U, Home);
  }
}

Scope homeOf(AllocaInst &Object) {
  // A variable that is returned by value lives in the result's slot, which the return reads.
  for (const User *U : Object.users())
    if (isa<ReturnInst>(cast<Instruction>(U)->getParent()->getTerminator()) && !isa<CallInst>(U) &&
        any_of(U->users(), IsaPred<ReturnInst>))
      return nullptr;
  for (const DbgVariableRecord *Declaration : findDVRDeclares(&Object))
    return scopeOf(Declaration->getDebugLoc());
  std::optional<Scope> Home;
  widenToUses(Object, Home);
  return Home.value_or(nullptr);
}

const DILocation *loopStart(const Instruction &I) {
  if (const MDNode *Loop = I.getMetadata(LLVMContext::MD_loop))
    for (const MDOperand &Operand : Loop->operands())
      if (const auto *Start = dyn_cast<DILocation>(Operand))
        return Start;
  return nullptr;
}

} // namespace

ScopeWalk::ScopeWalk(Function &F, ArrayRef<AllocaInst *> All) : F(F), Objects(from_range, All) {
  if (!F.hasFnAttribute(SourceAttribute) && !F.hasOptNone())
    return;
  for (AllocaInst *Object : All)
    if (Scope Home = homeOf(*Object)) {
      Homes[Object] = Home;
      Residents[Home].push_back(Object);
    }
}

ScopeWalk::Scope ScopeWalk::holderOf(Scope Inner) const {
  while (Inner && !Residents.contains(Inner))
    Inner = parentOf(Inner);
  return Inner;
}

SmallVector<ScopeWalk::Sighting> ScopeWalk::sightings(BasicBlock &Block) const {
  SmallVector<Sighting> Found;
  for (Instruction &I : make_range(Block.getFirstNonPHIIt(), Block.end())) {
    for (const DbgRecord &Record : I.getDbgRecordRange())
      Found.push_back({&I, holderOf(scopeOf(Record.getDebugLoc())), isa<DbgLabelRecord>(Record)});
    const DILocation *Location = I.getDebugLoc();
    if (const DILocation *Start = loopStart(I); Start || isa<ReturnInst>(I)) {
      Found.push_back({&I, Start ? holderOf(scopeOf(Start)) : nullptr, true});
      continue;
    }
    Scope Where = Location ? holderOf(scopeOf(Location)) : nullptr;
    bool IsCertain = false;
    if (const Value *Pointer = getLoadStorePointerOperand(&I))
      IsCertain = Location && (!isa<AllocaInst>(Pointer) || Objects.contains(Pointer));
    else if (isa<CallInst>(I))
      IsCertain = Location && (!isa<IntrinsicInst>(I) || isa<MemIntrinsic>(I));
    // Naming an object puts the code within the object's block, whatever its location says.
    for (const Value *Operand : I.operands())
      if (Scope Home = Homes.lookup(Operand); Home && !encloses(Home, Where))
        Where = Home;
    if (Where || IsCertain)
      Found.push_back({&I, Where, IsCertain});
  }
  return Found;
}

void ScopeWalk::move(Scope From, Scope To, Instruction &Before, Action Start, Action End) const {
  Scope Kept = commonScope(From, To);
  for (Scope Left = From; Left != Kept; Left = parentOf(Left))
    for (AllocaInst *Object : Residents.lookup(Left))
      End(*Object, Before);
  for (Scope Entered = To; Entered != Kept; Entered = parentOf(Entered))
    for (AllocaInst *Object : Residents.lookup(Entered))
      Start(*Object, Before);
}

void ScopeWalk::run(Action Start, Action End) {
  if (Homes.empty())
    return;
  ReversePostOrderTraversal<Function *> Order(&F);
  DenseMap<BasicBlock *, Scope> AtEntry, AtExit;
  for (BasicBlock *Block : Order) {
    SmallVector<Sighting> Seen = sightings(*Block);
    Scope Current = nullptr;
    for (BasicBlock *Predecessor : predecessors(Block))
      if (AtExit.contains(Predecessor)) {
        Current = AtExit[Predecessor];
        break;
      }
    // At a join, objects that are live on some way in must not be made anew.
    if (Block->hasNPredecessorsOrMore(2) && !Seen.empty() &&
        (Seen.front().IsCertain || !encloses(Seen.front().Where, Current)))
      Current = Seen.front().Where;
    AtEntry[Block] = Current;
    for (auto [At, Where, IsCertain] : Seen)
      if (Where != Current && (IsCertain || !encloses(Where, Current)))
        move(std::exchange(Current, Where), Where, *At, Start, End);
    AtExit[Block] = Current;
  }
  for (BasicBlock *Block : Order) {
    Instruction *Branch = Block->getTerminator();
    for (unsigned I = 0; I < Branch->getNumSuccessors(); ++I) {
      Scope Target = AtEntry[Branch->getSuccessor(I)];
      if (Target == AtExit[Block])
        continue;
      BasicBlock *Edge =
          Branch->getNumSuccessors() == 1 ? Block : SplitKnownCriticalEdge(Branch, I);
      move(AtExit[Block], Target, *Edge->getTerminator(), Start, End);
    }
  }
}

} // namespace vouch::prepare
