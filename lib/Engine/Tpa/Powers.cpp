#include "Powers.h"
#include "Interpolate.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::tpa {

Power &Powers::addBase(bool HasIdentity, ArrayRef<const Move *> Moves) {
  Power &New = All.emplace_back(Power(Work));
  New.HasIdentity = HasIdentity;
  New.Moves = Moves;
  New.Relation = HasIdentity ? System.identity() : mkFalse();
  for (const Move *Each : Moves)
    New.Relation = mkOr(New.Relation, System.relation(*Each));
  New.Paths.add(New.Relation);
  return New;
}

Term Powers::secondHalf(const Power &Of, Term Relation) {
  return mkOr(Of.Skips, System.between(Relation, 2, 1));
}

Power &Powers::compose(Power &First, Power &Second, bool MaySkipSecond) {
  Power &New = All.emplace_back(Power(Work));
  New.Relation = mkTrue();
  New.First = &First;
  New.Second = &Second;
  New.Skips = MaySkipSecond ? mkVariable(Sort::boolean(), "skips") : mkFalse();
  New.Paths.add(firstHalf(First.Relation));
  New.Paths.add(secondHalf(New, Second.Relation));
  New.Paths.add(mkImplies(New.Skips, System.between(System.identity(), 2, 1)));
  First.Users.push_back(&New);
  if (&Second != &First)
    Second.Users.push_back(&New);
  return New;
}

void Powers::learn(Power &Into, Term Lemma) {
  if (Work.isStopped() || !Into.Lemmas.insert(Lemma))
    return;
  ++counter("tpa.lemmas");
  Into.Relation = mkAnd(Into.Relation, Lemma);
  for (Power *User : Into.Users) {
    if (User->First == &Into)
      User->Paths.add(firstHalf(Lemma));
    if (User->Second == &Into)
      User->Paths.add(secondHalf(*User, Lemma));
  }
}

/// Takes over the lemmas about paths half as long that hold here too, which saves finding them
/// again.
void Powers::inherit(Power &Into) {
  while (Into.Inherited < Into.First->Lemmas.size())
    if (Term Lemma = Into.First->Lemmas[Into.Inherited++];
        !Into.Lemmas.contains(Lemma) && !Into.Paths.allows(mkNot(Lemma)))
      learn(Into, Lemma);
}

const Reached *Powers::step(Power &Base, const Reached &From, Term To) {
  Term Ends[] = {From.States, System.at(To, 1)};
  if (!Base.Paths.allows(Ends))
    return nullptr;
  if (Base.HasIdentity && Base.Paths(System.identity()).isTrue())
    return &Cubes.emplace_back(From.Before, From.Taken,
                               System.projectOnto(0, {From.States, To}, Base.Paths));
  const Move &Taken = System.takenIn(Base.Moves, Base.Paths);
  return &Cubes.emplace_back(
      &From, &Taken, System.projectOnto(1, {Ends[0], System.relation(Taken), Ends[1]}, Base.Paths));
}

/// The part of the cube \p To that \p Within truly reaches from \p From, or some of it. If there is
/// none, \p Within no longer joins the two.
const Reached *Powers::reach(Power &Within, const Reached &From, Term To) {
  if (!Within.First)
    return step(Within, From, To);
  Term Goal = System.at(To, 1);
  std::vector<Term> Ends = conjuncts(From.States);
  append_range(Ends, conjuncts(Goal));
  // Each half that fails has been refined, so the next model is another.
  for (Interlude(); Within.Paths.allows(Ends); Interlude()) {
    if (Within.Paths(Within.Skips).isTrue()) {
      if (const Reached *End = reach(*Within.First, From, To))
        return End;
      continue;
    }
    Term Ahead =
        System.projectOnto(2, {From.States, firstHalf(Within.First->Relation)}, Within.Paths);
    Term Behind =
        System.projectOnto(2, {System.between(Within.Second->Relation, 2, 1), Goal}, Within.Paths);
    // The second half starts from what the first has reached, which may be less than the midpoint.
    if (const Reached *Middle = reach(*Within.First, From, mkAnd(Ahead, Behind)))
      if (const Reached *End = reach(*Within.Second, *Middle, To))
        return End;
  }
  for (Term Lemma : interpolate(System, Within.Paths, Within.Paths.core(), Work))
    learn(Within, Lemma);
  return nullptr;
}

const Reached *Powers::findFailure(Power &Within) {
  for (Power &Each : All)
    if (Each.First)
      inherit(Each);
  Term Initial = System.at(System.initial(), 0), Failing = System.at(System.failing(), 1);
  Prover Ends(Work, {Initial, Failing});
  while (Ends.allows(Within.Relation)) {
    const Reached &Start =
        Cubes.emplace_back(nullptr, nullptr, System.projectOnto(0, Initial, Ends));
    if (const Reached *End = reach(Within, Start, System.projectOnto(1, Failing, Ends)))
      return End;
  }
  return nullptr;
}

} // namespace vouch::tpa
