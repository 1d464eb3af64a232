// Follows all paths of each thread by itself, joining them where they meet, up to a bound on each
// loop and recursion.
#pragma once
#include "Contention.h"
#include "SharedStep.h"
#include "vouch/Model/LoopOrder.h"
#include "vouch/Model/Path.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Model/Step.h"
#include <deque>

namespace vouch::threads {

class Unroller : StepContext {
public:
  explicit Unroller(const Cfa &Automaton);

  /// Fails on what events cannot express.
  llvm::Expected<Events> run();
  /// How many turns of a loop, or levels of a recursion, are followed.
  uint64_t &boundOf(LocationId At) { return Bounds[At]; }
  /// Only so many threads ever get a turn, in the order of their creation.
  uint32_t &runningThreads() { return RunningThreads; }
  /// Whether floating-point arithmetic may give anything. That serves proofs, which seldom need it.
  void setForgetsFloats(bool Forgets) { ForgetsFloats = Forgets; }
  /// Whether the latest events have such results.
  bool hasForgotten() const { return HasForgotten; }

private:
  struct State {
    PathCondition Path;
    /// Globals have the values that this thread gave them or inherited.
    Valuation Values;
    uint32_t Turn = 0;
  };
  using States = llvm::SmallVector<State, 1>;

  struct Departure {
    const Edge *Along;
    State After;
    Term Guard;
    Variables CalleeLocals;
  };

  struct Newborn {
    const Procedure *Runs;
    Valuation Values;
    Term Guard;
  };

  /// One stay in a loop. The other members are as they were when its latest turn began.
  struct Stay {
    uint64_t Cost = 0;
    State Start;
    size_t Reads = 0, Effects = 0;
  };

  /// States waiting at a location, by the rank at which they go on.
  using Agenda = std::map<uint32_t, std::pair<LocationId, States>>;

  void unrollThreads();
  States runProcedure(const Procedure &P, State Start);
  States join(const Procedure &P, LocationId At, States Arrivals) const;
  bool takeTurn(const Procedure &P, LocationId At, Stay &Current, States &Arrivals);
  void cut(LocationId At, const State &S, Term &Condition);
  void step(LocationId At, State Before, Agenda &Pending);
  std::vector<Departure> visit(LocationId At, State Before);
  /// Returns whether the path goes on.
  bool update(const Edge &Along, SharedStep &Step, Departure &Leaving);
  States call(const Call &Made, State Caller, Variables Locals);
  /// Returns whether there is room for the thread.
  bool spawn(const Call &Made, Term Number, Valuation Values, Term Guard);
  size_t effectCount() const { return Result.Writes.size() + Result.Threads.size(); }

  Term read(Term Variable, Term At) override;
  Term readWhole(Term Variable) override;
  Term approximate(Term Exact) override;
  const Value &ownValue(Term Variable) const;
  Term instanceOf(Term Variable);

  const Cfa &Automaton;
  LoopOrder Order;
  Relevance Needed;
  /// Only for the slots of variables.
  StepEvaluator Slots;
  llvm::DenseSet<Term> Globals;
  llvm::DenseMap<Term, const Input *> Inputs;
  std::vector<uint64_t> Bounds;
  Contention Contested;
  ArrayAccess Arrays;

  Events Result;
  std::deque<Newborn> Waiting;
  std::vector<uint64_t> Activations;
  uint64_t NextName = 0;
  uint32_t NextNumber = 0, RunningThreads = MaxThreads;
  bool ReadsContestedArray = false, ForgetsFloats = false, HasForgotten = false;

  // Of the thread that is being unrolled.
  uint32_t Thread = 0, Spawns = 0;
  /// It has been spawned, has been given each turn so far, and has met each assumption.
  Term Alive;
  const Valuation *Visible = nullptr;
};

} // namespace vouch::threads
