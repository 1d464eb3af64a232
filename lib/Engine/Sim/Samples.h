#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Support/Budget.h"

namespace vouch {

/// For each location of \p Flat, up to \p PerLocation distinct states that executions reach there.
/// A state has a constant for each of `Flat.main().Locals`, or null for an array or a variable that
/// is not yet assigned. The states come from short runs on mostly small inputs, and are the same in
/// every call. There are none if \p Flat cannot be executed, as when it has Int or Real variables.
std::vector<std::vector<std::vector<Term>>> sampleStates(const Cfa &Flat, size_t PerLocation,
                                                         const Budget &Limit);

} // namespace vouch
