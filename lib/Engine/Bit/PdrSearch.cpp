#include "vouch/Engine/Bit/CircuitOracle.h"
#include "vouch/Engine/Pdr/StepChecker.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {
namespace {

/// `--check-steps` for a machine, which it reads as a system with one Bool for each leaf.
class MachineChecker {
public:
  MachineChecker(const Machine &Original, pdr::Pdr &Search) : Circuit(Original), TermOf(Circuit) {
    for (Input &Leaf : Circuit.Inputs)
      Leaf.Source = {System.Inputs.emplace_back(mkVariable(Sort::boolean()))};
    for (Latch &Leaf : Circuit.Latches)
      Leaf.Source = {mkVariable(Sort::boolean())};
    Word Initial = {Circuit.InitialConstraint};
    for (const Latch &Each : Circuit.Latches) {
      Term Reset = Each.Reset ? mkBool(*Each.Reset) : Term();
      System.States.push_back({Each.Source.Whole, Reset, TermOf(Each.Next)});
      if (Reset)
        Initial.push_back(Each.Current ^ Reset.isFalse());
    }
    System.InitialConstraint = TermOf(Circuit.InitialConstraint);
    System.Constraint = TermOf.conjunction(Circuit.Constraints);
    System.Failures = {{0, mkAnd(System.Constraint, TermOf(Circuit.Bad))}};
    Checker.emplace(
        System, pdr::StepChecker::Meanings{
                    [this](const pdr::Cube &States) { return TermOf.conjunction(States.Literals); },
                    TermOf.conjunction(Initial),
                    [this](const pdr::Predecessor &Step) { return inputsOf(Step); }});
    Checker->watch(Search);
  }

private:
  Term inputsOf(const pdr::Predecessor &Step) {
    Word Values;
    for (const Input &Leaf : Circuit.Inputs)
      Values.push_back(Leaf.Current ^ !llvm::is_contained(Step.Inputs, Leaf.Current));
    return TermOf.conjunction(Values);
  }

  Machine Circuit;
  SignalTerms TermOf;
  TransitionSystem System;
  std::optional<pdr::StepChecker> Checker;
};

class PdrSearch final : public Search {
public:
  PdrSearch(const Machine &Circuit, const PdrOptions &Settings)
      : Circuit(Circuit), Oracle(Circuit, Settings), Core(Oracle, Settings) {
    if (Settings.ChecksSteps)
      Checker.emplace(Circuit, Core);
  }

  Finding run(const Budget &Limit) override {
    PhaseTimer Timer("circuit.pdr");
    pdr::Outcome Result = Core.run(Limit);
    if (Result == pdr::Outcome::Paused)
      return Paused();
    if (Result == pdr::Outcome::Refuted)
      return Oracle.execution(Core.counterexample());
    SignalTerms TermOf(Circuit);
    std::vector<Term> Lemmas;
    for (const pdr::Cube *States : Oracle.essentialLemmas(Core.invariant()))
      Lemmas.push_back(mkNot(TermOf.conjunction(States->Literals)));
    counter("pdr.invariant-lemmas") = Core.invariant().size();
    counter("pdr.essential-lemmas") = Lemmas.size();
    return Proof{mkAnd(Lemmas)};
  }

  unsigned safeSteps() const override { return Core.frames().last(); }

private:
  const Machine &Circuit;
  CircuitOracle Oracle;
  pdr::Pdr Core;
  std::optional<MachineChecker> Checker;
};

} // namespace

std::unique_ptr<Search> makePdr(const Machine &Circuit, PdrOptions Settings) {
  // An obligation of the abstraction need not reach a bad state, which is one of the rules checked.
  Settings.AbstractsLocally &= !Settings.ChecksSteps;
  return std::make_unique<PdrSearch>(Circuit, Settings);
}

} // namespace vouch::bit
