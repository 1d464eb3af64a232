#pragma once
#include <llvm/Support/Error.h>

namespace vouch {

/// An error that is neither the user's fault nor ours, such as valid input that needs something
/// not built. It makes the verdict `unknown`, and its message is the reason.
class Inconclusive : public llvm::ErrorInfo<Inconclusive, llvm::StringError> {
public:
  explicit Inconclusive(const llvm::Twine &Reason)
      : ErrorInfo(Reason, llvm::inconvertibleErrorCode()) {}

  static inline char ID = 0;
};

inline llvm::Error inconclusive(const llvm::Twine &Reason) {
  return llvm::make_error<Inconclusive>(Reason);
}

} // namespace vouch
