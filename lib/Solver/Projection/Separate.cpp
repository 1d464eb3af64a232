// If two systems of inequalities have no common solution, a weighted sum of them is 0 < 0. The part
// of that sum which comes from one system follows from it, and alone contradicts the other.
#include "../Linear/Simplex.h"
#include "Arithmetic.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {

using Relation = LinearConstraint::Relation;

/// The weights of a refutation of \p Constraints over the reals. Equations have them of either
/// sign.
static std::optional<std::vector<Rational>> refute(ArrayRef<LinearConstraint> Constraints) {
  linear::Simplex Tableau;
  DenseMap<Term, linear::Column> Columns;
  std::vector<Rational> Weights(Constraints.size());
  // The first constraints are the ones whose weights matter. Adding them last finds conflicts that
  // need few of them.
  for (size_t Number = Constraints.size(); Number-- != 0;) {
    const auto &[Sum, Kind, Type] = Constraints[Number];
    if (Sum.isConstant()) {
      if (Constraints[Number].toTerm().isTrue())
        continue;
      Weights[Number] = Sum.Constant < 0 ? -1 : 1;
      return Weights;
    }
    linear::Combination Row;
    for (const auto &[Atom, Coefficient] : Sum.Summands) {
      auto [Known, IsNew] = Columns.try_emplace(Atom);
      if (IsNew)
        Known->second = Tableau.addVariable(false);
      Row.push_back({Known->second, Coefficient});
    }
    std::ranges::sort(Row);
    linear::Column Slack = Tableau.addSlack(std::move(Row));
    linear::Quantity Limit = {-Sum.Constant, Kind == Relation::Below ? -1 : 0};
    Tableau.tighten(Slack, true, {Limit, static_cast<uint32_t>(2 * Number)});
    if (Kind == Relation::Equal)
      Tableau.tighten(Slack, false, {Limit, static_cast<uint32_t>(2 * Number + 1)});
  }
  if (Tableau.check())
    return std::nullopt;
  for (const auto &[Why, Weight] : Tableau.conflict())
    Weights[Why / 2] = Why % 2 == 0 ? Weight : -Weight;
  return Weights;
}

Term separate(ArrayRef<Term> Formulas, ArrayRef<Term> Cube, function_ref<Term(Term)> Image,
              Valuation ValueOf) {
  auto IsViolated = [&](Term Literal) { return ValueOf(Image(Literal)).isFalse(); };
  Implicant Reasons(ValueOf);
  std::vector<LinearConstraint> Own, Constraints;
  for (Term Literal : Cube) {
    std::optional<LinearConstraint> Linear = LinearConstraint::of(Literal);
    if (!Linear)
      continue;
    LinearSum Moved = {{}, Linear->Sum.Constant};
    for (const auto &[Atom, Coefficient] : Linear->Sum.Summands)
      Moved.add(LinearSum::of(Reasons.resolve(Image(Atom))), Coefficient);
    Constraints.push_back({std::move(Moved), Linear->Kind, Linear->Type});
    Own.push_back(std::move(*Linear));
  }
  if (Own.size() > 1) {
    for (Term Formula : Formulas)
      Reasons.justify(Formula);
    for (Term Literal : Reasons.literals())
      if (std::optional<LinearConstraint> Linear = LinearConstraint::of(Literal))
        Constraints.push_back(std::move(*Linear));
    spellOutDivisions(Constraints, [](Term) { return true; });
    if (std::optional<std::vector<Rational>> Weights = refute(Constraints)) {
      std::optional<LinearConstraint> Total;
      for (auto [Part, Weight] : zip(Own, *Weights)) {
        if (Weight.isZero() || (Total && Total->Type != Part.Type))
          continue;
        if (!Total)
          Total = {{}, Relation::AtMost, Part.Type};
        Total->Sum.add(Part.Sum, Weight);
        if (Part.Kind == Relation::Below)
          Total->Kind = Relation::Below;
      }
      if (Total && IsViolated(Total->toTerm()))
        return Total->toTerm();
    }
  }
  const Term *Violated = find_if(Cube, IsViolated);
  return Violated == Cube.end() ? Term() : *Violated;
}

} // namespace vouch
