#include "Bounds.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch::linear {

static constexpr unsigned MaximumIntegerRounds = 100;
/// A cut with a larger coefficient slows the simplex more than it helps.
static constexpr int LargestCutCoefficient = 1 << 20;

Signed Bounds::upperBound(Column Variable, const Quantity &Limit) {
  std::map<Quantity, Signed> &Ladder = Ladders[Variable];
  auto [Rung, IsNew] = Ladder.try_emplace(Limit);
  if (!IsNew)
    return Rung->second;
  Signed Literal = Rung->second = Clauses.addVariable();
  Atoms.resize(variableOf(Literal) + 1);
  Atoms.back() = {Variable, Limit, true};
  if (Rung != Ladder.begin())
    Clauses.addLemma({negate(std::prev(Rung)->second), Literal});
  if (std::next(Rung) != Ladder.end())
    Clauses.addLemma({negate(Literal), std::next(Rung)->second});
  return Literal;
}

Signed Bounds::atom(Combination Sum, Rational Limit, bool IsStrict) {
  if (Sum.empty())
    return (IsStrict ? Limit > 0 : Limit >= 0) ? Always : negate(Always);
  Rational Divisor;
  for (const Entry &Part : Sum)
    Divisor = Rational::gcd(Divisor, Part.Coefficient);
  // The first coefficient is made positive: -s <= c is not s < -c.
  bool Flips = Sum[0].Coefficient.sign() < 0;
  Rational Factor = (Flips ? -1 : 1) / Divisor;
  for (Entry &Part : Sum)
    Part.Coefficient *= Factor;
  Limit *= Factor;
  IsStrict ^= Flips;
  Column Variable = Sum[0].Variable;
  if (Sum.size() > 1) {
    auto [Known, IsNew] = Slacks.try_emplace(Sum);
    Variable = IsNew ? Known->second = Tableau.addSlack(std::move(Sum)) : Known->second;
  }
  Quantity Bound = {Limit, IsStrict ? -1 : 0};
  if (Tableau.isInteger(Variable))
    Bound = {IsStrict ? Limit.ceiling() - 1 : Limit.floor(), 0};
  return upperBound(Variable, Bound) ^ (Flips ? 1 : 0);
}

bool Bounds::enforce(Signed Literal) {
  if (variableOf(Literal) == variableOf(Always) ||
      std::exchange(Atoms[variableOf(Literal)].IsEnforced[Literal & 1], true))
    return false;
  if (Clauses.isTrue(Literal))
    Clauses.replayTrail();
  return true;
}

bool Bounds::extend(ArrayRef<Signed> Trail, size_t First, std::vector<Signed> &Culprits) {
  bool IsConsistent = true;
  for (Signed Literal : Trail.drop_front(First)) {
    BoundCounts.push_back(Tableau.boundCount());
    if (variableOf(Literal) >= Atoms.size() || !Atoms[variableOf(Literal)].IsEnforced[Literal & 1])
      continue;
    const Atom &Meaning = Atoms[variableOf(Literal)];
    bool IsUpper = (Literal & 1) == 0;
    Simplex::Bound New = {Meaning.Limit, Literal};
    if (!IsUpper)
      (Tableau.isInteger(Meaning.Variable) ? New.Limit.Real : New.Limit.Infinitesimal) += 1;
    if (!(IsConsistent = Tableau.tighten(Meaning.Variable, IsUpper, New)))
      break;
  }
  if (IsConsistent && Tableau.check())
    return true;
  Culprits.clear();
  for (const Simplex::Culprit &Bound : Tableau.conflict())
    Culprits.push_back(Bound.Why);
  return false;
}

void Bounds::retract(size_t Count) {
  if (Count >= BoundCounts.size())
    return;
  Tableau.retractTo(BoundCounts[Count]);
  BoundCounts.resize(Count);
}

std::optional<bool> Bounds::phase(uint32_t Variable) const {
  if (Variable >= Atoms.size() || !Atoms[Variable].IsAtom)
    return std::nullopt;
  return Tableau.value(Atoms[Variable].Variable) <= Atoms[Variable].Limit;
}

bool Bounds::addCut(ArrayRef<Column> Fractional) {
  std::optional<Simplex::Cut> Best;
  for (Column Variable : Fractional)
    if (auto Cut = Tableau.cutFor(Variable); Cut && (!Best || Cut->Sum.size() < Best->Sum.size()))
      Best = std::move(Cut);
  if (!Best)
    return false;
  Rational Divisor;
  for (const Entry &Part : Best->Sum)
    Divisor = Rational::gcd(Divisor, Part.Coefficient);
  if (any_of(Best->Sum, [&](const Entry &Part) {
        return Part.Coefficient.abs() > Divisor * LargestCutCoefficient;
      }))
    return false;
  Clauses.restart();
  SmallVector<Signed, 8> Lemma = {negate(atom(Best->Sum, Best->Least, true))};
  enforce(Lemma[0]);
  for (Signed Premise : Best->Premises)
    Lemma.push_back(negate(Premise));
  Clauses.addLemma(Lemma);
  return true;
}

Satisfiability Bounds::solve(ArrayRef<Signed> Assumptions, const Budget &Limit) {
  static uint64_t &Rounds = counter("linear.integer-rounds");
  std::vector<Signed> Splits;
  for (unsigned Round = 0; Round < MaximumIntegerRounds; ++Round, ++Rounds) {
    Satisfiability Answer = Clauses.solve(Assumptions, Splits, Limit);
    if (Answer != Satisfiability::Sat)
      return Answer;
    std::vector<Column> Fractional = Tableau.fractionalVariables();
    if (Fractional.empty())
      return Answer;
    if (Round % 3 == 1 && addCut(Fractional))
      continue;
    Column Variable = Fractional[Round % Fractional.size()];
    Quantity Value = Tableau.value(Variable);
    Rational Below =
        Value.Real.floor() - (Value.Real.isInteger() && Value.Infinitesimal < 0 ? 1 : 0);
    Clauses.restart();
    Signed Split = upperBound(Variable, {Below, 0});
    enforce(Split);
    enforce(negate(Split));
    // The branch toward zero comes first, which keeps values small.
    Splits.push_back(Below < 0 ? negate(Split) : Split);
  }
  return Satisfiability::Unknown;
}

} // namespace vouch::linear
