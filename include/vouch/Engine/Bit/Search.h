// The searches that run on a machine. Each can be paused, so that one process shares its time
// among them and they share one preprocessed circuit.
#pragma once
#include "vouch/Engine/Bit/Machine.h"
#include "vouch/Engine/Pdr/Pdr.h"
#include <variant>

namespace vouch::bit {

/// As a `Certificate`, which it becomes together with the machine's merges.
struct Proof {
  Term Invariant;
  unsigned Depth = 0;
};

struct Paused {};
using Finding = std::variant<Paused, Proof, Execution>;

class Search {
public:
  virtual ~Search() = default;

  /// Goes on from where the last call stopped.
  [[nodiscard]] virtual Finding run(const Budget &Limit) = 0;
  /// How many steps from the start are known to have no failure.
  virtual unsigned safeSteps() const { return 0; }
  /// The greatest depth that a leaping search has refuted outright.
  virtual unsigned refutedLeap() const { return 0; }
};

struct PdrOptions : pdr::Options {
  /// Lemmas may name gates that no input feeds.
  bool UsesInternalSignals = false;
  /// Lifting ignores constraints and latches until a spurious path needs them.
  bool AbstractsLocally = false;
  bool ChecksSteps = false;
};

// The machine must outlive the search.
std::unique_ptr<Search> makePdr(const Machine &Circuit, PdrOptions Settings);
std::unique_ptr<Search> makeBmc(const Machine &Circuit);
/// Tries only some depths, so it suits a machine whose failures recur at all greater depths.
std::unique_ptr<Search> makeLeapingBmc(const Machine &Circuit);
/// The induction step alone. It goes no deeper than \p SafeSteps, which other searches raise.
std::unique_ptr<Search> makeInduction(const Machine &Circuit, const unsigned &SafeSteps);
std::unique_ptr<Search> makeInterpolation(const Machine &Circuit);
std::unique_ptr<Search> makeSimulation(const Machine &Circuit);

} // namespace vouch::bit
