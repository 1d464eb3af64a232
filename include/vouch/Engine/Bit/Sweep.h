#pragma once
#include "vouch/Engine/Bit/Machine.h"
#include "vouch/Support/Budget.h"

namespace vouch::bit {

enum class Merging : uint8_t {
  /// Gates that are equal for all values of the latches and inputs.
  Gates,
  /// Latches that are equal in all reachable states, by induction on those equalities.
  Latches,
  /// Likewise for latches and gates together: van Eijk's signal correspondence.
  Signals,
};

/// Finds signals that are equal, opposite or constant. Simulation proposes classes of them, and
/// each answer of the solver either proves a member equal to its class or splits classes.
class Sweeper {
public:
  virtual ~Sweeper() = default;

  /// Whether it has finished. If not, a later call goes on.
  virtual bool run(const Budget &Limit) = 0;
  /// The machine with what is proved so far merged. Induction proves nothing until it finishes.
  virtual std::shared_ptr<const Machine> merged() const = 0;
};

std::unique_ptr<Sweeper> makeSweeper(std::shared_ptr<const Machine> Circuit, Merging Kind);

} // namespace vouch::bit
