// Two searches share one machine: an exact one, which can prove safety, and a random one. They
// take turns by work rather than by time, so that a result can be repeated.
#include "Explorer.h"
#include "Fuzzer.h"
#include "vouch/Engine/Sim/Jit.h"
#include "vouch/Engine/Simulation.h"

namespace vouch {

/// Turns start short, so that an easy bug is found at once. They grow, so that saving a large state
/// between them costs little.
static constexpr uint64_t FirstTurn = 1 << 16, LongestTurn = 1 << 24;

Verdict runSimulation(Problem &Task, const Budget &Limit) {
  const Cfa &Automaton = Task.cfa();
  if (llvm::any_of(Automaton.Locations, [](const Location &L) { return !L.Recurrences.empty(); }))
    return Unknown{"simulation does not decide liveness"};
  auto IsSupported = [](Term Variable) { return machine::Program::supports(Variable.sort()); };
  if (!llvm::all_of(Automaton.Globals, IsSupported) ||
      !llvm::all_of(Automaton.Procedures,
                    [&](const Procedure &P) { return llvm::all_of(P.Locals, IsSupported); }))
    return Unknown{"simulation needs Bools, bit-vectors and arrays of them"};

  machine::Machine Runner(Automaton);
  sim::Jit Native(Runner.program());
  std::optional<sim::Explorer> Exact(std::in_place, Runner, Limit);
  std::optional<sim::Fuzzer> Guided;
  auto MayGoOn = [&] {
    Native.compileIfHot();
    return !Limit.isSpent();
  };
  for (uint64_t Turn = FirstTurn; MayGoOn(); Turn = std::min(2 * Turn, LongestTurn)) {
    if (std::optional<Verdict> Decided = Exact ? Exact->advance(Turn) : std::nullopt) {
      if (!std::holds_alternative<Unknown>(*Decided))
        return std::move(*Decided);
      if (Runner.program().Inputs.empty())
        return Unknown{"simulation cannot follow the execution: " +
                       std::get<Unknown>(*Decided).Reason};
      Exact.reset();
    }
    if (Exact && !Exact->hasReadInputs())
      continue;
    if (!Guided)
      Guided.emplace(Runner);
    if (std::optional<Trace> Found = Guided->advance(Turn, MayGoOn))
      return Unsafe{std::move(*Found)};
  }
  return Unknown{"timeout"};
}

} // namespace vouch
