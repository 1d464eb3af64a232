#pragma once
#include "vouch/Model/Findings.h"
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Passes/BuildCfa.h"

namespace vouch {

/// What a checked proof says at the head of each loop, as C in the user's names, and what kind of
/// proof it is. \p View is null if there is no certificate.
std::vector<Note> showInvariants(const CfaOrigins &Origins, const SystemView *View,
                                 const Safe &Proved);

} // namespace vouch
