// Projection in linear arithmetic. A variable goes by an equation if it has one, and otherwise by
// the bound that is tightest in the model: Loos and Weispfenning's method for reals, and Cooper's
// for integers, each cut down to the one case that the model is in.
#include "Arithmetic.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {
namespace {

using Relation = LinearConstraint::Relation;

/// Modulus divides Sum.
struct Divisibility {
  LinearSum Sum;
  Rational Modulus;
};

class Eliminator {
public:
  Eliminator(std::vector<LinearConstraint> Constraints, Valuation ValueOf)
      : Constraints(std::move(Constraints)), ValueOf(ValueOf) {}

  /// Uses the equations that need no divisibility first, since those lose nothing.
  void run(function_ref<bool(Term)> IsDoomed) {
    for (size_t Next = 0; Next < Constraints.size(); ++Next) {
      const LinearConstraint &Each = Constraints[Next];
      if (Each.Kind != Relation::Equal)
        continue;
      auto Unit = find_if(Each.Sum.Summands, [&](const LinearSum::Summand &Part) {
        return (Each.Type == Sort::real() || Part.Coefficient.abs() == 1) && IsDoomed(Part.Atom);
      });
      if (Unit != Each.Sum.Summands.end())
        solve(Unit->Atom, Each.Sum);
    }
    SetVector<Term> Doomed;
    auto Collect = [&](const LinearSum &Sum) {
      for (const LinearSum::Summand &Part : Sum.Summands)
        if (IsDoomed(Part.Atom))
          Doomed.insert(Part.Atom);
    };
    erase_if(Constraints, [](const LinearConstraint &Each) { return Each.Sum.isConstant(); });
    for (const LinearConstraint &Each : Constraints)
      Collect(Each.Sum);
    // A quotient is easiest to remove once its dividend has only kept variables.
    for (bool Variables : {true, false})
      for (Term Atom : Doomed)
        if (Atom.isVariable() == Variables)
          eliminate(Atom);
  }

  std::vector<Term> literals() {
    // Of the bounds on one sum, only the tightest is kept.
    MapVector<Term, LinearConstraint> Tightest;
    auto Add = [&](LinearConstraint Bound, int Sign) {
      Bound.Sum.scale(Bound.Sum.primitiveFactor() * Sign);
      if (Bound.Kind == Relation::Equal)
        Bound.Kind = Relation::AtMost;
      auto [Known, IsNew] =
          Tightest.try_emplace(LinearSum{Bound.Sum.Summands, 0}.toTerm(Bound.Type), Bound);
      if (std::tie(Bound.Sum.Constant, Bound.Kind) >
          std::tie(Known->second.Sum.Constant, Known->second.Kind))
        Known->second = std::move(Bound);
    };
    for (const LinearConstraint &Each : Constraints) {
      if (Each.Sum.isConstant())
        continue;
      Add(Each, 1);
      if (Each.Kind == Relation::Equal)
        Add(Each, -1);
    }
    std::vector<Term> Literals;
    for (const auto &[Sum, Bound] : Tightest)
      Literals.push_back(Bound.toTerm());
    for (const Divisibility &Each : Divisibilities)
      Literals.push_back(toTerm(Each));
    return Literals;
  }

private:
  static Term toTerm(Divisibility Each) {
    Rational Common = Each.Modulus;
    for (const LinearSum::Summand &Part : Each.Sum.Summands)
      Common = Rational::gcd(Common, Part.Coefficient);
    bool Flips = !Each.Sum.isConstant() && Each.Sum.Summands[0].Coefficient < 0;
    Each.Sum.scale((Flips ? -1 : 1) / Common);
    Rational Modulus = Each.Modulus / Common;
    Rational Rest = (-std::exchange(Each.Sum.Constant, 0)).modulo(Modulus);
    Sort Type = Sort::integer();
    return mkEqual(mkMod(Each.Sum.toTerm(Type), mkRational(Type, Modulus)), mkRational(Type, Rest));
  }

  Rational valueOf(const LinearSum &Sum) const {
    Rational Total = Sum.Constant;
    for (const auto &[Atom, Coefficient] : Sum.Summands)
      Total += numberOf(ValueOf(Atom)) * Coefficient;
    return Total;
  }

  /// Removes \p Atom everywhere by means of \p Zero = 0.
  void solve(Term Atom, LinearSum Zero) {
    Rational Pivot = Zero.coefficient(Atom);
    Zero.scale(Atom.sort() == Sort::real() ? 1 / Pivot : Rational(Pivot.sign()));
    Pivot = Zero.coefficient(Atom);
    auto Replace = [&](LinearSum &Sum) {
      Rational Coefficient = Sum.coefficient(Atom);
      if (Coefficient.isZero())
        return Rational(1);
      Rational Factor = Pivot == 1 ? 1 : Pivot / Rational::gcd(Pivot, Coefficient);
      Sum.scale(Factor);
      Sum.add(Zero, -Coefficient * Factor / Pivot);
      return Factor;
    };
    for (LinearConstraint &Each : Constraints)
      Replace(Each.Sum);
    for (Divisibility &Each : Divisibilities)
      Each.Modulus *= Replace(Each.Sum);
    if (Pivot != 1) {
      Zero.add({{{Atom, Pivot}}, 0}, -1);
      Divisibilities.push_back({std::move(Zero), Pivot});
    }
  }

  void eliminate(Term Atom) {
    // Lower bounds, and upper ones.
    SmallVector<LinearConstraint *, 4> Sides[2];
    bool AreUnit[2] = {true, true};
    for (LinearConstraint &Each : Constraints) {
      Rational Coefficient = Each.Sum.coefficient(Atom);
      if (Coefficient.isZero())
        continue;
      if (Each.Kind == Relation::Equal)
        return solve(Atom, Each.Sum);
      Sides[Coefficient > 0].push_back(&Each);
      AreUnit[Coefficient > 0] &= Atom.sort() == Sort::real() || Coefficient.abs() == 1;
    }
    // The divisibilities repeat with this period.
    Rational Period = 1;
    for (const Divisibility &Each : Divisibilities)
      if (Rational Coefficient = Each.Sum.coefficient(Atom); !Coefficient.isZero())
        Period = Rational::lcm(Period, Each.Modulus / Rational::gcd(Each.Modulus, Coefficient));
    if (Sides[0].empty() || Sides[1].empty()) {
      erase_if(Constraints,
               [&](const LinearConstraint &Each) { return !Each.Sum.coefficient(Atom).isZero(); });
      if (!Divisibilities.empty() && Atom.sort() == Sort::integer())
        solve(Atom, {{{Atom, 1}}, -numberOf(ValueOf(Atom)).modulo(Period)});
      return;
    }
    bool Side = std::pair(!AreUnit[1], Sides[1].size()) < std::pair(!AreUnit[0], Sides[0].size());
    LinearConstraint Nearest =
        **std::ranges::max_element(Sides[Side], {}, [&](LinearConstraint *Each) {
          return std::pair(valueOf(Each->Sum) / Each->Sum.coefficient(Atom).abs(), Each->Kind);
        });
    if (Atom.sort() == Sort::integer()) {
      Rational Size = Nearest.Sum.coefficient(Atom).abs();
      if (Period == 1 && Size != 1 && Sides[0].size() + Sides[1].size() == 2 &&
          dropPair(Atom, *Sides[0][0], *Sides[1][0]))
        return;
      Nearest.Sum.Constant += (-valueOf(Nearest.Sum)).modulo(Size * Period);
    } else if (Nearest.Kind == Relation::Below) {
      // The variable lies just inside a strict bound.
      for (bool Which : {false, true})
        for (LinearConstraint *Each : Sides[Which])
          Each->Kind = Which == Side ? Relation::AtMost : Relation::Below;
    }
    solve(Atom, Nearest.Sum);
  }

  /// Replaces the only two bounds on \p Atom by their dark shadow, if the model satisfies that: a
  /// gap so wide that it holds an integer wherever it lies.
  bool dropPair(Term Atom, LinearConstraint &Lower, LinearConstraint &Upper) const {
    Rational A = -Lower.Sum.coefficient(Atom), B = Upper.Sum.coefficient(Atom);
    LinearSum Shadow = {{}, (A - 1) * (B - 1)};
    Shadow.add(Lower.Sum, B);
    Shadow.add(Upper.Sum, A);
    if (valueOf(Shadow) > 0)
      return false;
    Lower.Sum = std::move(Shadow);
    Upper.Sum = {};
    return true;
  }

  std::vector<LinearConstraint> Constraints;
  std::vector<Divisibility> Divisibilities;
  Valuation ValueOf;
};

} // namespace

void spellOutDivisions(std::vector<LinearConstraint> &Constraints,
                       function_ref<bool(Term)> Wanted) {
  DenseSet<Term> Defined;
  for (size_t Next = 0; Next < Constraints.size();) {
    LinearSum &Sum = Constraints[Next].Sum;
    auto Part = find_if(Sum.Summands, [&](const LinearSum::Summand &Each) {
      return dividesByConstant(Each.Atom) && !Defined.contains(Each.Atom) && Wanted(Each.Atom);
    });
    if (Part == Sum.Summands.end()) {
      ++Next;
      continue;
    }
    auto [Atom, Coefficient] = *Part;
    Term Quotient = Atom.op() == Op::Div ? Atom : mkDiv(Atom[0], Atom[1]);
    LinearSum Rest = LinearSum::of(Atom[0]);
    Rest.add(LinearSum::of(Quotient), -numberOf(Atom[1]));
    if (Atom.op() == Op::Mod) {
      Sum.Summands.erase(Part);
      Sum.add(Rest, Coefficient);
      continue;
    }
    Defined.insert(Atom);
    LinearSum Negated = Rest;
    Negated.scale(-1);
    Rest.Constant -= numberOf(Atom[1]) - 1;
    for (LinearSum *Bound : {&Negated, &Rest})
      Constraints.push_back({std::move(*Bound), Relation::AtMost, Sort::integer()});
  }
}

std::vector<Term> projectLinear(std::vector<LinearConstraint> Constraints,
                                function_ref<bool(Term)> IsDoomed, Valuation ValueOf) {
  spellOutDivisions(Constraints, IsDoomed);
  Eliminator Work(std::move(Constraints), ValueOf);
  Work.run(IsDoomed);
  return Work.literals();
}

} // namespace vouch
