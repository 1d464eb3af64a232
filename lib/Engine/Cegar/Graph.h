// The abstract reachability graph: a tree of states, and edges to the nodes that cover the
// successors which got none of their own. With no node open, its states are an inductive invariant.
#pragma once
#include "Abstraction.h"
#include "Waitlist.h"

namespace vouch::cegar {

class Graph {
public:
  struct Node {
    AbstractState State;
    /// A parent's number is less than its children's. The root is number zero.
    NodeNumber Parent = 0;
    /// The parent's way that leads here.
    uint32_t WayNumber = 0;
    /// The number of refinements before the state was computed.
    uint32_t Epoch : 31 = 0;
    uint32_t IsOpen : 1 = true;
  };
  struct Cover {
    NodeNumber From, To;
  };

  Graph(const Program &Code, Abstraction &Space, SearchKind Search);

  llvm::ArrayRef<Node> nodes() const { return Nodes; }
  llvm::ArrayRef<Cover> covers() const { return Covers; }
  /// From the root to \p Last.
  std::vector<NodeNumber> pathTo(NodeNumber Last) const;
  /// A node whose state contains \p State and differs from it.
  std::optional<NodeNumber> findWider(const AbstractState &State) const;

  std::optional<NodeNumber> takeOpen() { return Waiting->pop(); }
  /// Adds the node's successors. If a step from it may fail, returns false and leaves it open.
  bool expand(NodeNumber Number, uint32_t Epoch);
  /// Removes the nodes other than the root that \p IsDoomed accepts, with all below them, and opens
  /// those that lose a successor.
  void prune(llvm::function_ref<bool(NodeNumber)> IsDoomed);

private:
  void index();

  const Program &Code;
  Abstraction &Space;
  SearchKind Search;
  std::vector<Node> Nodes = {Node()};
  std::vector<Cover> Covers;
  llvm::DenseMap<AbstractState, NodeNumber> Numbers;
  std::unique_ptr<Waitlist> Waiting;
  std::vector<Successor> Successors;
};

/// For each location, a formula for the states of the graph's nodes there.
std::vector<Term> invariantsOf(const Graph &Explored, const Abstraction &Space, size_t Locations);

/// \p Failing is the node from which a step may fail, if the search ended at one.
void printDot(llvm::raw_ostream &Out, const Graph &Explored, const Abstraction &Space,
              const Program &Code, std::optional<NodeNumber> Failing);

} // namespace vouch::cegar
