#include "Rules.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Linear.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch::horn {
namespace {

/// Each round takes a pass over the rule, and solves the equations that do not depend on each
/// other.
constexpr unsigned MaximumRounds = 200;

using Solution = std::pair<Term, Term>;

/// The variables for which \p Fact may be solved, with their values. They may occur in those.
SmallVector<Solution, 2> solutionsOf(Term Fact) {
  bool IsNegated = Fact.op() == Op::Not;
  Term Atom = IsNegated ? Fact[0] : Fact;
  if (Atom.isVariable())
    return {{Atom, mkBool(!IsNegated)}};
  if (Atom.op() != Op::Equal || (IsNegated && !Atom[0].sort().isBool()))
    return {};
  SmallVector<Solution, 2> Solutions;
  Sort Type = Atom[0].sort();
  if (!Type.isArithmetic()) {
    for (unsigned Side : {1, 0})
      if (Atom[Side].isVariable())
        Solutions.push_back({Atom[Side], IsNegated ? mkNot(Atom[1 - Side]) : Atom[1 - Side]});
    return Solutions;
  }
  LinearSum Zero = LinearSum::difference(Atom[0], Atom[1]);
  for (const auto &[Variable, Coefficient] : reverse(Zero.Summands))
    if (Variable.isVariable() && (Type == Sort::real() || Coefficient.abs() == 1)) {
      LinearSum Value = {{{Variable, 1}}, 0};
      Value.add(Zero, -1 / Coefficient);
      Solutions.push_back({Variable, Value.toTerm(Type)});
    }
  return Solutions;
}

} // namespace

void solveEquations(Rule &Each, const DenseSet<Term> &Fixed) {
  for (unsigned Round = 0; Round < MaximumRounds; ++Round) {
    TermMap Values;
    // What the values chosen so far are made of. None of it may be solved for in this round.
    DenseSet<Term> Used;
    for (Term Fact : conjuncts(Each.Constraint))
      for (auto [Variable, Value] : solutionsOf(Fact)) {
        if (Fixed.contains(Variable) || Used.contains(Variable) || Values.contains(Variable))
          continue;
        DenseSet<Term> Parts;
        walk(
            Value, [&](Term T) { return Used.contains(T) || Parts.contains(T); },
            [&](Term T) { Parts.insert(T); });
        if (Parts.contains(Variable) || any_of(Parts, [&](Term T) { return Values.contains(T); }))
          continue;
        Used.insert_range(Parts);
        Values[Variable] = Value;
        break;
      }
    if (Values.empty())
      return;
    Substitution Replace(std::move(Values));
    Each.Constraint = Replace(Each.Constraint);
    if (Each.Head)
      for (Term &Argument : Each.Head->Arguments)
        Argument = Replace(Argument);
  }
}

} // namespace vouch::horn
