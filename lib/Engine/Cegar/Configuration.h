#pragma once
#include "vouch/Engine/Cegar/Options.h"

namespace vouch::cegar {

/// A choice for every option.
struct Configuration {
  /// Fills what \p Given leaves open with the defaults.
  explicit Configuration(const Options &Given);

  /// In their order of application.
  std::vector<DomainKind> Domains;
  RefinementKind Refinement;
  SearchKind Search;
  InitialKind Initial;
  PrecisionKind Precision;
  SplitKind Split;
};

} // namespace vouch::cegar
