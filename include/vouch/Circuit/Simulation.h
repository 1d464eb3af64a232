#pragma once
#include "vouch/Circuit/Aig.h"

namespace vouch {

/// The values of a graph's nodes under 64 assignments at once, one in each bit.
class Simulation {
public:
  explicit Simulation(const Aig &Graph) : Graph(Graph), Values(Graph.size()) {}

  void set(Literal Input, uint64_t Pattern) { Values[Input.node()] = Pattern ^ mask(Input); }
  uint64_t operator[](Literal Signal) const { return Values[Signal.node()] ^ mask(Signal); }

  /// Computes every gate that the graph had at construction from the inputs.
  void run() {
    for (uint32_t Node = 1, End = Values.size(); Node < End; ++Node)
      if (Graph.isAnd(Node))
        Values[Node] = (*this)[Graph.left(Node)] & (*this)[Graph.right(Node)];
  }

private:
  static uint64_t mask(Literal Signal) { return -static_cast<uint64_t>(Signal.isNegated()); }

  const Aig &Graph;
  std::vector<uint64_t> Values;
};

} // namespace vouch
