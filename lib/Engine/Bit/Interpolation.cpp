// McMillan's interpolation. With B the states that fail within k steps, each interpolant between
// the image of the last one and B over-approximates one more step. If they stop adding states,
// their union is an invariant. If one has a step into B, k was too small.
#include "vouch/Engine/Bit/Search.h"
#include "vouch/Engine/Bit/Unroller.h"
#include "vouch/Solver/CircuitInterpolant.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {
namespace {

constexpr uint32_t LargestGraph = 10'000'000;

/// Unrolls \p Frames to \p Length steps, and returns whether one of them is bad.
Literal failsWithin(Unroller &Frames, size_t Length) {
  while (Frames.Steps.size() < Length)
    Frames.addStep();
  Literal Fails;
  for (const Unroller::Step &Each : llvm::reverse(Frames.Steps))
    Fails = Frames.Graph.makeAnd(Frames.Graph.makeAnd(Each.Constraints),
                                 Frames.Graph.makeOr(Each.Bad, Fails));
  return Fails;
}

class Interpolation final : public Search {
public:
  explicit Interpolation(const Machine &Circuit)
      : Circuit(Circuit), Prefix(Circuit, Unroller::Start::Initial), PrefixSolver(Prefix.Graph) {}

  Finding run(const Budget &Limit) override;
  unsigned safeSteps() const override { return SafeSteps; }

private:
  /// The approximation for one bound. Sets of states are signals over the latches of `Sets`.
  struct Round {
    explicit Round(const Machine &Circuit) : Sets(Circuit), Containment(Sets.Graph) {}
    Machine Sets;
    CircuitSolver Containment;
    Literal Reached, Frontier;
    /// The image of `Frontier`, while it has not been compared with `Reached`.
    std::optional<Literal> Image;
    unsigned Images = 0;
  };

  Satisfiability begin(const Budget &Limit);
  CircuitInterpolant separate(Literal States, bool AfterStep, const Budget &Limit);

  const Machine &Circuit;
  Unroller Prefix;
  CircuitSolver PrefixSolver;
  std::optional<Round> Current;
  unsigned Bound = 1, SafeSteps = 0;
};

/// Interpolates between \p States, or their successors, and the states that fail within the bound.
CircuitInterpolant Interpolation::separate(Literal States, bool AfterStep, const Budget &Limit) {
  Unroller Suffix(Circuit, Unroller::Start::Anywhere);
  Aig &Graph = Suffix.Graph;
  std::vector<Literal> Cut = Suffix.State;
  Literal Fails = failsWithin(Suffix, Bound);

  AigCopier Before(Current->Sets.Graph, Graph), Back(Graph, Current->Sets.Graph);
  Word Conjuncts;
  for (auto [Each, Shared] : llvm::zip_equal(Circuit.Latches, Cut)) {
    Back.bind(Shared, Each.Current);
    if (AfterStep)
      Conjuncts.push_back(~Graph.makeXor(Shared, Before(Each.Next)));
    else
      Before.bind(Each.Current, Shared);
  }
  if (AfterStep)
    for (Literal Constraint : Circuit.Constraints)
      Conjuncts.push_back(Before(Constraint));
  Conjuncts.push_back(Before(States));
  ++counter("imc.interpolants");
  CircuitInterpolant Result = interpolate(Graph, Graph.makeAnd(Conjuncts), Fails, Limit);
  Result.Separator = Back(Result.Separator);
  return Result;
}

/// `Sat` if an initial state fails within the bound.
Satisfiability Interpolation::begin(const Budget &Limit) {
  Literal Fails = failsWithin(Prefix, Bound);
  Satisfiability Answer = PrefixSolver.solve({Prefix.InitialConstraint, Fails}, Limit);
  if (Answer != Satisfiability::Unsat)
    return Answer;
  SafeSteps = Bound;
  Word Conjuncts = {Circuit.InitialConstraint};
  for (const Latch &Each : Circuit.Latches)
    if (Each.Reset)
      Conjuncts.push_back(Each.Current ^ !*Each.Reset);
  Literal Initial = Current.emplace(Circuit).Sets.Graph.makeAnd(Conjuncts);
  // An initial constraint reads inputs of its own, which an invariant may not.
  CircuitInterpolant Start = Circuit.InitialConstraint.isTrue()
                                 ? CircuitInterpolant{Answer, Initial}
                                 : separate(Initial, /*AfterStep=*/false, Limit);
  Current->Reached = Current->Frontier = Start.Separator;
  if (Start.Answer != Satisfiability::Unsat)
    Current.reset();
  return Start.Answer;
}

Finding Interpolation::run(const Budget &Limit) {
  PhaseTimer Timer("circuit.imc");
  while (!Limit.isSpent()) {
    if (!Current) {
      if (begin(Limit) == Satisfiability::Sat)
        return Prefix.execution(PrefixSolver);
    } else if (!Current->Image) {
      CircuitInterpolant Image = separate(Current->Frontier, /*AfterStep=*/true, Limit);
      if (Image.Answer == Satisfiability::Sat || Current->Sets.Graph.size() > LargestGraph) {
        counter("imc.bound") = Bound += Current->Images + 1;
        Current.reset();
      } else if (Image.Answer == Satisfiability::Unsat) {
        Current->Image = Image.Separator;
      }
    } else {
      Round &Now = *Current;
      Satisfiability Grows = Now.Containment.solve({*Now.Image, ~Now.Reached}, Limit);
      if (Grows == Satisfiability::Unsat)
        return Proof{SignalTerms(Now.Sets)(Now.Reached)};
      if (Grows == Satisfiability::Unknown)
        break;
      Now.Frontier = *std::exchange(Now.Image, std::nullopt);
      Now.Reached = Now.Sets.Graph.makeOr(Now.Reached, Now.Frontier);
      ++Now.Images;
    }
  }
  return Paused();
}

} // namespace

std::unique_ptr<Search> makeInterpolation(const Machine &Circuit) {
  return std::make_unique<Interpolation>(Circuit);
}

} // namespace vouch::bit
