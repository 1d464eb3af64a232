#pragma once
#include "vouch/Model/Cfa.h"
#include <variant>

namespace vouch {

/// An execution that fails a check. Inputs and variables that it does not list are zero, except
/// that an object's name is `FirstObjectName` plus the number of such inputs before it.
struct Trace {
  /// The values of one step's inputs, or of several steps that agree on them. Those steps may be
  /// at different locations, so a loop that reads the same values in each turn needs one entry.
  struct Step : std::vector<Assignment> {
    using vector::vector;
    uint64_t Count = 1;
  };

  CheckId Check = 0;
  /// In a trace of a transition system: its initial inputs, and the states that start anyhow.
  std::vector<Assignment> Initial;
  /// Each visit of a location other than an exit is a step. The last one fails the check.
  std::vector<Step> Steps;
  /// For a liveness check: the state after the last step is the state after this many.
  std::optional<size_t> LoopStart;
  /// The thread that takes each step at a location that yields.
  std::vector<uint32_t> Schedule;

  uint64_t length() const;
  /// Adds steps, to the last entry if that lists the same values.
  void append(Step More);
};

/// A formula over states that stops changing in every execution that violates a liveness check.
/// Each may rest on those before it.
struct Stabiliser {
  enum class Type : uint8_t {
    /// Each check has a condition that implies it, and no step makes it true. These come first.
    AlwaysTrue,
    /// No step makes it false.
    Settles,
    /// No step makes it false, and each check has a condition that implies it.
    SettlesOnTrue,
  };
  Term Signal;
  Type Kind = Type::Settles;
};

/// One of the monitors of Liveness.h.
struct LivenessMonitor {
  /// The bound of k-liveness. Without one, it is the monitor of lassos.
  std::optional<unsigned> Rounds;
  /// What the certificate calls the monitor's variables.
  std::vector<Term> Variables;
  std::vector<Stabiliser> Stabilisers;
};

/// What a predicate means.
struct Definition {
  std::vector<Term> Parameters;
  Term Body;
};

/// A proof by relations between two states, over the state variables and `Later`.
///
/// With n levels, an execution is fewer than 2^n steps and then strides of exactly 2^n. `Relation`
/// holds between the state at which the strides begin and the state after any number of them,
/// none included, and so it joins no initial state to a failing one. Without levels, a stride is
/// one step.
struct TransitionInvariant {
  /// The level at index i contains the paths of exactly, and of fewer than, 2^(i+1) steps.
  struct Level {
    Term Exactly, Fewer;
  };

  /// One for each state variable, in order.
  std::vector<Term> Later;
  Term Relation;
  /// The execution is taken from its failing end: the odd steps come last, and `Relation` grows by
  /// a stride from the left.
  bool IsBackward = false;
  std::vector<Level> Levels;
};

/// Why no step of a transition system fails: `Invariant` holds initially and after every step,
/// none of the first `Depth` steps fails, and within `Invariant` no failing step follows `Depth`
/// steps that did not fail.
struct Certificate {
  /// Over the state variables, `Indices` and the inputs. It holds for all values of the inputs.
  Term Invariant;
  unsigned Depth = 0;
  /// The invariant holds for all values of these, and so can speak of all elements of an array.
  std::vector<Term> Indices;
  /// For a system with recurrences: all this is about the system with that monitor.
  std::optional<LivenessMonitor> Monitor;
  /// In the place of all the above: for each predicate of `clausesOf` the CFA, a formula such that
  /// the clauses hold. Those of procedures' exits are summaries.
  std::vector<Definition> Solution;
  /// Likewise in the place of all the above.
  std::optional<TransitionInvariant> Transitions;
};

struct Safe {
  /// Absent when the engine followed every execution to its end.
  std::optional<Certificate> Proof;
};

struct Unsafe {
  Trace Counterexample;
};

struct Unknown {
  std::string Reason;
};

using Verdict = std::variant<Safe, Unsafe, Unknown>;

} // namespace vouch
