#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

/// An equivalent formula in which an equation between choices of words is a choice of equations:
/// `(c ? x + 1 : x) + 1 = y` becomes `c ? x + 2 = y : x + 1 = y`. Those often coincide, which
/// spares a bit-level solver from reasoning through adders. An equation with too many cases stays.
Term liftChoices(Term Formula);

} // namespace vouch
