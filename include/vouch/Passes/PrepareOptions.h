#pragma once
#include "vouch/Model/Check.h"
#include <set>
#include <vector>

namespace vouch {

/// What an SV-COMP property file asks beyond a choice of checks.
struct Property {
  /// Functions whose call is a failed `assertion`.
  std::vector<std::string> ErrorFunctions;
  /// `leak` means any block still allocated at the end, and not only one that is unreachable.
  bool Cleanup = false;
  /// Why the verdict must be `unknown`, if it must.
  std::string Unsupported;
};

/// How a linked C program becomes prepared IR.
struct PrepareOptions {
  std::string Entry = "main";
  std::set<CheckKind> Checks = {CheckKind::Assertion, CheckKind::Deref,    CheckKind::Free,
                                CheckKind::Overflow,  CheckKind::Division, CheckKind::Shift,
                                CheckKind::Deadlock};
  /// If set, SV-COMP's rules apply.
  std::optional<Property> Competition;
  /// Functions without a body that only return a value.
  std::vector<std::string> PureFunctions;
  bool MallocMayFail = false;
  /// Whether to inline the user's functions and run the allow-listed optimisations.
  bool Optimise = true;
  /// Whether to keep what a harness needs (see Harness.h).
  bool MarksCalls = false;

  bool enabled(CheckKind Kind) const {
    return Kind == CheckKind::Unsupported || Checks.contains(Kind);
  }
};

} // namespace vouch
