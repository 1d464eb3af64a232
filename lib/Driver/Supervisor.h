#pragma once
#include "Options.h"

namespace vouch {

/// The message of an `inputError`.
struct Refusal {
  std::string Text;
};

/// What `--emit` asked for.
struct Listing {
  std::string Text;
};

using Answer = std::variant<Findings, Refusal, Listing>;

/// Reads the inputs and verifies them in a child process, which is never waited for beyond the
/// timeout or an interrupt. No process or temporary file of the run is left afterwards.
Answer supervise(const Options &Given);

} // namespace vouch
