// A program that fills an array makes a chain of stores as long as the array. Once a read has to go
// far down such a chain, every few of its stores get a snapshot: a persistent map from each index
// to the latest store at it. Snapshots share their structure, and are kept for later reads.
#include "StoreIndex.h"
#include "../Store.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr unsigned SnapshotSpacing = 32;

/// A digital search tree on the ids of indices, two bits a level. Position 0 is the empty tree.
struct TreeNode {
  uint32_t IndexId, StoreId;
  uint32_t Children[4];
};

struct Snapshot {
  uint32_t Root = 0;
  /// What lies under the chain.
  Term Base;
};

class SnapshotTable {
public:
  const Snapshot *find(Term Array) const {
    auto Found = Snapshots.find(Array);
    return Found == Snapshots.end() ? nullptr : &Found->second;
  }

  Term lookUp(const Snapshot &Map, Term Index) const {
    uint32_t Path = Index.id();
    for (uint32_t At = Map.Root; At != 0; At = Tree[At].Children[Path & 3], Path >>= 2)
      if (Tree[At].IndexId == Index.id())
        return termWithId(Tree[At].StoreId);
    return Map.Base;
  }

  /// Makes snapshots from the last one under \p Top up to \p Top.
  const Snapshot &extendTo(Term Top) {
    std::vector<Term> Stores;
    Term Below = Top;
    for (; isConstantStore(Below) && !find(Below); Below = Below[0])
      Stores.push_back(Below);
    Snapshot Map = isConstantStore(Below) ? *find(Below) : Snapshot{0, Below};
    size_t FirstUnshared = Tree.size();
    for (size_t Position = Stores.size(); Position-- != 0;) {
      Map.Root = insert(Map.Root, Stores[Position], Stores[Position][1].id(), FirstUnshared);
      if (Position % SnapshotSpacing == 0) {
        Snapshots[Stores[Position]] = Map;
        FirstUnshared = Tree.size();
      }
    }
    return *find(Top);
  }

private:
  /// Nodes before \p FirstUnshared belong to earlier snapshots, and are copied.
  uint32_t insert(uint32_t At, Term Store, uint32_t Path, size_t FirstUnshared) {
    if (At < FirstUnshared) {
      TreeNode Copy = At == 0 ? TreeNode{Store[1].id(), 0, {}} : Tree[At];
      At = Tree.size();
      Tree.push_back(Copy);
    }
    if (Tree[At].IndexId == Store[1].id()) {
      Tree[At].StoreId = Store.id();
    } else {
      uint32_t Child = insert(Tree[At].Children[Path & 3], Store, Path >> 2, FirstUnshared);
      Tree[At].Children[Path & 3] = Child;
    }
    return At;
  }

  std::vector<TreeNode> Tree = std::vector<TreeNode>(1);
  DenseMap<Term, Snapshot> Snapshots;
};

} // namespace

Term skipConstantStores(Term Array, Term Index) {
  static auto *Table = new SnapshotTable;
  Term Top = Array;
  for (unsigned Steps = 0; isConstantStore(Array) && Array[1] != Index; Array = Array[0]) {
    if (const Snapshot *Map = Table->find(Array))
      return Table->lookUp(*Map, Index);
    if (++Steps > SnapshotSpacing)
      return Table->lookUp(Table->extendTo(Top), Index);
  }
  return Array;
}

} // namespace vouch
