// Bounded model checking of threads. Each round unrolls them to the present bounds, looks for a
// schedule that fails a check, and then grows the bounds that some schedule reaches.
#include "Unroller.h"
#include "vouch/Engine/Threads.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::threads {
namespace {

/// The time for a question whose answer only steers the search.
constexpr double SteeringSeconds = 0.3;
/// The models asked for in one round, to learn which bounds are reached.
constexpr unsigned MaxCutQueries = 4;
/// Most bugs need few threads, so TCBMC starts with these and doubles them each round.
constexpr uint32_t FirstRunningThreads = 3;
/// A loop may end only because of what floats hold, so they are forgotten only for so many rounds.
constexpr unsigned RoundsWithoutFloats = 7;

/// The events under one encoding of their schedules.
class Schedules {
public:
  /// All of them, if there is no number of \p Blocks.
  Schedules(const Events &Unrolled, const Dependences &Shared, SolverKind Kind,
            std::optional<unsigned> Blocks)
      : Unrolled(Unrolled), Prover(makeSolver(Kind)) {
    PhaseTimer Timer("threads.encode");
    for (Term Constraint : Unrolled.Constraints)
      Prover->add(Constraint);
    Encoded = Blocks ? encodeBlocks(Unrolled, Shared, *Prover, *Blocks)
                     : encodeOrder(Unrolled, Shared, *Prover);
  }

  Satisfiability check(Term Wanted, const Budget &Limit) {
    PhaseTimer Timer("threads.solve");
    Satisfiability Answer = Satisfiability::Unsat;
    if (!Wanted.isFalse())
      do
        Answer = Prover->check(Wanted, Limit);
      while (Answer == Satisfiability::Sat && Encoded->refine());
    return Answer;
  }

  /// Looks for a failure of \p Only, or of any check.
  Satisfiability findFailure(std::optional<CheckId> Only, const Budget &Limit) {
    Term Any = mkFalse();
    for (const Events::Failure &Each : Unrolled.Failures)
      if (!Only || Each.Check == Only)
        Any = mkOr(Any, Each.Condition);
    return check(mkAnd(Any, mkNot(Unrolled.Torn)), Limit);
  }

  Trace trace(const Cfa &Automaton) {
    return traceOf(Automaton, Unrolled, Encoded->schedule(), *Prover);
  }

  /// The cuts that a schedule may reach. One that is hard to decide is taken as reached.
  std::vector<LocationId> reachedCuts(const Budget &Limit, double Patience) {
    std::vector<LocationId> Reached, Open;
    llvm::append_range(Open, llvm::make_first_range(Unrolled.Cuts));
    for (unsigned Queries = 0; !Open.empty() && Queries < MaxCutQueries; ++Queries) {
      Term Any = mkFalse();
      for (LocationId At : Open)
        Any = mkOr(Any, Unrolled.Cuts.at(At));
      Satisfiability Answer = check(Any, Limit.slice(Reached.empty() ? Patience : SteeringSeconds));
      if (Answer == Satisfiability::Unsat)
        return Reached;
      if (Answer == Satisfiability::Unknown)
        break;
      auto IsMet = [&](LocationId At) { return Prover->value(Unrolled.Cuts.at(At)).isTrue(); };
      llvm::append_range(Reached, llvm::make_filter_range(Open, IsMet));
      llvm::erase_if(Open, IsMet);
    }
    llvm::append_range(Reached, Open);
    return Reached;
  }

  std::string reasonUnknown() const { return Prover->reasonUnknown(); }

private:
  const Events &Unrolled;
  std::unique_ptr<Solver> Prover;
  std::unique_ptr<Encoding> Encoded;
};

class Search {
public:
  Search(Problem &Task, const Budget &Limit, std::optional<unsigned> Blocks)
      : Task(Task), Limit(Limit), Paths(Task.cfa()), Blocks(Blocks) {}

  Verdict run() {
    Paths.setForgetsFloats(!Blocks);
    if (Blocks)
      Paths.runningThreads() = FirstRunningThreads;
    for (unsigned Round = 0; !Limit.isSpent(); ++Round) {
      if (Round == RoundsWithoutFloats)
        Paths.setForgetsFloats(false);
      ++counter(Blocks ? "tcbmc.rounds" : "ordering.rounds");
      llvm::Expected<Events> Unrolled = Paths.run();
      if (!Unrolled)
        return Unknown{llvm::toString(Unrolled.takeError())};
      if (std::optional<Verdict> Decided = examine(*Unrolled))
        return *Decided;
    }
    return Unknown{"timeout"};
  }

private:
  std::optional<Verdict> examine(const Events &Unrolled) {
    Dependences Shared(Unrolled);
    Schedules All(Unrolled, Shared, Task.solverKind(), Blocks);
    Satisfiability Answer = All.findFailure(std::nullopt, Limit);
    if (Answer == Satisfiability::Sat && Paths.hasForgotten()) {
      Paths.setForgetsFloats(false);
      return std::nullopt;
    }
    if (Answer == Satisfiability::Sat)
      return Unsafe{withFewestSwitches(All.trace(Task.cfa()), Unrolled, Shared)};
    if (Answer == Satisfiability::Unknown)
      return Unknown{All.reasonUnknown()};

    if (Unrolled.Threads.size() > Paths.runningThreads()) {
      Paths.runningThreads() *= 2;
      return std::nullopt;
    }
    double Spent = std::chrono::duration<double>(Budget::Clock::now() - Start).count();
    std::vector<LocationId> Reached = All.reachedCuts(Limit, std::max(SteeringSeconds, Spent));
    bool CoversSchedules = !Blocks || *Blocks >= Shared.Turns.size();
    if (Reached.empty() && CoversSchedules) {
      if (All.check(Unrolled.Crowded, Limit) == Satisfiability::Unsat)
        return Safe{};
      return Unknown{"the program may create more than " + std::to_string(MaxThreads - 1) +
                     " threads"};
    }
    bool MayAddBlocks = !CoversSchedules && *Blocks <= Task.contextBound().value_or(UINT_MAX);
    if (Reached.empty() && !MayAddBlocks)
      return Unknown{"no check fails within " + std::to_string(*Blocks - 1) + " context switches"};
    if (MayAddBlocks)
      Blocks = std::min(*Blocks + *Blocks / 2, Task.contextBound().value_or(UINT_MAX - 1)) + 1;
    grow(Reached, CoversSchedules);
    return std::nullopt;
  }

  void grow(llvm::ArrayRef<LocationId> Reached, bool CoversSchedules) {
    Progress Now;
    for (LocationId At : Reached) {
      uint64_t &Bound = Paths.boundOf(At);
      Now.BugFreeDepth = std::min(Now.BugFreeDepth.value_or(UINT64_MAX), Bound);
      Bound += 1 + Bound / 2;
    }
    if (CoversSchedules)
      Task.report(Now);
  }

  /// Tries fewer blocks than \p Found has, for as long as that is quick.
  Trace withFewestSwitches(Trace Found, const Events &Unrolled, const Dependences &Shared) {
    std::vector<uint32_t> Owners = Found.Schedule;
    Owners.erase(llvm::unique(Owners), Owners.end());
    Budget Slice = Limit.slice(SteeringSeconds);
    for (unsigned Count = 1; Count < Owners.size() && !Slice.isSpent(); ++Count) {
      Schedules Few(Unrolled, Shared, Task.solverKind(), Count);
      if (Few.findFailure(Found.Check, Slice) == Satisfiability::Sat)
        return Few.trace(Task.cfa());
    }
    return Found;
  }

  Problem &Task;
  const Budget &Limit;
  Unroller Paths;
  std::optional<unsigned> Blocks;
  Budget::Clock::time_point Start = Budget::Clock::now();
};

} // namespace

Verdict runBlocks(Problem &Task, const Budget &Limit) {
  constexpr unsigned FirstSwitches = 2;
  return Search(Task, Limit, std::min(FirstSwitches, Task.contextBound().value_or(UINT_MAX)) + 1)
      .run();
}

Verdict runOrdering(Problem &Task, const Budget &Limit) {
  return Search(Task, Limit, std::nullopt).run();
}

} // namespace vouch::threads
