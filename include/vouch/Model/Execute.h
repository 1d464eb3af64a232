#pragma once
#include "vouch/Model/Verdict.h"

namespace vouch {

/// Called before each step takes its edge. \p ValueOf evaluates the location's terms.
using StepObserver =
    llvm::function_ref<void(size_t Step, LocationId At, llvm::function_ref<Term(Term)> ValueOf)>;

/// Runs \p Automaton on the inputs of \p Steps. Succeeds if the execution fails the trace's check
/// as the trace says, and otherwise tells where the two part.
llvm::Error execute(const Cfa &Automaton, const Trace &Steps, StepObserver Observer = nullptr);

} // namespace vouch
