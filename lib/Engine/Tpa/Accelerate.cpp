// One turn of a cycle is a cube F over the state x and the inputs u. If turn i starts at
// (x, u) + i * (d, e), each linear literal of F changes by a constant from one turn to the next,
// and holds in k turns if it holds in the first and the last. The closed form is then
//
//   k >= 1  and  F(x, u)  and  F((x, u) + (k - 1) * (d, e))  and  x' = x + k * d.
//
// That is linear if d is constant, and also if k is.
#include "Accelerate.h"
#include "vouch/Solver/Projection.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace vouch::tpa {
namespace {

using Relation = LinearConstraint::Relation;

/// A cycle must be able to turn this often in a row to be worth a closed form.
constexpr int TrialTurns = 3;
/// A slope is pushed no further than this many bits from an earlier one.
constexpr unsigned MaximumStretchBits = 16;
constexpr unsigned MaximumTurnBits = 32;

Term integer(const Rational &Value) { return mkRational(Sort::integer(), Value); }

std::optional<LinearConstraint> integerConstraint(Term Literal) {
  std::optional<LinearConstraint> Linear = LinearConstraint::of(Literal);
  return Linear && Linear->Type == Sort::integer() ? Linear : std::nullopt;
}

/// The greatest number of \p Bits bits that \p Holds of, given that it holds of all below one such.
Rational greatest(unsigned Bits, function_ref<bool(Term)> Holds) {
  Rational Known;
  while (Bits-- != 0)
    if (Rational Next = Known + Rational::powerOfTwo(Bits); Holds(integer(Next)))
      Known = Next;
  return Known;
}

/// Writes the guard of a shortcut, given what a turn adds to each variable.
class ClosedForm {
public:
  ClosedForm(const TermMap &Slopes, Term Turns)
      : Slopes(Slopes), LastTurn(LinearSum::difference(Turns, integer(1))),
        Guard(mkLessEqual(integer(1), Turns)) {}

  Term guard() const { return Guard; }

  /// Makes \p Literal hold in every turn.
  void require(Term Literal) {
    std::optional<LinearConstraint> Linear = integerConstraint(Literal);
    if (!Linear) {
      Guard = mkAnd(Guard, Literal);
      return;
    }
    requireAtMostZero(Linear->Sum);
    if (Linear->Kind == Relation::Equal) {
      Linear->Sum.scale(-1);
      requireAtMostZero(Linear->Sum);
    }
  }

private:
  /// `e div m <= r` is `e < m * (r + 1)`, which is linear however many quotients a run crosses.
  static LinearSum withoutQuotient(LinearSum Sum) {
    auto Part = find_if(Sum.Summands, [](const LinearSum::Summand &Each) {
      return dividesByConstant(Each.Atom) && Each.Atom.op() == Op::Div &&
             Each.Coefficient.abs() == 1;
    });
    if (Part == Sum.Summands.end())
      return Sum;
    auto [Quotient, Sign] = *Part;
    Sum.Summands.erase(Part);
    Sum.scale(numberOf(Quotient[1]));
    Sum.add(LinearSum::of(Quotient[0]), Sign);
    if (Sign > 0)
      Sum.Constant -= numberOf(Quotient[1]) - 1;
    return Sum;
  }

  void requireAtMostZero(const LinearSum &Given) {
    LinearSum Sum = withoutQuotient(Given);
    if (Rational Slope = slopeOf(Sum); Slope > 0)
      Sum.add(LastTurn, Slope);
    Guard = mkAnd(Guard, LinearConstraint{Sum, Relation::AtMost, Sort::integer()}.toTerm());
  }

  Rational slopeOf(const LinearSum &Sum) {
    Rational Total;
    for (const auto &[Atom, Coefficient] : Sum.Summands)
      Total += slopeOf(Atom) * Coefficient;
    return Total;
  }

  /// A quotient or remainder moves evenly if the dividend moves by a multiple of the divisor, and
  /// otherwise for as long as the quotient stays the same.
  Rational slopeOf(Term Atom) {
    if (!dividesByConstant(Atom))
      return Slopes.contains(Atom) ? numberOf(Slopes.at(Atom)) : 0;
    Rational Dividend = slopeOf(LinearSum::of(Atom[0])), Ratio = Dividend / numberOf(Atom[1]);
    bool IsQuotient = Atom.op() == Op::Div;
    if (Ratio.isInteger())
      return IsQuotient ? Ratio : 0;
    LinearSum Rest = LinearSum::of(mkMod(Atom[0], Atom[1]));
    Rest.add(LastTurn, Dividend);
    Term Last = Rest.toTerm(Sort::integer());
    Guard = mkAnd(Guard, Dividend > 0 ? mkLess(Last, Atom[1]) : mkLessEqual(integer(0), Last));
    return IsQuotient ? 0 : Dividend;
  }

  const TermMap &Slopes;
  LinearSum LastTurn;
  Term Guard;
};

class Accelerator {
public:
  Accelerator(MoveSystem &System, ArrayRef<const Move *> Cycle, Prover &Wanted)
      : System(System), Turn(Cycle), Wanted(Wanted) {
    for (Term Guard : Turn.Guards)
      append_range(Literals, conjuncts(Guard));
    for (const Move::Part &Part : Turn.Parts)
      append_range(Inputs, Part.Inputs);
    for (auto [Variable, Value] : Turn.State)
      if (Variable.sort() == Sort::integer())
        freezeOpaqueParts(Value);
      else
        Literals.push_back(mkEqual(Variable, Value));
    for (Term Literal : Literals)
      if (std::optional<LinearConstraint> Linear = integerConstraint(Literal))
        freezeOpaqueParts(Linear->Sum.toTerm(Sort::integer()));
      else
        Frozen.insert_range(freeVariables(Literal));
    for (Term Input : Inputs)
      addUnknown(Input);
    for (const Assignment &Update : Turn.State)
      addUnknown(Update.Variable);
  }

  std::vector<Move> run(Term From, const Move *Earlier) {
    poseTrial(From);
    if (!attempt(mkTrue()))
      return {};
    if (Earlier)
      stretchAwayFrom(*Earlier);
    // An input that stays the same keeps traces small, and a variable that does sets no limit.
    for (auto [Variable, Unknown] : Unknowns)
      if (Term Stays = mkEqual(Unknown, integer(0)); Slopes.contains(Variable))
        attempt(Stays);
      else
        Trial.push_back(Stays);
    std::vector<Move> Forms = {withAnyTurns()};
    if (TermMap Strides = variableStrides(); !Earlier && !Strides.empty())
      Forms.push_back(withFixedTurns(Strides, mostTurns(From, Forms.front())));
    return Forms;
  }

private:
  /// Keeps constant whatever \p Value depends on other than through sums and division by constants.
  void freezeOpaqueParts(Term Value) {
    for (const LinearSum::Summand &Part : LinearSum::of(Value).Summands)
      if (dividesByConstant(Part.Atom))
        freezeOpaqueParts(Part.Atom[0]);
      else if (!Part.Atom.isVariable())
        Frozen.insert_range(freeVariables(Part.Atom));
  }

  void addUnknown(Term Variable) {
    if (Variable.sort() == Sort::integer() && !Frozen.contains(Variable))
      Unknowns[Variable] = mkVariable(Sort::integer(), "slope");
  }

  /// The literals of a turn that adds to each integer what \p SlopeOf says.
  std::vector<Term> turnWith(function_ref<Term(Term)> SlopeOf) const {
    std::vector<Term> All = Literals;
    for (auto [Variable, Value] : Turn.State)
      if (Variable.sort() == Sort::integer())
        All.push_back(
            mkEqual(Value, SlopeOf(Variable) ? mkAdd(Variable, SlopeOf(Variable)) : Variable));
    return All;
  }

  Substitution afterTurns(int Count) const {
    Substitution Shift;
    for (auto [Variable, Unknown] : Unknowns)
      Shift.bind(Variable, mkAdd(Variable, mkMul(Unknown, integer(Count))));
    return Shift;
  }

  void poseTrial(Term From) {
    Term Once = mkAnd(turnWith([&](Term Variable) { return Unknowns.lookup(Variable); }));
    Trial = {From};
    for (int Count = 0; Count < TrialTurns; ++Count)
      Trial.push_back(afterTurns(Count)(Once));
    Substitution AtEnd = afterTurns(TrialTurns);
    for (const Assignment &Update : Turn.State)
      Trial.push_back(mkEqual(System.at(Update.Variable, 1), AtEnd(Update.Variable)));
  }

  /// Adds \p Condition to the trial if the two have a model, and takes the slopes from that.
  bool attempt(Term Condition) {
    Trial.push_back(Condition);
    if (!Wanted.allows(Trial)) {
      Trial.pop_back();
      return false;
    }
    Slopes.clear();
    for (auto [Variable, Unknown] : Unknowns)
      if (Term Value = Wanted(Unknown); numberOf(Value) != 0)
        Slopes[Variable] = Value;
    return true;
  }

  /// Where a turn may add anything within bounds, the two extremes together reach all the sums.
  void stretchAwayFrom(const Move &Earlier) {
    LinearSum Distance;
    auto SlopeIn = [](const TermMap &All, Term Variable) {
      return numberOf(All.lookup_or(Variable, integer(0)));
    };
    for (const Assignment &Update : Turn.State)
      if (Term Unknown = Unknowns.lookup(Update.Variable)) {
        Rational Old = SlopeIn(Earlier.Slopes, Update.Variable);
        Distance.add(LinearSum::difference(Unknown, integer(Old)),
                     (SlopeIn(Slopes, Update.Variable) - Old).sign());
      }
    greatest(MaximumStretchBits, [&](Term Least) {
      return attempt(mkLessEqual(Least, Distance.toTerm(Sort::integer())));
    });
  }

  Rational mostTurns(Term From, const Move &Shortcut) {
    return greatest(MaximumTurnBits, [&](Term Least) {
      return Wanted.allows({From, Shortcut.Guard, mkLessEqual(Least, Shortcut.turns())});
    });
  }

  /// What a turn adds to each variable that changes, in terms of those that do not. Empty unless
  /// some of that is not constant, and every literal is linear in what changes.
  TermMap variableStrides() const {
    TermMap Strides = Slopes;
    for (auto [Variable, Value] : Turn.State)
      if (Variable.sort() == Sort::integer() && Variable != Value)
        Strides[Variable] = mkSub(Value, Variable);
    std::vector<Term> Amounts;
    for (const Assignment &Update : Turn.State)
      if (Term Stride = Strides.lookup(Update.Variable)) {
        if (Frozen.contains(Update.Variable))
          return TermMap();
        Amounts.push_back(Stride);
      }
    std::vector<Term> Added = freeVariables(Amounts);
    bool Fits = !Added.empty() && none_of(Added, [&](Term T) { return Strides.contains(T); }) &&
                none_of(topologicalOrder(Literals), dividesByConstant);
    return Fits ? Strides : TermMap();
  }

  /// A shortcut that adds \p Count times \p Strides, whose guard is yet to be written.
  Move shortcut(const TermMap &Strides, Term Turns, Term Count) const {
    LocationId Head = Turn.Parts.front().Taken->Source;
    Move Result = {
        .Source = Head, .Target = Head, .Inputs = Inputs, .Cycle = Turn.Parts, .Slopes = Slopes};
    Result.Inputs.push_back(Turns);
    for (auto [Variable, Value] : Turn.State) {
      Term Stride = Strides.lookup(Variable);
      Result.Updates.push_back(
          {Variable, Stride ? mkAdd(Variable, mkMul(Count, Stride)) : Variable});
    }
    return Result;
  }

  Move withAnyTurns() const {
    Term Turns = mkVariable(Sort::integer(), "turns");
    ClosedForm Form(Slopes, Turns);
    for (Term Literal : turnWith([&](Term Variable) { return Slopes.lookup(Variable); }))
      Form.require(Literal);
    Move Result = shortcut(Slopes, Turns, Turns);
    Result.Guard = Form.guard();
    return Result;
  }

  Move withFixedTurns(const TermMap &Strides, const Rational &Count) const {
    Substitution InLastTurn;
    for (auto [Variable, Unknown] : Unknowns)
      if (Term Stride = Strides.lookup(Variable))
        InLastTurn.bind(Variable, mkAdd(Variable, mkMul(Stride, integer(Count - 1))));
    Move Result = shortcut(Strides, mkVariable(Sort::integer(), "turns"), integer(Count));
    Term Once = mkAnd(Literals);
    Result.Guard = mkAnd({mkEqual(Result.turns(), integer(Count)), Once, InLastTurn(Once)});
    return Result;
  }

  MoveSystem &System;
  Composition Turn;
  Prover &Wanted;
  std::vector<Term> Literals, Inputs, Trial;
  DenseSet<Term> Frozen;
  /// For each integer that may change from turn to turn, a variable for how much.
  MapVector<Term, Term> Unknowns;
  /// Those that are not zero in the trial's last model.
  TermMap Slopes;
};

} // namespace

std::vector<Move> accelerate(MoveSystem &System, ArrayRef<const Move *> Cycle, Term From,
                             Prover &Wanted, const Move *Earlier) {
  return Accelerator(System, Cycle, Wanted).run(From, Earlier);
}

} // namespace vouch::tpa
