// Following several paths at once, and joining them where they meet.
#pragma once
#include "vouch/Model/CellMap.h"

namespace vouch {

/// A conjunction that remembers the order of its parts, so that two paths can tell where they
/// parted. Like terms, equal ones are shared and live as long as the process.
class PathCondition {
public:
  /// True.
  PathCondition() = default;
  bool operator==(const PathCondition &) const = default;

  [[nodiscard]] PathCondition operator&(Term Part) const;
  Term term() const;
  bool isFalse() const { return term().isFalse(); }
  unsigned length() const;

  /// Whether \p Part is among the latest parts.
  bool endsWith(Term Part) const;

  /// The longest beginning that the two share.
  static PathCondition common(PathCondition A, PathCondition B);
  /// The conjunction of the parts that follow the beginning \p Start.
  Term since(PathCondition Start) const;

  /// Makes this the disjunction of itself and \p Other, which must exclude it. Returns a formula
  /// that holds on this path and not on the other.
  Term join(PathCondition Other);

  struct Link;

private:
  explicit PathCondition(const Link *Last) : Last(Last) {}
  const Link *Last = nullptr;
};

/// Joins the states that arrived at one place. Neighbours that parted last are joined first, which
/// lets their conditions cancel. \p Join merges its second argument into its first.
template <typename State, typename Joiner>
State joinAll(llvm::MutableArrayRef<State> Arrivals, Joiner Join) {
  auto Shared = [](const State &A, const State &B) {
    return PathCondition::common(A.Path, B.Path).length();
  };
  size_t Top = 0;
  for (size_t Next = 1; Next < Arrivals.size(); ++Next) {
    for (; Top > 0 &&
           Shared(Arrivals[Top - 1], Arrivals[Top]) >= Shared(Arrivals[Top], Arrivals[Next]);
         --Top)
      Join(Arrivals[Top - 1], Arrivals[Top]);
    if (++Top != Next)
      Arrivals[Top] = std::move(Arrivals[Next]);
  }
  for (; Top > 0; --Top)
    Join(Arrivals[Top - 1], Arrivals[Top]);
  return std::move(Arrivals.front());
}

/// Part of the way through a large block, in terms of the values at its start.
struct BlockState {
  /// The branches taken.
  PathCondition Path;
  /// What must hold on this path for the execution to have come this far.
  PathCondition Assumed;
  /// What has been assigned, under keys of the user's choosing.
  CellMap Values;

  Term reached() const;
  /// Whether a recent branch or assumption is the negation of \p Condition.
  bool plainlyExcludes(Term Condition) const;

  /// \p Unassigned gives the value at the start of the block.
  static BlockState join(llvm::MutableArrayRef<BlockState> Arrivals,
                         llvm::function_ref<Term(CellMap::Key)> Unassigned);
  /// What must hold for the execution to leave by whichever of \p Exits its branches select.
  static Term assumption(std::vector<BlockState> Exits);
};

} // namespace vouch
