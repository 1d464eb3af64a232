#pragma once
#include "Import.h"
#include "Manifest.h"

namespace vouch::hardware {

/// Turns the probes of \p Design into its properties, constraints and fairness conditions. With
/// \p SkipsFirstCycle, properties are checked from the second cycle on. Adds to the warnings.
llvm::Error addAssertions(Imported &Design, Manifest &Source, bool SkipsFirstCycle,
                          bool MarksElements);

} // namespace vouch::hardware
