#pragma once
#include "MoveSystem.h"

namespace vouch::tpa {

/// An exact closed form for turns of \p Cycle, whose moves are cubes. It covers the runs in which
/// each turn adds the same constants to the integers of the state and to the inputs.
///
/// The constants are those of a run that starts in \p From and ends, in copy 1, in a state that
/// \p Wanted allows. \p Earlier, if given, is another shortcut for the cycle, and they are then as
/// far from its constants as they can be. Nothing if there is no such run.
std::optional<Move> accelerate(MoveSystem &System, llvm::ArrayRef<const Move *> Cycle, Term From,
                               Prover &Wanted, const Move *Earlier);

} // namespace vouch::tpa
