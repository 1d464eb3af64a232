#include "vouch/Model/Cycles.h"
#include <llvm/ADT/SCCIterator.h>

namespace vouch {
namespace {
struct FlowNode {
  std::vector<const FlowNode *> Successors;
};
} // namespace
} // namespace vouch

// NOLINTBEGIN(readability-identifier-naming): the names are LLVM's.
template <> struct llvm::GraphTraits<const vouch::FlowNode *> {
  using NodeRef = const vouch::FlowNode *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;
  static NodeRef getEntryNode(NodeRef Node) { return Node; }
  static ChildIteratorType child_begin(NodeRef Node) { return Node->Successors.begin(); }
  static ChildIteratorType child_end(NodeRef Node) { return Node->Successors.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace vouch {

size_t countCyclicLocations(const Cfa &Automaton) {
  std::vector<FlowNode> Nodes(Automaton.Locations.size());
  for (auto [Node, Place] : llvm::zip(Nodes, Automaton.Locations))
    for (const Edge &Out : Place.Edges) {
      Node.Successors.push_back(&Nodes[Out.Target]);
      if (Out.Callee)
        Node.Successors.push_back(&Nodes[Automaton.Procedures[Out.Callee->Callee].Entry]);
    }
  size_t Count = 0;
  const FlowNode *Entry = &Nodes[Automaton.main().Entry];
  for (auto Component = llvm::scc_begin(Entry); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      Count += (*Component).size();
  return Count;
}

} // namespace vouch
