// Bounded model checking. Each round unrolls the CFA to the present bounds, refutes the failures
// that it has not refuted before, and then grows the bounds that some execution reaches.
#include "Unroller.h"
#include "vouch/Engine/Engine.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include <cmath>
#include <deque>

namespace vouch {
namespace {

/// A query may take this long, or this share of the time so far, before another way is tried.
constexpr double MinPatience = 0.15, PatienceShare = 0.4;
/// Each round aims at this multiple of the work of the one before.
constexpr double WorkGrowth = 2.5;
/// Rounds below this much work cost less than the queries about them, so they grow faster.
constexpr uint64_t TrivialWork = 400;
/// The models asked for in one round, to learn which bounds are reached.
constexpr unsigned MaxCutQueries = 4;

class Bmc {
public:
  Bmc(Problem &Task, const Budget &Limit) : Task(Task), Limit(Limit), Paths(Task.cfa()) {}

  Verdict run() {
    for (uint64_t LastWork = 0;; ++counter("bmc.rounds")) {
      const Unroller::Outcome &Round = unroll();
      Task.report({.IsNearVerdict = Round.Cuts.empty()});
      if (std::optional<Verdict> Decided = refute(Round.Failures, Round.Cuts.empty()))
        return *Decided;
      std::vector<LocationId> Reached = reachedCuts(Round);
      if (Reached.empty())
        return Safe{};
      report(Round, Reached);
      if (Limit.isSpent())
        return Unknown{"timeout"};
      grow(Round, Reached, std::exchange(LastWork, Round.Work));
      // Clauses about what follows a cut are of no use once the cut has moved.
      if (Round.LastingWork < Round.Work / 2)
        Prover.reset();
    }
  }

private:
  const Unroller::Outcome &unroll() {
    PhaseTimer Timer("bmc.unroll");
    return Paths.run();
  }

  Solver &prover() {
    if (!Prover)
      Prover = makeSolver(Task.solverKind());
    return *Prover;
  }

  Satisfiability check(llvm::ArrayRef<Term> Assumptions, const Budget &Slice) {
    PhaseTimer Timer("bmc.solve");
    ++counter("bmc.queries");
    Satisfiability Answer = prover().check(Assumptions, Slice);
    GaveUp = Answer == Satisfiability::Unknown && (!Slice.isSpent() || Limit.isSpent());
    return Answer;
  }

  double patience() const {
    return std::max(MinPatience,
                    PatienceShare *
                        std::chrono::duration<double>(Budget::Clock::now() - Start).count());
  }

  /// Asks about all new failures at once. If that takes long, asks about each half, earlier ones
  /// first, since a hard proof should not hide an easy bug.
  std::optional<Verdict> refute(llvm::ArrayRef<Unroller::Failure> All, bool IsLastRound) {
    std::vector<Unroller::Failure> Open;
    for (const Unroller::Failure &F : All) {
      if (F.Condition.isTrue())
        return Unsafe{Paths.traceTo(F, Evaluator([](Term) { return Term(); }))};
      if (!Refuted.contains(F.Condition))
        Open.push_back(F);
    }
    std::deque<llvm::ArrayRef<Unroller::Failure>> Groups;
    if (!Open.empty())
      Groups.emplace_back(Open);
    for (; !Groups.empty(); Groups.pop_front()) {
      llvm::ArrayRef<Unroller::Failure> Group = Groups.front();
      Term Any = mkFalse();
      for (const Unroller::Failure &F : Group)
        Any = mkOr(Any, F.Condition);
      // A solver simplifies by what is asserted, but not by what is assumed.
      if (IsLastRound && Group.size() == Open.size())
        prover().add(Any);
      bool IsAlone = Group.size() == 1 && Groups.size() == 1;
      switch (check({Group.front().Assumed, Any}, IsAlone ? Limit : Limit.slice(patience()))) {
      case Satisfiability::Sat: {
        auto ValueOf = [&](Term T) { return Prover->value(T); };
        return Unsafe{Paths.traceTo(
            *llvm::find_if(Group, [&](auto &F) { return ValueOf(F.Condition).isTrue(); }),
            ValueOf)};
      }
      case Satisfiability::Unsat:
        for (const Unroller::Failure &F : Group)
          Refuted.insert(F.Condition);
        Prover->add(mkNot(Any));
        break;
      case Satisfiability::Unknown:
        if (GaveUp)
          return Unknown{Prover->reasonUnknown()};
        if (Group.size() > 1)
          Groups.push_back(Group.take_front(Group.size() / 2));
        Groups.push_back(Group.drop_front(Group.size() / 2));
      }
    }
    return std::nullopt;
  }

  /// The cuts that an execution may reach. One that is hard to decide is taken as reached.
  std::vector<LocationId> reachedCuts(const Unroller::Outcome &Round) {
    std::vector<LocationId> Reached, Open;
    for (const auto &[At, Cut] : Round.Cuts)
      if (!Cut.Condition.isFalse())
        (Cut.Condition.isTrue() ? Reached : Open).push_back(At);
    for (unsigned Queries = 0; !Open.empty() && Queries < MaxCutQueries; ++Queries) {
      Term Any = mkFalse();
      for (LocationId At : Open)
        Any = mkOr(Any, Round.Cuts.at(At).Condition);
      Satisfiability Answer =
          check({Any}, Limit.slice(Reached.empty() ? patience() : patience() / MaxCutQueries));
      if (Answer == Satisfiability::Unsat)
        return Reached;
      if (Answer == Satisfiability::Unknown)
        break;
      auto Met = std::stable_partition(Open.begin(), Open.end(), [&](LocationId At) {
        return !Prover->value(Round.Cuts.at(At).Condition).isTrue();
      });
      Reached.insert(Reached.end(), Met, Open.end());
      Open.erase(Met, Open.end());
    }
    llvm::append_range(Reached, Open);
    return Reached;
  }

  /// Bounds grow by a common factor, which is steered so that the work grows by `WorkGrowth`:
  /// nested loops and recursion would otherwise explode.
  void grow(const Unroller::Outcome &Round, llvm::ArrayRef<LocationId> Reached, uint64_t LastWork) {
    if (LastWork && Round.Work > LastWork)
      Factor =
          std::pow(Factor, std::log(WorkGrowth) / std::log(double(Round.Work) / double(LastWork)));
    Factor = std::clamp(Factor, 1.05, Round.Work < TrivialWork ? 3.0 : 2.0);
    for (LocationId At : Reached) {
      Bound &Limits = Paths.boundOf(At);
      if (Round.Cuts.at(At).NeedsTurns)
        Limits.Turns =
            std::max<uint64_t>(Limits.Turns + 1, std::llround(double(Limits.Turns) * Factor));
      if (Round.Cuts.at(At).NeedsWork)
        Limits.Work *= 6;
    }
  }

  void report(const Unroller::Outcome &Round, llvm::ArrayRef<LocationId> Reached) {
    Progress Now;
    for (LocationId At : Reached)
      Now.BugFreeDepth = std::min(Now.BugFreeDepth.value_or(UINT64_MAX), Round.Cuts.at(At).Depth);
    LocationId Costliest = *llvm::max_element(Reached, [&](LocationId A, LocationId B) {
      return Round.Cuts.at(A).Cost < Round.Cuts.at(B).Cost;
    });
    const Cfa &Automaton = Task.cfa();
    auto Called = llvm::find_if(Automaton.Procedures,
                                [&](const Procedure &P) { return P.Entry == Costliest; });
    const SourcePosition &Where = Automaton.Locations[Costliest].Position;
    if (Called != Automaton.Procedures.end())
      Now.Costliest = "the recursion of " + Called->Name;
    else if (Where.Line)
      Now.Costliest = "the loop at " + SourcePosition{Where.File, Where.Line}.str();
    Task.report(Now);
  }

  Problem &Task;
  const Budget &Limit;
  Unroller Paths;
  std::unique_ptr<Solver> Prover;
  llvm::DenseSet<Term> Refuted;
  Budget::Clock::time_point Start = Budget::Clock::now();
  double Factor = 2;
  /// The solver's last `Unknown` was not for want of patience.
  bool GaveUp = false;
};

} // namespace

Verdict runBmc(Problem &Task, const Budget &Limit) {
  if (llvm::any_of(Task.cfa().Locations, [](const Location &L) { return !L.Recurrences.empty(); }))
    return Unknown{"word-level BMC does not decide liveness"};
  return Bmc(Task, Limit).run();
}

} // namespace vouch
