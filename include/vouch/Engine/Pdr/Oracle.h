#pragma once
#include "vouch/Engine/Pdr/Frames.h"
#include "vouch/Solver/Solver.h"

namespace vouch::pdr {

/// States that all take one step of a counterexample.
struct Predecessor {
  Cube States;
  /// The inputs with which they do, if the oracle keeps those.
  std::vector<Literal> Inputs;
};

/// All that PDR asks about a system. Each kind of system brings its own atoms and solvers.
///
/// A query is `Unknown` if the budget runs out during it. `Forever` may stand for a frame, and
/// then means the states that the inductive lemmas leave.
class Oracle {
public:
  virtual ~Oracle() = default;

  void setLimit(const Budget &NewLimit) { Limit = NewLimit; }

  /// Adds a last frame, which has only the inductive lemmas. F(0) is there from the start.
  virtual void appendFrame() = 0;
  /// Excludes \p States from the frames \p First to \p Last, which may be `Forever`.
  virtual void exclude(const Cube &States, unsigned First, unsigned Last) = 0;
  /// A chance to drop the lemmas that others have subsumed.
  virtual void tidy(const Frames &Current) {}

  /// Must be exact, since `true` for an obligation is a counterexample.
  virtual bool meetsInitial(const Cube &States) = 0;

  /// Whether F(\p Frame) has a bad state.
  virtual Satisfiability findBad(unsigned Frame) = 0;
  /// Whether a state of F(\p Frame) steps into \p Target, which has no initial state. If
  /// \p FromOutside, only states outside \p Target count. Earlier literals are preferred in a core.
  virtual Satisfiability findPredecessor(unsigned Frame, const Cube &Target, bool FromOutside) = 0;

  /// After `Sat`: the state that was found, widened to states that take the same step.
  virtual Predecessor lift() = 0;
  /// After `Sat`: whether the state that was found is at \p Location and satisfies \p Atom.
  virtual bool foundStateHas(uint32_t Location, Literal Atom) = 0;
  /// Like that, but false if the opposite value of the atom would have done as well.
  virtual bool foundStateNeeds(uint32_t Location, Literal Atom) {
    return foundStateHas(Location, Atom);
  }
  /// After `Unsat` from `findPredecessor`: some of the target's literals, in their order, for which
  /// the answer is the same and which still exclude the initial states.
  virtual Cube core() = 0;

  /// Until the next call, queries on \p Frame are about parts of \p States. Null ends that.
  virtual void focus(unsigned Frame, const Cube *States) {}
  /// \p States is blocked relative to F(\p Frame) and has no literal to spare. The oracle may
  /// return a larger cube, with other atoms, that is blocked as well and has no initial state.
  virtual Cube widen(unsigned Frame, Cube States) { return States; }
  /// After an obligation is blocked: a cube that is worth some effort to block in the last frame.
  virtual std::optional<Cube> conjecture(const Cube &Blocked) { return std::nullopt; }

  /// \p Path leads from an initial state to a bad one. An oracle that lifts through an abstraction
  /// answers `Unsat` if the path is spurious, and has then refined the abstraction.
  virtual Satisfiability confirm(llvm::ArrayRef<const Predecessor *> Path) {
    return Satisfiability::Sat;
  }

protected:
  Budget Limit;
};

} // namespace vouch::pdr
