// The simplex method of Dutertre and de Moura: variables have bounds that come and go, and a
// tableau keeps some of them equal to linear combinations of the others.
#pragma once
#include "vouch/Term/Rational.h"
#include <llvm/ADT/ArrayRef.h>
#include <optional>
#include <queue>
#include <vector>

namespace vouch::linear {

/// Real + Infinitesimal * epsilon, for a small enough epsilon > 0. This makes strict bounds weak.
struct Quantity {
  Rational Real, Infinitesimal;

  auto operator<=>(const Quantity &) const = default;
  void add(const Quantity &Other, const Rational &Factor) {
    Real += Other.Real * Factor;
    if (!Other.Infinitesimal.isZero())
      Infinitesimal += Other.Infinitesimal * Factor;
  }
};

using Column = uint32_t;
struct Entry {
  Column Variable;
  Rational Coefficient;
  auto operator<=>(const Entry &) const = default;
};
/// Ordered by variable, with no coefficient zero.
using Combination = std::vector<Entry>;

/// \p Sum + \p Factor * \p Other.
void addTo(Combination &Sum, llvm::ArrayRef<Entry> Other, const Rational &Factor);

class Simplex {
public:
  /// The caller's name for a bound.
  using Reason = uint32_t;
  struct Bound {
    Quantity Limit;
    Reason Why;
  };
  /// The bounds of a conflict add up to a contradiction with these positive weights.
  struct Culprit {
    Reason Why;
    Rational Weight;
  };
  /// `Sum >= Least` holds for all integer solutions within the bounds `Premises`.
  struct Cut {
    Combination Sum;
    Rational Least;
    std::vector<Reason> Premises;
  };

  Column addVariable(bool IsInteger);
  /// A variable that equals \p Sum, which is over the results of `addVariable`.
  Column addSlack(Combination Sum);
  bool isInteger(Column Variable) const { return Variables[Variable].IsInteger; }
  Quantity value(Column Variable) const;

  /// These two answer false at a conflict.
  bool tighten(Column Variable, bool IsUpper, const Bound &New);
  bool check();
  llvm::ArrayRef<Culprit> conflict() const { return Conflict; }

  size_t boundCount() const { return History.size(); }
  /// Takes back the bounds that were set since `boundCount` was \p Count.
  void retractTo(size_t Count);

  /// After `check`: a value of epsilon for which the bounds hold.
  Rational epsilon() const;
  /// After `check`: the integer variables that bounds speak of and whose values are fractions.
  std::vector<Column> fractionalVariables() const;
  /// A Gomory cut that excludes the fractional value of \p Variable, if its row gives one.
  std::optional<Cut> cutFor(Column Variable) const;

private:
  struct State {
    Quantity Value;
    std::optional<Bound> Bounds[2];
    /// Of a slack.
    Combination Definition;
    /// Of a basic variable: what it equals, over those that are not basic.
    Combination Row;
    /// Of the others: the basic variables whose rows have it.
    std::vector<Column> Users;
    bool IsInteger = false, IsBasic = false, IsSuspect = false;
    /// A basic slack without bounds constrains nothing. Its row is dropped when it would need an
    /// update, and is made again from the definition when it gets a bound.
    bool IsDetached = false;
  };
  struct Change {
    Column Variable;
    bool IsUpper;
    std::optional<Bound> Old;
  };

  void attach(Column Slack);
  void detachIdleUsers(Column Variable);
  void removeUser(Column Variable, Column User);
  void suspect(Column Variable);
  void move(Column Variable, const Quantity &Amount);
  void pivot(Column Leaving, Column Entering);
  void substitute(Column User, Column Entering);
  std::optional<Column> chooseEntering(Column Basic, bool Raises, bool ByLeastIndex) const;
  Combination definitionOf(Column Variable) const;

  std::vector<State> Variables;
  std::vector<Change> History;
  /// Every basic variable that is out of its bounds, and perhaps others.
  std::priority_queue<Column, std::vector<Column>, std::greater<>> Suspects;
  std::vector<Culprit> Conflict;
  Combination Scratch;
};

} // namespace vouch::linear
