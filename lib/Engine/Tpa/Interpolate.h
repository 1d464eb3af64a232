#pragma once
#include "MoveSystem.h"

namespace vouch::tpa {

/// Relations that follow from the assertions of \p Paths, the first of which contradicts \p Ends.
/// Those are literals of copy 0 and of copy 1 that \p Paths does not allow together.
std::vector<Term> interpolate(MoveSystem &System, Prover &Paths, llvm::ArrayRef<Term> Ends,
                              Session &Work);

} // namespace vouch::tpa
