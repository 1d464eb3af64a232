#pragma once
#include "vouch/Engine/Bit/GateSolver.h"

namespace vouch::bit {

/// A circuit as clauses that are still a circuit: each belongs to the gate it helps to define.
struct GateEncoding {
  /// Encodes every input and the cones of \p Roots. Gates other than the roots are eliminated by
  /// resolution wherever that adds no clauses.
  GateEncoding(const Aig &Graph, WordRef Roots);

  /// Whether \p Node has a variable.
  bool has(uint32_t Node) const { return Node == 0 || Variables[Node] != 0; }
  /// The solver's literal for one of the graph.
  Literal operator[](Literal Signal) const {
    return {Variables[Signal.node()], Signal.isNegated()};
  }

  GateSolver Solver;
  std::vector<uint32_t> Variables;
  /// The node of each variable.
  std::vector<uint32_t> Nodes;
};

} // namespace vouch::bit
