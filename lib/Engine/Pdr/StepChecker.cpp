#include "vouch/Engine/Pdr/StepChecker.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include <llvm/Support/FormatVariadic.h>

namespace vouch::pdr {

StepChecker::StepChecker(const TransitionSystem &System, Meanings Meaning)
    : System(System), Meaning(std::move(Meaning)), Initial(System.InitialConstraint) {
  for (const TransitionSystem::State &State : System.States) {
    AfterStep.bind(State.Variable, State.Next);
    if (State.Initial)
      Initial = mkAnd(Initial, mkEqual(State.Variable, State.Initial));
  }
}

bool StepChecker::isPossible(Term Formula) {
  auto [Entry, IsNew] = Answers.try_emplace(Formula);
  if (IsNew)
    Entry->second = makeSolver(SolverKind::Auto)->check(Formula, {}) == Satisfiability::Sat;
  return Entry->second;
}

std::optional<std::string> StepChecker::findFaultInFrames(const Frames &Trace) {
  if (isPossible(mkXor(Meaning.Initial, Initial)))
    return "F(0) is not the initial states";
  unsigned Last = Trace.last();
  Term Previous = Initial;
  for (unsigned Level = 1; Level <= Last; ++Level) {
    std::vector<Term> Lemmas;
    for (const Cube *Excluded : Trace.excludedBy(Level))
      Lemmas.push_back(mkNot(Meaning.States(*Excluded)));
    Term Frame = mkAnd(Lemmas);
    // With the next rule, this also puts F(N - 1) inside the last frame without its bad states.
    if (isPossible(mkAnd(Previous, mkNot(Frame))))
      return llvm::formatv("F({0}) is not within F({1})", Level - 1, Level);
    if (isPossible(mkAnd(Previous, System.fails())))
      return llvm::formatv("F({0}) has a bad state", Level - 1);
    if (isPossible(mkAnd({Previous, System.Constraint, mkNot(AfterStep(Frame))})))
      return llvm::formatv("a step from F({0}) leaves F({1})", Level - 1, Level);
    Previous = Frame;
  }
  return std::nullopt;
}

bool StepChecker::reachesBad(const Obligation &Goal) {
  for (const Obligation *Link = &Goal; Link; Link = Link->Successor.get()) {
    Term States = Meaning.States(Link->States);
    Term Arrives = Link->Successor ? mkAnd(mkOr(System.Constraint, System.fails()),
                                           AfterStep(Meaning.States(Link->Successor->States)))
                                   : System.fails();
    if (!isPossible(mkAnd(States, Arrives)))
      return false;
    if (Meaning.Inputs && isPossible(mkAnd({States, Meaning.Inputs(*Link), mkNot(Arrives)})))
      return false;
  }
  return true;
}

std::optional<std::string> StepChecker::findFault(const Pdr &Search) {
  ++counter("pdr.steps-checked");
  for (const std::shared_ptr<Obligation> &Goal : Search.obligations())
    if (!reachesBad(*Goal))
      return llvm::formatv("an obligation of F({0}) does not reach a bad state", Goal->Frame);
  return findFaultInFrames(Search.frames());
}

void StepChecker::watch(Pdr &Search) {
  Search.Observer = [this, &Search](Step) {
    if (std::optional<std::string> Fault = findFault(Search))
      llvm::reportFatalInternalError("a step of PDR is wrong: " + llvm::Twine(*Fault));
  };
}

} // namespace vouch::pdr
