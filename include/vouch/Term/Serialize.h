// Carries terms between processes that were forked from one another.
#pragma once
#include "vouch/Term/Term.h"
#include <llvm/Support/Error.h>
#include <string>
#include <vector>

namespace vouch {

/// Encodes \p Terms, any of which may be null, as bytes. \p Watermark is `termCount()` at the time
/// of the fork: both sides have the terms below it, so those travel as their id.
std::string writeTerms(llvm::ArrayRef<Term> Terms, uint32_t Watermark);

/// Decodes the result of `writeTerms`. A variable made after the fork becomes a new variable, the
/// same throughout one message. Bytes that are cut short give an error.
llvm::Expected<std::vector<Term>> readTerms(llvm::StringRef Bytes);

} // namespace vouch
