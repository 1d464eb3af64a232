#include "vouch/Engine/Registry.h"
#include "vouch/Engine/Bit/Engines.h"
#include "vouch/Engine/Cegar/Cegar.h"
#include "vouch/Engine/Simulation.h"
#include "vouch/Engine/Threads.h"
#include "vouch/Engine/Tpa.h"
#include "vouch/Engine/Word/Engines.h"

namespace vouch {
namespace {

/// The bit-level engines lead.
bool isHardware(const Shape &S) { return S.IsCircuit && S.MayBitBlast; }

/// A program whose whole state fits in latches.
bool isControlProgram(const Shape &S) {
  return !S.IsCircuit && S.MayBitBlast && S.IsProvable && !S.HasArrays && !S.HasNumbers;
}

bool suitsWords(const Shape &S) { return !isHardware(S); }
bool suitsBits(const Shape &S) { return !S.HasNumbers; }

/// In the order in which they start. The driver never mixes failures and recurrences in one CFA.
constexpr Strategy Strategies[] = {
    {"circuit", bit::runTeam, [](const Shape &S) { return isHardware(S) ? 12U : 0U; }},
    {"bmc", runBmc, [](const Shape &S) { return !isHardware(S) ? 6U
                                                : S.HasArrays  ? 2U
                                                               : 0U; }},
    {"sim", runSimulation,
     [](const Shape &S) {
       if (S.HasRecurrences || S.HasNumbers || (S.IsCircuit && S.IsBitLevel))
         return 0U;
       return S.HasCycles && !S.IsCircuit ? 4U : 1U;
     }},
    {"invariants", runInvariants,
     [](const Shape &S) { return !S.IsProvable || S.IsBitLevel ? 0U
                                 : isHardware(S)               ? 1U
                                                               : 4U; }},
    {"kind", runKInduction,
     [](const Shape &S) {
       return !S.IsProvable ? 0U : !isHardware(S) ? 4U : S.HasArrays ? 3U : 0U;
     }},
    {"cegar", cegar::run,
     [](const Shape &S) {
       if (!S.IsProvable || S.IsCircuit)
         return 0U;
       return S.IsStateMachine && !S.HasNumbers ? 40U : 3U;
     }},
    {"circuit", bit::runTeam, [](const Shape &S) { return isControlProgram(S) ? 3U : 0U; }},
    {"pdr", word::runPdr,
     [](const Shape &S) { return S.HasNumbers                   ? 12U
                                 : S.IsProvable && !S.IsCircuit ? 4U
                                                                : 0U; },
     suitsWords},
    {"imc", word::runInterpolation, [](const Shape &) { return 0U; }, suitsWords},
    {"split-tpa", runSplitTpa,
     [](const Shape &S) { return S.IsCircuit || !S.IsProvable ? 0U
                                 : S.HasNumbers               ? 8U
                                                              : 3U; }},
    {"tpa", runTpa, [](const Shape &) { return 0U; }},
    {"bmc", bit::runBmc, [](const Shape &S) { return isHardware(S) && S.Cores > 1 ? 6U : 0U; }},
    {"pdr", bit::runPdr, [](const Shape &S) { return isHardware(S) && S.Cores > 2 ? 6U : 0U; },
     suitsBits},
    {"kind", bit::runKInduction,
     [](const Shape &S) { return isHardware(S) && S.Cores > 3 ? 4U : 0U; }},
    {"imc", bit::runInterpolation,
     [](const Shape &S) { return isHardware(S) && S.Cores > 4 ? 4U : 0U; }, suitsBits},
    {"sim", bit::runSimulation, [](const Shape &) { return 0U; }},
};

/// What `auto` runs on a threaded program.
constexpr Strategy ThreadStrategies[] = {
    {"ordering", threads::runOrdering, [](const Shape &) { return 10U; }, nullptr, true},
    {"modular", threads::runModular, [](const Shape &) { return 4U; }, nullptr, true},
    {"tcbmc", threads::runBlocks, [](const Shape &) { return 5U; }, nullptr, true},
    {"invariants", runInvariants, [](const Shape &S) { return S.IsProvable ? 3U : 0U; }},
    {"circuit", bit::runTeam,
     [](const Shape &S) { return S.IsProvable && S.MayBitBlast ? 4U : 0U; }},
    {"cegar", cegar::run, [](const Shape &S) { return S.IsProvable ? 2U : 0U; }},
    {"bmc", runBmc, [](const Shape &) { return 2U; }},
};

} // namespace

std::vector<std::string> engineNames() {
  std::vector<std::string> Names = {"auto"};
  for (const Strategy &Each : llvm::concat<const Strategy>(Strategies, ThreadStrategies))
    if (!llvm::is_contained(Names, Each.Name))
      Names.push_back(Each.Name.str());
  return Names;
}

std::vector<ScheduledStrategy> scheduleFor(llvm::StringRef Engine, const Shape &Structure) {
  std::vector<ScheduledStrategy> Schedule;
  for (const Strategy &Each :
       Structure.IsThreaded ? llvm::ArrayRef(ThreadStrategies) : llvm::ArrayRef(Strategies))
    if (unsigned Weight = Each.Weight(Structure);
        Weight && (Engine == "auto" || Engine == Each.Name))
      Schedule.push_back({&Each, Weight});
  if (!Schedule.empty())
    return Schedule;
  for (const Strategy &Each : Strategies)
    if (Engine == Each.Name && (!Each.Suits || Each.Suits(Structure)))
      Schedule.push_back({&Each, 1});
  // Without threads, the engines for them come down to bounded model checking or invariants.
  if (Schedule.empty() && llvm::any_of(ThreadStrategies, [&](const Strategy &Each) {
        return Each.KnowsThreads && Engine == Each.Name;
      }))
    return scheduleFor(Engine == "modular" ? "invariants" : "bmc", Structure);
  return Schedule;
}

} // namespace vouch
