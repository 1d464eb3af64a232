#pragma once
#include "MoveSystem.h"

namespace vouch::tpa {

/// Exact closed forms for turns of \p Cycle, whose moves are cubes. One covers the runs in which
/// each turn adds the same constants to the integers of the state and to the inputs.
///
/// The constants are those of a run that starts in \p From and ends, in copy 1, in a state that
/// \p Wanted allows. \p Earlier, if given, is another shortcut for the cycle, and they are then as
/// far from its constants as they can be. Empty if there is no such run.
///
/// Where a turn adds a variable, the first call gives a second form, for all values of that
/// variable and one number of turns.
std::vector<Move> accelerate(MoveSystem &System, llvm::ArrayRef<const Move *> Cycle, Term From,
                             Prover &Wanted, const Move *Earlier);

} // namespace vouch::tpa
