#pragma once
#include "vouch/Evidence/CheckCertificate.h"

namespace vouch {

/// `checkCertificate` for a transition invariant.
llvm::Error checkTransitions(const TransitionSystem &System, const TransitionInvariant &Proof,
                             SolverKind Kind, const Budget &Limit);

} // namespace vouch
