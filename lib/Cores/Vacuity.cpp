#include "Vacuity.h"
#include "vouch/Model/Slice.h"
#include "vouch/Support/Statistics.h"

namespace vouch::cores {

static bool isCoverOf(const Check &Cover, const VacuityProbe &Probe) {
  return Cover.Kind == CheckKind::Cover && Cover.Position == Probe.Position &&
         Cover.Message == Probe.Complaint;
}

VacuitySearch::VacuitySearch(const Abstractions &Design, std::vector<VacuityProbe> Probes,
                             Prover &Engines)
    : Automaton(Probes.empty() ? Cfa() : Design.probed()), Open(std::move(Probes)),
      Engines(Engines) {}

std::vector<VacuityProbe> VacuitySearch::run(const Budget &Limit) {
  PhaseTimer Timer("cores.vacuity");
  while (!Open.empty()) {
    Cfa Sliced = slice(Automaton, [&](CheckId Id) {
      return llvm::any_of(Open, [&](auto &Each) { return isCoverOf(Automaton.Checks[Id], Each); });
    });
    Conclusion Reached = Engines.runPortfolio(Sliced, Limit);
    if (Reached.Found.Result == Outcome::Safe)
      return std::exchange(Open, {});
    if (Reached.Found.Result == Outcome::Unknown)
      break;
    llvm::erase_if(Open,
                   [&](auto &Each) { return isCoverOf(Automaton.Checks[*Reached.Traced], Each); });
  }
  return {};
}

} // namespace vouch::cores
