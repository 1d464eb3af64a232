#include "Houdini.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch {
namespace {

class StepChecker {
public:
  StepChecker(const HoudiniStep &Step, llvm::BitVector &Alive) : Step(Step), Alive(Alive) {}

  /// Drops the candidates that do not follow from the live ones. Returns whether it dropped any.
  bool enforce(const std::function<std::unique_ptr<Solver>()> &MakeSolver, double Patience,
               const Budget &Limit) {
    size_t Count = Alive.count();
    while (!isSettled()) {
      if (!Prover) {
        Prover = MakeSolver();
        Prover->add(Step.Premise);
      }
      SettledWith = liveBefore();
      std::vector<const HoudiniStep::Reading *> Goals = openGoals();
      while (!Goals.empty()) {
        Satisfiability Answer = refute(Goals, Limit.slice(Patience));
        if (Answer == Satisfiability::Unknown)
          for (const HoudiniStep::Reading *Goal : Goals)
            if (Alive[Goal->Candidate] &&
                (Goals.size() == 1 ||
                 refute({Goal}, Limit.slice(Patience)) == Satisfiability::Unknown))
              Alive.reset(Goal->Candidate);
        if (Answer != Satisfiability::Sat)
          break;
        SettledWith = liveBefore();
        Goals = openGoals();
      }
    }
    return Alive.count() != Count;
  }

  bool hasGivenUp() const { return HasGivenUp; }

private:
  size_t liveBefore() const {
    return llvm::count_if(Step.Before,
                          [&](const HoudiniStep::Reading &R) { return Alive[R.Candidate]; });
  }
  bool isSettled() const { return SettledWith == liveBefore(); }

  /// The live candidates that the step neither makes true nor simply passes on.
  std::vector<const HoudiniStep::Reading *> openGoals() const {
    llvm::DenseSet<Term> Given = {mkTrue()};
    for (const HoudiniStep::Reading &R : Step.Before)
      if (Alive[R.Candidate])
        Given.insert(R.Formula);
    std::vector<const HoudiniStep::Reading *> Goals;
    for (const HoudiniStep::Reading &R : Step.After)
      if (Alive[R.Candidate] && !Given.contains(R.Formula))
        Goals.push_back(&R);
    return Goals;
  }

  /// Looks for a step that breaks one of \p Goals, and drops all that it breaks.
  Satisfiability refute(llvm::ArrayRef<const HoudiniStep::Reading *> Goals, const Budget &Limit) {
    ++counter("houdini.queries");
    std::vector<Term> Assumptions;
    for (const HoudiniStep::Reading &R : Step.Before)
      if (Alive[R.Candidate])
        Assumptions.push_back(R.Formula);
    Term All = mkTrue();
    for (const HoudiniStep::Reading *Goal : Goals)
      All = mkAnd(All, Goal->Formula);
    Assumptions.push_back(mkNot(All));
    Satisfiability Answer =
        Limit.isSpent() ? Satisfiability::Unknown : Prover->check(Assumptions, Limit);
    HasGivenUp |= Answer == Satisfiability::Unknown && Goals.size() == 1 && Limit.isSpent();
    if (Answer != Satisfiability::Sat)
      return Answer;
    size_t Count = Alive.count();
    for (const HoudiniStep::Reading *Goal : Goals)
      if (!Prover->value(Goal->Formula).isTrue())
        Alive.reset(Goal->Candidate);
    // A model of an abstraction may break the conjunction and yet none of its parts.
    return Alive.count() == Count ? Satisfiability::Unknown : Answer;
  }

  const HoudiniStep &Step;
  llvm::BitVector &Alive;
  std::unique_ptr<Solver> Prover;
  /// The number of live premises when the goals were last shown to follow.
  std::optional<size_t> SettledWith;
  bool HasGivenUp = false;
};

} // namespace

bool houdini(llvm::BitVector &Alive, llvm::ArrayRef<HoudiniStep> Steps,
             const std::function<std::unique_ptr<Solver>()> &MakeSolver, double Patience,
             const Budget &Limit) {
  PhaseTimer Timer("houdini");
  std::vector<StepChecker> Checkers;
  for (const HoudiniStep &Step : Steps)
    Checkers.emplace_back(Step, Alive);
  // Earlier steps settle first, since later ones start from what they leave.
  for (size_t Next = 0; Next < Checkers.size();)
    Next = Checkers[Next].enforce(MakeSolver, Patience, Limit) ? 0 : Next + 1;
  return llvm::none_of(Checkers, [](const StepChecker &Each) { return Each.hasGivenUp(); });
}

} // namespace vouch
