#pragma once
#include "Story.h"
#include "vouch/Model/Findings.h"

namespace vouch::replay {

/// A C file that, linked with the program, makes it do what \p Told does. What such a file cannot
/// control is added to \p Notes.
std::string writeHarness(const llvm::Module &Prepared, const Story &Told, const Memory &Store,
                         std::vector<Note> &Notes);

} // namespace vouch::replay
