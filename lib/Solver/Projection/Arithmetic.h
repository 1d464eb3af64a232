#pragma once
#include "vouch/Solver/Projection.h"

namespace vouch {

/// Replaces the remainders that \p Wanted accepts by quotients, and adds the two constraints that
/// define each such quotient. A quotient can then be taken for a variable.
void spellOutDivisions(std::vector<LinearConstraint> &Constraints,
                       llvm::function_ref<bool(Term)> Wanted);

/// Projects out the atoms that \p IsDoomed accepts, which are variables or divisions by constants.
std::vector<Term> projectLinear(std::vector<LinearConstraint> Constraints,
                                llvm::function_ref<bool(Term)> IsDoomed, Valuation ValueOf);

} // namespace vouch
