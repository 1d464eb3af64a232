#pragma once
#include "Seed.h"
#include "vouch/Solver/Solver.h"

namespace vouch::cores {

/// The formula over selectors whose models are the unexplored seeds: those that keep something of
/// each correction set, and free something of each core.
class SeedMap {
public:
  explicit SeedMap(llvm::ArrayRef<Term> Selectors);

  /// These give the clause that they add.
  Term blockSupersets(const Seed &Core);
  Term blockSubsets(const Seed &Unsafe);
  /// Gives up on \p Undecided and its subsets. The map no longer shows that nothing is left.
  void abandon(const Seed &Undecided);

  bool isKnownUnsafe(const Seed &Kept) const;
  /// A core within \p Kept, if one is known.
  const Seed *coreWithin(const Seed &Kept) const;
  /// The elements that are correction sets by themselves, and so are in every core.
  const Seed &needed() const { return Needed; }

  /// Says that at most \p Count elements are freed, given that the needed ones are not.
  Term freesAtMost(unsigned Count) const;
  /// The unexplored seeds that satisfy \p Bound.
  Family unexplored(Term Bound) const;
  /// Whether it is proved that there are none.
  bool isExhausted(Term Bound, const Budget &Limit);

  /// An unexplored seed that has no unexplored superset. None if there is none, or no time.
  std::optional<Seed> drawMaximal(const Budget &Limit);
  /// An unexplored seed of at most \p Size elements, all of whose subsets are known to be unsafe.
  std::optional<Seed> drawMinimal(unsigned Size, const Budget &Limit);

private:
  Term add(Term Clause);
  std::vector<Term> literals(const Seed &Members, bool AreFreed) const;
  std::optional<Seed> draw(Term Bound, const Budget &Limit);

  llvm::ArrayRef<Term> Selectors;
  std::unique_ptr<Solver> Sat = makeSolver(SolverKind::Cadical);
  std::vector<Term> Clauses;
  std::vector<Seed> Cores;
  /// Those of two elements and more.
  std::vector<Seed> Corrections;
  Seed Needed;
};

} // namespace vouch::cores
