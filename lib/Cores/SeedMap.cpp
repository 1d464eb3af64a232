#include "SeedMap.h"
#include "vouch/Term/Build.h"

namespace vouch::cores {

/// A sequential counter: `Reached[N]` says that more than N of the formulas so far hold.
static Term atMost(unsigned Count, llvm::ArrayRef<Term> Formulas) {
  if (Count >= Formulas.size())
    return mkTrue();
  std::vector<Term> Reached(Count + 1, mkFalse());
  for (Term Formula : Formulas)
    for (size_t N = Reached.size(); N-- > 0;)
      Reached[N] = mkOr(Reached[N], N == 0 ? Formula : mkAnd(Reached[N - 1], Formula));
  return mkNot(Reached.back());
}

SeedMap::SeedMap(llvm::ArrayRef<Term> Selectors) : Selectors(Selectors), Needed(Selectors.size()) {}

std::vector<Term> SeedMap::literals(const Seed &Members, bool AreFreed) const {
  std::vector<Term> Literals;
  for (unsigned Member : Members.set_bits())
    Literals.push_back(AreFreed ? Selectors[Member] : mkNot(Selectors[Member]));
  return Literals;
}

Term SeedMap::add(Term Clause) {
  Sat->add(Clause);
  return Clauses.emplace_back(Clause);
}

Term SeedMap::blockSupersets(const Seed &Core) {
  Cores.push_back(Core);
  return add(mkOr(literals(without(Core, Needed), /*AreFreed=*/true)));
}

Term SeedMap::blockSubsets(const Seed &Unsafe) {
  Seed Correction = Seed(Unsafe).flip();
  if (Correction.count() == 1)
    Needed |= Correction;
  else
    Corrections.push_back(Correction);
  return add(mkOr(literals(Correction, /*AreFreed=*/false)));
}

void SeedMap::abandon(const Seed &Undecided) {
  Sat->add(mkOr(literals(Seed(Undecided).flip(), /*AreFreed=*/false)));
}

bool SeedMap::isKnownUnsafe(const Seed &Kept) const {
  return !isSubset(Needed, Kept) ||
         llvm::any_of(Corrections, [&](const Seed &Each) { return !Each.anyCommon(Kept); });
}

const Seed *SeedMap::coreWithin(const Seed &Kept) const {
  auto Found = llvm::find_if(Cores, [&](const Seed &Each) { return isSubset(Each, Kept); });
  return Found == Cores.end() ? nullptr : &*Found;
}

Term SeedMap::freesAtMost(unsigned Count) const {
  return atMost(Count, literals(Seed(Needed).flip(), /*AreFreed=*/true));
}

Family SeedMap::unexplored(Term Bound) const { return {Needed, mkAnd(mkAnd(Clauses), Bound)}; }

bool SeedMap::isExhausted(Term Bound, const Budget &Limit) {
  return Sat->check({Bound}, Limit) == Satisfiability::Unsat;
}

std::optional<Seed> SeedMap::draw(Term Bound, const Budget &Limit) {
  if (Sat->check({Bound}, Limit) != Satisfiability::Sat)
    return std::nullopt;
  Seed Kept(Selectors.size());
  for (auto [Member, Selector] : llvm::enumerate(Selectors))
    Kept[Member] = Sat->value(Selector).isFalse();
  return Kept;
}

std::optional<Seed> SeedMap::drawMaximal(const Budget &Limit) {
  std::optional<Seed> Kept = draw(mkTrue(), Limit);
  if (Kept)
    for (Seed Freed = Seed(*Kept).flip(); unsigned Member : Freed.set_bits())
      if (coreWithin(Kept->set(Member)))
        Kept->reset(Member);
  return Kept;
}

/// A minimal seed has only members of correction sets, so only those are counted.
std::optional<Seed> SeedMap::drawMinimal(unsigned Size, const Budget &Limit) {
  if (Size < Needed.count())
    return std::nullopt;
  Seed Optional(Selectors.size());
  for (const Seed &Each : Corrections)
    Optional |= Each;
  Optional.reset(Needed);
  std::optional<Seed> Kept =
      draw(atMost(Size - Needed.count(), literals(Optional, /*AreFreed=*/false)), Limit);
  if (!Kept)
    return std::nullopt;
  (*Kept &= Optional) |= Needed;
  for (unsigned Member : Optional.set_bits())
    if (Kept->test(Member) && isKnownUnsafe(Kept->reset(Member)))
      Kept->set(Member);
  return Kept;
}

} // namespace vouch::cores
