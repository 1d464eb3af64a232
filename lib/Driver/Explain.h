#pragma once
#include "Options.h"

namespace vouch {

/// Receives the status of a search for cores, with the elements and cores that are new.
using CoreObserver = llvm::function_ref<void(const CoreFindings &)>;

/// Looks for the cores that \p Given asks for, of a subject that \p Found has as safe. They go to
/// \p Observer, and only statistics and internal errors into \p Found.
void explainByCores(const Options &Given, const Budget &Limit, Findings &Found,
                    CoreObserver Observer);

} // namespace vouch
