#include "Domains.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch::sim {

static constexpr size_t MaxValues = 256;
static constexpr double SecondsPerInput = 0.25;

Domains::Domains(const Program &Code, const Budget &Limit)
    : Code(Code), Limit(Limit), Known(Code.Inputs.size()) {
  for (const Location &L : Code.Automaton.Locations)
    for (const Input &Read : L.Inputs)
      if (auto [Reader, IsNew] = Readers.try_emplace(Read.Variable, &L); !IsNew)
        Reader->second = nullptr;
}

llvm::ArrayRef<Term> Domains::of(uint32_t Input) {
  if (!Known[Input])
    Known[Input] = enumerate(Code.Inputs[Input]);
  return *Known[Input];
}

Domains::Analysis Domains::analyse(const Location &L) {
  Term Matters = mkFalse();
  for (const Edge &E : L.Edges)
    Matters = mkOr(Matters, E.Guard);
  Matters = mkAnd(L.Assumption, Matters);
  for (const CheckCondition &Failure : L.Failures)
    Matters = mkOr(Matters, Failure.Condition);

  // For each scalar term that depends on one input and nothing else, that input.
  TermMap Owners;
  for (const Input &Read : L.Inputs)
    if (!Read.Variable.sort().isArray())
      Owners[Read.Variable] = Read.Variable;
  auto IsOwned = [&](Term T) {
    Term Owner;
    for (Term Operand : T.operands()) {
      if (Operand.isConstant())
        continue;
      Term Own = Owners.lookup(Operand);
      if (!Own || (Owner && Own != Owner) || T.sort().isArray())
        return false;
      Owner = Own;
    }
    if (Owner)
      Owners[T] = Owner;
    return Owners.contains(T);
  };

  Analysis Result;
  auto NoteViews = [&](llvm::ArrayRef<Term> Used) {
    for (Term T : Used)
      if (Term Owner = Owners.lookup(T))
        Result.Views[Owner].insert(T);
  };
  std::vector<Term> Roots = rootsOf(L);
  for (Term T : topologicalOrder(Roots))
    if (!IsOwned(T))
      NoteViews(T.operands());
  NoteViews(Roots);

  TermMap Abstract;
  for (Term T : topologicalOrder(Matters)) {
    bool IsKept = IsOwned(T) || T.isConstant();
    if (!T.sort().isBool())
      continue;
    llvm::SmallVector<Term, 3> Operands;
    for (Term Operand : T.operands())
      Operands.push_back(Abstract.lookup(Operand));
    bool IsAtom = Operands.empty() || llvm::is_contained(Operands, Term());
    Term Value = IsKept ? T : IsAtom ? mkVariable(Sort::boolean()) : rebuild(T, Operands);
    Abstract[T] = Value;
  }
  Result.Prover = makeSolver(SolverKind::Cadical);
  Result.Prover->add(Abstract.at(Matters));
  return Result;
}

std::vector<Term> Domains::enumerate(Term Input) {
  PhaseTimer Timer("sim.domains");
  if (Word Zero = 0, One = 1; bitsIn(Input.sort()) == 1)
    return {constantAt(&Zero, Input.sort()), constantAt(&One, Input.sort())};
  const Location *Reader = Readers.lookup(Input);
  if (!Reader)
    return {};
  Analysis &Step = Analyses[Reader];
  if (!Step.Prover)
    Step = analyse(*Reader);
  Budget Slice = Limit.slice(SecondsPerInput);
  Term Asking = mkVariable(Sort::boolean());
  std::vector<Term> Values;
  while (Values.size() <= MaxValues) {
    Satisfiability Answer = Step.Prover->check(Asking, Slice);
    if (Answer == Satisfiability::Unknown)
      break;
    if (Answer == Satisfiability::Unsat)
      return Values.empty() ? std::vector{mkZero(Input.sort())} : Values;
    Values.push_back(Step.Prover->value(Input));
    Term Differs = mkNot(Asking);
    for (Term View : Step.Views[Input])
      Differs = mkOr(Differs, mkDistinct(View, Step.Prover->value(View)));
    Step.Prover->add(Differs);
  }
  return {};
}

} // namespace vouch::sim
