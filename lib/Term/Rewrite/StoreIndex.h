#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

inline bool isConstantStore(Term T) { return T.op() == Op::Store && T[1].isConstant(); }

/// Passes over the stores at constant indices other than the constant \p Index, from \p Array down.
/// Gives the store at \p Index, or else the first array that is not a store at a constant index.
/// Takes amortised logarithmic time.
Term skipConstantStores(Term Array, Term Index);

} // namespace vouch
