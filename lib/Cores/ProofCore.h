#pragma once
#include "Abstractions.h"
#include "vouch/Solver/Solver.h"

namespace vouch::cores {

/// IVC_UC. A solver holds the formula "the certificate fails in initiation, consecution or safety",
/// with the selectors free. If it is unsatisfiable under the assumption that a seed's elements are
/// kept, the certificate proves that seed safe too, and the unsat core is a safe part of it.
class ProofCore {
public:
  /// Keeps the lemmas of \p Proof that its argument for \p Proved needs.
  ProofCore(const Abstractions &Design, const Certificate &Proof, const Seed &Proved,
            SolverKind Kind, const Budget &Limit);

  /// None if the certificate does not prove \p Kept safe, or there is no time to tell.
  std::optional<Seed> within(const Seed &Kept, const Budget &Limit);

private:
  std::vector<Term> keeping(const Seed &Kept) const;

  const Abstractions &Design;
  std::unique_ptr<Solver> Sat;
};

} // namespace vouch::cores
