#include "vouch/Evidence/CheckCertificate.h"
#include "Cases.h"
#include "CheckTransitions.h"
#include "Prover.h"
#include "vouch/Model/Instances.h"
#include "vouch/Model/Liveness.h"
#include "vouch/Model/Unrolling.h"
#include "vouch/Solver/Algebra.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Choices.h"

namespace vouch {
namespace {

/// Most steps are checked whole within this time, and many cases would take longer.
constexpr double SecondsBeforeCases = 0.2;

/// Proves claims from premises. Polynomial reasoning goes first, where it may help.
class Claims {
public:
  Claims(SolverKind Kind, const Budget &Limit, bool UseAlgebra = false)
      : Kind(Kind), Limit(Limit), UseAlgebra(UseAlgebra) {}

  void assume(Term Premise) { Premises.push_back(Premise); }

  llvm::Error prove(Term Claim, llvm::StringRef Otherwise) {
    if (Claim.isTrue())
      return llvm::Error::success();
    Satisfiability Answer = UseAlgebra ? refute(Algebraic, Claim) : Satisfiability::Unknown;
    if (Answer != Satisfiability::Unsat)
      Answer = refute(Exact, Claim);
    if (Answer == Satisfiability::Unknown)
      return inconclusive(Exact.Instance->reasonUnknown());
    return Answer == Satisfiability::Sat ? llvm::createStringError(Otherwise)
                                         : llvm::Error::success();
  }

private:
  struct Prover {
    std::unique_ptr<Solver> Instance;
    size_t PremisesKnown = 0;
  };

  Satisfiability refute(Prover &P, Term Claim) {
    if (!P.Instance)
      P.Instance = &P == &Algebraic ? makeAlgebraicSolver(makeSolver(Kind)) : makeProver(Kind);
    while (P.PremisesKnown < Premises.size())
      P.Instance->add(Premises[P.PremisesKnown++]);
    return P.Instance->check({mkNot(Claim)}, Limit);
  }

  SolverKind Kind;
  const Budget &Limit;
  bool UseAlgebra;
  std::vector<Term> Premises;
  Prover Exact, Algebraic;
};

class Checker {
public:
  Checker(const TransitionSystem &System, const Certificate &Proof, SolverKind Kind,
          const Budget &Limit)
      : System(System), Proof(Proof), Kind(Kind), Limit(Limit), Passes(mkNot(System.fails())),
        UseAlgebra(hasAlgebra(Proof.Invariant)) {}

  llvm::Error run() {
    llvm::DenseSet<Term> States(llvm::from_range, System.Inputs);
    for (const TransitionSystem::State &S : System.States)
      States.insert(S.Variable);
    llvm::DenseSet<Term> Indices(llvm::from_range, Proof.Indices);
    if (!llvm::all_of(freeVariables({Proof.Invariant}),
                      [&](Term V) { return States.contains(V) != Indices.contains(V); }) ||
        llvm::any_of(llvm::concat<const Term>(System.Inputs, System.InitialInputs),
                     [&](Term V) { return Indices.contains(V); }))
      return llvm::createStringError("the invariant is not over the state variables");
    if (!System.Recurrences.empty())
      return llvm::createStringError("an invariant says nothing of liveness");
    if (llvm::Error Failed = checkStart())
      return Failed;
    if (!System.Counter) {
      if (llvm::Error Failed = checkCases(TermMap()))
        return Failed;
    } else {
      // Elsewhere the system has no steps.
      for (LocationId At : System.Locations)
        if (llvm::Error Failed = checkCases({{System.Counter, mkBits(System.Counter.width(), At)}}))
          return Failed;
    }
    return Proof.Depth ? checkInduction() : llvm::Error::success();
  }

private:
  llvm::Error checkStart() {
    Unrolling Steps(System, Unrolling::From::Initial);
    Claims Start(Kind, Limit, UseAlgebra);
    Start.assume(Steps.initial());
    if (llvm::Error Failed =
            Start.prove(Steps.at(0, Proof.Invariant), "the invariant does not hold initially"))
      return Failed;
    for (size_t Step = 0; Step < Proof.Depth; ++Step) {
      if (llvm::Error Failed = Start.prove(Steps.at(Step, Passes), "one of the first steps fails"))
        return Failed;
      Start.assume(Steps.at(Step, System.Constraint));
    }
    return llvm::Error::success();
  }

  /// Checks the steps from the states with these values, by cases if that is slow.
  llvm::Error checkCases(const TermMap &Values) {
    std::vector<Term> Step = {System.Constraint, Passes};
    for (const TransitionSystem::State &S : System.States)
      Step.push_back(S.Next);
    Term Before = Proof.Invariant;
    if (Substitution Here(Values); !Values.empty()) {
      Before = Here(Before);
      for (Term &Part : Step)
        Part = Here(Part);
    }
    // What is quantified has no one value in a state.
    if (!Proof.Indices.empty() || !mayHaveCases(Before, Step))
      return checkStep(Values, Limit, /*Lifts=*/false);
    llvm::Error Whole = checkStep(Values, Limit.slice(SecondsBeforeCases));
    if (!Whole.isA<Inconclusive>())
      return Whole;
    llvm::consumeError(std::move(Whole));
    for (TermMap &Case : casesOf(Before, Step, Kind, Limit)) {
      Case.insert_range(Values);
      if (llvm::Error Failed = checkStep(Case, Limit))
        return Failed;
    }
    return llvm::Error::success();
  }

  llvm::Error checkStep(const TermMap &Values, const Budget &Time, bool Lifts = true) {
    Substitution Here(Values);
    auto Narrow = [&](Term T) { return Values.empty() ? T : Here(T); };
    Term Before = Narrow(Proof.Invariant), Continues = Narrow(System.Constraint),
         Safe = Narrow(Passes);
    if (Before.isFalse())
      return llvm::Error::success();
    Substitution Next;
    for (const TransitionSystem::State &S : System.States)
      Next.bind(S.Variable, Narrow(S.Next));
    for (Term Input : System.Inputs)
      Next.bind(Input, mkVariable(Input.sort(), Input.name()));
    std::vector<Term> After = conjuncts(Proof.Invariant);
    for (Term &Part : After)
      Part = Lifts ? liftChoices(Next(Part)) : Next(Part);

    Claims Step(Kind, Time, UseAlgebra);
    std::vector<Term> Context = After;
    Context.insert(Context.end(), {Continues, Safe});
    Instantiator Instantiate(Proof.Indices, Context);
    for (Term Part : conjuncts(Before))
      Step.assume(Instantiate(Part));
    if (Proof.Depth == 0)
      if (llvm::Error Failed = Step.prove(Safe, "the invariant allows a failure"))
        return Failed;
    Step.assume(Continues);
    for (Term Part : After) {
      if (llvm::Error Failed = Step.prove(Part, "a step breaks the invariant"))
        return Failed;
      Step.assume(Part);
    }
    return llvm::Error::success();
  }

  llvm::Error checkInduction() {
    Unrolling Steps(System, Unrolling::From::Anywhere);
    Claims Induction(Kind, Limit);
    for (size_t Step = 0; Step < Proof.Depth; ++Step)
      Induction.assume(Steps.at(Step, mkAnd({Proof.Invariant, System.Constraint, Passes})));
    Induction.assume(Steps.at(Proof.Depth, Proof.Invariant));
    return Induction.prove(Steps.at(Proof.Depth, Passes), "the induction step fails");
  }

  const TransitionSystem &System;
  const Certificate &Proof;
  SolverKind Kind;
  const Budget &Limit;
  Term Passes;
  bool UseAlgebra;
};

llvm::Error checkStabilisers(const TransitionSystem &System, llvm::ArrayRef<Stabiliser> Stabilisers,
                             SolverKind Kind, const Budget &Limit) {
  llvm::DenseSet<Term> States;
  for (const TransitionSystem::State &S : System.States)
    States.insert(S.Variable);
  auto HoldsAlways = [](const Stabiliser &Fact) {
    return Fact.Kind == Stabiliser::Type::AlwaysTrue;
  };
  if (!std::ranges::is_partitioned(Stabilisers, HoldsAlways))
    return llvm::createStringError("a stabiliser for all steps rests on one for the later steps");
  StabiliserRules Rules(System);
  Claims Step(Kind, Limit);
  Step.assume(System.Constraint);
  for (const Stabiliser &Fact : Stabilisers) {
    if (!llvm::all_of(freeVariables({Fact.Signal}), [&](Term V) { return States.contains(V); }))
      return llvm::createStringError("a stabiliser is not over the state variables");
    if (llvm::Error Failed =
            Step.prove(mkNot(Rules.contradicts(Fact)), "a stabiliser can change both ways"))
      return Failed;
    auto Implies = [&](Term Condition) {
      return !llvm::errorToBool(Step.prove(mkImplies(Condition, Fact.Signal), ""));
    };
    for (const auto &[Check, Conditions] : conditionsByCheck(System))
      if (Fact.Kind != Stabiliser::Type::Settles && llvm::none_of(Conditions, Implies))
        return Limit.isSpent() ? inconclusive("timeout")
                               : llvm::createStringError("a stabiliser may settle on false");
    Step.assume(Rules.eventually(Fact));
  }
  return llvm::Error::success();
}

/// The monitor is built afresh, so only the invariant is taken from the engine.
llvm::Error checkLiveness(const TransitionSystem &System, Certificate Proof, SolverKind Kind,
                          const Budget &Limit) {
  const auto &[Rounds, Variables, Stabilisers] = *Proof.Monitor;
  if (llvm::Error Failed = checkStabilisers(System, Stabilisers, Kind, Limit))
    return Failed;
  std::optional<MonitoredSystem> Monitored =
      Rounds ? monitorRounds(System, *Rounds, Stabilisers) : monitorLassos(System, Stabilisers);
  if (!Monitored ||
      !std::ranges::equal(Variables, Monitored->Variables, {}, &Term::sort, &Term::sort))
    return llvm::createStringError("the monitor does not fit the system");
  Substitution Rename;
  for (auto [Theirs, Ours] : llvm::zip_equal(Variables, Monitored->Variables))
    Rename.bind(Theirs, Ours);
  Proof.Invariant = Rename(Proof.Invariant);
  return Checker(Monitored->System, Proof, Kind, Limit).run();
}

} // namespace

llvm::Error checkCertificate(const TransitionSystem &System, const Certificate &Proof,
                             SolverKind Kind, const Budget &Limit) {
  PhaseTimer Timer("certificate");
  if (Proof.Transitions)
    return checkTransitions(System, *Proof.Transitions, Kind, Limit);
  return Proof.Monitor ? checkLiveness(System, Proof, Kind, Limit)
                       : Checker(System, Proof, Kind, Limit).run();
}

} // namespace vouch
