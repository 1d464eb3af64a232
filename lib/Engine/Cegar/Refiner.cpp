// The refinement strategies. Step i of a path leads from the state at position i to the next, so
// an interpolant between steps i - 1 and i is about position i.
#include "Refiner.h"
#include "vouch/Solver/WordInterpolation.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/Sequence.h>

namespace vouch::cegar {
namespace {

class Refiner {
public:
  Refiner(const Counterexample::Encoding &Path, Solvers &Answers)
      : Path(Path), Steps(Path.Steps), Answers(Answers) {
    for (const auto &[Copy, Each] : Path.Versions)
      ToProgram.bind(Copy, Each.Variable);
  }

  /// The failure state ends the longest feasible prefix. Its dead-end states are those that the
  /// prefix reaches, and its bad states those that can take the next step.
  void forward() {
    size_t Failure = findBlocked(llvm::to_vector(llvm::seq(Steps.size())));
    interpolate({mkAnd(Steps.take_front(Failure)), Steps[Failure]}, {Failure});
  }

  /// The failure state begins the longest feasible suffix. Its dead-end states are those that the
  /// step before it reaches, and its bad states those that can take the suffix.
  void backward() {
    size_t Before = findBlocked(llvm::to_vector(llvm::reverse(llvm::seq(Steps.size()))));
    interpolate({Steps[Before], mkAnd(Steps.drop_front(Before + 1))}, {Before + 1});
  }

  /// A step that says nothing passes its interpolant on, and so needs none of its own.
  void sequence() {
    std::vector<Term> Parts = {Steps.front()};
    std::vector<size_t> Positions;
    for (size_t Position = 1; Position < Steps.size(); ++Position)
      if (!Steps[Position].isTrue()) {
        Parts.push_back(Steps[Position]);
        Positions.push_back(Position);
      }
    interpolate(Parts, Positions);
  }

  /// Each variable of the core matters for as long as it keeps the value that the core speaks of.
  void unsatCore() {
    std::vector<Term> Parts;
    for (Term Step : Steps)
      llvm::append_range(Parts, conjuncts(Step));
    std::unique_ptr<Solver> Asked = Answers.make();
    if (Answers.isSatisfiable(*Asked, Parts) || Answers.failure())
      return;
    for (Term Copy : freeVariables(Asked->unsatCore()))
      if (auto Known = Path.Versions.find(Copy); Known != Path.Versions.end())
        for (size_t Position : llvm::seq_inclusive(Known->second.First, Known->second.Last))
          Lessons.push_back({Position, Known->second.Variable});
    std::ranges::stable_sort(Lessons, {}, &Lesson::Position);
  }

  std::vector<Lesson> Lessons;

private:
  /// The first step in \p Order that contradicts those before it. All together are contradictory.
  size_t findBlocked(llvm::ArrayRef<size_t> Order) {
    std::unique_ptr<Solver> Asked = Answers.make();
    for (size_t Position : Order.drop_back()) {
      if (Steps[Position].isTrue())
        continue;
      Asked->add(Steps[Position]);
      if (!Answers.isSatisfiable(*Asked, {}))
        return Position;
    }
    return Order.back();
  }

  /// \p Positions has the position of each part but the first.
  void interpolate(llvm::ArrayRef<Term> Parts, llvm::ArrayRef<size_t> Positions) {
    if (Answers.failure())
      return;
    Interpolation Found = interpolateWords(Parts, Answers.Kind, Answers.Limit);
    if (Found.Answer != Satisfiability::Unsat)
      return Answers.giveUp(Answers.Limit.isSpent() ? "timeout" : "no interpolant was found");
    for (auto [Fact, Last] : llvm::zip_equal(Found.Interpolants, Positions)) {
      if (Fact.isConstant())
        continue;
      size_t First = Last;
      while (First > 1 && Steps[First - 1].isTrue())
        --First;
      for (size_t Position : llvm::seq_inclusive(First, Last))
        Lessons.push_back({Position, ToProgram(Fact)});
    }
  }

  const Counterexample::Encoding &Path;
  llvm::ArrayRef<Term> Steps;
  Solvers &Answers;
  Substitution ToProgram;
};

} // namespace

std::vector<Lesson> explain(RefinementKind Kind, const Counterexample::Encoding &Path,
                            Solvers &Answers) {
  Refiner Teacher(Path, Answers);
  switch (Kind) {
  case RefinementKind::Forward:
    Teacher.forward();
    break;
  case RefinementKind::Backward:
    Teacher.backward();
    break;
  case RefinementKind::Sequence:
    Teacher.sequence();
    break;
  case RefinementKind::UnsatCore:
    Teacher.unsatCore();
    break;
  }
  return std::move(Teacher.Lessons);
}

} // namespace vouch::cegar
