// The elements of a program are read off its unoptimised IR, in which each assignment is still a
// store and each condition a branch. What shares a position, as in a macro's body, is one element.
#include "vouch/Passes/MarkElements.h"
#include "Rewrite.h"
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace vouch {
namespace {

using namespace prepare;

/// No name in C has a space.
constexpr StringLiteral SwitchLabel = "switch ";
constexpr StringLiteral UnreachableAssertion = "this assertion cannot be reached";

SourcePosition placeOf(const Instruction &I) { return positionOf(userLocation(I.getDebugLoc())); }

/// The blocks whose branches only work out the value of `&&` or `||`, which a phi then takes.
DenseSet<const BasicBlock *> findShortCircuits(Function &F, const DominatorTree &Tree) {
  DenseSet<const BasicBlock *> Found;
  for (const BasicBlock &Join : F) {
    if (!isa<PHINode>(Join.front()) || !Join.front().getType()->isIntegerTy(1) ||
        !Tree.isReachableFromEntry(&Join))
      continue;
    const BasicBlock *First = Tree.getNode(&Join)->getIDom()->getBlock();
    df_iterator_default_set<const BasicBlock *> Between;
    Between.insert(First);
    for (const BasicBlock *Block : inverse_depth_first_ext(&Join, Between))
      if (Block != &Join)
        Found.insert(Block);
    Found.insert(First);
  }
  return Found;
}

/// Clang also stores to slots of its own, such as the one for a function's result.
bool isUsersMemory(Value *Pointer) {
  auto *Slot = dyn_cast<AllocaInst>(Pointer);
  return !Slot || any_of(findDVRDeclares(Slot), [](const DbgVariableRecord *Declared) {
    return !Declared->getVariable()->isArtificial();
  });
}

class Marker {
public:
  Marker(const PrepareOptions &Options, MarkedCfa &Marks) : Options(Options), Marks(Marks) {}

  void mark(Function &F) {
    // The body of a function such as `__VERIFIER_assert` is part of the property.
    if (roleInProof(F.getName(), Options) != ProofRole::None)
      return;
    DominatorTree Tree(F);
    Exempt = findShortCircuits(F, Tree);
    for (BranchInst *Branch : collect<BranchInst>(F))
      if (Branch->isConditional() && Tree.isReachableFromEntry(Branch->getParent()))
        for (BasicBlock *Next : Branch->successors())
          if (const Instruction *Failure = failureOf(*Next))
            addAssertion(*Branch, *Failure, Tree);
    // Marking splits blocks, so everything is chosen first.
    std::vector<Instruction *> Chosen = collect<Instruction>(F);
    erase_if(Chosen, [&](Instruction *I) { return !placeOf(*I).Line || !isChosen(*I); });
    for (Instruction *I : Chosen)
      mark(*I);
  }

private:
  ProofRole roleOf(const Instruction &I) const {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? calleeOf(*Call) : nullptr;
    return Callee ? roleInProof(Callee->getName(), Options) : ProofRole::None;
  }

  /// The call by which \p Block fails, if that is all it does.
  const Instruction *failureOf(const BasicBlock &Block) const {
    const BasicBlock *Next = Block.size() == 1 ? Block.getSingleSuccessor() : nullptr;
    const Instruction &First = (Next ? Next : &Block)->front();
    return roleOf(First) == ProofRole::Failure ? &First : nullptr;
  }

  /// \p Last is one of the branches by which `&&` and `||` decide between a failure and going on.
  /// They are the property, and start in the block that dominates both outcomes.
  void addAssertion(BranchInst &Last, const Instruction &Failure, const DominatorTree &Tree) {
    BasicBlock *First = Tree.findNearestCommonDominator(Last.getSuccessor(0), Last.getSuccessor(1));
    Exempt.insert(Last.getParent());
    SmallVector<const BasicBlock *> Pending = {Last.getSuccessor(0), Last.getSuccessor(1)};
    for (DenseSet<const BasicBlock *> Seen; !Pending.empty();) {
      const BasicBlock *Block = Pending.pop_back_val();
      if (Block == First || !Seen.insert(Block).second)
        continue;
      for (const BasicBlock *Before : predecessors(Block))
        if (!Before->getSingleSuccessor() || Block->getSinglePredecessor()) {
          Exempt.insert(Before);
          Pending.push_back(Before);
        }
    }
    addProbe(*First->getTerminator(), Failure, UnreachableAssertion);
  }

  bool isChosen(Instruction &I) const {
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      Type *T = Store->getValueOperand()->getType();
      return (T->isIntOrPtrTy() || T->isFloatingPointTy()) &&
             isUsersMemory(Store->getPointerOperand());
    }
    if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
      return isa<Constant>(Copy->getLength()) && isUsersMemory(Copy->getRawDest());
    if (isa<BranchInst, SwitchInst>(I))
      return I.getNumSuccessors() > 1 && !Exempt.contains(I.getParent());
    return roleOf(I) == ProofRole::Assumption || roleOf(I) == ProofRole::Assertion;
  }

  void mark(Instruction &I) {
    Builder B(&I, Options);
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return markStore(B, *Store);
    if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
      return markCopy(B, *Copy);
    if (auto *Call = dyn_cast<CallInst>(&I))
      return roleOf(I) == ProofRole::Assumption ? markAssumption(B, *Call)
                                                : addProbe(I, I, UnreachableAssertion);
    Value *Condition = isa<SwitchInst>(I) ? cast<SwitchInst>(I).getCondition()
                                          : cast<BranchInst>(I).getCondition();
    auto *Computed = dyn_cast<Instruction>(Condition);
    bool HasPlace = Computed && placeOf(*Computed).Line;
    Value *IsFree = addSwitch(B, Element::Type::Condition, HasPlace ? *Computed : I);
    I.replaceUsesOfWith(Condition, freed(B, IsFree, Condition));
  }

  Value *addSwitch(Builder &B, Element::Type Kind, const Instruction &At) {
    auto [Known, IsNew] = Numbers.try_emplace({Kind, 0, placeOf(At)}, Marks.Elements.size());
    if (IsNew)
      Marks.Elements.push_back(Known->first);
    return B.arbitrary(B.getInt1Ty(), (SwitchLabel + Twine(Known->second)).str());
  }

  static Value *freed(Builder &B, Value *IsFree, Value *Own) {
    return B.CreateSelect(IsFree, B.arbitrary(Own->getType(), "free"), Own);
  }

  /// An arbitrary pointer points to no object, so freeing must leave the choice of the true value.
  /// Otherwise a design with more elements could have executions that one with fewer has not.
  static Value *sometimes(Builder &B, Value *IsFree) {
    return B.CreateAnd(IsFree, B.arbitrary(B.getInt1Ty(), "free"));
  }

  void markStore(Builder &B, StoreInst &Store) {
    Value *Own = Store.getValueOperand();
    Value *IsFree = addSwitch(B, Element::Type::Assignment, Store);
    Store.setOperand(0,
                     freed(B, Own->getType()->isPointerTy() ? sometimes(B, IsFree) : IsFree, Own));
  }

  /// The assignment of a struct, or the initialiser of an array.
  void markCopy(Builder &B, MemIntrinsic &Copy) {
    Value *IsFree = sometimes(B, addSwitch(B, Element::Type::Assignment, Copy));
    B.SetInsertPoint(SplitBlockAndInsertIfThen(IsFree, Copy.getNextNode(), false));
    B.SetCurrentDebugLocation(Copy.getDebugLoc());
    emitPrimitive(B, Primitive::Havoc, B.getVoidTy(),
                  {Copy.getRawDest(), B.convert(Copy.getLength(), B.sizeType())});
  }

  void markAssumption(Builder &B, CallInst &Call) {
    Value *Holds = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
    if (!Holds || !Holds->getType()->isIntegerTy())
      return;
    Value *IsFree = addSwitch(B, Element::Type::Assumption, Call);
    Call.setArgOperand(0, B.CreateSelect(IsFree, ConstantInt::get(Holds->getType(), 1), Holds));
    addProbe(*Call.getNextNode(), Call, "no execution gets past this assumption");
  }

  void addProbe(Instruction &Before, const Instruction &For, StringRef Complaint) {
    Builder B(&Before, Options);
    B.SetCurrentDebugLocation(For.getDebugLoc());
    setCheck(*emitPrimitive(B, Primitive::Monitor, B.getVoidTy(), B.getFalse()), CheckKind::Cover,
             Complaint);
    if (Probed.emplace(placeOf(For), Complaint).second)
      Marks.Probes.push_back({placeOf(For), Complaint.str()});
  }

  const PrepareOptions &Options;
  MarkedCfa &Marks;
  std::map<Element, uint32_t> Numbers;
  std::set<std::pair<SourcePosition, StringRef>> Probed;
  /// The blocks of the current function whose branches are no elements.
  DenseSet<const BasicBlock *> Exempt;
};

} // namespace

void markElements(Module &M, const PrepareOptions &Options, MarkedCfa &Marks) {
  Marker Walk(Options, Marks);
  for (Function *F : definitions(M))
    Walk.mark(*F);
}

void findSwitches(const SiteMap &Sites, MarkedCfa &Marks) {
  for (auto [Call, Site] : Sites) {
    StringRef Label = labelOf(*Call);
    if (uint32_t Number = 0; Label.consume_front(SwitchLabel) && !Label.getAsInteger(10, Number))
      Marks.Switches[Site] = Number;
  }
}

} // namespace vouch
