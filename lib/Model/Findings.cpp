#include "vouch/Model/Findings.h"

namespace vouch {

llvm::StringRef outcomeName(Outcome Result) {
  static constexpr llvm::StringLiteral Names[] = {"unknown", "safe", "unsafe"};
  return Names[static_cast<unsigned>(Result)];
}

} // namespace vouch
