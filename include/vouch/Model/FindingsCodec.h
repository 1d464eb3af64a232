// Carries findings between the processes of one run.
#pragma once
#include "vouch/Model/Findings.h"

namespace vouch {

std::string encodeFindings(const Findings &Found);
Findings decodeFindings(llvm::StringRef Bytes);

} // namespace vouch
