#include "vouch/Engine/Bit/Stabilisers.h"
#include "ConeSolver.h"
#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Model/Liveness.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {
namespace {

constexpr size_t MostCandidates = 4000;
constexpr unsigned RestartsPerQuery = 3;

/// Reads of arrays and the like are left open, which only loses facts.
class OpenBlaster final : public BitBlaster {
public:
  using BitBlaster::BitBlaster;

private:
  Term prepare(Term T) override {
    return llvm::all_of(T.operands(), [](Term A) { return hasBits(A.sort()); })
               ? BitBlaster::prepare(T)
               : Term();
  }
};

std::vector<Term> stateBits(const TransitionSystem &System) {
  std::vector<Term> Candidates;
  for (const TransitionSystem::State &State : System.States) {
    Term Variable = State.Variable;
    if (Variable.sort().isBool())
      Candidates.push_back(Variable);
    for (unsigned Bit = 0; Variable.sort().isBits() && Bit < Variable.width(); ++Bit)
      Candidates.push_back(mkBitToBool(mkExtract(Variable, Bit, 1)));
  }
  return Candidates;
}

std::vector<Term> formulasOverStates(const TransitionSystem &System) {
  std::vector<Term> Candidates, Roots = {System.Constraint};
  for (const TransitionSystem::State &State : System.States)
    Roots.push_back(State.Next);
  for (const CheckCondition &Recurrence : System.Recurrences)
    Roots.push_back(Recurrence.Condition);
  llvm::DenseSet<Term> ReadsInputs(llvm::from_range, System.Inputs);
  for (Term T : topologicalOrder(Roots)) {
    if (llvm::any_of(T.operands(), [&](Term Operand) { return ReadsInputs.contains(Operand); }))
      ReadsInputs.insert(T);
    else if (T.sort().isBool() && !T.operands().empty() && T.op() != Op::Not)
      Candidates.push_back(T);
  }
  Candidates.resize(std::min(Candidates.size(), MostCandidates));
  return Candidates;
}

class StabiliserSearch {
public:
  StabiliserSearch(const TransitionSystem &System, const Budget &Limit)
      : System(System), Limit(Limit), Rules(System), Conditions(conditionsByCheck(System)) {
    Sat.require(Blaster.blastFormula(System.Constraint));
  }

  void addCandidates(llvm::ArrayRef<Term> Signals) {
    for (Term Signal : Signals)
      llvm::append_values(Unsettled, Signal, mkNot(Signal));
  }

  /// A model of a relation often has a latch that stays false once a step has broken the relation.
  /// It may start false as well, while a latch that marks the first step is set.
  void findAlwaysTrue() {
    Term IsFirst = mkFalse();
    for (const TransitionSystem::State &State : System.States)
      if (State.Next.isTrue() || State.Next.isFalse())
        IsFirst = mkOr(IsFirst, mkXor(State.Variable, State.Next));
    std::vector<Term> Candidates;
    for (const TransitionSystem::State &State : System.States)
      if (State.Variable.sort().isBool())
        for (Term Signal : {State.Variable, mkNot(State.Variable)})
          llvm::append_values(Candidates, Signal, mkOr(IsFirst, Signal));
    for (Term Signal : takeMonotone(Candidates, Type::AlwaysTrue))
      if (isNeededByEveryCheck(Signal))
        accept({Signal, Type::AlwaysTrue});
  }

  /// Each fact may lead to others, so this is repeated while it returns true.
  bool findSettling() {
    size_t Before = Found.size();
    for (Term Signal : takeMonotone(Unsettled, Type::Settles)) {
      accept({Signal, Type::Settles});
      Settled.push_back(Signal);
    }
    std::erase_if(Settled, [&](Term Signal) {
      if (isImpossible(mkNot(Signal)))
        return true;
      if (!isNeededByEveryCheck(Signal))
        return false;
      accept({Signal, Type::SettlesOnTrue});
      return true;
    });
    return Found.size() > Before;
  }

  std::vector<Stabiliser> Found;

private:
  using Type = Stabiliser::Type;

  bool isImpossible(Term A, Term B = mkTrue()) {
    if (Limit.isSpent())
      return false;
    Literal First = Blaster.blastFormula(A);
    return Sat.solve(First, Blaster.blastFormula(B), RestartsPerQuery) == Satisfiability::Unsat;
  }

  /// Moves out the candidates that change only as \p Kind allows.
  std::vector<Term> takeMonotone(std::vector<Term> &Candidates, Type Kind) {
    std::vector<Term> Monotone;
    std::erase_if(Candidates, [&](Term Signal) {
      Term Lasting = Kind == Type::AlwaysTrue ? mkNot(Signal) : Signal;
      if (!isImpossible(Lasting, mkNot(Rules.afterStep(Lasting))))
        return false;
      Monotone.push_back(Signal);
      return true;
    });
    return Monotone;
  }

  bool isNeededByEveryCheck(Term Signal) {
    return llvm::all_of(llvm::make_second_range(Conditions), [&](llvm::ArrayRef<Term> OfCheck) {
      return llvm::any_of(OfCheck, [&](Term Each) { return isImpossible(Each, mkNot(Signal)); });
    });
  }

  /// What follows from the earlier facts is left out.
  void accept(Stabiliser New) {
    Term Fact = Rules.eventually(New);
    if (Limit.isSpent() || isImpossible(mkNot(Fact)))
      return;
    Sat.require(Blaster.blastFormula(Fact));
    Found.push_back(New);
  }

  const TransitionSystem &System;
  const Budget &Limit;
  StabiliserRules Rules;
  std::map<CheckId, std::vector<Term>> Conditions;
  Aig Graph;
  OpenBlaster Blaster{Graph};
  ConeSolver Sat{Graph};
  /// Candidates, and those that settle on a value not yet known.
  std::vector<Term> Unsettled, Settled;
};

} // namespace

std::vector<Stabiliser> findStabilisers(const TransitionSystem &System, const Budget &Limit) {
  PhaseTimer Timer("liveness.stabilising");
  StabiliserSearch Search(System, Limit);
  Search.findAlwaysTrue();
  // State bits are few and give most of the facts, so they go first.
  for (const std::vector<Term> &Signals : {stateBits(System), formulasOverStates(System)}) {
    Search.addCandidates(Signals);
    while (Search.findSettling())
      ;
  }
  counter("liveness.stabilisers") = Search.Found.size();
  return std::move(Search.Found);
}

} // namespace vouch::bit
