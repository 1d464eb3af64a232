#include "vouch/Solver/Algebra.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/SetVector.h>

namespace vouch {
namespace {

/// The conditions that one equality is split on, along one path.
constexpr unsigned MaxSplits = 7;
/// Up to this many products are told that equal factors give equal results.
constexpr size_t MaxCongruentProducts = 16;

bool isRingOperation(Term T) { return T.op() == Op::Add || T.op() == Op::Mul || T.op() == Op::Neg; }
bool isProduct(Term T) { return T.op() == Op::Mul && T.sort().isBits() && !T[1].isConstant(); }
bool isWordEquality(Term T) {
  return T.op() == Op::Equal && T[0].sort().isBits() && T[0].width() >= 8;
}
bool isSumEquality(Term T) {
  return isWordEquality(T) && llvm::any_of(T.operands(), isRingOperation);
}
bool isZero(Term Polynomial) { return mkEqual(Polynomial, mkZero(Polynomial.sort())).isTrue(); }
Term replace(Term In, Term From, Term To) { return Substitution({{From, To}})(In); }

/// The terms that ring operations combine into \p Polynomial.
llvm::SmallVector<Term> atomsOf(Term Polynomial) {
  llvm::SmallSetVector<Term, 16> Parts;
  Parts.insert(Polynomial);
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    if (isRingOperation(Parts[Next]))
      Parts.insert_range(Parts[Next].operands());
  return llvm::to_vector(llvm::make_filter_range(
      Parts, [](Term T) { return !isRingOperation(T) && !T.isConstant(); }));
}

/// Equalities in solved form.
class Ideal {
public:
  void add(Term Equality) {
    Term Polynomial = reduce(mkSub(Equality[0], Equality[1]));
    if (isZero(Polynomial))
      return;
    Premises = mkAnd(Premises, Equality);
    for (Term Atom : atomsOf(Polynomial))
      if (Term Value = Atom.isVariable() ? solveFor(Polynomial, Atom) : Term()) {
        Substitution Eliminate({{Atom, Value}});
        for (auto &[Variable, Known] : Solved)
          Known = Eliminate(Known);
        for (Term &Other : Unsolved)
          Other = Eliminate(Other);
        Solved[Atom] = Value;
        return;
      }
    Unsolved.push_back(Polynomial);
  }

  /// A condition under which the premises make \p Polynomial zero.
  Term vanishes(Term Polynomial, unsigned Splits = MaxSplits) const {
    Term Reduced = reduce(Polynomial);
    if (isZero(Reduced) || llvm::any_of(Unsolved, [&](Term Zero) {
          return Zero.sort() == Reduced.sort() &&
                 (mkEqual(Reduced, Zero).isTrue() || isZero(mkAdd(Reduced, Zero)));
        }))
      return mkTrue();
    for (Term Atom : atomsOf(Polynomial)) {
      if (Atom.op() != Op::Ite || Splits == 0)
        continue;
      Term Condition = Atom[0];
      return mkIte(Condition, vanishes(replace(Polynomial, Condition, mkTrue()), Splits - 1),
                   vanishes(replace(Polynomial, Condition, mkFalse()), Splits - 1));
    }
    return mkFalse();
  }

  Term premises() const { return Premises; }

private:
  Term reduce(Term T) const { return Substitution(Solved)(T); }

  /// If p(x + 1) - p(x) is an odd constant c for all x, then p(x) = p(0) + c x, and c is a unit.
  static Term solveFor(Term Polynomial, Term Variable) {
    Term One = mkBits(Variable.width(), 1);
    Term Step = mkSub(replace(Polynomial, Variable, mkAdd(Variable, One)), Polynomial);
    Term Coefficient = Evaluator([](Term) { return Term(); })(Step);
    if (!Coefficient.bits()[0] || !mkEqual(Step, Coefficient).isTrue())
      return {};
    return mkMul(replace(Polynomial, Variable, mkZero(Variable.sort())),
                 mkBits(-Coefficient.bits().multiplicativeInverse()));
  }

  TermMap Solved;
  std::vector<Term> Unsolved;
  Term Premises = mkTrue();
};

class AlgebraicSolver final : public Solver {
public:
  explicit AlgebraicSolver(std::unique_ptr<Solver> Inner) : Inner(std::move(Inner)) {}

  void add(Term Formula) override {
    Asserted.push_back(Formula);
    Inner->add(abstract(Formula));
  }

  Satisfiability check(llvm::ArrayRef<Term> Assumptions, const Budget &Limit) override {
    std::vector<Term> Formulas = Asserted;
    llvm::append_range(Formulas, Assumptions);
    addLemmas(Formulas, Limit);
    Given = Assumptions;
    std::vector<Term> Abstracted;
    for (Term Assumption : Assumptions)
      Abstracted.push_back(abstract(Assumption));
    return Inner->check(Abstracted, Limit);
  }

  Term value(Term T) override { return Inner->value(abstract(T, /*MayAssert=*/false)); }
  std::vector<Term> unsatCore() override { return Given; }
  std::string reasonUnknown() const override { return Inner->reasonUnknown(); }

private:
  void addLemmas(llvm::ArrayRef<Term> Formulas, const Budget &Limit) {
    llvm::SetVector<Term> Equalities;
    for (Term Formula : Formulas)
      for (Term Part : conjuncts(Formula))
        if (isWordEquality(Part))
          Equalities.insert(Part);
    if (Equalities.empty())
      return;
    if (Equalities != Known) {
      Known = Equalities;
      Basis = {};
      Tried.clear();
      for (Term Equality : Equalities)
        Basis.add(Equality);
    }
    for (Term T : topologicalOrder(Formulas))
      if (isWordEquality(T) && (!T[1].isConstant() || isSumEquality(T)) &&
          !Equalities.contains(T) && !Limit.isSpent() && Tried.insert(T).second)
        if (Term Cases = Basis.vanishes(mkSub(T[0], T[1])); !Cases.isFalse())
          Inner->add(abstract(mkImplies(mkAnd(Basis.premises(), Cases), T)));
  }

  Term abstract(Term Root, bool MayAssert = true) {
    walk(
        Root, [&](Term T) { return Abstractions.contains(T); },
        [&](Term T) {
          llvm::SmallVector<Term, 3> Operands;
          bool IsPure = T.op() != Op::Select && T.op() != Op::Ite, IsChanged = false;
          for (Term Operand : T.operands()) {
            Operands.push_back(Abstractions[Operand]);
            IsChanged |= Operands.back() != Operand;
            IsPure &= !ReadsOrBranches.contains(Operand);
          }
          if (!IsPure)
            ReadsOrBranches.insert(T);
          Term Result = IsChanged ? rebuild(T, Operands) : T;
          if (isProduct(T) || (IsChanged && IsPure && isWordEquality(T)))
            Result = mkVariable(T.sort(), "abstraction");
          if (isProduct(T) && MayAssert && Products.size() < MaxCongruentProducts)
            relate({Result, Operands[0], Operands[1]});
          Abstractions[T] = Result;
        });
    return Abstractions[Root];
  }

  struct Product {
    Term Result, Left, Right;
  };

  void relate(const Product &New) {
    for (const Product &Old : Products)
      if (Old.Result.sort() == New.Result.sort())
        Inner->add(mkImplies(mkAnd(mkEqual(Old.Left, New.Left), mkEqual(Old.Right, New.Right)),
                             mkEqual(Old.Result, New.Result)));
    Products.push_back(New);
  }

  std::unique_ptr<Solver> Inner;
  std::vector<Term> Asserted, Given;
  llvm::SetVector<Term> Known;
  Ideal Basis;
  llvm::DenseSet<Term> Tried, ReadsOrBranches;
  TermMap Abstractions;
  std::vector<Product> Products;
};

} // namespace

std::unique_ptr<Solver> makeAlgebraicSolver(std::unique_ptr<Solver> Inner) {
  return std::make_unique<AlgebraicSolver>(std::move(Inner));
}

bool hasAlgebra(Term Formula) {
  return llvm::any_of(topologicalOrder({Formula}),
                      [](Term T) { return isSumEquality(T) || isProduct(T); });
}

} // namespace vouch
