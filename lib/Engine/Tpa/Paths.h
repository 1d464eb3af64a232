// The sets of states that a search has truly reached, and the counterexamples that lead through
// them.
#pragma once
#include "MoveSystem.h"

namespace vouch::tpa {

/// A cube, each of whose states follows by `Taken` from a state of `Before`. Without those two,
/// each is initial.
struct Reached {
  const Reached *Before = nullptr;
  const Move *Taken = nullptr;
  Term States;
};

inline constexpr llvm::StringLiteral TraceTooLong =
    "a check fails, but only after too many steps to replay";

/// An execution of the transition system to a state of \p Last that fails, with few turns of each
/// shortcut. Nothing if \p Work stops, or if the trace would not fit in memory.
std::optional<Trace> rebuildTrace(MoveSystem &System, const Reached &Last, Session &Work);

} // namespace vouch::tpa
