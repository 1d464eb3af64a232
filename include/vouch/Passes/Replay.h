// Runs a trace on the prepared IR with an interpreter that shares no code with the CFA's builder,
// so that a fault in regions, slicing or an engine cannot become a false alarm.
#pragma once
#include "vouch/Model/Findings.h"
#include "vouch/Model/Verdict.h"

namespace llvm {
class Module;
} // namespace llvm

namespace vouch {

/// Executes \p Steps on \p Automaton, and replays it on \p Prepared, the module before slicing.
///
/// The error is `inconclusive` if the trace rests on something that the CFA knowingly
/// over-approximates. If \p HarnessFile is not empty, the result has that harness as an artefact.
llvm::Expected<Violation> replayTrace(const llvm::Module &Prepared, const Cfa &Automaton,
                                      const Trace &Steps, llvm::StringRef HarnessFile);

} // namespace vouch
