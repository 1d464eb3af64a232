// Counterexample-guided abstraction refinement over an abstract reachability graph.
#pragma once
#include "vouch/Engine/Engine.h"
#include <llvm/Support/Error.h>

namespace vouch::cegar {

/// Reads a domain's name, or several joined by `+`.
llvm::Expected<std::vector<DomainKind>> parseDomains(llvm::StringRef Text);

/// Says why the options make no sense together, if they do not.
llvm::Error checkOptions(const Options &Given);

/// Runs the configuration that the problem's options give.
Verdict run(Problem &Task, const Budget &Limit);

/// Runs \p Given, and prints as DOT the graph at which it stops.
llvm::Error printGraph(llvm::raw_ostream &Out, Problem &Task, const Options &Given,
                       const Budget &Limit);

} // namespace vouch::cegar
