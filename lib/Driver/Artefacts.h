// The files that a run writes.
#pragma once
#include "vouch/Frontend/Subject.h"

namespace vouch {

/// Refuses, before any work is done, a path that is an input's or that cannot be written.
llvm::Error checkOutputPaths(const SubjectOptions &Input);

/// Writes the artefacts of the proof or of the first violation, each in full or not at all.
llvm::Error writeArtefacts(const Findings &Found);

} // namespace vouch
