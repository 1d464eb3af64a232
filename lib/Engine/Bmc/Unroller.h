// Follows all paths of a CFA at once, joining them where they meet, until each ends or meets a
// bound. The result is a formula for each failure and for each place where a path was cut.
#pragma once
#include "vouch/Model/LoopOrder.h"
#include "vouch/Model/Path.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Model/Step.h"
#include "vouch/Model/Verdict.h"
#include <map>

namespace vouch {

/// How far a loop, or a recursive procedure, is followed. Both are named by their first location.
struct Bound {
  /// The turns in which anything depends on the inputs.
  uint64_t Turns = 1;
  /// The work for all turns, which alone limits those that constants decide.
  uint64_t Work = 50'000;
};

class Unroller {
public:
  explicit Unroller(const Cfa &Automaton);

  struct Failure {
    CheckId Check;
    /// All that was assumed before it, and all that is needed for it.
    Term Assumed, Condition;
    size_t Visit;
  };

  struct Cut {
    Term Condition;
    /// The work that the stays which were cut had taken.
    uint64_t Cost = 0;
    /// The fewest turns that any of them had completed.
    uint64_t Depth = UINT64_MAX;
    bool NeedsTurns = false, NeedsWork = false;
  };

  struct Outcome {
    /// In order of execution.
    std::vector<Failure> Failures;
    std::map<LocationId, Cut> Cuts;
    uint64_t Work = 0;
    /// The part of the work before the first cut, which larger bounds will repeat exactly.
    uint64_t LastingWork = 0;
  };

  /// Stops early at a failure that is certain. The same path gets the same terms in every run.
  const Outcome &run();
  Bound &boundOf(LocationId At) { return Bounds[At]; }

  /// The execution that leads to \p Failed in a model of its condition.
  Trace traceTo(const Failure &Failed, llvm::function_ref<Term(Term)> ValueOf) const;

private:
  struct State {
    PathCondition Path;
    Valuation Values;
  };

  /// One stay in a loop, or in a nest of recursive calls.
  struct Stay {
    uint64_t Turns = 0;
    uint64_t WorkAtStart = 0;
    /// As they were when the latest turn began.
    PathCondition Path;
    uint64_t Decisions = 0;
    /// All turns, symbolic or not.
    uint64_t Depth = 0;
    /// The values at an earlier turn of a loop.
    std::optional<State> Landmark;
  };

  struct Visit {
    Term Path;
    LocationId At;
    /// How often the location was visited before.
    uint32_t Ordinal;
  };

  /// States waiting at a location, by the rank at which they go on.
  using Agenda = std::map<uint32_t, std::pair<LocationId, llvm::SmallVector<State, 1>>>;

  std::optional<State> runProcedure(const Procedure &P, State Start);
  std::optional<State> call(const Edge &Along, State Caller, Variables CallerLocals);
  State join(const Procedure &P, LocationId At, llvm::MutableArrayRef<State> Arrivals);
  void step(LocationId At, State Before, Agenda &Pending);
  Stay beginStay(const State &S) const { return {0, work(), S.Path, Decisions}; }
  bool repeats(const Procedure &P, LocationId At, Stay &Current, const State &S) const;
  bool takeTurn(LocationId At, Stay &Current, const State &S);
  uint64_t work() const { return Evaluator.work() + Steps; }

  const Cfa &Automaton;
  LoopOrder Order;
  Relevance Needed;
  StepEvaluator Evaluator;
  std::vector<Bound> Bounds;
  /// The variable for each input, at each visit of its location.
  llvm::DenseMap<std::pair<Term, uint32_t>, Term> Inputs;
  uint64_t Steps = 0;

  Outcome Result;
  std::vector<Visit> Visits;
  std::vector<uint32_t> VisitCounts;
  std::vector<std::optional<Stay>> Activations;
  Term Assumed;
  uint64_t NextName = 0, Decisions = 0, WorkAtStart = 0;
  size_t CallDepth = 0;
  bool IsDone = false;
};

} // namespace vouch
