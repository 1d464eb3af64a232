#include "ProofCore.h"
#include "vouch/Model/Unrolling.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::cores {
namespace {

/// The ways in which a certificate of some depth can be wrong.
class Obligations {
public:
  Obligations(const TransitionSystem &System, unsigned Depth)
      : System(System), Depth(Depth), Fails(System.fails()),
        First(System, Unrolling::From::Initial), Any(System, Unrolling::From::Anywhere) {}

  /// \p Lemma in the states up to step \p Last from anywhere.
  Term throughout(Term Lemma, unsigned Last) {
    std::vector<Term> Each;
    for (unsigned Step = 0; Step <= Last; ++Step)
      Each.push_back(Any.at(Step, Lemma));
    return mkAnd(Each);
  }

  /// A step fails after `Depth` that did not.
  Term failsLater() {
    Term Passes = mkAnd(System.Constraint, mkNot(Fails));
    return mkAnd(Depth ? throughout(Passes, Depth - 1) : mkTrue(), Any.at(Depth, Fails));
  }

  Term stepsOutOf(Term Invariant) { return mkAnd(System.Constraint, mkNot(Any.at(1, Invariant))); }

  Term anyFault(Term Invariant) {
    Term Early = mkFalse();
    for (unsigned Step = Depth; Step-- > 0;)
      Early = mkOr(First.at(Step, Fails), mkAnd(First.at(Step, System.Constraint), Early));
    return mkOr({mkAnd(First.initial(), mkOr(mkNot(First.at(0, Invariant)), Early)),
                 mkAnd(Invariant, stepsOutOf(Invariant)),
                 mkAnd(throughout(Invariant, Depth), failsLater())});
  }

private:
  const TransitionSystem &System;
  unsigned Depth;
  Term Fails;
  Unrolling First, Any;
};

} // namespace

ProofCore::ProofCore(const Abstractions &Design, const Certificate &Proof, const Seed &Proved,
                     SolverKind Kind, const Budget &Limit)
    : Design(Design), Sat(makeSolver(Kind)) {
  PhaseTimer Timer("cores.lemmas");
  Obligations Claims(*Design.system(), Proof.Depth);
  // A lemma that nothing needs would bring in the elements that keep it true. So this starts from
  // those that safety needs, and adds those that keep the last ones true, until there are no more.
  std::vector<Term> Spare = conjuncts(Proof.Invariant), Needed;
  Term Goal = Claims.failsLater();
  for (unsigned Last = Proof.Depth; !Spare.empty(); Last = 0) {
    std::vector<Term> Assumptions = keeping(Proved);
    Assumptions.push_back(Goal);
    for (Term Lemma : llvm::concat<Term>(Needed, Spare))
      Assumptions.push_back(Claims.throughout(Lemma, Last));
    if (Sat->check(Assumptions, Limit) != Satisfiability::Unsat) {
      llvm::append_range(Needed, Spare);
      break;
    }
    llvm::DenseSet<Term> Used(llvm::from_range, Sat->unsatCore());
    auto New = std::ranges::stable_partition(
        Spare, [&](Term Lemma) { return !Used.contains(Claims.throughout(Lemma, Last)); });
    if (New.empty())
      break;
    Goal = Claims.stepsOutOf(mkAnd(std::vector(New.begin(), New.end())));
    llvm::append_range(Needed, New);
    Spare.erase(New.begin(), New.end());
  }
  Sat->add(Claims.anyFault(mkAnd(Needed)));
}

std::vector<Term> ProofCore::keeping(const Seed &Kept) const {
  std::vector<Term> Assumptions;
  for (unsigned Member : Kept.set_bits())
    Assumptions.push_back(mkNot(Design.selectors()[Member]));
  return Assumptions;
}

std::optional<Seed> ProofCore::within(const Seed &Kept, const Budget &Limit) {
  PhaseTimer Timer("cores.unsat-cores");
  if (Sat->check(keeping(Kept), Limit) != Satisfiability::Unsat)
    return std::nullopt;
  llvm::DenseSet<Term> Used(llvm::from_range, Sat->unsatCore());
  Seed Part = Kept;
  for (unsigned Member : Kept.set_bits())
    Part[Member] = Used.contains(mkNot(Design.selectors()[Member]));
  return Part;
}

} // namespace vouch::cores
