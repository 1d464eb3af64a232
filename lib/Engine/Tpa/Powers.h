// Transition power abstraction (Blicha, Fedyukovich, Hyvärinen and Sharygina). TPA and split TPA
// differ only in how they stack their powers; the recursion that refines them is the same.
#pragma once
#include "Paths.h"

namespace vouch::tpa {

/// A relation that contains all paths of some lengths. A base power is exact. Any other is a
/// conjunction of lemmas, without inputs, that follow from the composition of two lower powers.
class Power {
public:
  Term relation() const { return Relation; }
  /// Empty for a base power.
  llvm::ArrayRef<Term> lemmas() const { return Lemmas.getArrayRef(); }

private:
  friend class Powers;
  explicit Power(Session &Work) : Paths(Work) {}

  Term Relation;
  llvm::SetVector<Term> Lemmas;
  /// Of a base power: it has the path of no steps, and one of any of these moves.
  bool HasIdentity = false;
  std::vector<const Move *> Moves;

  Power *First = nullptr, *Second = nullptr;
  /// When this holds, the second half is left out.
  Term Skips;
  /// The first half from copy 0 to copy 2, and the second from there to copy 1. For a base power,
  /// its relation.
  Prover Paths;
  std::vector<Power *> Users;
  /// How many lemmas of `First` have been tried here.
  size_t Inherited = 0;
};

class Powers {
public:
  /// \p Interlude is called between queries, and may stop \p Work.
  Powers(MoveSystem &System, Session &Work, std::function<void()> Interlude)
      : System(System), Work(Work), Interlude(std::move(Interlude)) {}

  Power &addBase(bool HasIdentity, llvm::ArrayRef<const Move *> Moves);
  /// \p First and then \p Second. With \p MaySkipSecond, also \p First alone.
  Power &compose(Power &First, Power &Second, bool MaySkipSecond = false);

  /// States that can fail and that \p Within truly reaches from the start. If there are none,
  /// \p Within is refined until it joins no initial state to a failing one.
  const Reached *findFailure(Power &Within);

private:
  const Reached *reach(Power &Within, const Reached &From, Term To);
  const Reached *step(Power &Base, const Reached &From, Term To);
  Term firstHalf(Term Relation) { return System.between(Relation, 0, 2); }
  Term secondHalf(const Power &Of, Term Relation);
  void learn(Power &Into, Term Lemma);
  void inherit(Power &Into);

  MoveSystem &System;
  Session &Work;
  std::function<void()> Interlude;
  std::deque<Power> All;
  std::deque<Reached> Cubes;
};

} // namespace vouch::tpa
