#include "vouch/Solver/Projection.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"

using namespace llvm;

namespace vouch {

std::optional<LinearConstraint> LinearConstraint::of(Term Literal) {
  bool IsNegated = Literal.op() == Op::Not;
  Term Atom = IsNegated ? Literal[0] : Literal;
  if (Atom.op() != Op::LessEqual && (Atom.op() != Op::Equal || IsNegated))
    return std::nullopt;
  Sort Type = Atom[0].sort();
  if (!Type.isArithmetic())
    return std::nullopt;
  if (!IsNegated)
    return LinearConstraint{LinearSum::difference(Atom[0], Atom[1]),
                            Atom.op() == Op::Equal ? Relation::Equal : Relation::AtMost, Type};
  LinearSum Sum = LinearSum::difference(Atom[1], Atom[0]);
  if (Type == Sort::real())
    return LinearConstraint{std::move(Sum), Relation::Below, Type};
  Sum.Constant += 1;
  return LinearConstraint{std::move(Sum), Relation::AtMost, Type};
}

Term LinearConstraint::toTerm() const {
  LinearSum Left = Sum;
  Left.scale(Left.primitiveFactor());
  Rational Bound = -std::exchange(Left.Constant, 0);
  if (Type == Sort::integer() && !Bound.isInteger()) {
    if (Kind == Relation::Equal)
      return mkFalse();
    Bound = Bound.floor();
  }
  auto *Compare = Kind == Relation::Equal   ? mkEqual
                  : Kind == Relation::Below ? mkLess
                                            : mkLessEqual;
  return Compare(Left.toTerm(Type), mkRational(Type, Bound));
}

void Implicant::justify(Term Formula) {
  Pending.push_back(Formula);
  drain();
}

Term Implicant::resolve(Term T) {
  Term Result = resolveParts(T);
  drain();
  return Result;
}

void Implicant::drain() {
  while (!Pending.empty()) {
    Term Formula = Pending.pop_back_val();
    if (Formula.isConstant() || !Justified.insert(Formula).second)
      continue;
    bool Holds = ValueOf(Formula).isTrue();
    if (Formula.op() == Op::And && !Holds) {
      // A reason that is there already adds no literal.
      auto IsKnown = [&](Term T) { return Justified.contains(T.op() == Op::Not ? T[0] : T); };
      bool Second =
          !ValueOf(Formula[0]).isFalse() || (IsKnown(Formula[1]) && ValueOf(Formula[1]).isFalse());
      Pending.push_back(Formula[Second ? 1 : 0]);
    } else if (Formula.op() == Op::Ite) {
      Pending.append({Formula[0], Formula[ValueOf(Formula[0]).isTrue() ? 1 : 2]});
    } else if (Formula.op() == Op::Not || Formula.op() == Op::And ||
               (Formula.op() == Op::Equal && Formula[0].sort().isBool())) {
      append_range(Pending, Formula.operands());
    } else {
      justifyAtom(Formula, Holds);
    }
  }
}

void Implicant::justifyAtom(Term Atom, bool Holds) {
  if (Term Plain = resolveParts(Atom); Plain != Atom)
    Pending.push_back(Plain);
  else if (!Holds && Atom.op() == Op::Equal && Atom[0].sort().isArithmetic())
    Pending.push_back(numberOf(ValueOf(Atom[0])) < numberOf(ValueOf(Atom[1]))
                          ? mkLess(Atom[0], Atom[1])
                          : mkLess(Atom[1], Atom[0]));
  else
    Literals.insert(Holds ? Atom : mkNot(Atom));
}

/// The term that \p T comes down to in the model, if it is a choice or reads through one.
Term Implicant::forward(Term T) {
  if (T.op() == Op::Ite) {
    Pending.push_back(T[0]);
    return T[ValueOf(T[0]).isTrue() ? 1 : 2];
  }
  bool ReadsWrite = T.op() == Op::Select && (T[0].op() == Op::Ite || T[0].op() > Op::Select);
  return ReadsWrite ? lowerSelect(T[0], T[1]) : Term();
}

Term Implicant::resolveParts(Term Root) {
  SmallVector<Term, 16> Stack = {Root};
  while (!Stack.empty()) {
    Term T = Stack.back();
    if (T.operands().empty() || T.op() == Op::Lambda)
      Resolved[T] = T;
    if (Resolved.contains(T)) {
      Stack.pop_back();
      continue;
    }
    Term Next = forward(T);
    SmallVector<Term, 5> Parts(Next ? ArrayRef(Next) : T.operands());
    size_t Depth = Stack.size();
    for (Term &Part : Parts)
      if (Term Result = Resolved.lookup(Part))
        Part = Result;
      else
        Stack.push_back(Part);
    if (Stack.size() == Depth)
      Resolved[T] = Next ? Parts[0] : ArrayRef(Parts) == T.operands() ? T : rebuild(T, Parts);
  }
  return Resolved[Root];
}

} // namespace vouch
