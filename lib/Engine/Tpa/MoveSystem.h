// A transition system as relations between copies of its state.
#pragma once
#include "Prover.h"
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Solver/IntegerReading.h"
#include "vouch/Term/Walk.h"
#include <deque>
#include <llvm/ADT/SetVector.h>
#include <map>

namespace vouch::tpa {

/// A way to go on from a state: an edge, a failure, or a shortcut, which stands for any positive
/// number of turns of a cycle of other moves. Its terms are over copy 0 and its inputs.
struct Move {
  struct Part {
    const Move *Taken;
    /// The shortcut's inputs that are those of `Taken` in the first turn.
    std::vector<Term> Inputs;
  };

  LocationId Source = 0, Target = 0;
  std::vector<Term> Inputs;
  Term Guard;
  /// For every variable that matters at the target. The others may get any value.
  std::vector<Assignment> Updates;
  /// Of a failure.
  CheckId Check = 0;

  /// Of a shortcut, whose last input is the number of turns.
  std::vector<Part> Cycle;
  /// What each turn adds to those inputs and variables that change.
  TermMap Slopes = TermMap();

  bool isShortcut() const { return !Cycle.empty(); }
  Term turns() const { return Inputs.back(); }
};

/// Moves, one after another, each with new variables for its inputs.
struct Composition {
  std::vector<Move::Part> Parts;
  std::vector<Term> Guards;
  /// The state after the last move, over copy 0 and the inputs.
  std::vector<Assignment> State;

  explicit Composition(llvm::ArrayRef<const Move *> Moves);
  /// From terms over the last state to terms over the first.
  Substitution after() const;
};

/// How a `MoveSystem` differs from its transition system.
struct Abstraction {
  /// Bit-vectors are integers, and arrays are left out.
  bool ReadsIntegers = false;
  /// State variables that have any value in each step, like inputs.
  llvm::DenseSet<Term> Forgotten;
  llvm::DenseSet<CheckId> Ignored;
};

/// A set of states is a formula over copy 0, and a relation is one over copies 0 and 1. Either may
/// have inputs, which are quantified existentially. The location is held in Booleans, so that no
/// interpolant does arithmetic with it.
class MoveSystem {
public:
  static constexpr unsigned Copies = 4;

  MoveSystem(const SystemView &View, Abstraction Chosen);
  MoveSystem(const MoveSystem &) = delete;

  /// Whether each execution here is one of the transition system. The converse always holds.
  bool isExact() const { return Chosen.Forgotten.empty() && (!Reading || Reading->isExact()); }
  const Abstraction &abstraction() const { return Chosen; }

  llvm::ArrayRef<Term> state(unsigned Copy = 0) const { return States[Copy]; }
  /// The copy that \p Variable belongs to. Nothing for an input.
  std::optional<unsigned> copyOf(Term Variable) const;

  Term initial() const { return Initial; }
  Term failing() const { return Failing; }
  /// One step of the transition system.
  Term step() const { return Step; }
  Term identity() const { return Identity; }
  /// Of a move that this system holds.
  Term relation(const Move &Of);

  llvm::ArrayRef<const Move *> edges() const { return Edges; }
  llvm::ArrayRef<const Move *> failures() const { return Failures; }
  llvm::ArrayRef<const Move *> shortcuts() const { return Shortcuts; }
  const Move &addShortcut(Move Shortcut);
  /// The move among \p Options that the model takes from copy 0 to copy 1. An edge is narrowed to
  /// the case that the model is in: its guard is a cube, and it has no `Ite`.
  const Move &takenIn(llvm::ArrayRef<const Move *> Options, Prover &Model);

  /// \p Relation between two other copies. Each pair of copies has inputs of its own.
  Term between(Term Relation, unsigned From, unsigned To);
  Term at(Term Set, unsigned Copy) { return between(Set, Copy, Copy); }
  /// A cube that the model puts \p Copy in, all of whose states extend to solutions of \p Formulas.
  Term projectOnto(unsigned Copy, llvm::ArrayRef<Term> Formulas, Prover &Model);

  // The way back to the transition system.

  /// The state variable that \p Variable, a number of copy 0, stands for.
  Term originOf(Term Variable) const;
  /// What the system's initial inputs and unset states are in a model of `initial()`.
  std::vector<Assignment> initialValues(Prover &Model);
  /// Adds to \p Into the value of the system's variable that \p Variable stands for, if there is
  /// one.
  void record(Term Variable, Term Value, std::vector<Assignment> &Into) const;
  /// \p Formula over the system's state variables for copy 0, and `later()` for copy 1.
  Term original(Term Formula);
  const std::vector<Term> &later() const { return Later; }

private:
  /// What \p Variable, a state variable of the system, is here. Null if it is left out.
  Term kept(Term Variable) { return Chosen.Forgotten.contains(Variable) ? Term() : read(Variable); }
  void chooseReading(const Cfa &Flat);
  Term read(Term T) { return Reading ? Reading->read(T) : T; }
  Term readAs(Term Value, Term Variable) {
    return Reading ? Reading->readAs(Value, Variable) : Value;
  }
  Term boundsOf(llvm::ArrayRef<Term> Variables) const;
  void addInputs(llvm::ArrayRef<Term> Variables);
  std::vector<Term> inputsOf(llvm::ArrayRef<Term> Roots);
  std::vector<Assignment> arrivalAt(LocationId At) const;
  void addState();
  void addInitial();
  void addMoves(const Cfa &Flat);
  const Move *add(Move New);

  const TransitionSystem &System;
  Abstraction Chosen;
  std::optional<IntegerReading> Reading;
  std::vector<Term> States[Copies], LocationBits, Later;
  llvm::SetVector<Term> Inputs;
  llvm::DenseMap<Term, unsigned> CopyNumbers;
  /// From the inputs and the states that start anyhow to the system's variables.
  TermMap Originals;
  Term Initial, Failing, Step, Identity;
  std::deque<Move> Moves;
  std::vector<const Move *> Edges, Failures, Shortcuts;
  llvm::DenseMap<const Move *, Term> Relations;
  llvm::DenseMap<std::pair<const Move *, Term>, const Move *> Cases;
  std::map<std::pair<unsigned, unsigned>, Substitution> Renamings;
  Substitution ToFirstCopy, ToCounter;
};

} // namespace vouch::tpa
