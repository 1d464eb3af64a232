#include "vouch/Model/LoopOrder.h"
#include <llvm/ADT/SmallVectorExtras.h>

namespace vouch {

/// Splits a set of nodes into strongly connected components (Tarjan), and each of those again
/// without its head.
class LoopOrder::Builder {
public:
  Builder(const Graph &Successors, LoopOrder &Order)
      : Successors(Successors), Order(Order), Numbers(Successors.size(), Unvisited),
        Lows(Successors.size()) {}

  /// Ranks the unvisited nodes that \p Roots lead to.
  void rankFrom(llvm::ArrayRef<uint32_t> Roots) {
    std::vector<std::vector<uint32_t>> Components;
    for (uint32_t Root : Roots)
      if (Numbers[Root] == Unvisited)
        search(Root, Components);
    for (const std::vector<uint32_t> &Component : llvm::reverse(Components))
      rankComponent(Component);
  }

private:
  static constexpr uint32_t Unvisited = 0, Finished = ~uint32_t(0);

  void search(uint32_t Root, std::vector<std::vector<uint32_t>> &Components) {
    std::vector<uint32_t> Open;
    std::vector<std::pair<uint32_t, unsigned>> Path;
    auto Enter = [&](uint32_t Node) {
      Numbers[Node] = Lows[Node] = ++Counter;
      Open.push_back(Node);
      Path.emplace_back(Node, 0);
    };
    for (Enter(Root); !Path.empty();) {
      auto [Node, Tried] = Path.back();
      if (Tried < Successors[Node].size()) {
        ++Path.back().second;
        if (uint32_t Next = Successors[Node][Tried]; Numbers[Next] == Unvisited)
          Enter(Next);
        else
          Lows[Node] = std::min(Lows[Node], Numbers[Next]);
        continue;
      }
      Path.pop_back();
      if (!Path.empty())
        Lows[Path.back().first] = std::min(Lows[Path.back().first], Lows[Node]);
      if (Lows[Node] != Numbers[Node])
        continue;
      auto First = std::find(Open.rbegin(), Open.rend(), Node).base() - 1;
      for (uint32_t Member : Components.emplace_back(First, Open.end()))
        Numbers[Member] = Finished;
      Open.erase(First, Open.end());
    }
  }

  void rankComponent(llvm::ArrayRef<uint32_t> Component) {
    uint32_t Head = Component.front();
    Order.Ranks[Head] = ++Rank;
    Order.Nodes.push_back(Head);
    if (Component.size() == 1 && !llvm::is_contained(Successors[Head], Head))
      return;
    for (uint32_t Member : Component.drop_front())
      Numbers[Member] = Unvisited;
    rankFrom(Successors[Head]);
    Order.EndRanks[Head] = ++Rank;
  }

  const Graph &Successors;
  LoopOrder &Order;
  std::vector<uint32_t> Numbers, Lows;
  uint32_t Counter = 0, Rank = 0;
};

LoopOrder::LoopOrder(const Graph &Successors, llvm::ArrayRef<uint32_t> Entries)
    : Ranks(Successors.size()), EndRanks(Successors.size()) {
  Builder(Successors, *this).rankFrom(Entries);
  std::vector<uint32_t> Around, Innermost(Successors.size());
  for (uint32_t Node : Nodes) {
    while (!Around.empty() && !isInLoop(Around.back(), Node))
      Around.pop_back();
    Innermost[Node] = Around.empty() ? 0 : rank(Around.back());
    if (isHead(Node))
      Around.push_back(Node);
  }
  for (uint32_t Node : Nodes)
    for (uint32_t Next : Successors[Node])
      Reducible &= Innermost[Next] <= rank(Node);
}

static LoopOrder::Graph graphOf(const Cfa &Automaton) {
  LoopOrder::Graph Successors(Automaton.Locations.size());
  for (auto [At, L] : llvm::enumerate(Automaton.Locations))
    for (const Edge &E : L.Edges)
      Successors[At].push_back(E.Target);
  return Successors;
}

LoopOrder::LoopOrder(const Cfa &Automaton)
    : LoopOrder(
          graphOf(Automaton),
          llvm::map_to_vector(Automaton.Procedures, [](const Procedure &P) { return P.Entry; })) {}

} // namespace vouch
