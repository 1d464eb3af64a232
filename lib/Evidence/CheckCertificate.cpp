#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Model/Unrolling.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch {
namespace {

/// Steps of a system under some premises, of which claims are then proved.
class Claims {
public:
  Claims(const TransitionSystem &System, Unrolling::From Start, SolverKind Kind,
         const Budget &Limit)
      : Steps(System, Start), Prover(makeSolver(Kind)), Limit(Limit) {
    Prover->add(Steps.initial());
  }

  void assume(size_t Step, Term Premise) { Prover->add(Steps.at(Step, Premise)); }

  llvm::Error prove(size_t Step, Term Claim, llvm::StringRef Otherwise) {
    Term Instance = Steps.at(Step, Claim);
    if (Instance.isTrue())
      return llvm::Error::success();
    switch (Prover->check({mkNot(Instance)}, Limit)) {
    case Satisfiability::Unsat:
      return llvm::Error::success();
    case Satisfiability::Sat:
      return llvm::createStringError(Otherwise);
    case Satisfiability::Unknown:
      break;
    }
    return inconclusive(Prover->reasonUnknown());
  }

private:
  Unrolling Steps;
  std::unique_ptr<Solver> Prover;
  const Budget &Limit;
};

} // namespace

llvm::Error checkCertificate(const TransitionSystem &System, const Certificate &Proof,
                             SolverKind Kind, const Budget &Limit) {
  PhaseTimer Timer("certificate");
  llvm::DenseSet<Term> States;
  for (const TransitionSystem::State &S : System.States)
    States.insert(S.Variable);
  if (!llvm::all_of(freeVariables({Proof.Invariant}), [&](Term V) { return States.contains(V); }))
    return llvm::createStringError("the invariant is not over the state variables");
  if (!System.Recurrences.empty())
    return llvm::createStringError("an invariant says nothing of liveness");

  Term Passes = mkNot(System.fails());
  Claims Base(System, Unrolling::From::Initial, Kind, Limit);
  if (llvm::Error Failed = Base.prove(0, Proof.Invariant, "the invariant does not hold initially"))
    return Failed;
  for (size_t Step = 0; Step < Proof.Depth; ++Step) {
    if (llvm::Error Failed = Base.prove(Step, Passes, "one of the first steps fails"))
      return Failed;
    Base.assume(Step, System.Constraint);
  }

  Claims Induction(System, Unrolling::From::Anywhere, Kind, Limit);
  Induction.assume(0, Proof.Invariant);
  if (Proof.Depth == 0)
    if (llvm::Error Failed = Induction.prove(0, Passes, "the invariant allows a failure"))
      return Failed;
  Induction.assume(0, System.Constraint);
  for (Term Part : conjuncts(Proof.Invariant))
    if (llvm::Error Failed = Induction.prove(1, Part, "a step breaks the invariant"))
      return Failed;
  if (Proof.Depth == 0)
    return llvm::Error::success();
  for (size_t Step = 0; Step < Proof.Depth; ++Step) {
    Induction.assume(Step, mkAnd(System.Constraint, Passes));
    Induction.assume(Step + 1, Proof.Invariant);
  }
  return Induction.prove(Proof.Depth, Passes, "the induction step fails");
}

} // namespace vouch
