// Arithmetic generalisation. Dropping literals only ever yields lemmas over the atoms of an
// obligation; these steps make new atoms, which relate variables.
#include "ClauseOracle.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch::word {

using pdr::Cube;

/// How many more literals than a cube has may be tried in its place.
static constexpr unsigned SpareSums = 2;
static constexpr size_t MaximumPairs = 16;

Cube ClauseOracle::dropLiterals(unsigned Frame, Cube States) {
  for (Literal Atom : std::vector(States.Literals)) {
    Cube Larger = States;
    if (States.Literals.size() > 1 && std::erase(Larger.Literals, Atom) != 0 &&
        findPredecessor(Frame, Larger, true) == Satisfiability::Unsat)
      States = Core;
  }
  return States;
}

/// Replaces inequalities by the weighted sums of them that the blocking rests on. For example,
/// x >= 5 & y <= 4 becomes x - y >= 1 if it is blocked because x <= y.
std::optional<Cube> ClauseOracle::sumUp(unsigned Frame, const Cube &States) {
  std::vector<Term> Literals = termsOf(States), Sums = Literals;
  if (std::erase_if(Sums, [](Term T) { return LinearConstraint::of(T).has_value(); }) < 2)
    return std::nullopt;
  while (Sums.size() <= Literals.size() + SpareSums) {
    Satisfiability Answer = findPredecessor(Frame, cubeOf(States.Location, Sums), true);
    if (Answer != Satisfiability::Sat)
      return Answer == Satisfiability::Unsat ? std::optional(Core) : std::nullopt;
    const ClauseSystem::Clause &Each = System.Clauses[Last.Clause];
    ClauseState &State = Clauses[Last.Clause];
    std::vector<Term> Premises = frameOf(Each.Source, Frame);
    Premises.push_back(Each.Guard);
    Term Outside = mkNot(formulaOf(States));
    if (Each.Source == Each.Target)
      Premises.push_back(Outside);
    if (Each.Call)
      Premises.push_back(State.AtCall(mkAnd(mkAnd(frameOf(Each.Call->Of, Frame)),
                                            Each.Call->Of == Each.Target ? Outside : mkTrue())));
    Term Sum = separate(Premises, Literals, State.After, [&](Term T) { return valueOf(T); });
    if (!Sum)
      break;
    Sums.push_back(Sum);
  }
  return std::nullopt;
}

/// If the last lemma of this shape had the bounds b and this one has b + d, tries all of
/// b + t * d for t >= 0 at once, by eliminating t.
std::optional<Cube> ClauseOracle::extrapolate(unsigned Frame, const Cube &States) {
  std::map<uint32_t, LinearConstraint> Bounds;
  std::vector<Term> Literals;
  std::vector<uint32_t> Shape = {States.Location};
  for (Term Each : termsOf(States)) {
    std::optional<LinearConstraint> Bound = LinearConstraint::of(Each);
    bool IsBound = Bound && Bound->Kind != LinearConstraint::Relation::Equal;
    Shape.push_back(IsBound ? LinearSum{Bound->Sum.Summands, 0}.toTerm(Bound->Type).id()
                            : Each.id());
    if (!IsBound || !Bounds.try_emplace(Shape.back(), *Bound).second)
      Literals.push_back(Each);
  }
  std::sort(Shape.begin() + 1, Shape.end());
  std::vector<Rational> Constants;
  for (const auto &[Key, Bound] : Bounds)
    Constants.push_back(Bound.Sum.Constant);
  std::vector<Rational> Earlier = std::exchange(Shapes[Shape], Constants);

  // The bounds that loosen as t grows, and those that tighten, each scaled to move by one.
  std::vector<LinearConstraint> Moving[2];
  for (auto [Entry, Before] : zip(Bounds, Earlier)) {
    LinearConstraint Bound = Entry.second;
    Rational Change = std::exchange(Bound.Sum.Constant, Before) - Before;
    if (Change >= 0)
      Literals.push_back(Bound.toTerm());
    if (Change.isZero())
      continue;
    Bound.Sum.scale(1 / Change.abs());
    Moving[Change > 0].push_back(std::move(Bound));
  }
  size_t Pairs = Moving[0].size() * Moving[1].size();
  if (Pairs == 0 || Pairs > MaximumPairs)
    return std::nullopt;
  for (const LinearConstraint &Loosening : Moving[0])
    for (LinearConstraint Sum : Moving[1]) {
      if (Sum.Type != Loosening.Type)
        continue;
      Sum.Sum.add(Loosening.Sum);
      Sum.Kind = std::max(Sum.Kind, Loosening.Kind);
      Literals.push_back(Sum.toTerm());
    }
  if (findPredecessor(Frame, cubeOf(States.Location, Literals), true) != Satisfiability::Unsat)
    return std::nullopt;
  return Core;
}

Cube ClauseOracle::widen(unsigned Frame, Cube States) {
  PhaseTimer Timer("pdr.widening");
  if (std::optional<Cube> Summed = sumUp(Frame, States);
      Summed && !std::ranges::is_permutation(Summed->Literals, States.Literals)) {
    if (Cube Fewer = dropLiterals(Frame, *Summed);
        Fewer.Literals.size() <= States.Literals.size()) {
      ++counter("pdr.lemmas-summed");
      States = std::move(Fewer);
    }
  }
  if (std::optional<Cube> Extended = extrapolate(Frame, States)) {
    ++counter("pdr.lemmas-extrapolated");
    States = dropLiterals(Frame, *Extended);
  }
  return States;
}

} // namespace vouch::word
