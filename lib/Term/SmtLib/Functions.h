// The functions of SMT-LIB's theories, by name.
#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

/// Applies the function called \p Name. Gives nothing if there is none, and the null term if the
/// operands do not suit it. Where it takes Reals, Ints among \p Operands become Reals.
std::optional<Term> applyTheoryFunction(llvm::StringRef Name, llvm::MutableArrayRef<Term> Operands);

/// \p Value as a term of sort \p Type, or null. An Int may stand for a Real.
Term coerce(Term Value, Sort Type);

} // namespace vouch
