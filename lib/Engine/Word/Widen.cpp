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
/// In moves of a drifting bound.
static constexpr int ShortestLeap = 8;
static constexpr unsigned LongestLeapBits = 66;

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

ClauseOracle::Drift ClauseOracle::driftOf(const Cube &States, Memory &Shapes) const {
  Drift Result;
  std::map<uint32_t, LinearConstraint> Bounds;
  std::vector<uint32_t> Shape = {States.Location};
  for (Term Each : termsOf(States)) {
    std::optional<LinearConstraint> Bound = LinearConstraint::of(Each);
    bool IsBound = Bound && Bound->Kind != LinearConstraint::Relation::Equal;
    Shape.push_back(IsBound ? LinearSum{Bound->Sum.Summands, 0}.toTerm(Bound->Type).id()
                            : Each.id());
    if (!IsBound || !Bounds.try_emplace(Shape.back(), *Bound).second)
      Result.Steady.push_back(Each);
  }
  std::sort(Shape.begin() + 1, Shape.end());
  std::vector<Rational> Constants;
  for (const auto &[Key, Bound] : Bounds)
    Constants.push_back(Bound.Sum.Constant);
  std::vector<Rational> Earlier = std::exchange(Shapes[Shape], Constants);
  for (auto [Entry, Before] : zip(Bounds, Earlier)) {
    LinearConstraint &Bound = Entry.second;
    Rational Change = Bound.Sum.Constant - Before;
    if (Change.isZero()) {
      Result.Steady.push_back(Bound.toTerm());
      continue;
    }
    Bound.Sum.scale(1 / Change.abs());
    (Change > 0 ? Result.Tightening : Result.Loosening).push_back(Bound);
  }
  return Result;
}

// Eliminates t from the bounds after t more moves.
std::optional<std::vector<Term>> ClauseOracle::Drift::line() const {
  size_t Pairs = Loosening.size() * Tightening.size();
  if (Pairs == 0 || Pairs > MaximumPairs)
    return std::nullopt;
  std::vector<Term> Literals = Steady;
  for (const LinearConstraint &Other : Loosening)
    for (LinearConstraint Sum : Tightening) {
      if (Sum.Type != Other.Type)
        continue;
      Sum.Sum.add(Other.Sum);
      Sum.Kind = std::max(Sum.Kind, Other.Kind);
      Literals.push_back(Sum.toTerm());
    }
  return Literals;
}

/// Moves the loosening bounds on for as long as the cube stays blocked. Lemmas would otherwise
/// creep down from the largest integer one value at a time.
Cube ClauseOracle::hasten(unsigned Frame, Cube States, const Drift &Moves) {
  auto Try = [&](const Rational &Distance) {
    std::vector<Term> Literals = Moves.Steady;
    for (LinearConstraint Bound : Moves.Loosening) {
      Bound.Sum.Constant -= Distance;
      Literals.push_back(Bound.toTerm());
    }
    bool IsBlocked =
        findPredecessor(Frame, cubeOf(States.Location, Literals), true) == Satisfiability::Unsat;
    if (IsBlocked)
      States = Core;
    return IsBlocked;
  };
  if (!Try(ShortestLeap))
    return States;
  Rational Reached = ShortestLeap, Step = ShortestLeap;
  for (; Step < Rational::powerOfTwo(LongestLeapBits) && Try(Reached + Step); Step *= 2)
    Reached += Step;
  for (Step = Step / 2; Step >= 1; Step = Step / 2)
    if (Try(Reached + Step))
      Reached += Step;
  return States;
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
  Drift Moves = driftOf(States, LemmaShapes);
  if (!Moves.Loosening.empty() && Moves.Tightening.empty())
    return hasten(Frame, std::move(States), Moves);
  std::optional<std::vector<Term>> Ray = Moves.line();
  if (!Ray)
    return States;
  // Only the part of the line from the earlier lemma on.
  for (LinearConstraint Bound : Moves.Tightening) {
    Bound.Sum.Constant -= 1;
    Ray->push_back(Bound.toTerm());
  }
  if (findPredecessor(Frame, cubeOf(States.Location, *Ray), true) != Satisfiability::Unsat)
    return States;
  ++counter("pdr.lemmas-extrapolated");
  return dropLiterals(Frame, Core);
}

// A loop that is far from its bound gives a row of obligations, each of which a bound on the
// counter blocks for a few frames. The line through them may be blocked in all.
std::optional<Cube> ClauseOracle::conjecture(const Cube &Blocked) {
  std::optional<std::vector<Term>> Line = driftOf(Blocked, ObligationShapes).line();
  if (!Line)
    return std::nullopt;
  // A guess is tried again only when the frames have doubled.
  unsigned &TriedAt = Conjectures[{Blocked.Location, mkAnd(*Line)}];
  if (Frames->last() <= 2 * TriedAt)
    return std::nullopt;
  TriedAt = Frames->last();
  ++counter("pdr.conjectures");
  return cubeOf(Blocked.Location, *Line);
}

} // namespace vouch::word
