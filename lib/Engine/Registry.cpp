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

bool always(const Shape &) { return true; }
bool isProvable(const Shape &S) { return S.IsProvable; }
bool hasWordsToProve(const Shape &S) { return S.IsProvable && !S.IsBitLevel; }
bool hasNumbersOrIsProvable(const Shape &S) { return S.HasNumbers || S.IsProvable; }
bool fitsInLatches(const Shape &S) { return S.MayBitBlast && S.IsProvable && !S.HasArrays; }
bool isRunnable(const Shape &S) { return !S.HasRecurrences && !(S.IsCircuit && S.IsBitLevel); }
template <unsigned Count> bool hasCores(const Shape &S) { return S.Cores >= Count; }

bool suitsWords(const Shape &S) { return !isHardware(S); }
bool suitsBits(const Shape &S) { return !S.HasNumbers; }

/// A worker's weight for each kind of input.
struct Weights {
  unsigned Program, StateMachine, Clauses, Circuit, CircuitWithArrays, CircuitInWords;
};

template <Weights Of, bool (*Applies)(const Shape &)> unsigned weight(const Shape &S) {
  if (!Applies(S))
    return 0;
  if (S.IsCircuit)
    return !S.MayBitBlast ? Of.CircuitInWords : S.HasArrays ? Of.CircuitWithArrays : Of.Circuit;
  return S.HasNumbers ? Of.Clauses : S.IsStateMachine ? Of.StateMachine : Of.Program;
}

/// In the order in which they start. The driver never mixes failures and recurrences in one CFA.
// clang-format off
constexpr Strategy Strategies[] = {
    {"circuit",    bit::runTeam,           weight<Weights{ 0,  0,  0, 12, 12, 0}, always>},
    {"bmc",        runBmc,                 weight<Weights{12, 12,  6,  0,  2, 6}, always>},
    {"sim",        runSimulation,          weight<Weights{ 4,  4,  0,  1,  1, 1}, isRunnable>},
    {"invariants", runInvariants,          weight<Weights{ 6,  4,  4,  1,  1, 4}, hasWordsToProve>},
    {"kind",       runKInduction,          weight<Weights{ 3,  2,  4,  0,  3, 4}, isProvable>},
    {"cegar",      cegar::run,             weight<Weights{ 2, 40,  3,  0,  0, 0}, isProvable>},
    {"circuit",    bit::runTeam,           weight<Weights{ 5,  4,  0,  0,  0, 0}, fitsInLatches>},
    {"pdr",        word::runPdr,           weight<Weights{ 4,  3, 12,  0,  0, 0}, hasNumbersOrIsProvable>, suitsWords},
    {"imc",        word::runInterpolation, weight<Weights{}, always>, suitsWords},
    {"split-tpa",  runSplitTpa,            weight<Weights{ 2,  1,  8,  0,  0, 0}, isProvable>},
    {"tpa",        runTpa,                 weight<Weights{}, always>},
    {"bmc",        bit::runBmc,            weight<Weights{ 0,  0,  0,  6,  6, 0}, hasCores<2>>},
    {"pdr",        bit::runPdr,            weight<Weights{ 0,  0,  0,  6,  6, 0}, hasCores<3>>, suitsBits},
    {"kind",       bit::runKInduction,     weight<Weights{ 0,  0,  0,  4,  4, 0}, hasCores<4>>},
    {"imc",        bit::runInterpolation,  weight<Weights{ 0,  0,  0,  4,  4, 0}, hasCores<5>>, suitsBits},
    {"sim",        bit::runSimulation,     weight<Weights{}, always>},
};
// clang-format on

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
