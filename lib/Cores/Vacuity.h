#pragma once
#include "Prover.h"

namespace vouch::cores {

/// Finds the probes that no execution reaches.
class VacuitySearch {
public:
  VacuitySearch(const Abstractions &Design, std::vector<VacuityProbe> Probes, Prover &Engines);

  /// Goes on from where the last call stopped. Gives nothing until all probes are decided.
  std::vector<VacuityProbe> run(const Budget &Limit);

private:
  Cfa Automaton;
  /// Those that no trace has reached so far.
  std::vector<VacuityProbe> Open;
  Prover &Engines;
};

} // namespace vouch::cores
