// With E[0] one step and L[0] the identity, and ; for "and then", the levels must satisfy
//
//   E[i] ; E[i] => E[i+1]        L[i] => L[i+1]        L[i] ; E[i] => L[i+1]
//
// so that E[n] has the paths of exactly 2^n steps and L[n] the shorter ones. On the states that
// L[n] leads to from an initial one, the relation R must have the identity, satisfy R ; E[n] => R,
// and lead to no failure. A backward proof is the same with time reversed.
#include "CheckTransitions.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

/// A term for each state variable.
using State = std::vector<Term>;

/// Two states, and what holds of them.
struct Path {
  State From, To;
  Term Holds;
};

class Checker {
public:
  Checker(const TransitionSystem &System, const TransitionInvariant &Proof, SolverKind Kind,
          const Budget &Limit)
      : System(System), Proof(Proof), Kind(Kind), Limit(Limit) {
    for (const TransitionSystem::State &Each : System.States)
      Variables.push_back(Each.Variable);
  }

  Error run() {
    if (!isWellFormed())
      return createStringError("the relations are not over two copies of the state");
    if (!System.Recurrences.empty())
      return createStringError("a transition invariant says nothing of liveness");
    for (size_t Level = 0; Level < Proof.Levels.size(); ++Level)
      if (Error Failed = checkLevel(Level))
        return Failed;
    return Proof.IsBackward ? checkBackward() : checkForward();
  }

private:
  bool isWellFormed() const {
    DenseSet<Term> Allowed(from_range, concat<const Term>(Variables, Proof.Later));
    std::vector<Term> Relations = {Proof.Relation};
    for (auto [Exactly, Fewer] : Proof.Levels)
      append_values(Relations, Exactly, Fewer);
    return Allowed.size() == 2 * Variables.size() &&
           std::ranges::equal(
               Proof.Later, Variables,
               [](Term A, Term B) { return A.isVariable() && A.sort() == B.sort(); }) &&
           all_of(freeVariables(Relations), [&](Term T) { return Allowed.contains(T); });
  }

  State anyState() const {
    State Fresh;
    for (Term Variable : Variables)
      Fresh.push_back(mkVariable(Variable.sort(), Variable.name()));
    return Fresh;
  }

  /// Puts the system's terms at \p At, with new variables for \p Inputs.
  Substitution placeAt(const State &At, ArrayRef<Term> Inputs) const {
    Substitution Here = substitutionOf(Variables, At);
    for (Term Input : Inputs)
      Here.bind(Input, mkVariable(Input.sort(), Input.name()));
    return Here;
  }

  Term relates(Term Relation, const State &From, const State &To) const {
    Substitution Both = substitutionOf(Variables, From);
    for (auto [Variable, Value] : zip_equal(Proof.Later, To))
      Both.bind(Variable, Value);
    return Both(Relation);
  }

  /// Any initial state, as a path of no steps.
  Path start() const {
    State At = anyState();
    Substitution Here = placeAt(At, System.InitialInputs);
    for (auto [Value, Each] : zip_equal(At, System.States))
      if (Each.Initial)
        Value = Here(Each.Initial);
    return {At, At, Here(System.InitialConstraint)};
  }

  Term fails(const State &At) const { return placeAt(At, System.Inputs)(System.fails()); }

  Path along(Term Relation, const State &From) const {
    State To = anyState();
    return {From, To, relates(Relation, From, To)};
  }

  /// Any path of E[Level] from \p From.
  Path exactly(size_t Level, const State &From) const {
    if (Level != 0)
      return along(Proof.Levels[Level - 1].Exactly, From);
    Substitution Here = placeAt(From, System.Inputs);
    Path Step = {From, {}, Here(System.Constraint)};
    for (const TransitionSystem::State &Each : System.States)
      Step.To.push_back(Here(Each.Next));
    return Step;
  }

  /// Any path of L[Level] from \p From.
  Path fewer(size_t Level, const State &From) const {
    return Level == 0 ? Path{From, From, mkTrue()} : along(Proof.Levels[Level - 1].Fewer, From);
  }

  Error prove(ArrayRef<Term> Premises, Term Claim, StringRef Otherwise) const {
    std::unique_ptr<Solver> Prover = makeSolver(Kind);
    Prover->add(mkAnd(Premises));
    for (Term Part : conjuncts(Claim)) {
      Satisfiability Answer = Prover->check(mkNot(Part), Limit);
      if (Answer == Satisfiability::Unknown)
        return inconclusive(Prover->reasonUnknown());
      if (Answer == Satisfiability::Sat)
        return createStringError(Otherwise);
    }
    return Error::success();
  }

  /// Checks level \p Below + 1.
  Error checkLevel(size_t Below) const {
    auto [Exactly, Fewer] = Proof.Levels[Below];
    Path First = exactly(Below, anyState()), Second = exactly(Below, First.To);
    if (Error Failed = prove({First.Holds, Second.Holds}, relates(Exactly, First.From, Second.To),
                             "a level lacks a path of its exact length"))
      return Failed;
    First = fewer(Below, anyState());
    Second = exactly(Below, First.To);
    constexpr StringLiteral LacksShorter = "a level lacks a shorter path";
    if (Error Failed = prove(First.Holds, relates(Fewer, First.From, First.To), LacksShorter))
      return Failed;
    return prove({First.Holds, Second.Holds}, relates(Fewer, First.From, Second.To), LacksShorter);
  }

  Error checkForward() const {
    Path Initial = start(), Lead = fewer(Proof.Levels.size(), Initial.To);
    Term Anchor = mkAnd(Initial.Holds, Lead.Holds);
    Path Strides = along(Proof.Relation, Lead.To), Next = exactly(Proof.Levels.size(), Strides.To);
    if (Error Failed = prove(Anchor, relates(Proof.Relation, Lead.To, Lead.To), LacksIdentity))
      return Failed;
    if (Error Failed = prove({Anchor, Strides.Holds, Next.Holds},
                             relates(Proof.Relation, Lead.To, Next.To), IsNotClosed))
      return Failed;
    return prove({Anchor, Strides.Holds}, mkNot(fails(Strides.To)), AllowsFailure);
  }

  Error checkBackward() const {
    Path Lead = fewer(Proof.Levels.size(), anyState()), Initial = start();
    Term Anchor = mkAnd(Lead.Holds, fails(Lead.To));
    auto Joins = [&](const State &From) { return relates(Proof.Relation, From, Lead.From); };
    Path Previous = exactly(Proof.Levels.size(), anyState());
    if (Error Failed = prove(Anchor, Joins(Lead.From), LacksIdentity))
      return Failed;
    if (Error Failed =
            prove({Anchor, Previous.Holds, Joins(Previous.To)}, Joins(Previous.From), IsNotClosed))
      return Failed;
    return prove({Anchor, Initial.Holds}, mkNot(Joins(Initial.To)), AllowsFailure);
  }

  static constexpr StringLiteral LacksIdentity = "the relation lacks the identity";
  static constexpr StringLiteral IsNotClosed = "a further stride leaves the relation";
  static constexpr StringLiteral AllowsFailure = "the relation joins an initial state to a failure";

  const TransitionSystem &System;
  const TransitionInvariant &Proof;
  SolverKind Kind;
  const Budget &Limit;
  State Variables;
};

} // namespace

Error checkTransitions(const TransitionSystem &System, const TransitionInvariant &Proof,
                       SolverKind Kind, const Budget &Limit) {
  return Checker(System, Proof, Kind, Limit).run();
}

} // namespace vouch
