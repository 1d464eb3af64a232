// Projection goes theory by theory: arrays, which leave scalars behind, then bit-vectors, then
// numbers. Whatever no theory can remove takes its value from the model, which is always sound.
#include "Arithmetic.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

class Projector {
public:
  Projector(function_ref<bool(Term)> IsKept, Valuation Given)
      : IsKept(IsKept), Given(Given), Extended([this](Term Variable) {
          Term Value = Helpers.lookup(Variable);
          return Value ? Value : this->Given(Variable);
        }) {}

  std::vector<Term> run(ArrayRef<Term> Formulas) {
    justify(Formulas);
    if (!all_of(Literals, [&](Term Literal) { return isReady(Literal); })) {
      while (Term Array = findDoomed([](Sort Type) { return Type.isArray(); }))
        eliminateArray(Array);
      while (Term Word = findDoomed([](Sort Type) { return Type.isBits(); }))
        eliminateWord(Word);
      while (fixTheRest())
        ;
    }
    SetVector<Term> Result;
    std::vector<LinearConstraint> Constraints;
    for (Term Literal : Literals)
      if (std::optional<LinearConstraint> Linear = LinearConstraint::of(Literal))
        Constraints.push_back(std::move(*Linear));
      else if (!isDoomed(Literal))
        Result.insert(Literal);
    Result.insert_range(projectLinear(
        std::move(Constraints), [&](Term T) { return isDoomed(T); },
        [&](Term T) { return valueOf(T); }));
    Result.remove(mkTrue());
    return {Result.begin(), Result.end()};
  }

private:
  Term valueOf(Term T) { return Helpers.empty() ? Given(T) : Extended(T); }

  /// Whether \p Root mentions a variable that has to go.
  bool isDoomed(Term Root) {
    walk(
        Root, [&](Term T) { return Doomed.contains(T); },
        [&](Term T) {
          bool Value = T.isVariable()
                           ? !T.node()->IsOpen && (Helpers.contains(T) || !IsKept(T))
                           : any_of(T.operands(), [&](Term Part) { return Doomed.lookup(Part); });
          Doomed[T] = Value;
        });
    return Doomed[Root];
  }

  /// The parts of \p Literal in which a doomed variable is out of linear arithmetic's reach.
  SmallVector<Term> stubbornParts(Term Literal) {
    Term Atom = Literal.op() == Op::Not ? Literal[0] : Literal;
    if (Atom.isVariable() || !isDoomed(Atom))
      return {};
    if (Atom.op() != Op::LessEqual && (Atom.op() != Op::Equal || !Atom[0].sort().isArithmetic()))
      return {Atom};
    SmallVector<Term> Stubborn, Pending(Atom.operands());
    while (!Pending.empty()) {
      Term T = Pending.pop_back_val();
      if (T.op() == Op::Add || (T.op() == Op::Mul && T[1].isConstant()) || dividesByConstant(T))
        append_range(Pending, T.operands());
      else if (!T.isVariable() && isDoomed(T))
        Stubborn.push_back(T);
    }
    return Stubborn;
  }

  bool isReady(Term Literal) { return stubbornParts(Literal).empty(); }

  Term findDoomed(function_ref<bool(Sort)> IsWanted) {
    for (Term Variable : freeVariables(Literals))
      if (IsWanted(Variable.sort()) && isDoomed(Variable))
        return Variable;
    return {};
  }

  /// A new variable to be projected out, with the value of \p Like.
  Term helperFor(Term Like) {
    Term Value = valueOf(Like), Helper = mkVariable(Like.sort());
    Helpers[Helper] = Value;
    return Helper;
  }

  void justify(ArrayRef<Term> Formulas) {
    auto ValueOf = [&](Term T) { return valueOf(T); };
    Implicant Reasons(ValueOf);
    for (Term Formula : Formulas)
      Reasons.justify(Formula);
    Literals = Reasons.literals().vec();
  }

  std::vector<Term> replaced(TermMap Replacements) const {
    Substitution Replace(std::move(Replacements));
    std::vector<Term> Result = Literals;
    for (Term &Literal : Result)
      Literal = Replace(Literal);
    return Result;
  }

  static bool mentions(Term T, Term Variable) { return is_contained(freeVariables(T), Variable); }

  /// Solves `Side = Other` for \p Variable, where \p Side stores into it or adds to it.
  Term solve(Term Variable, Term Side, Term Other) {
    if (mentions(Other, Variable))
      return {};
    while (Side != Variable) {
      if (Side.op() == Op::Neg || Side.op() == Op::BitNot) {
        Other = rebuild(Side, Other);
      } else if (Side.op() == Op::Store && !mentions(Side[1], Variable)) {
        Other = mkStore(Other, Side[1], helperFor(mkSelect(Side[0], Side[1])));
      } else if (Side.op() == Op::Add &&
                 mentions(Side[0], Variable) != mentions(Side[1], Variable)) {
        bool IsSecond = mentions(Side[1], Variable);
        Other = mkSub(Other, Side[IsSecond ? 0 : 1]);
        Side = Side[IsSecond ? 1 : 0];
        continue;
      } else {
        return {};
      }
      Side = Side[0];
    }
    return Other;
  }

  bool eliminateByEquation(Term Variable) {
    for (Term Literal : Literals)
      if (Literal.op() == Op::Equal && Literal[0].sort() == Variable.sort())
        for (unsigned Side : {0, 1})
          if (Term Solution = solve(Variable, Literal[Side], Literal[1 - Side])) {
            justify(replaced({{Variable, Solution}}));
            return true;
          }
    return false;
  }

  /// An array that is only read is as good as one variable for each place that is read.
  void eliminateArray(Term Array) {
    if (eliminateByEquation(Array))
      return;
    MapVector<Term, Term> FirstReadAt;
    TermMap Replacements;
    std::vector<Term> Conditions;
    for (Term T : topologicalOrder(Literals)) {
      if (!is_contained(T.operands(), Array))
        continue;
      if (T.op() != Op::Select || T.node()->IsOpen)
        return justify(replaced({{Array, valueOf(Array)}}));
      auto [First, IsNew] = FirstReadAt.try_emplace(valueOf(T[1]), T);
      Term Element = IsNew ? helperFor(T) : Replacements[First->second];
      Replacements[T] = Element;
      Conditions.push_back(mkEqual(T[1], First->second[1]));
    }
    for (const auto *Later = FirstReadAt.begin(); Later != FirstReadAt.end(); ++Later)
      for (const auto *Earlier = FirstReadAt.begin(); Earlier != Later; ++Earlier)
        Conditions.push_back(mkDistinct(Earlier->second[1], Later->second[1]));
    append_range(Literals, Conditions);
    justify(replaced(std::move(Replacements)));
  }

  /// Without an equation, tries the values at and beside each bound on \p Word.
  void eliminateWord(Term Word) {
    if (eliminateByEquation(Word))
      return;
    for (Term Literal : std::vector(Literals)) {
      Term Atom = Literal.op() == Op::Not ? Literal[0] : Literal;
      if (Atom.operands().size() != 2 || Atom[0].sort() != Word.sort() ||
          Atom[1].sort() != Word.sort())
        continue;
      for (unsigned Side : {0, 1})
        if (Term Edge = solve(Word, Atom[Side], Atom[1 - Side]))
          for (int Offset : {0, 1, -1}) {
            Term Step = mkBits(APInt(64, Offset, true).sextOrTrunc(Word.width()));
            std::vector<Term> Instance = replaced({{Word, mkAdd(Edge, Step)}});
            if (all_of(Instance, [&](Term T) { return valueOf(T).isTrue(); }))
              return justify(Instance);
          }
    }
    justify(replaced({{Word, valueOf(Word)}}));
  }

  bool fixTheRest() {
    TermMap Values;
    for (Term Literal : Literals)
      for (Term Variable : freeVariables(stubbornParts(Literal)))
        if (isDoomed(Variable))
          Values[Variable] = valueOf(Variable);
    if (Values.empty())
      return false;
    justify(replaced(std::move(Values)));
    return true;
  }

  function_ref<bool(Term)> IsKept;
  Valuation Given;
  TermMap Helpers;
  Evaluator Extended;
  DenseMap<Term, bool> Doomed;
  std::vector<Term> Literals;
};

} // namespace

std::vector<Term> project(ArrayRef<Term> Formulas, function_ref<bool(Term)> IsKept,
                          Valuation ValueOf) {
  return Projector(IsKept, ValueOf).run(Formulas);
}

} // namespace vouch
