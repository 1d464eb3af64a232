// From a transition system to a machine, and from the machine's executions back.
#pragma once
#include "vouch/Engine/Bit/Machine.h"
#include "vouch/Model/TransitionSystem.h"

namespace vouch::bit {

struct Lowered {
  Machine Circuit;
  /// The size in bits of the smallest array that was abstracted, if any was. Each read of such an
  /// array is an input, so proofs carry over to the system, and executions may not.
  std::optional<uint64_t> SmallestAbstracted;
};

/// Arrays of up to \p LargestArray bits become latches. None if the system has integers or reals,
/// or if the circuit would be too large.
std::optional<Lowered> lower(const TransitionSystem &System, uint64_t LargestArray);

/// The trace of \p System with the values of \p Run, up to its first failure. None if it has no
/// failure, which only an abstraction can cause.
std::optional<Trace> raise(const TransitionSystem &System, const Machine &Circuit,
                           const Execution &Run);

} // namespace vouch::bit
