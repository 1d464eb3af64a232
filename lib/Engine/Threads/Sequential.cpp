// Lends the sequential engines to threaded automata.
#include "Sequential.h"
#include "vouch/Engine/Threads.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Evidence/CheckSolution.h"
#include "vouch/Model/Interleave.h"
#include "vouch/Model/Slice.h"
#include "vouch/Support/Inconclusive.h"

namespace vouch::threads {
namespace {

class StandIn : public Problem {
public:
  StandIn(const Cfa &Sequential, Problem &Outer)
      : Problem(Sequential, Outer.solverKind()), Outer(Outer) {}

  bool checksSteps() const override { return Outer.checksSteps(); }
  TpaOptions tpaOptions() const override { return Outer.tpaOptions(); }
  cegar::Options cegarOptions() const override { return Outer.cegarOptions(); }

private:
  Problem &Outer;
};

/// The threads that there are if no spawn is repeated.
uint32_t leastRoom(const Cfa &Threaded) {
  uint32_t Room = 1;
  for (const Location &Place : Threaded.Locations)
    Room += llvm::count_if(Place.Edges, [](const Edge &E) { return E.Callee.has_value(); });
  return std::min(Room, MaxThreads);
}

} // namespace

Verdict runOnStandIn(EngineFunction Engine, const Cfa &Sequential, Problem &Outer,
                     const Budget &Limit) {
  Cfa Sliced = slice(Sequential, [](CheckId) { return true; });
  if (!hasChecks(Sliced))
    return Safe{};
  StandIn Task(Sliced, Outer);
  Verdict Answer = Engine(Task, Limit);
  const auto *Proved = std::get_if<Safe>(&Answer);
  if (!Proved || !Proved->Proof)
    return Answer;
  if (Sliced.MustExhaust)
    return Unknown{"an endless execution might lose memory"};
  const Certificate &Proof = *Proved->Proof;
  llvm::Error Failure =
      Proof.Solution.empty()
          ? checkCertificate(Task.view()->system(), Proof, Task.solverKind(), Limit)
          : checkSolution(clausesOf(Sliced), Proof.Solution, Task.solverKind(), Limit);
  if (Failure.isA<Inconclusive>())
    return Unknown{llvm::toString(std::move(Failure))};
  if (Failure)
    llvm::reportFatalInternalError(std::move(Failure));
  return Safe{};
}

Verdict runInterleaved(EngineFunction Engine, Problem &Task, const Budget &Limit) {
  for (uint32_t Room = leastRoom(Task.cfa()); Room <= MaxThreads; ++Room) {
    std::optional<Interleaving> Product = Interleaving::create(Task.cfa(), Room);
    if (!Product)
      return Unknown{"the threads are recursive, or have too many interleavings"};
    Verdict Answer = runOnStandIn(Engine, Product->cfa(), Task, Limit);
    const auto *Found = std::get_if<Unsafe>(&Answer);
    if (!Found)
      return Answer;
    if (Found->Counterexample.Check != Product->crowded())
      return Unsafe{llvm::cantFail(Product->lift(Found->Counterexample))};
  }
  return Unknown{"the program may create more than " + std::to_string(MaxThreads - 1) + " threads"};
}

} // namespace vouch::threads
