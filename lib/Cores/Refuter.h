#pragma once
#include "Abstractions.h"
#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Engine/Bit/Unroller.h"
#include <random>

namespace vouch::cores {

/// The cheap ways to show seeds unsafe: simulation, and one incremental BMC solver for all seeds.
/// Both work on the design as a circuit whose selectors are constant registers. That they find
/// nothing proves nothing.
class Refuter {
public:
  /// For the seeds that have all of \p Fixed and any of \p Open. Null if the design is no circuit
  /// of moderate size.
  static std::unique_ptr<Refuter> create(const Abstractions &Design, const Seed &Fixed,
                                         const Seed &Open);
  Refuter(const Abstractions &Design, Seed Fixed, Seed Open, bit::Machine Lowered);

  bool covers(const Seed &Kept) const { return without(Kept, Open) == Fixed; }
  /// That of the largest seed.
  unsigned size() const { return Fixed.count() + Open.count(); }

  /// No seed that breaks \p Clause, a formula over selectors, will be asked about.
  void restrict(Term Clause) { Sat.require(Blaster.blastFormula(Clause)); }
  /// Looks this many steps ahead from now on, if memory allows.
  void deepen(uint64_t Steps);

  /// Of a family, this says `Safe` if BMC finds no failure within its depth.
  Judgement search(const Family &Seeds, const Budget &Limit);

  /// Those of \p Candidates without which a random run of \p Kept fails.
  Seed screen(const Seed &Kept, const Seed &Candidates, const Budget &Limit);
  /// Likewise for one batch of them, in runs that take the inputs of BMC's last counterexample.
  Seed screenNearby(const Seed &Kept, const Seed &Candidates);

private:
  Seed simulate(const Seed &Kept, llvm::ArrayRef<unsigned> Batch, unsigned Rarity,
                const bit::Execution &Guide);

  const Abstractions &Design;
  Seed Fixed, Open;
  bit::Machine Circuit;
  bit::Unroller Frames;
  CircuitSolver Sat;
  BitBlaster Blaster;
  /// For each latch, the element that it selects, if it is a selector.
  std::vector<std::optional<unsigned>> Selected;
  /// For each leaf, whether the design reads it when nothing is freed.
  llvm::BitVector IsOwnLeaf;
  Literal IsAlive, Fails;
  bit::Execution Last;
  std::mt19937_64 Random;
};

} // namespace vouch::cores
