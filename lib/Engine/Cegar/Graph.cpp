#include "Graph.h"
#include "vouch/Support/Statistics.h"

namespace vouch::cegar {

Graph::Graph(const Program &Code, Abstraction &Space, SearchKind Search)
    : Code(Code), Space(Space), Search(Search) {
  index();
}

void Graph::index() {
  Numbers.clear();
  Waiting = makeWaitlist(Search, Code);
  for (auto [Number, Each] : llvm::enumerate(Nodes)) {
    Numbers[Each.State] = Number;
    if (Each.IsOpen)
      Waiting->push(Number, Each.State.At);
  }
}

std::vector<NodeNumber> Graph::pathTo(NodeNumber Last) const {
  std::vector<NodeNumber> Path = {Last};
  while (Path.back() != 0)
    Path.push_back(Nodes[Path.back()].Parent);
  std::ranges::reverse(Path);
  return Path;
}

std::optional<NodeNumber> Graph::findWider(const AbstractState &State) const {
  std::optional<NodeNumber> Found;
  Space.findCoverer(State, [&](const AbstractState &Wider) {
    if (auto Known = Numbers.find(Wider); Known != Numbers.end())
      Found = Known->second;
    return Found.has_value();
  });
  return Found;
}

bool Graph::expand(NodeNumber Number, uint32_t Epoch) {
  static uint64_t &Made = counter("cegar.states"), &Covered = counter("cegar.covered");
  Space.findSuccessors(Nodes[Number].State, Successors);
  if (!Successors.empty() && Successors.front().State.At == ErrorLocation)
    return false;
  Nodes[Number].IsOpen = false;
  for (const auto &[WayNumber, State] : Successors) {
    auto Same = Numbers.find(State);
    if (std::optional<NodeNumber> Coverer =
            Same != Numbers.end() ? Same->second : findWider(State)) {
      Covers.push_back({Number, *Coverer});
      ++Covered;
      continue;
    }
    Numbers[State] = Nodes.size();
    Waiting->push(Nodes.size(), State.At);
    Nodes.push_back({State, Number, WayNumber, Epoch});
    ++Made;
  }
  return true;
}

void Graph::prune(llvm::function_ref<bool(NodeNumber)> IsDoomed) {
  constexpr NodeNumber Gone = ~NodeNumber(0);
  std::vector<NodeNumber> Renumbered = {0};
  std::vector<Node> Kept = {Nodes.front()};
  for (NodeNumber Number = 1; Number < Nodes.size(); ++Number) {
    NodeNumber Parent = Renumbered[Nodes[Number].Parent];
    bool Stays = Parent != Gone && !IsDoomed(Number);
    Renumbered.push_back(Stays ? Kept.size() : Gone);
    if (Stays)
      Kept.emplace_back(Nodes[Number]).Parent = Parent;
    else if (Parent != Gone)
      Kept[Parent].IsOpen = true;
  }
  counter("cegar.pruned") += Nodes.size() - Kept.size();
  counter("cegar.kept") += Kept.size() - 1;
  Nodes = std::move(Kept);
  for (Cover &Each : Covers) {
    Each = {Renumbered[Each.From], Renumbered[Each.To]};
    if (Each.From != Gone && Each.To == Gone)
      Nodes[Each.From].IsOpen = true;
  }
  std::erase_if(Covers, [&](Cover Each) { return Each.From == Gone || Nodes[Each.From].IsOpen; });
  index();
}

} // namespace vouch::cegar
