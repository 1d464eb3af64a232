#pragma once
#include "Options.h"

namespace vouch {

/// Receives the report to give if the run were cut short now.
using InterimObserver = llvm::function_ref<void(const Findings &)>;

/// Decides the checks of \p Verified, in as many rounds of the portfolio as it takes.
Findings verify(Subject &Verified, const Options &Given, const Budget &Limit,
                InterimObserver Observer);

/// One round of the engines that \p Given chooses, on a slice that has checks.
Conclusion runEngines(const Cfa &Sliced, const Options &Given, Referee &Judge, const Budget &Limit);

/// Prints the stage that `--emit` names.
llvm::Error emit(Subject &Shown, const Options &Given, const Budget &Limit, llvm::raw_ostream &Out);

} // namespace vouch
