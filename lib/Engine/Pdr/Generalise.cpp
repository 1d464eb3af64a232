// Inductive generalisation: dropping literals from a blocked cube for as long as it stays blocked.
#include "vouch/Engine/Pdr/Pdr.h"

namespace vouch::pdr {

static constexpr float ActivityDecay = 0.9F;
static constexpr float LargestIncrement = 1e20F;
/// One order in so many is random, so that a poor early choice of atoms does not last.
static constexpr unsigned ShufflePeriod = 5;

// Dynamic generalisation (Su, Yang, Ci, Li, Bu and Huang): the activities at which CTGs, and then
// their predecessors too, become worth blocking.
static constexpr double CtgActivity = 10;
static constexpr double ExtendedCtgActivity = 40;
static constexpr unsigned SuccessorsConsulted = 3;

Effort Pdr::effortFor(const Obligation &Goal) const {
  if (!Settings.IsDynamic)
    return Settings.Generalisation;
  double Activity = 0;
  const Obligation *Next = Goal.Successor.get();
  for (unsigned Count = 0; Next && Count < SuccessorsConsulted; ++Count) {
    Activity = std::max(Activity, Next->Activity);
    Next = Next->Successor.get();
  }
  if (Activity < CtgActivity)
    return {};
  if (Activity < ExtendedCtgActivity)
    return {2 + static_cast<unsigned>((Activity - CtgActivity) / 10), 1};
  return {5, 5 + static_cast<unsigned>(2 * std::pow(Activity - ExtendedCtgActivity, 0.45))};
}

void Pdr::bump(const Cube &States) {
  Increment /= ActivityDecay;
  if (Increment > LargestIncrement) {
    for (float &Activity : Activities)
      Activity /= Increment;
    Increment = 1;
  }
  for (Literal Atom : States.Literals) {
    if (Atom.node() >= Activities.size())
      Activities.resize(Atom.node() + 1);
    Activities[Atom.node()] += Increment;
  }
}

/// Least active first. The literals of a lemma one level down come last: if only they remain, that
/// lemma has moved up and the frames are closer to being equal.
void Pdr::orderForDropping(unsigned Frame, Cube &States) {
  if (Random() % ShufflePeriod == 0)
    llvm::shuffle(States.Literals.begin(), States.Literals.end(), Random);
  else
    std::ranges::sort(States.Literals, {},
                      [&](Literal Atom) { return std::pair(activity(Atom), Atom); });
  Lemma Whole(States);
  for (const Lemma &Parent : Trace.at(Frame - 1)) {
    if (!Parent.subsumes(Whole))
      continue;
    std::ranges::stable_partition(States.Literals, [&](Literal Atom) {
      return !std::ranges::binary_search(Parent.cube().Literals, Atom);
    });
    return;
  }
}

Cube Pdr::generaliseInductively(unsigned Frame, Cube States, Effort Allowed) {
  orderForDropping(Frame, States);
  bool StaysInFrame = Allowed.InARow == 0;
  if (StaysInFrame)
    System.focus(Frame - 1, &States);
  Word Needed;
  while (!Limit.isSpent()) {
    auto Next = std::ranges::find_if(
        States.Literals, [&](Literal Atom) { return !llvm::is_contained(Needed, Atom); });
    if (Next == States.Literals.end())
      break;
    Cube Larger = States;
    std::erase(Larger.Literals, *Next);
    std::optional<Cube> Blocked = findBlockedPart(Frame, std::move(Larger), Needed, Allowed);
    if (!Blocked) {
      Needed.push_back(*Next);
      continue;
    }
    std::erase_if(States.Literals,
                  [&](Literal Atom) { return !llvm::is_contained(Blocked->Literals, Atom); });
    if (StaysInFrame)
      System.focus(Frame - 1, &States);
  }
  if (StaysInFrame)
    System.focus(Frame - 1, nullptr);
  bump(States);
  return States;
}

/// Looks for a blocked cube among the literals of \p States. A predecessor that cannot be blocked
/// has to be inside such a cube, so the literals that it lacks go, unless one is \p Needed.
std::optional<Cube> Pdr::findBlockedPart(unsigned Frame, Cube States, WordRef Needed,
                                         Effort Allowed) {
  for (unsigned InARow = 0; !System.meetsInitial(States);) {
    Satisfiability Found = findPredecessor(Frame - 1, States, /*FromOutside=*/true);
    if (Found != Satisfiability::Sat)
      return Found == Satisfiability::Unsat ? std::optional(System.core()) : std::nullopt;
    auto IsNeeded = [&](Literal Atom) { return llvm::is_contained(Needed, Atom); };
    if (std::ranges::any_of(States.Literals, [&](Literal Atom) {
          return IsNeeded(Atom) && !System.foundStateHas(States.Location, Atom);
        }))
      return std::nullopt;

    size_t Dropped;
    if (Allowed.InARow == 0) {
      Dropped = std::erase_if(States.Literals, [&](Literal Atom) {
        return !IsNeeded(Atom) && !System.foundStateNeeds(States.Location, Atom);
      });
    } else {
      Cube Ctg = System.lift().States;
      unsigned CubesLeft = Allowed.Cubes;
      if (InARow++ < Allowed.InARow && blockCtg(Frame - 1, Ctg, CubesLeft))
        continue;
      InARow = 0;
      auto IsLost = [&](Literal Atom) {
        return Ctg.Location != States.Location || !llvm::is_contained(Ctg.Literals, Atom);
      };
      if (std::ranges::any_of(States.Literals,
                              [&](Literal Atom) { return IsNeeded(Atom) && IsLost(Atom); }))
        return std::nullopt;
      Dropped = std::erase_if(States.Literals, IsLost);
    }
    if (Dropped == 0)
      break;
  }
  return std::nullopt;
}

bool Pdr::blockCtg(unsigned Frame, const Cube &States, unsigned &CubesLeft) {
  if (Frame == 0 || CubesLeft == 0 || System.meetsInitial(States))
    return false;
  --CubesLeft;
  Satisfiability Found;
  while ((Found = findPredecessor(Frame - 1, States, true)) == Satisfiability::Sat)
    if (CubesLeft == 0 || !blockCtg(Frame - 1, System.lift().States, CubesLeft))
      return false;
  if (Found == Satisfiability::Unknown)
    return false;
  block(Frame, Effort());
  return true;
}

} // namespace vouch::pdr
