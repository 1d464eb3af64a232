// Bounded model checking and the step of k-induction.
#include "vouch/Engine/Bit/Search.h"
#include "vouch/Engine/Bit/Unroller.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include <list>

namespace vouch::bit {
namespace {

/// An unrolling stops growing here, at a few gigabytes.
constexpr uint32_t LargestUnrolling = 12'000'000;
/// Each query looks this fraction of the depth further ahead, so shallow traces are the shortest.
constexpr unsigned DepthPerStride = 6;
/// A deeper query joins one that has taken this many seconds for each of its steps.
constexpr double PatiencePerStep = 0.035;

class Bmc final : public Search {
public:
  explicit Bmc(const Machine &Circuit)
      : Frames(Circuit, Unroller::Start::Initial), Sat(Frames.Graph) {
    Sat.tuneForUnrolling();
  }

  Finding run(const Budget &Limit) override {
    PhaseTimer Timer("circuit.bmc");
    while (!Limit.isSpent()) {
      if (Frames.Steps.size() == SafeSteps) {
        if (Frames.Graph.size() + SafeSteps > LargestUnrolling)
          break;
        extend();
      }
      Satisfiability Answer = Sat.solve(Goal, Limit);
      if (Answer == Satisfiability::Sat)
        return Frames.execution(Sat);
      if (Answer == Satisfiability::Unknown)
        break;
      for (const Unroller::Step &Each : llvm::drop_begin(Frames.Steps, SafeSteps)) {
        Sat.require(Frames.Graph.makeAnd(Each.Constraints));
        Sat.require(~Each.Bad);
      }
      counter("circuit.bmc.steps") = SafeSteps = Frames.Steps.size();
    }
    return Paused();
  }

  unsigned safeSteps() const override { return SafeSteps; }

private:
  /// The goal is a bad step among the new ones, with the constraints up to there.
  void extend() {
    Word Failures;
    Literal IsAlive = Literal::constant(true);
    for (unsigned Count = 0; Count <= SafeSteps / DepthPerStride; ++Count) {
      const Unroller::Step &New = Frames.addStep();
      IsAlive = Frames.Graph.makeAnd(IsAlive, Frames.Graph.makeAnd(New.Constraints));
      Failures.push_back(Frames.Graph.makeAnd(IsAlive, New.Bad));
    }
    if (SafeSteps == 0)
      Sat.require(Frames.InitialConstraint);
    Goal = Frames.Graph.makeOr(Failures);
  }

  Unroller Frames;
  CircuitSolver Sat;
  Literal Goal;
  unsigned SafeSteps = 0;
};

/// For a machine that can fail at every depth from some depth on, as the monitor of lassos can.
/// One query then covers all lesser depths, so the depth doubles, and a hard query need not be
/// finished before the next starts. Each has a solver of its own, which can simplify by its goal.
class LeapingBmc final : public Search {
public:
  explicit LeapingBmc(const Machine &Circuit) : Circuit(Circuit) {}

  Finding run(const Budget &Limit) override {
    PhaseTimer Timer("circuit.bmc");
    while (!Limit.isSpent()) {
      if ((Open.empty() || Open.back().Seconds > PatiencePerStep * Deepest) &&
          uint64_t{Deepest} * Circuit.Graph.size() < LargestUnrolling / 4) {
        counter("circuit.bmc.steps") = Deepest = std::max(2 * Deepest, 1U);
        Open.emplace_back(Circuit, Deepest);
      }
      if (Open.empty())
        break;
      auto Chosen = std::ranges::min_element(Open, {}, &Query::Seconds);
      auto Start = Budget::Clock::now();
      Satisfiability Answer = Chosen->Sat.solve({}, Limit);
      Chosen->Seconds += std::chrono::duration<double>(Budget::Clock::now() - Start).count();
      if (Answer == Satisfiability::Sat)
        return Chosen->Frames.execution(Chosen->Sat);
      if (Answer == Satisfiability::Unsat) {
        Refuted = Chosen->Frames.Steps.size();
        Open.erase(Open.begin(), std::next(Chosen));
      }
    }
    return Paused();
  }

  unsigned refutedLeap() const override { return Refuted; }

private:
  struct Query {
    Query(const Machine &Circuit, unsigned Depth)
        : Frames(Circuit, Unroller::Start::Initial), Sat(Frames.Graph) {
      Sat.tuneForUnrolling();
      while (Frames.Steps.size() < Depth)
        Sat.require(Frames.Graph.makeAnd(Frames.addStep().Constraints));
      Sat.require(Frames.Steps.back().Bad);
      Sat.require(Frames.InitialConstraint);
    }

    Unroller Frames;
    CircuitSolver Sat;
    double Seconds = 0;
  };

  const Machine &Circuit;
  /// By depth.
  std::list<Query> Open;
  unsigned Deepest = 0, Refuted = 0;
};

class Induction final : public Search {
public:
  Induction(const Machine &Circuit, const unsigned &SafeSteps)
      : Frames(Circuit, Unroller::Start::Anywhere), Sat(Frames.Graph), SafeSteps(SafeSteps) {
    extend();
  }

  Finding run(const Budget &Limit) override {
    PhaseTimer Timer("circuit.induction");
    // A step that the base has not caught up with would prove nothing yet.
    while (!Limit.isSpent() && depth() <= SafeSteps && Frames.Graph.size() < LargestUnrolling) {
      Satisfiability Answer = Sat.solve(Frames.Steps.back().Bad, Limit);
      if (Answer == Satisfiability::Unsat)
        return Proof{mkTrue(), depth()};
      if (Answer == Satisfiability::Unknown)
        break;
      for (unsigned Count = depth() / DepthPerStride + 1; Count > 0; --Count) {
        Sat.require(~Frames.Steps.back().Bad);
        extend();
      }
      counter("circuit.induction.depth") = depth();
    }
    return Paused();
  }

private:
  unsigned depth() const { return Frames.Steps.size() - 1; }
  void extend() { Sat.require(Frames.Graph.makeAnd(Frames.addStep().Constraints)); }

  Unroller Frames;
  CircuitSolver Sat;
  const unsigned &SafeSteps;
};

} // namespace

std::unique_ptr<Search> makeBmc(const Machine &Circuit) { return std::make_unique<Bmc>(Circuit); }

std::unique_ptr<Search> makeLeapingBmc(const Machine &Circuit) {
  return std::make_unique<LeapingBmc>(Circuit);
}

std::unique_ptr<Search> makeInduction(const Machine &Circuit, const unsigned &SafeSteps) {
  return std::make_unique<Induction>(Circuit, SafeSteps);
}

} // namespace vouch::bit
