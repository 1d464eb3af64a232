#pragma once
#include <llvm/Support/Error.h>
#include <string>

namespace vouch {

/// A place in one of the user's files. A line or column of zero is not known.
struct SourcePosition {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  /// `FILE:LINE:COLUMN`, as far as it is known.
  std::string str() const;
  auto operator<=>(const SourcePosition &) const = default;
};

/// Bad input or usage. The driver prints it and exits with code 2.
llvm::Error inputError(const SourcePosition &Where, const llvm::Twine &Message);

} // namespace vouch
