// Marks the elements of a C program, as MarkedCfa.h describes.
#pragma once
#include "vouch/Model/MarkedCfa.h"
#include "vouch/Passes/Intrinsics.h"
#include "vouch/Passes/PrepareOptions.h"

namespace vouch {

/// Adds the switches and the covers to the user's linked files, before the `Program` stage, and
/// lists the elements and the probes in \p Marks.
void markElements(llvm::Module &M, const PrepareOptions &Options, MarkedCfa &Marks);

/// Lists in \p Marks the switches that prepared IR still has.
void findSwitches(const SiteMap &Sites, MarkedCfa &Marks);

} // namespace vouch
