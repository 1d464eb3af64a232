#pragma once
#include "vouch/Model/Cfa.h"
#include <llvm/ADT/DenseSet.h>

namespace vouch {

/// The variables that may hold an input or a computed value. Each of the others, the control
/// variables, only ever holds a truth value or one of the automaton's constants.
llvm::DenseSet<Term> dataVariables(const Cfa &Automaton);

} // namespace vouch
