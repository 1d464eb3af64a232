#include "Refuter.h"
#include "vouch/Circuit/Simulation.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::cores {

static constexpr uint64_t LargestArrayBits = 1 << 11;
/// In nodes. Beyond this, a query costs more than the engines would.
static constexpr uint32_t LargestUnrolling = 1'500'000;
static constexpr unsigned FirstDepth = 4;
static constexpr int ConflictsPerQuery = 2000;
static constexpr unsigned Lanes = 64, ShortestRun = 32;
/// Passes over the candidates take turns to let freed elements stray once in 2^0, 2^2 and 2^4
/// steps.
static constexpr unsigned Rarities[] = {0, 2, 4};
/// A pass that settles no more than one candidate in so many has cost more than BMC would have.
static constexpr size_t CandidatesPerFind = 128;

std::unique_ptr<Refuter> Refuter::create(const Abstractions &Design, const Seed &Fixed,
                                         const Seed &Open) {
  if (!Design.system())
    return nullptr;
  std::optional<bit::Lowered> Result = bit::lower(Design.systemOf(Fixed, Open), LargestArrayBits);
  if (!Result || Result->SmallestAbstracted || Result->Circuit.Graph.size() > LargestUnrolling)
    return nullptr;
  return std::make_unique<Refuter>(Design, Fixed, Open, std::move(Result->Circuit));
}

Refuter::Refuter(const Abstractions &Design, Seed Fixed, Seed Open, bit::Machine Lowered)
    : Design(Design), Fixed(std::move(Fixed)), Open(std::move(Open)), Circuit(std::move(Lowered)),
      Frames(Circuit, bit::Unroller::Start::Initial), Sat(Frames.Graph), Blaster(Frames.Graph),
      IsOwnLeaf(Circuit.leafCount() + 1), IsAlive(Literal::constant(true)) {
  Word AllKept;
  for (uint32_t Node = 0; Node < Circuit.Graph.size(); ++Node)
    AllKept.emplace_back(Node, false);
  for (auto [Each, Start] : llvm::zip_equal(Circuit.Latches, Frames.State)) {
    if (!Selected.emplace_back(Design.memberOf(Each.Source.Whole)))
      continue;
    Blaster.bind(Each.Source.Whole, Start);
    AllKept[Each.Current.node()] = Literal::constant(false);
  }
  bit::Machine Plain = bit::reduce(Circuit, AllKept);
  llvm::DenseSet<Term> Own;
  for (uint32_t Leaf = 1; Leaf <= Plain.leafCount(); ++Leaf)
    Own.insert(Plain.origin(Leaf).Whole);
  for (uint32_t Leaf = 1; Leaf <= Circuit.leafCount(); ++Leaf)
    IsOwnLeaf[Leaf] = Own.contains(Circuit.origin(Leaf).Whole);
  deepen(FirstDepth);
  Sat.require(Frames.InitialConstraint);
}

void Refuter::deepen(uint64_t Steps) {
  Aig &Graph = Frames.Graph;
  while (Frames.Steps.size() < Steps && Graph.size() < LargestUnrolling) {
    const bit::Unroller::Step &New = Frames.addStep();
    IsAlive = Graph.makeAnd(IsAlive, Graph.makeAnd(New.Constraints));
    Fails = Graph.makeOr(Fails, Graph.makeAnd(IsAlive, New.Bad));
  }
  counter("cores.bmc.depth") = Frames.Steps.size();
}

Judgement Refuter::search(const Family &Seeds, const Budget &Limit) {
  PhaseTimer Timer("cores.bmc");
  ++counter("cores.bmc.queries");
  auto IsFreed = [&](unsigned Member) { return Blaster.blastFormula(Design.selectors()[Member]); };
  // The other selectors are left open, so the model may show a larger seed to be unsafe.
  Word Assumptions;
  for (unsigned Member : Seeds.Kept.set_bits())
    if (Open[Member])
      Assumptions.push_back(~IsFreed(Member));
  if (Seeds.Restriction)
    Assumptions.push_back(Blaster.blastFormula(Seeds.Restriction));
  Assumptions.push_back(Fails);
  Satisfiability Answer = Sat.solve(Assumptions, Limit, ConflictsPerQuery);
  if (Answer != Satisfiability::Sat)
    return Answer == Satisfiability::Unsat ? Judgement::safe({}) : Judgement();
  Seed Kept = Fixed;
  for (unsigned Member : Open.set_bits())
    Kept[Member] = !Sat.value(IsFreed(Member));
  Last = Frames.execution(Sat);
  return Judgement::unsafe(std::move(Kept));
}

/// Each lane runs \p Kept without one of \p Batch. A freed element may give its true value, so its
/// selector need not be on in every step: it is in one of 2^\p Rarity, which lets runs go deep.
Seed Refuter::simulate(const Seed &Kept, llvm::ArrayRef<unsigned> Batch, unsigned Rarity,
                       const bit::Execution &Guide) {
  PhaseTimer Timer("cores.simulation");
  std::vector<uint64_t> FreedIn(Design.size());
  for (unsigned Member = 0; Member < Design.size(); ++Member)
    FreedIn[Member] = Kept[Member] ? 0 : ~uint64_t{0};
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    FreedIn[Batch[Lane % Batch.size()]] |= uint64_t{1} << Lane;

  Simulation Values(Circuit.Graph);
  std::vector<uint64_t> State(Circuit.Latches.size());
  uint64_t Alive = ~uint64_t{0}, Failed = 0;
  size_t Length = Guide.Steps.empty() ? std::max<size_t>(ShortestRun, 2 * Frames.Steps.size())
                                      : Guide.Steps.size() + FirstDepth;
  for (size_t Step = 0; Step < Length && Alive; ++Step) {
    bool IsGuided = Step < Guide.Steps.size();
    for (uint32_t Leaf = Step ? State.size() + 1 : 1; Leaf <= Circuit.leafCount(); ++Leaf)
      Values.set({Leaf, false}, IsGuided && IsOwnLeaf[Leaf] ? 0 : Random());
    for (Literal Leaf : IsGuided ? WordRef(Guide.Steps[Step]) : WordRef())
      if (IsOwnLeaf[Leaf.node()])
        Values.set(Leaf, ~uint64_t{0});
    uint64_t Strays = ~uint64_t{0};
    for (unsigned Halving = 0; Halving < Rarity; ++Halving)
      Strays &= Random();
    for (auto [Each, Member, Held] : llvm::zip_equal(Circuit.Latches, Selected, State))
      if (Member)
        Values.set(Each.Current, FreedIn[*Member] & Strays);
      else if (Step > 0)
        Values.set(Each.Current, Held);
      else if (Each.Reset)
        Values.set(Each.Current, *Each.Reset ? ~uint64_t{0} : 0);
    Values.run();
    if (Step == 0)
      Alive &= Values[Circuit.InitialConstraint];
    for (Literal Constraint : Circuit.Constraints)
      Alive &= Values[Constraint];
    Failed |= Alive & Values[Circuit.Bad];
    Alive &= ~Failed;
    for (auto [Each, Held] : llvm::zip_equal(Circuit.Latches, State))
      Held = Values[Each.Next];
  }
  Seed Needed(Design.size());
  for (unsigned Member : Batch)
    Needed[Member] = (FreedIn[Member] & Failed) != 0;
  counter("cores.simulation.needed") += Needed.count();
  return Needed;
}

Seed Refuter::screen(const Seed &Kept, const Seed &Candidates, const Budget &Limit) {
  Seed Needed(Design.size());
  for (size_t Pass = 0, Fruitless = 0; Fruitless < std::size(Rarities); ++Pass) {
    size_t Before = Needed.count();
    auto Untried = llvm::to_vector(without(Candidates, Needed).set_bits());
    for (size_t First = 0; First < Untried.size() && !Limit.isSpent(); First += Lanes)
      Needed |= simulate(Kept, llvm::ArrayRef(Untried).drop_front(First).take_front(Lanes),
                         Rarities[Pass % std::size(Rarities)], {});
    Fruitless = (Needed.count() - Before) * CandidatesPerFind <= Untried.size() ? Fruitless + 1 : 0;
  }
  return Needed;
}

Seed Refuter::screenNearby(const Seed &Kept, const Seed &Candidates) {
  auto Untried = llvm::to_vector(Candidates.set_bits());
  if (Untried.empty() || Last.Steps.empty())
    return Seed(Design.size());
  return simulate(Kept, llvm::ArrayRef(Untried).take_back(Lanes), Rarities[1],
                  std::exchange(Last, {}));
}

} // namespace vouch::cores
