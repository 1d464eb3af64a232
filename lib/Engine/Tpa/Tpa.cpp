// The rounds of TPA and of split TPA. Bit-vectors are first read as integers. That reading may
// forget things, so its proofs stand but its traces must be tried; if one is not real, the search
// starts again on the words themselves.
#include "vouch/Engine/Tpa.h"
#include "Closure.h"
#include "Explorer.h"
#include "Guess.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::tpa {
namespace {

/// The explorer gets this head start, in which it finds the shortcuts that seed the powers.
constexpr unsigned SeedingRounds = 150;
constexpr double SeedingSeconds = 0.5;
/// After that, it gets this much time for each second of the rest.
constexpr double ExplorerShare = 0.4;

class Search {
public:
  Search(MoveSystem &System, Problem &Task, const Budget &Limit)
      : System(System), Task(Task), Work(Task.solverKind(), Limit),
        Stack(System, Work, [this] { shareTime(); }),
        Directions{{System, Work, false, Task.tpaOptions().UsesHoudini},
                   {System, Work, true, Task.tpaOptions().UsesHoudini}} {
    auto IsInteger = [](Term Variable) { return Variable.sort() == Sort::integer(); };
    if (Task.tpaOptions().Accelerates && any_of(System.state(), IsInteger))
      Scout.emplace(System, Task.solverKind(), Limit);
  }

  /// A trace is one of the transition system.
  Verdict run(bool IsSplit) {
    seed();
    std::vector<const Move *> Moves = System.edges();
    append_range(Moves, System.shortcuts());
    Reflexive = {&Stack.addBase(true, IsSplit ? ArrayRef<const Move *>() : ArrayRef(Moves))};
    if (IsSplit)
      Exact = {&Stack.addBase(false, Moves)};
    for (uint64_t &Level = counter("tpa.levels"); !Work.isStopped(); ++Level) {
      if (IsSplit) {
        Reflexive.push_back(&Stack.compose(*Reflexive.back(), *Exact.back(), true));
        Exact.push_back(&Stack.compose(*Exact.back(), *Exact.back()));
      } else {
        Reflexive.push_back(&Stack.compose(*Reflexive.back(), *Reflexive.back()));
      }
      refute(*Reflexive.back());
      if (!Work.isStopped() && Reflexive.size() <= std::numeric_limits<uint64_t>::digits)
        Task.report({.BugFreeDepth = (uint64_t(1) << (Reflexive.size() - 1)) - 1});
      prove(&Closure::byInduction);
      if (IsSplit) {
        prove(&Closure::byStrides);
        refute(*Exact.back());
      }
    }
    return Answer.value_or(Unknown{Work.reason()});
  }

private:
  void conclude(Verdict Found) {
    Answer = std::move(Found);
    Work.stop("decided");
  }

  bool canExplore() const { return Scout && Scout->canGoOn() && !Work.isStopped(); }

  void explore() {
    if (std::optional<Verdict> Found = Scout->advance())
      conclude(std::move(*Found));
  }

  void seed() {
    Budget Seeding = Work.limit().slice(SeedingSeconds);
    for (unsigned Round = 0;
         canExplore() && (Scout->hasTrace() || (Round < SeedingRounds && !Seeding.isSpent()));
         ++Round)
      explore();
    ExplorerResumes = Budget::Clock::now();
  }

  void shareTime() {
    if (!canExplore())
      return;
    for (auto Start = Budget::Clock::now(); canExplore() && Start >= ExplorerResumes;) {
      explore();
      auto Spent = Budget::Clock::now() - Start;
      Start += Spent;
      ExplorerResumes +=
          std::chrono::duration_cast<Budget::Clock::duration>(Spent * (1 + 1 / ExplorerShare));
    }
  }

  void refute(Power &Within) {
    const Reached *Fails = Stack.findFailure(Within);
    if (!Fails)
      return;
    if (std::optional<Trace> Steps = rebuildTrace(System, *Fails, Work))
      conclude(Unsafe{std::move(*Steps)});
    Work.stop(TraceTooLong.str());
  }

  void prove(decltype(&Closure::byInduction) Method) {
    for (Closure &Direction : Directions)
      if (!Work.isStopped())
        if (std::optional<TransitionInvariant> Proof = (Direction.*Method)(Reflexive, Exact))
          conclude(Safe{Certificate{.Invariant = mkTrue(), .Transitions = std::move(Proof)}});
  }

  MoveSystem &System;
  Problem &Task;
  Session Work;
  Powers Stack;
  Closure Directions[2];
  /// At index n, the paths of up to 2^n steps. In split TPA, of fewer than and of exactly that
  /// many.
  std::vector<Power *> Reflexive, Exact;
  std::optional<Explorer> Scout;
  Budget::Clock::time_point ExplorerResumes;
  std::optional<Verdict> Answer;
};

bool hasWords(const TransitionSystem &System) {
  return any_of(System.States, [&](const TransitionSystem::State &Each) {
    Sort Type = Each.Variable.sort();
    return Each.Variable != System.Counter && Type.isBits() && Type.width() > 1;
  });
}

Verdict decide(Problem &Task, const Budget &Limit, bool IsSplit, bool ReadsIntegers) {
  const SystemView &View = *Task.view();
  MoveSystem System(View, {ReadsIntegers, DenseSet<Term>(), DenseSet<CheckId>()});
  if (Task.tpaOptions().Accelerates)
    if (std::optional<Verdict> Guessed = guess(System, Task, Limit))
      return std::move(*Guessed);
  Verdict Found = Search(System, Task, Limit).run(IsSplit);
  auto *Refuted = std::get_if<Unsafe>(&Found);
  if (Refuted)
    Refuted->Counterexample = View.lift(Refuted->Counterexample);
  if (System.isExact() || std::holds_alternative<Safe>(Found) ||
      (Refuted && isReal(Task.cfa(), Refuted->Counterexample)))
    return Found;
  ++counter("tpa.readings-given-up");
  return decide(Task, Limit, IsSplit, false);
}

Verdict run(Problem &Task, const Budget &Limit, bool IsSplit) {
  if (!Task.view())
    return Unknown{"TPA cannot follow recursion or inline this many calls"};
  const TransitionSystem &System = Task.view()->system();
  if (!System.Recurrences.empty() || Task.cfa().MustExhaust)
    return Unknown{"TPA decides neither liveness nor the loss of memory"};
  bool TakesIntegers = Task.solverKind() == SolverKind::Auto || Task.solverKind() == SolverKind::Z3;
  return decide(Task, Limit, IsSplit, TakesIntegers && hasWords(System));
}

} // namespace
} // namespace vouch::tpa

vouch::Verdict vouch::runTpa(Problem &Task, const Budget &Limit) {
  return tpa::run(Task, Limit, false);
}

vouch::Verdict vouch::runSplitTpa(Problem &Task, const Budget &Limit) {
  return tpa::run(Task, Limit, true);
}
