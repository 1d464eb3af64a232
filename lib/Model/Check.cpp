#include "vouch/Model/Check.h"
#include <llvm/ADT/STLExtras.h>

namespace vouch {

/// Indexed by `CheckKind`.
static constexpr llvm::StringLiteral Names[] = {"assertion", "deref", "free",     "overflow",
                                                "division",  "shift", "leak",     "unsupported",
                                                "liveness",  "cover", "deadlock", "race"};

llvm::StringRef checkName(CheckKind Kind) { return Names[static_cast<unsigned>(Kind)]; }

std::optional<CheckKind> parseCheckName(llvm::StringRef Name) {
  const auto *Found = llvm::find(Names, Name);
  if (Found == std::end(Names))
    return std::nullopt;
  return static_cast<CheckKind>(Found - std::begin(Names));
}

} // namespace vouch
