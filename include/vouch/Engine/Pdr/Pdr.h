// Property-directed reachability, over any kind of system that has an `Oracle`.
#pragma once
#include "vouch/Engine/Pdr/Oracle.h"
#include <functional>
#include <random>
#include <set>

namespace vouch::pdr {

/// States that reach a bad state in `Depth` steps, and so must be shown to lie outside F(`Frame`).
struct Obligation : Predecessor {
  unsigned Frame = 0;
  unsigned Depth = 0;
  /// Where the states step to. Null if they are bad.
  std::shared_ptr<Obligation> Successor;
  /// Grows with each attempt to block it, and decays as it moves to later frames.
  double Activity = 0;
  uint64_t Serial = 0;
};

enum class Step : uint8_t {
  Unfolding,
  QueueInitialisation,
  BackwardStep,
  Blocking,
  ForwardPropagation,
  PushingObligation,
};

/// How hard inductive generalisation works against a counterexample to generalisation (CTG): a
/// predecessor that keeps a literal from being dropped.
struct Effort {
  /// How many CTGs in a row it may block. With none, it only intersects the cube with them.
  unsigned InARow = 0;
  /// How many cubes it may try to block for each, the CTG's own predecessors included.
  unsigned Cubes = 0;
};

struct Options {
  Effort Generalisation = {3, 1};
  /// Chooses the effort for each obligation from how hard its successors have been to block.
  bool IsDynamic = false;
  unsigned Seed = 0;
  /// Obligations are pushed only while their paths are at most this many times as long as the
  /// frames. With endlessly many states, pushing might otherwise never finish a frame.
  std::optional<unsigned> Overshoot;
};

enum class Outcome : uint8_t { Proved, Refuted, Paused };

class Pdr {
public:
  /// Lowest frame first, then the deepest, then the largest set of states.
  struct Urgency {
    bool operator()(const std::shared_ptr<Obligation> &A,
                    const std::shared_ptr<Obligation> &B) const;
  };
  using Queue = std::set<std::shared_ptr<Obligation>, Urgency>;

  Pdr(Oracle &System, Options Settings);

  /// After `Paused` it may be called again, and goes on where it stopped.
  [[nodiscard]] Outcome run(const Budget &Limit);

  const Frames &frames() const { return Trace; }
  const Queue &obligations() const { return Obligations; }
  /// After `Proved`, the cubes outside an inductive invariant that has no bad state.
  std::vector<const Cube *> invariant() const { return Trace.excludedBy(Fixpoint); }
  /// After `Refuted`, the steps from an initial state on. The last one is bad.
  std::vector<const Predecessor *> counterexample() const;

  /// Called after every step.
  std::function<void(Step)> Observer;

private:
  // The steps. Those that return an outcome return none if the search goes on.
  void unfold();
  std::optional<Outcome> initialiseQueue();
  std::optional<Outcome> discharge(const std::shared_ptr<Obligation> &Goal);
  void stepBackward(const std::shared_ptr<Obligation> &Goal);
  unsigned block(unsigned Frame, Effort Allowed);
  void pushForward(const std::shared_ptr<Obligation> &Goal, unsigned BlockedAt);
  void propagateForward();
  void promoteToForever();
  std::optional<Outcome> terminateWithCounterexample(const std::shared_ptr<Obligation> &First);
  bool terminateWithInvariant();

  // Inductive generalisation. A cube is blocked at a frame if the frame before it has no
  // predecessor outside the cube.
  Cube generaliseInductively(unsigned Frame, Cube States, Effort Allowed);
  void orderForDropping(unsigned Frame, Cube &States);
  std::optional<Cube> findBlockedPart(unsigned Frame, Cube States, WordRef Needed, Effort Allowed);
  bool blockCtg(unsigned Frame, const Cube &States, unsigned &CubesLeft);
  Effort effortFor(const Obligation &Goal) const;

  Satisfiability findPredecessor(unsigned Frame, Cube Target, bool FromOutside);
  std::shared_ptr<Obligation> liftObligation(unsigned Frame, std::shared_ptr<Obligation> Successor);
  bool promote(const Lemma &Candidate, std::vector<Lemma> &Untried);
  void learn(const Cube &States, unsigned Level);
  float activity(Literal Atom) const {
    return Atom.node() < Activities.size() ? Activities[Atom.node()] : 0;
  }
  void bump(const Cube &States);
  void notify(Step Done) const {
    if (Observer)
      Observer(Done);
  }

  Oracle &System;
  Options Settings;
  Budget Limit;
  Frames Trace;
  Queue Obligations;
  std::shared_ptr<Obligation> Start;
  /// The lowest level whose frame has changed since its lemmas were last tried one further.
  unsigned FirstChanged = 1;
  bool IsPropagating = false;
  unsigned Fixpoint = 0;
  uint64_t ObligationCount = 0, LemmaCount = 0;
  /// For each atom, how often it has been in recent lemmas.
  std::vector<float> Activities;
  float Increment = 1;
  std::mt19937 Random;
};

} // namespace vouch::pdr
