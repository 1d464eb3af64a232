#include "Simplex.h"

using namespace llvm;

namespace vouch::linear {

/// After this many pivots in one check, Bland's rule takes over, which cannot cycle.
static constexpr unsigned GreedyPivots = 200;

static const Rational &coefficientIn(const Combination &Sum, Column Variable) {
  return std::ranges::lower_bound(Sum, Variable, {}, &Entry::Variable)->Coefficient;
}

/// Merges \p Sum and \p Factor * \p Other into \p Result, and tells \p Changed of each variable
/// that thereby enters or leaves the sum.
template <typename Listener>
static void merge(Combination &Result, Combination &Sum, ArrayRef<Entry> Other,
                  const Rational &Factor, Listener Changed) {
  auto Next = Sum.begin();
  for (const auto &[Variable, Coefficient] : Other) {
    for (; Next != Sum.end() && Next->Variable < Variable; ++Next)
      Result.push_back(std::move(*Next));
    Rational Total = Coefficient * Factor;
    if (Next != Sum.end() && Next->Variable == Variable)
      Total += (Next++)->Coefficient;
    else
      Changed(Variable, true);
    if (Total.isZero())
      Changed(Variable, false);
    else
      Result.push_back({Variable, std::move(Total)});
  }
  std::move(Next, Sum.end(), std::back_inserter(Result));
}

void addTo(Combination &Sum, ArrayRef<Entry> Other, const Rational &Factor) {
  Combination Result;
  Result.reserve(Sum.size() + Other.size());
  merge(Result, Sum, Other, Factor, [](Column, bool) {});
  Sum = std::move(Result);
}

Column Simplex::addVariable(bool IsInteger) {
  Variables.emplace_back().IsInteger = IsInteger;
  return Variables.size() - 1;
}

Column Simplex::addSlack(Combination Sum) {
  Column Slack = addVariable(all_of(Sum, [&](const Entry &Part) {
    return isInteger(Part.Variable) && Part.Coefficient.isInteger();
  }));
  Variables[Slack].Definition = std::move(Sum);
  Variables[Slack].IsDetached = true;
  return Slack;
}

Quantity Simplex::value(Column Variable) const {
  if (!Variables[Variable].IsDetached)
    return Variables[Variable].Value;
  Quantity Sum;
  for (const Entry &Part : Variables[Variable].Definition)
    Sum.add(Variables[Part.Variable].Value, Part.Coefficient);
  return Sum;
}

void Simplex::attach(Column Slack) {
  State &Self = Variables[Slack];
  Self.Value = value(Slack);
  Self.IsDetached = false;
  Self.IsBasic = true;
  for (const auto &[Variable, Coefficient] : Self.Definition) {
    Entry Itself = {Variable, 1};
    const State &Part = Variables[Variable];
    Scratch.clear();
    merge(Scratch, Self.Row, Part.IsBasic ? ArrayRef(Part.Row) : ArrayRef(Itself), Coefficient,
          [](Column, bool) {});
    std::swap(Self.Row, Scratch);
  }
  for (const Entry &Part : Self.Row)
    Variables[Part.Variable].Users.push_back(Slack);
}

void Simplex::removeUser(Column Variable, Column User) {
  std::vector<Column> &Users = Variables[Variable].Users;
  *find(Users, User) = Users.back();
  Users.pop_back();
}

void Simplex::detachIdleUsers(Column Variable) {
  erase_if(Variables[Variable].Users, [&](Column User) {
    State &Slack = Variables[User];
    if (Slack.Definition.empty() || Slack.Bounds[0] || Slack.Bounds[1])
      return false;
    for (const Entry &Part : Slack.Row)
      if (Part.Variable != Variable)
        removeUser(Part.Variable, User);
    Slack.Row.clear();
    Slack.IsBasic = false;
    return Slack.IsDetached = true;
  });
}

void Simplex::suspect(Column Variable) {
  State &Self = Variables[Variable];
  if (!Self.IsSuspect && (Self.Bounds[0] || Self.Bounds[1])) {
    Self.IsSuspect = true;
    Suspects.push(Variable);
  }
}

void Simplex::move(Column Variable, const Quantity &Amount) {
  detachIdleUsers(Variable);
  Variables[Variable].Value.add(Amount, 1);
  for (Column User : Variables[Variable].Users) {
    Variables[User].Value.add(Amount, coefficientIn(Variables[User].Row, Variable));
    suspect(User);
  }
}

bool Simplex::tighten(Column Variable, bool IsUpper, const Bound &New) {
  State &Self = Variables[Variable];
  auto IsBeyond = [&](const Quantity &Value) {
    return IsUpper ? Value > New.Limit : Value < New.Limit;
  };
  std::optional<Bound> &Current = Self.Bounds[IsUpper], &Opposite = Self.Bounds[!IsUpper];
  if (Current && !IsBeyond(Current->Limit))
    return true;
  if (Opposite && IsBeyond(Opposite->Limit)) {
    Conflict = {{New.Why, 1}, {Opposite->Why, 1}};
    return false;
  }
  History.push_back({Variable, IsUpper, std::exchange(Current, New)});
  if (Self.IsDetached)
    attach(Variable);
  if (!IsBeyond(Self.Value))
    return true;
  if (Self.IsBasic) {
    suspect(Variable);
  } else {
    Quantity Amount = New.Limit;
    Amount.add(Self.Value, -1);
    move(Variable, Amount);
  }
  return true;
}

void Simplex::retractTo(size_t Count) {
  for (; History.size() > Count; History.pop_back())
    Variables[History.back().Variable].Bounds[History.back().IsUpper] =
        std::move(History.back().Old);
}

void Simplex::substitute(Column User, Column Entering) {
  Combination &Row = Variables[User].Row;
  auto Old = std::ranges::lower_bound(Row, Entering, {}, &Entry::Variable);
  Rational Factor = std::move(Old->Coefficient);
  Row.erase(Old);
  Scratch.clear();
  merge(Scratch, Row, Variables[Entering].Row, Factor, [&](Column Variable, bool Enters) {
    if (Enters)
      Variables[Variable].Users.push_back(User);
    else
      removeUser(Variable, User);
  });
  std::swap(Row, Scratch);
}

void Simplex::pivot(Column Leaving, Column Entering) {
  Combination Row = std::exchange(Variables[Leaving].Row, {});
  for (const Entry &Part : Row)
    removeUser(Part.Variable, Leaving);
  Rational Factor = -1 / coefficientIn(Row, Entering);
  erase_if(Row, [&](const Entry &Part) { return Part.Variable == Entering; });
  Row.insert(std::ranges::lower_bound(Row, Leaving, {}, &Entry::Variable), {Leaving, -1});
  for (Entry &Part : Row) {
    Part.Coefficient *= Factor;
    Variables[Part.Variable].Users.push_back(Entering);
  }
  Variables[Entering].Row = std::move(Row);
  Variables[Entering].IsBasic = true;
  Variables[Leaving].IsBasic = false;
  for (Column User : std::exchange(Variables[Entering].Users, {}))
    substitute(User, Entering);
  suspect(Entering);
}

std::optional<Column> Simplex::chooseEntering(Column Basic, bool Raises, bool ByLeastIndex) const {
  std::optional<Column> Best;
  size_t LeastCost = SIZE_MAX;
  for (const auto &[Variable, Coefficient] : Variables[Basic].Row) {
    const State &Part = Variables[Variable];
    const std::optional<Bound> &InTheWay = Part.Bounds[Raises == (Coefficient.sign() > 0)];
    if (InTheWay && InTheWay->Limit == Part.Value)
      continue;
    if (ByLeastIndex)
      return Variable;
    // Few users mean little fill-in, and a variable that cannot hit a bound needs no second pivot.
    if (size_t Cost = Part.Users.size() + (InTheWay ? Variables.size() : 0); Cost < LeastCost) {
      LeastCost = Cost;
      Best = Variable;
    }
  }
  return Best;
}

bool Simplex::check() {
  for (unsigned Pivots = 0; !Suspects.empty();) {
    Column Basic = Suspects.top();
    State &Self = Variables[Basic];
    bool Raises = Self.Bounds[0] && Self.Value < Self.Bounds[0]->Limit;
    if (!Self.IsBasic || (!Raises && !(Self.Bounds[1] && Self.Value > Self.Bounds[1]->Limit))) {
      Self.IsSuspect = false;
      Suspects.pop();
      continue;
    }
    const Bound &Broken = *Self.Bounds[!Raises];
    std::optional<Column> Entering = chooseEntering(Basic, Raises, ++Pivots > GreedyPivots);
    if (!Entering) {
      Conflict = {{Broken.Why, 1}};
      for (const auto &[Variable, Coefficient] : Self.Row)
        Conflict.push_back({Variables[Variable].Bounds[Raises == (Coefficient.sign() > 0)]->Why,
                            Coefficient.abs()});
      return false;
    }
    Quantity Gap = Broken.Limit, Amount;
    Gap.add(Self.Value, -1);
    Amount.add(Gap, 1 / coefficientIn(Self.Row, *Entering));
    move(*Entering, Amount);
    pivot(Basic, *Entering);
  }
  return true;
}

Rational Simplex::epsilon() const {
  Rational Epsilon = 1;
  for (const Change &Set : History) {
    const State &Self = Variables[Set.Variable];
    const Quantity *Low = &Self.Bounds[Set.IsUpper]->Limit, *High = &Self.Value;
    if (Set.IsUpper)
      std::swap(Low, High);
    if (Low->Infinitesimal > High->Infinitesimal)
      Epsilon =
          std::min(Epsilon, (High->Real - Low->Real) / (Low->Infinitesimal - High->Infinitesimal));
  }
  return Epsilon;
}

Combination Simplex::definitionOf(Column Variable) const {
  const Combination &Sum = Variables[Variable].Definition;
  return Sum.empty() ? Combination{{Variable, 1}} : Sum;
}

std::vector<Column> Simplex::fractionalVariables() const {
  std::vector<Column> Found;
  auto Consider = [&](Column Variable) {
    const State &Self = Variables[Variable];
    if (Self.IsInteger && !(Self.Value.Real.isInteger() && Self.Value.Infinitesimal.isZero()) &&
        !is_contained(Found, Variable))
      Found.push_back(Variable);
  };
  for (const Change &Set : History) {
    if (Variables[Set.Variable].Definition.empty())
      Consider(Set.Variable);
    for (const Entry &Part : Variables[Set.Variable].Definition)
      Consider(Part.Variable);
  }
  return Found;
}

// With y >= 0 the distance of each other variable from the bound it is at, the row is
// Variable = Value - sum of a * y. Let f0 and f be the fractional parts of Value and a. Then the
// sum of min(f / f0, (1 - f) / (1 - f0)) * y is at least 1.
std::optional<Simplex::Cut> Simplex::cutFor(Column Variable) const {
  const State &Self = Variables[Variable];
  Rational Fraction = Self.Value.Real.modulo(1);
  if (!Self.IsBasic || Fraction.isZero())
    return std::nullopt;
  Cut Result = {{}, 1, {}};
  for (const auto &[Other, Coefficient] : Self.Row) {
    const State &Part = Variables[Other];
    if (!Part.IsInteger)
      return std::nullopt;
    if (Coefficient.isInteger())
      continue;
    auto IsAt = [&](bool IsUpper) {
      return Part.Bounds[IsUpper] && Part.Bounds[IsUpper]->Limit == Part.Value;
    };
    if (!IsAt(false) && !IsAt(true))
      return std::nullopt;
    for (bool IsUpper : {false, true})
      if (IsAt(IsUpper))
        Result.Premises.push_back(Part.Bounds[IsUpper]->Why);
    if (IsAt(false) && IsAt(true))
      continue;
    int Direction = IsAt(true) ? -1 : 1;
    Rational Rest = (-Coefficient * Direction).modulo(1);
    Rational Weight = std::min(Rest / Fraction, (1 - Rest) / (1 - Fraction)) * Direction;
    addTo(Result.Sum, definitionOf(Other), Weight);
    Result.Least += Weight * Part.Value.Real;
  }
  return Result;
}

} // namespace vouch::linear
