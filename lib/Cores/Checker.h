#pragma once
#include "ProofCore.h"
#include "Prover.h"
#include "Refuter.h"
#include "SeedMap.h"
#include <deque>

namespace vouch::cores {

/// Decides seeds with the least work it can, and keeps the map of what is known. It tries the map,
/// the certificates of earlier seeds, BMC, and only then the engines.
class Checker {
public:
  Checker(const Abstractions &Design, Prover &Engines, SolverKind Solver);

  SeedMap &map() { return Map; }
  void noteCore(const Seed &Core);
  void noteUnsafe(const Seed &Unsafe);

  /// The next seeds will have all of \p Fixed and any of \p Open. If that is far less than
  /// before, simulation and BMC move to a circuit for just those.
  void focus(const Seed &Fixed, const Seed &Open);

  Judgement check(const Seed &Kept, const Budget &Limit);
  /// A safe part of \p Kept, if the certificate of an earlier seed proves that there is one.
  std::optional<Seed> reuseProofs(const Seed &Kept, const Budget &Limit);
  bool hasProofs() const { return !Proofs.empty(); }

  /// Some of \p Candidates without which \p Kept is unsafe. See `Refuter`.
  Seed screen(const Seed &Kept, const Seed &Candidates, const Budget &Limit);
  Seed screenNearby(const Seed &Kept, const Seed &Candidates);

  /// Notes the correction sets of up to \p Size elements that simulation and BMC find, the smallest
  /// first. \p Suspects is a safe seed.
  void findShallowCorrections(unsigned Size, const Seed &Suspects, const Budget &Limit);
  /// Whether every unexplored seed that frees at most \p Size elements is safe. If so, those need
  /// no check from now on.
  Judgement checkUnexplored(unsigned Size, const Budget &Limit);
  /// Whether it is proved that there are no more correction sets.
  bool knowsAllCorrections() const { return ProvedSize == AnySize; }

private:
  Refuter *refuterFor(const Seed &Kept) const;
  Prover::Answer prove(const Family &Seeds, const Budget &Limit);
  Judgement checkAfresh(const Seed &Kept, const Budget &Limit);

  const Abstractions &Design;
  Prover &Engines;
  SolverKind Solver;
  SeedMap Map;
  /// For all seeds, and for those in focus. Either may be null.
  std::unique_ptr<Refuter> Bugs, Focused;
  /// The most recently useful first.
  std::deque<std::unique_ptr<ProofCore>> Proofs;
  /// The map has every minimal correction set of up to this many elements.
  unsigned ProvedSize = 0;
  /// Of the engines' checks of single seeds.
  double EngineSeconds = 0, LongestProofSeconds = 0;
  unsigned EngineCalls = 0;
};

} // namespace vouch::cores
