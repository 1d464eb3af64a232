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
    interpolate({mkAnd(Steps.take_front(Failure)), Steps[Failure]}, Failure);
  }

  /// The failure state begins the longest feasible suffix. Its dead-end states are those that the
  /// step before it reaches, and its bad states those that can take the suffix.
  void backward() {
    size_t Before = findBlocked(llvm::to_vector(llvm::reverse(llvm::seq(Steps.size()))));
    interpolate({Steps[Before], mkAnd(Steps.drop_front(Before + 1))}, Before + 1);
  }

  void sequence() { interpolate(Steps, 1); }

  /// Each variable of the core matters for as long as it keeps the value that the core speaks of.
  void unsatCore() {
    for (Term Copy : freeVariables(coreOf(Steps)))
      if (auto Known = Path.Versions.find(Copy); Known != Path.Versions.end())
        for (size_t Position : llvm::seq_inclusive(Known->second.First, Known->second.Last))
          Lessons.push_back({Position, Known->second.Variable});
    std::ranges::stable_sort(Lessons, {}, &Lesson::Position);
  }

  std::vector<Lesson> Lessons;

private:
  /// Of each of the contradictory \p Parts, the conjuncts that a refutation needs.
  std::vector<Term> coreOf(llvm::ArrayRef<Term> Parts) {
    std::vector<Term> All, Reduced;
    for (Term Part : Parts)
      llvm::append_range(All, conjuncts(Part));
    std::unique_ptr<Solver> Asked = Answers.make();
    if (Answers.isSatisfiable(*Asked, All) || Answers.failure())
      return Parts;
    llvm::DenseSet<Term> Core(llvm::from_range, Asked->unsatCore());
    for (Term Part : Parts) {
      std::vector<Term> Needed = conjuncts(Part);
      std::erase_if(Needed, [&](Term T) { return !Core.contains(T); });
      Reduced.push_back(mkAnd(Needed));
    }
    return Reduced;
  }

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

  /// The integer reading finds sums of inequalities, but spells an equation of words as several
  /// cases of wrap-around. So words that are never ordered stay words.
  SolverKind solverFor(llvm::ArrayRef<Term> Parts) const {
    bool NeedsOrder = llvm::any_of(topologicalOrder(Parts), [](Term T) {
      return T.sort().isArithmetic() ||
             llvm::is_contained({Op::Ult, Op::Slt, Op::SAddOverflows, Op::SSubOverflows}, T.op());
    });
    return Answers.Kind == SolverKind::Auto && !NeedsOrder ? SolverKind::Cadical : Answers.Kind;
  }

  /// The first interpolant is about \p Position. A part that says nothing passes its interpolant
  /// on.
  void interpolate(llvm::ArrayRef<Term> Whole, size_t Position) {
    std::vector<Term> Parts = coreOf(Whole), Saying = Parts;
    std::erase(Saying, mkTrue());
    if (Answers.failure() || Saying.size() < 2)
      return;
    Interpolation Found = interpolateWords(Saying, solverFor(Saying), Answers.Limit);
    if (Found.Answer != Satisfiability::Unsat)
      return Answers.giveUp(Answers.Limit.isSpent() ? "timeout" : "no interpolant was found");
    size_t Passed = 0;
    for (Term Part : Parts) {
      Passed += !Part.isTrue();
      if (Passed != 0 && Passed < Saying.size() && !Found.Interpolants[Passed - 1].isConstant())
        Lessons.push_back({Position, ToProgram(Found.Interpolants[Passed - 1])});
      ++Position;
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
