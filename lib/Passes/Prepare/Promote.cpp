// Promotes variables to SSA values.
//
// LLVM's own promotion walks the whole dominator tree for each variable, which is quadratic on
// generated code. Here the dominance frontiers are computed once, and a phi is made only when a
// load asks for it.
#include "Rewrite.h"
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

using Frontiers = DenseMap<BasicBlock *, SmallVector<BasicBlock *, 2>>;

Frontiers findFrontiers(Function &F, const DominatorTree &Tree) {
  Frontiers Found;
  for (BasicBlock &Join : F) {
    const DomTreeNode *Node = Tree.getNode(&Join);
    if (!Node || !Join.hasNPredecessorsOrMore(2))
      continue;
    for (BasicBlock *Predecessor : predecessors(&Join))
      for (const DomTreeNode *Up = Tree.getNode(Predecessor); Up && Up != Node->getIDom();
           Up = Up->getIDom()) {
        SmallVector<BasicBlock *, 2> &Frontier = Found[Up->getBlock()];
        if (!Frontier.empty() && Frontier.back() == &Join)
          break;
        Frontier.push_back(&Join);
      }
  }
  return Found;
}

/// The SSA form of one variable.
class Renaming {
public:
  /// \p Accesses are the variable's loads and stores, each block's together and in order.
  Renaming(AllocaInst &Variable, ArrayRef<Instruction *> Accesses, const DominatorTree &Tree,
           const Frontiers &Frontier)
      : T(Variable.getAllocatedType()), Tree(Tree) {
    SmallVector<LoadInst *> Exposed;
    StoreInst *Last = nullptr;
    for (Instruction *Access : Accesses) {
      if (auto *Store = dyn_cast<StoreInst>(Access))
        Sites[Store->getParent()].LastStore = Last = Store;
      else if (Last && Last->getParent() == Access->getParent())
        replace(*Access, Last->getValueOperand());
      else
        Exposed.push_back(cast<LoadInst>(Access));
    }
    if (Exposed.empty())
      return;
    findSites(Frontier);
    for (LoadInst *Load : Exposed)
      replace(*Load, valueAtStart(Load->getParent()));
    while (!Unfilled.empty()) {
      PHINode *Phi = Unfilled.pop_back_val();
      for (BasicBlock *Predecessor : predecessors(Phi->getParent()))
        Phi->addIncoming(valueAtEnd(Tree.getNode(Predecessor)), Predecessor);
    }
  }

private:
  /// A block in which the variable may get a new value.
  struct Site {
    const DomTreeNode *Node = nullptr;
    /// The nearest site that dominates this one.
    Site *Parent = nullptr;
    StoreInst *LastStore = nullptr;
    bool IsJoin = false;
    PHINode *Phi = nullptr;
  };

  static Site *nearestAbove(Site *Candidate, const DomTreeNode *Node) {
    while (Candidate && Candidate->Node->getDFSNumOut() < Node->getDFSNumOut())
      Candidate = Candidate->Parent;
    return Candidate;
  }

  void findSites(const Frontiers &Frontier) {
    for (size_t I = 0; I < Sites.size(); ++I)
      if (auto Found = Frontier.find(Sites.begin()[I].first); Found != Frontier.end())
        for (BasicBlock *Join : Found->second)
          Sites[Join].IsJoin = true;
    for (auto &[Block, At] : Sites)
      if ((At.Node = Tree.getNode(Block)))
        Preorder.push_back(&At);
    sort(Preorder,
         [](Site *A, Site *B) { return A->Node->getDFSNumIn() < B->Node->getDFSNumIn(); });
    for (auto [Before, At] : zip(Preorder, drop_begin(Preorder, !Preorder.empty())))
      At->Parent = nearestAbove(Before, At->Node);
  }

  Value *phiAt(Site &Join) {
    if (!Join.Phi) {
      Join.Phi = PHINode::Create(T, 2, "", Join.Node->getBlock()->begin());
      Unfilled.push_back(Join.Phi);
    }
    return Join.Phi;
  }

  Value *valueAtEnd(const DomTreeNode *Node) {
    auto *After = partition_point(
        Preorder, [&](Site *S) { return Node && S->Node->getDFSNumIn() <= Node->getDFSNumIn(); });
    Site *Nearest = After == Preorder.begin() ? nullptr : nearestAbove(After[-1], Node);
    if (!Nearest)
      return Constant::getNullValue(T);
    return Nearest->LastStore ? Nearest->LastStore->getValueOperand() : phiAt(*Nearest);
  }

  Value *valueAtStart(BasicBlock *Block) {
    if (auto *Own = Sites.find(Block); Own != Sites.end() && Own->second.IsJoin)
      return phiAt(Own->second);
    const DomTreeNode *Node = Tree.getNode(Block);
    return valueAtEnd(Node ? Node->getIDom() : nullptr);
  }

  Type *T;
  const DominatorTree &Tree;
  SmallMapVector<BasicBlock *, Site, 4> Sites;
  SmallVector<Site *> Preorder;
  SmallVector<PHINode *> Unfilled;
};

} // namespace

void promote(Function &F, ArrayRef<AllocaInst *> Variables) {
  if (Variables.empty())
    return;
  DenseMap<Value *, SmallVector<Instruction *, 4>> Accesses;
  for (AllocaInst *Variable : Variables)
    Accesses.try_emplace(Variable);
  for (Instruction &I : instructions(F))
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      if (auto Found = Accesses.find(Pointer); Found != Accesses.end())
        Found->second.push_back(&I);
  DominatorTree Tree(F);
  Tree.updateDFSNumbers();
  Frontiers Frontier = findFrontiers(F, Tree);
  for (AllocaInst *Variable : Variables) {
    const Renaming Done(*Variable, Accesses[Variable], Tree, Frontier);
    for (User *Store : make_early_inc_range(Variable->users()))
      cast<Instruction>(Store)->eraseFromParent();
    Variable->eraseFromParent();
  }
}

} // namespace vouch::prepare
