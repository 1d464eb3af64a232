#pragma once
#include "vouch/Circuit/Cnf.h"
#include "vouch/Engine/Bit/GateSolver.h"

namespace vouch::bit {

/// A `GateSolver` over a graph that grows, whose cones are encoded when a query reaches them.
class ConeSolver {
public:
  explicit ConeSolver(const Aig &Graph) : Graph(Graph) {}

  void requireEqual(Literal A, Literal B) {
    Literal X = encode(A), Y = encode(B);
    Core.constrain({~X, Y});
    Core.constrain({X, ~Y});
  }

  void require(Literal A) { Core.constrain(encode(A)); }

  /// Whether \p A and \p B can both hold.
  Satisfiability solve(Literal A, Literal B, unsigned MaxRestarts) {
    Literal X = encode(A), Y = encode(B);
    Core.unfocus();
    return Core.solve({X, Y}, {}, {}, MaxRestarts);
  }

  /// Whether \p A and \p B can differ.
  Satisfiability separate(Literal A, Literal B, unsigned MaxRestarts) {
    Literal X = encode(A), Y = encode(B);
    Core.focus({X, Y});
    Satisfiability Answer = Core.solve({X, ~Y}, {}, {}, MaxRestarts);
    return Answer == Satisfiability::Unsat ? Core.solve({~X, Y}, {}, {}, MaxRestarts) : Answer;
  }

  /// After `Sat`. None if the query did not reach \p Signal.
  std::optional<bool> value(Literal Signal) const {
    if (!isEncoded(Signal.node()) || Core.isTrue(image(Signal)) == Core.isTrue(~image(Signal)))
      return std::nullopt;
    return Core.isTrue(image(Signal));
  }

private:
  bool isEncoded(uint32_t Node) const {
    return Node == 0 || (Node < Variables.size() && Variables[Node] != 0);
  }
  Literal image(Literal Signal) const { return {Variables[Signal.node()], Signal.isNegated()}; }
  Literal encode(Literal Signal);

  const Aig &Graph;
  GateSolver Core;
  std::vector<uint32_t> Variables = {0};
};

} // namespace vouch::bit
