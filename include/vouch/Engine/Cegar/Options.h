#pragma once
#include <cstdint>
#include <optional>
#include <vector>

namespace vouch::cegar {

/// In the order in which a composition applies them.
enum class DomainKind : uint8_t { Explicit, Zone, Predicate, Cartesian, Location };
enum class RefinementKind : uint8_t { Forward, Backward, Sequence, UnsatCore };
enum class SearchKind : uint8_t { BreadthFirst, DepthFirst, Distance };
enum class InitialKind : uint8_t { Empty, Property };
enum class PrecisionKind : uint8_t { Global, Local };
enum class SplitKind : uint8_t { Atoms, Conjuncts, Whole };

/// What the user has asked for. The engine chooses the rest.
struct Options {
  std::vector<DomainKind> Domains;
  std::optional<RefinementKind> Refinement;
  std::optional<SearchKind> Search;
  std::optional<InitialKind> Initial;
  std::optional<PrecisionKind> Precision;
  std::optional<SplitKind> Split;

  bool operator==(const Options &) const = default;
};

} // namespace vouch::cegar
