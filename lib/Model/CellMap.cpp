#include "vouch/Model/CellMap.h"
#include <bit>

namespace vouch {
namespace {

using Key = CellMap::Key;
using Node = CellMap::Node;
using NodeRef = CellMap::NodeRef;

NodeRef leaf(Key At, Term Value) {
  return new Node{.First = At, .FreeBits = 0, .Size = 1, .Value = Value};
}

/// The union of two trees whose ranges are apart.
NodeRef join(NodeRef A, NodeRef B) {
  if (!A || !B)
    return A ? A : B;
  if (B->First < A->First)
    std::swap(A, B);
  Key Difference = A->First ^ B->First;
  auto High = static_cast<uint64_t>(Difference >> 64);
  uint8_t FreeBits =
      High ? 64 + std::bit_width(High) : std::bit_width(static_cast<uint64_t>(Difference));
  return new Node{.First = A->First & ~(CellMap::MaxKey >> (128 - FreeBits)),
                  .FreeBits = FreeBits,
                  .Size = A->Size + B->Size,
                  .Sides = {std::move(A), std::move(B)}};
}

void insert(NodeRef &Tree, Key At, Term Value) {
  if (!Tree || !Tree->covers(At)) {
    Tree = join(Tree, leaf(At, Value));
    return;
  }
  if (Tree->References > 1) {
    auto *Copy = new Node(*Tree);
    Copy->References = 0;
    Tree = Copy;
  }
  if (!Tree->FreeBits) {
    Tree->Value = Value;
    return;
  }
  insert(Tree->Sides[Tree->sideOf(At)], At, Value);
  Tree->Size = Tree->Sides[0]->Size + Tree->Sides[1]->Size;
}

bool isOutside(const Node *Tree, Key First, Key Last) {
  return !Tree || Tree->last() < First || Last < Tree->First;
}

bool isInside(const Node *Tree, Key First, Key Last) {
  return First <= Tree->First && Tree->last() <= Last;
}

NodeRef without(const NodeRef &Tree, Key First, Key Last) {
  if (isOutside(Tree.get(), First, Last))
    return Tree;
  if (isInside(Tree.get(), First, Last))
    return nullptr;
  NodeRef Low = without(Tree->Sides[0], First, Last), High = without(Tree->Sides[1], First, Last);
  return Low == Tree->Sides[0] && High == Tree->Sides[1] ? Tree : join(Low, High);
}

size_t countIn(const Node *Tree, Key First, Key Last) {
  if (isOutside(Tree, First, Last))
    return 0;
  if (isInside(Tree, First, Last))
    return Tree->Size;
  return countIn(Tree->Sides[0].get(), First, Last) + countIn(Tree->Sides[1].get(), First, Last);
}

/// Visits the leaves in order for as long as \p Visit returns true.
bool scan(const Node *Tree, Key First, Key Last, llvm::function_ref<bool(const Node &)> Visit) {
  if (isOutside(Tree, First, Last))
    return true;
  if (!Tree->FreeBits)
    return Visit(*Tree);
  return scan(Tree->Sides[0].get(), First, Last, Visit) &&
         scan(Tree->Sides[1].get(), First, Last, Visit);
}

void compareTrees(const Node *A, const Node *B, llvm::function_ref<void(Key, Term, Term)> Visit) {
  if (A == B)
    return;
  if (A && B && !A->covers(B->First) && !B->covers(A->First)) {
    compareTrees(A, nullptr, Visit);
    compareTrees(nullptr, B, Visit);
    return;
  }
  const Node *Wider = !B || (A && A->FreeBits >= B->FreeBits) ? A : B;
  if (!Wider->FreeBits) {
    Term InA = A ? A->Value : Term(), InB = B ? B->Value : Term();
    if (InA != InB)
      Visit(Wider->First, InA, InB);
    return;
  }
  auto Half = [&](const Node *Tree, unsigned Side) -> const Node * {
    if (Tree && Tree->FreeBits == Wider->FreeBits)
      return Tree->Sides[Side].get();
    return Tree && Wider->sideOf(Tree->First) == Side ? Tree : nullptr;
  };
  for (unsigned Side : {0, 1})
    compareTrees(Half(A, Side), Half(B, Side), Visit);
}

} // namespace

Term CellMap::lookup(Key At) const {
  const Node *Tree = Root.get();
  while (Tree && Tree->FreeBits)
    Tree = Tree->Sides[Tree->sideOf(At)].get();
  return Tree && Tree->First == At ? Tree->Value : Term();
}

void CellMap::set(Key At, Term Value) { insert(Root, At, Value); }

void CellMap::erase(Key First, Key Last) { Root = without(Root, First, Last); }

size_t CellMap::count(Key First, Key Last) const { return countIn(Root.get(), First, Last); }

std::vector<std::pair<Key, Term>> CellMap::entries(Key First, Key Last) const {
  std::vector<std::pair<Key, Term>> Found;
  scan(Root.get(), First, Last, [&](const Node &Leaf) {
    Found.emplace_back(Leaf.First, Leaf.Value);
    return true;
  });
  return Found;
}

std::optional<Key> CellMap::next(Key First) const {
  std::optional<Key> Found;
  scan(Root.get(), First, MaxKey, [&](const Node &Leaf) {
    Found = Leaf.First;
    return false;
  });
  return Found;
}

void CellMap::compare(const CellMap &A, const CellMap &B,
                      llvm::function_ref<void(Key, Term, Term)> Visit) {
  compareTrees(A.Root.get(), B.Root.get(), Visit);
}

} // namespace vouch
