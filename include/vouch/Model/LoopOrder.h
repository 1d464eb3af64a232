#pragma once
#include "vouch/Model/Cfa.h"

namespace vouch {

/// A weak topological order (Bourdoncle) of a graph: each loop is a run of ranks that begins with
/// its head, and an edge goes to a lower or equal rank only to enter the head of a loop around it.
class LoopOrder {
public:
  using Graph = std::vector<llvm::SmallVector<uint32_t, 2>>;

  explicit LoopOrder(const Graph &Successors, llvm::ArrayRef<uint32_t> Entries);
  /// Orders the locations of each procedure. A call is an edge like any other.
  explicit LoopOrder(const Cfa &Automaton);

  /// Ranks are not consecutive: each loop has one more after those of its nodes.
  uint32_t rank(uint32_t Node) const { return Ranks[Node]; }
  uint32_t endRank(uint32_t Head) const { return EndRanks[Head]; }
  bool isHead(uint32_t Node) const { return EndRanks[Node] != 0; }
  bool isInLoop(uint32_t Head, uint32_t Node) const {
    return rank(Head) <= rank(Node) && rank(Node) < endRank(Head);
  }
  /// Whether every loop is entered only through its head.
  bool isReducible() const { return Reducible; }
  /// The nodes that the entries lead to, by rank.
  llvm::ArrayRef<uint32_t> nodes() const { return Nodes; }

private:
  class Builder;
  std::vector<uint32_t> Ranks, EndRanks, Nodes;
  bool Reducible = true;
};

} // namespace vouch
