#pragma once
#include "vouch/Model/Findings.h"

namespace vouch {

/// Diagnostics in a compiler's style. The last line is the verdict.
void printText(llvm::raw_ostream &Out, const Findings &Found);
void printJson(llvm::raw_ostream &Out, const Findings &Found);
/// As CHC-COMP wants it: `sat` for safe, with the model if there is one, `unsat` or `unknown`.
void printChc(llvm::raw_ostream &Out, const Findings &Found);
/// SARIF 2.1.0.
void printSarif(llvm::raw_ostream &Out, const Findings &Found, llvm::StringRef ToolVersion);

/// The cores that are not shown yet, as `printText` has them.
void printNewCores(llvm::raw_ostream &Out, const CoreFindings &Found);

/// The text of the line at \p Where, or nothing if it cannot be read.
std::string sourceLine(const SourcePosition &Where);

/// Such as "no bug within depth 40; most work went into the loop at ring.c:12". May be empty.
std::string describeProgress(const Findings &Found);

/// `NAME = VALUE`, or what happens.
std::string describeLine(const TraceLine &Line);

/// \p Text as one line that a terminal shows as it is: control characters become `?`.
std::string printable(llvm::StringRef Text);

} // namespace vouch
