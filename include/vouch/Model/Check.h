#pragma once
#include "vouch/Support/Diagnostic.h"
#include <optional>

namespace vouch {

/// The numbers are part of the IR and of the runtime's interface.
enum class CheckKind : uint8_t {
  Assertion = 0,
  Deref = 1,
  Free = 2,
  Overflow = 3,
  Division = 4,
  Shift = 5,
  Leak = 6,
  /// Something without a model is reached. The verdict is then `unknown`, never `unsafe`.
  Unsupported = 7,
  Liveness = 8,
  /// A state that the user hopes to reach. It never changes the verdict.
  Cover = 9,
  Deadlock = 10,
  Race = 11,
};

/// The name that reports and the command line use, such as `deref`.
llvm::StringRef checkName(CheckKind Kind);
std::optional<CheckKind> parseCheckName(llvm::StringRef Name);

/// One thing that can go wrong at one place in the user's source.
struct Check {
  CheckKind Kind = CheckKind::Assertion;
  SourcePosition Position;
  /// The function, module or property that it belongs to.
  std::string Scope;
  /// What a failure means, such as "division by zero".
  std::string Message;

  auto operator<=>(const Check &) const = default;
};

/// An index into `Cfa::Checks`. Transformations keep these.
using CheckId = uint32_t;

} // namespace vouch
