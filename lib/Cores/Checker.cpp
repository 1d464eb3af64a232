#include "Checker.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::cores {

static constexpr size_t ProofsKept = 4;
/// Work on a certificate may take this multiple of the longest proof's time, and these seconds.
static constexpr double ReuseShare = 4, ReuseSeconds = 1;
static constexpr double LeastBmcSeconds = 0.005;
/// A circuit is worth making for a seed that is this many times smaller than the last one's.
static constexpr double FocusRatio = 1.5;

Checker::Checker(const Abstractions &Design, Prover &Engines, SolverKind Solver)
    : Design(Design), Engines(Engines), Solver(Solver), Map(Design.selectors()),
      Bugs(Refuter::create(Design, Seed(Design.size()), Design.whole())) {}

Refuter *Checker::refuterFor(const Seed &Kept) const {
  return Focused && Focused->covers(Kept) ? Focused.get() : Bugs.get();
}

void Checker::focus(const Seed &Fixed, const Seed &Open) {
  PhaseTimer Timer("cores.focus");
  Refuter *Current = refuterFor(Seed(Fixed) |= Open);
  if (Current && !knowsAllCorrections() && Open.any() &&
      (Fixed.count() + Open.count()) * FocusRatio < Current->size())
    Focused = Refuter::create(Design, Fixed, Open);
}

void Checker::noteCore(const Seed &Core) {
  Term Clause = Map.blockSupersets(Core);
  if (Bugs)
    Bugs->restrict(Clause);
}

void Checker::noteUnsafe(const Seed &Unsafe) {
  if (Map.isKnownUnsafe(Unsafe))
    return;
  ++counter("cores.correction-sets");
  Term Clause = Map.blockSubsets(Unsafe);
  if (Bugs)
    Bugs->restrict(Clause);
}

Judgement Checker::check(const Seed &Kept, const Budget &Limit) {
  if (Map.isKnownUnsafe(Kept))
    return Judgement::unsafe(Kept);
  if (const Seed *Core = Map.coreWithin(Kept))
    return Judgement::safe(*Core);
  if (ProvedSize > 0 && Design.size() - Kept.count() <= ProvedSize)
    return Judgement::safe(Kept);
  ++counter("cores.checks");
  if (std::optional<Seed> Part = reuseProofs(Kept, Limit))
    return Judgement::safe(std::move(*Part));
  if (Refuter *Bounded = refuterFor(Kept); Bounded && !Kept.all()) {
    // BMC is of use only as long as it is quicker than the engines.
    Budget Short =
        Limit.slice(std::max(LeastBmcSeconds, EngineSeconds / std::max(EngineCalls, 1U)));
    if (Judgement Shallow = Bounded->search({Kept}, Short); Shallow.isUnsafe())
      return Shallow;
  }
  return checkAfresh(Kept, Limit);
}

std::optional<Seed> Checker::reuseProofs(const Seed &Kept, const Budget &Limit) {
  Budget Short = Limit.slice(ReuseSeconds + ReuseShare * LongestProofSeconds);
  for (auto Each = Proofs.begin(); Each != Proofs.end(); ++Each)
    if (std::optional<Seed> Part = (*Each)->within(Kept, Short)) {
      ++counter("cores.proofs-reused");
      std::rotate(Proofs.begin(), Each, Each + 1);
      return Part;
    }
  return std::nullopt;
}

/// BMC would have found a counterexample within its depth, so it learns from a longer one.
Prover::Answer Checker::prove(const Family &Seeds, const Budget &Limit) {
  Prover::Answer Found = Engines.decide(Seeds, Limit);
  if (Refuter *Bounded = Seeds.Restriction ? Bugs.get() : refuterFor(Seeds.Kept);
      Bounded && Found.isUnsafe())
    Bounded->deepen(Found.Length);
  return Found;
}

Judgement Checker::checkAfresh(const Seed &Kept, const Budget &Limit) {
  auto Start = Budget::Clock::now();
  Prover::Answer Found = prove({Kept}, Limit);
  std::chrono::duration<double> Taken = Budget::Clock::now() - Start;
  EngineSeconds += Taken.count();
  ++EngineCalls;
  if (!Found.Proof)
    return {Found.Kind, std::move(Found.Witness)};
  LongestProofSeconds = std::max(LongestProofSeconds, Taken.count());
  Budget Short = Limit.slice(ReuseSeconds + ReuseShare * LongestProofSeconds);
  auto Proof = std::make_unique<ProofCore>(Design, *Found.Proof, Kept, Solver, Short);
  std::optional<Seed> Part = Proof->within(Kept, Short);
  if (Part) {
    Proofs.push_front(std::move(Proof));
    Proofs.resize(std::min(Proofs.size(), ProofsKept));
  }
  return Judgement::safe(Part.value_or(Kept));
}

Seed Checker::screen(const Seed &Kept, const Seed &Candidates, const Budget &Limit) {
  Refuter *Runs = refuterFor(Kept);
  return Runs && !knowsAllCorrections() ? Runs->screen(Kept, Candidates, Limit)
                                        : Seed(Design.size());
}

Seed Checker::screenNearby(const Seed &Kept, const Seed &Candidates) {
  Refuter *Runs = refuterFor(Kept);
  return Runs ? Runs->screenNearby(Kept, Candidates) : Seed(Design.size());
}

void Checker::findShallowCorrections(unsigned Size, const Seed &Suspects, const Budget &Limit) {
  if (!Bugs)
    return;
  Focused.reset();
  Seed Whole = Design.whole();
  auto NoteEach = [&](const Seed &Needed) {
    for (unsigned Member : Needed.set_bits())
      noteUnsafe(without(Whole, Member));
  };
  NoteEach(screen(Whole, without(Suspects, Map.needed()), Limit));
  for (unsigned Count = 1; Count <= std::min(Size, Design.size()); ++Count) {
    if (Count > 1 && !Bugs->search({Map.needed(), mkTrue()}, Limit).isUnsafe())
      return;
    // The suspects are a safe seed, so every correction set has one of them.
    std::vector<Term> Freed;
    for (unsigned Member : Suspects.set_bits())
      Freed.push_back(Design.selectors()[Member]);
    Term Bound = mkAnd(Map.freesAtMost(Count), mkOr(Freed));
    Judgement Found;
    while (!Limit.isSpent() && (Found = Bugs->search({Map.needed(), Bound}, Limit)).isUnsafe()) {
      noteUnsafe(Found.Witness);
      if (Count == 1)
        NoteEach(screenNearby(Whole, without(Suspects, Map.needed())));
    }
    if (!Found.isSafe())
      return;
  }
}

Judgement Checker::checkUnexplored(unsigned Size, const Budget &Limit) {
  Term Bound = Map.freesAtMost(Size);
  Judgement Found = Judgement::safe({});
  if (!Map.isExhausted(Bound, Limit)) {
    Prover::Answer Decided = prove(Map.unexplored(Bound), Limit);
    Found = {Decided.Kind, std::move(Decided.Witness)};
  }
  if (Found.isSafe())
    ProvedSize = Bound.isTrue() ? AnySize : Size;
  return Found;
}

} // namespace vouch::cores
