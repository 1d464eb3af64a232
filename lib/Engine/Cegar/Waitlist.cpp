#include "Waitlist.h"
#include <deque>
#include <queue>

namespace vouch::cegar {
namespace {

/// A queue or a stack.
class Line final : public Waitlist {
public:
  explicit Line(bool NewestFirst) : NewestFirst(NewestFirst) {}

  void push(NodeNumber Node, LocationId) override {
    NewestFirst ? Nodes.push_front(Node) : Nodes.push_back(Node);
  }
  std::optional<NodeNumber> pop() override {
    if (Nodes.empty())
      return std::nullopt;
    NodeNumber Next = Nodes.front();
    Nodes.pop_front();
    return Next;
  }

private:
  bool NewestFirst;
  std::deque<NodeNumber> Nodes;
};

/// The node with the fewest edges between it and a failure goes first, and among those the oldest.
class ByDistance final : public Waitlist {
public:
  explicit ByDistance(const Program &Code) : Distances(Code.size(), Unreached) {
    std::vector<std::vector<LocationId>> Sources(Code.size());
    std::vector<LocationId> Order;
    auto Reach = [&](LocationId At, uint32_t Distance) {
      if (Distances[At] != Unreached)
        return;
      Distances[At] = Distance;
      Order.push_back(At);
    };
    for (LocationId At = 0; At < Code.size(); ++At)
      for (const Way &Along : Code.ways(At))
        Along.fails() ? Reach(At, 0) : Sources[Along.Target].push_back(At);
    for (size_t Next = 0; Next < Order.size(); ++Next)
      for (LocationId Source : Sources[Order[Next]])
        Reach(Source, Distances[Order[Next]] + 1);
  }

  void push(NodeNumber Node, LocationId At) override { Nodes.emplace(Distances[At], Node); }
  std::optional<NodeNumber> pop() override {
    if (Nodes.empty())
      return std::nullopt;
    NodeNumber Next = Nodes.top().second;
    Nodes.pop();
    return Next;
  }

private:
  static constexpr uint32_t Unreached = ~uint32_t(0);
  using Entry = std::pair<uint32_t, NodeNumber>;
  std::vector<uint32_t> Distances;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> Nodes;
};

} // namespace

std::unique_ptr<Waitlist> makeWaitlist(SearchKind Kind, const Program &Code) {
  if (Kind == SearchKind::Distance)
    return std::make_unique<ByDistance>(Code);
  return std::make_unique<Line>(Kind == SearchKind::DepthFirst);
}

} // namespace vouch::cegar
