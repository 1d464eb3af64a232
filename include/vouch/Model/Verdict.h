#pragma once
#include "vouch/Model/Cfa.h"
#include <variant>

namespace vouch {

/// An execution that fails a check. Inputs and variables that it does not list are zero.
struct Trace {
  /// The values of one step's inputs.
  using Step = std::vector<Assignment>;

  CheckId Check = 0;
  /// In a trace of a transition system: its initial inputs, and the states that start anyhow.
  std::vector<Assignment> Initial;
  /// One for each visit of a location other than an exit. The last one fails the check.
  std::vector<Step> Steps;
  /// For a liveness check: the state after the last step is the state before this one.
  std::optional<size_t> LoopStart;
};

/// Why no step of a transition system fails: `Invariant` holds initially and after every step,
/// none of the first `Depth` steps fails, and within `Invariant` no failing step follows `Depth`
/// steps that did not fail.
struct Certificate {
  /// Over the state variables and `Indices`.
  Term Invariant;
  unsigned Depth = 0;
  /// The invariant holds for all values of these, and so can speak of all elements of an array.
  std::vector<Term> Indices;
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
