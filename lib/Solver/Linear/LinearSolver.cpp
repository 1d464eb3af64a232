// Formulas as clauses. A literal only implies its formula, and is defined only for the signs in
// which it is used. A choice, quotient or remainder of numbers is a variable, whose definition is
// switched on by the atoms that have it.
#include "vouch/Solver/LinearSolver.h"
#include "Bounds.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Linear.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

using namespace linear;

/// A tree of `And`s gives one gate at most this many inputs, since its parts may be shared.
constexpr size_t MaximumGateInputs = 64;

class Encoder {
public:
  Bounds Engine;
  /// Whether a formula has had something else than Bool and linear arithmetic.
  bool IsBeyond = false;

  void add(Term Formula) {
    for (Term Conjunct : conjuncts(Formula)) {
      if (Conjunct.op() != Op::Not || Conjunct[0].op() != Op::And) {
        Engine.Clauses.require(Always, literal(Conjunct, true));
        continue;
      }
      // A variable without a value is false, so a clause that negates one waits for it to be true.
      SmallVector<Term, 8> Parts = gateInputs(Conjunct[0]);
      Signed Owner = Always;
      SmallVector<Signed, 8> Options;
      for (Term Part : Parts)
        if (Owner == Always && Part.isVariable())
          Owner = literal(Part, true);
        else
          Options.push_back(literal(Part, false));
      Engine.Clauses.require(Owner, Options);
    }
    finish();
  }

  Signed assume(Term Formula) {
    Signed Literal = literal(Formula, true);
    finish();
    return Literal;
  }

  Term valueOf(Term Variable, const Rational &Epsilon) const {
    if (auto Known = Gates.find(Variable); Known != Gates.end())
      return mkBool(Engine.Clauses.isTrue(Known->second.Literal));
    auto Known = Columns.find(Variable);
    if (Known == Columns.end())
      return {};
    Quantity Value = Engine.Tableau.value(Known->second);
    Rational Number = Value.Real + Value.Infinitesimal * Epsilon;
    return mkRational(Variable.sort(),
                      Variable.sort() == Sort::integer() ? Number.floor() : Number);
  }

private:
  struct Gate {
    Signed Literal;
    bool IsDefined[2] = {};
  };
  struct Difference {
    Combination Sum;
    Rational Constant;
    SmallVector<Term, 2> Definitions;
  };

  /// A literal that implies that \p Formula has the value \p Holds.
  Signed literal(Term Formula, bool Holds) {
    if (Formula.op() == Op::Not)
      return literal(Formula[0], !Holds);
    if (Formula.isConstant())
      return Formula.isTrue() == Holds ? Always : negate(Always);
    auto [Known, IsNew] = Gates.try_emplace(Formula);
    if (IsNew && Formula.op() == Op::LessEqual) {
      Difference Sides = difference(Formula);
      Known->second.Literal = Engine.atom(Sides.Sum, -Sides.Constant);
    } else if (IsNew) {
      Known->second.Literal = Engine.Clauses.addVariable();
    }
    if (!std::exchange(Known->second.IsDefined[Holds], true))
      Pending.emplace_back(Formula, Holds);
    return Known->second.Literal ^ (Holds ? 0 : 1);
  }

  SmallVector<Term, 8> gateInputs(Term Conjunction) {
    SmallVector<Term, 8> Inputs, Open = {Conjunction[1], Conjunction[0]};
    while (!Open.empty()) {
      Term Part = Open.pop_back_val();
      if (Part.op() == Op::And && !Gates.contains(Part) &&
          Inputs.size() + Open.size() < MaximumGateInputs)
        Open.append({Part[1], Part[0]});
      else
        Inputs.push_back(Part);
    }
    return Inputs;
  }

  /// What makes \p Name equal to \p Atom.
  Term definition(Term Atom, Term Name) {
    if (Atom.op() == Op::Ite)
      return mkIte(Atom[0], mkEqual(Name, Atom[1]), mkEqual(Name, Atom[2]));
    auto IsBelow = [](Term Rest, Term Limit) {
      return mkAnd(mkLessEqual(mkZero(Rest.sort()), Rest), mkLess(Rest, Limit));
    };
    if (Atom.op() == Op::ToInt)
      return IsBelow(mkSub(Atom[0], mkToReal(Name)), mkRational(Sort::real(), 1));
    if ((Atom.op() != Op::Div && Atom.op() != Op::Mod) || !Atom[1].isConstant() ||
        Atom.sort() != Sort::integer() || numberOf(Atom[1]) <= 0)
      return {};
    if (Atom.op() == Op::Div)
      return IsBelow(mkSub(Atom[0], mkMul(Name, Atom[1])), Atom[1]);
    return mkAnd(mkEqual(Name, mkSub(Atom[0], mkMul(mkDiv(Atom[0], Atom[1]), Atom[1]))),
                 IsBelow(Name, Atom[1]));
  }

  void addSum(Difference &Result, const LinearSum &Sum, const Rational &Factor) {
    Result.Constant += Sum.Constant * Factor;
    for (const auto &[Atom, Coefficient] : Sum.Summands) {
      if (Atom.op() == Op::ToReal) {
        addSum(Result, LinearSum::of(Atom[0]), Coefficient * Factor);
        continue;
      }
      auto [Known, IsNew] = Columns.try_emplace(Atom);
      if (IsNew)
        Known->second = Engine.Tableau.addVariable(Atom.sort() == Sort::integer());
      Column Variable = Known->second;
      if (IsNew && !Atom.isVariable()) {
        Term Name = mkVariable(Atom.sort());
        Columns[Name] = Variable;
        IsBeyond |= !(Definitions[Atom] = definition(Atom, Name));
      }
      if (Term Definition = Definitions.lookup(Atom))
        Result.Definitions.push_back(Definition);
      addTo(Result.Sum, {{Variable, 1}}, Coefficient * Factor);
    }
  }

  Difference difference(Term Comparison) {
    Difference Result;
    addSum(Result, LinearSum::difference(Comparison[0], Comparison[1]), 1);
    return Result;
  }

  void defineComparison(Term Formula, bool Holds, Signed Owner) {
    Difference Sides = difference(Formula);
    for (Term Definition : Sides.Definitions)
      Engine.Clauses.require(Owner, literal(Definition, true));
    if (Formula.op() == Op::LessEqual) {
      Engine.enforce(Owner);
      return;
    }
    Signed AtMost = Engine.atom(Sides.Sum, -Sides.Constant);
    Signed AtLeast = negate(Engine.atom(Sides.Sum, -Sides.Constant, true));
    for (Signed Half : {AtMost, AtLeast}) {
      Engine.enforce(Holds ? Half : negate(Half));
      if (Holds)
        Engine.Clauses.require(Owner, Half);
    }
    if (!Holds)
      Engine.Clauses.require(Owner, {negate(AtMost), negate(AtLeast)});
  }

  void define(Term Formula, bool Holds) {
    Signed Owner = literal(Formula, Holds);
    auto Require = [&](std::initializer_list<Signed> Options) {
      Engine.Clauses.require(Owner, Options);
    };
    if (Formula.op() == Op::And) {
      SmallVector<Signed, 8> Inputs;
      for (Term Part : gateInputs(Formula))
        Inputs.push_back(literal(Part, Holds));
      if (!Holds)
        Engine.Clauses.require(Owner, Inputs);
      else
        for (Signed Input : Inputs)
          Require({Input});
    } else if (Formula.op() == Op::Ite) {
      Require({literal(Formula[0], false), literal(Formula[1], Holds)});
      Require({literal(Formula[0], true), literal(Formula[2], Holds)});
    } else if (Formula.op() == Op::Equal && Formula[0].sort().isBool()) {
      Require({literal(Formula[0], false), literal(Formula[1], Holds)});
      Require({literal(Formula[0], true), literal(Formula[1], !Holds)});
    } else if (Formula.op() == Op::LessEqual ||
               (Formula.op() == Op::Equal && Formula[0].sort().isArithmetic())) {
      defineComparison(Formula, Holds, Owner);
    } else {
      IsBeyond |= !Formula.isVariable();
    }
  }

  void finish() {
    while (!Pending.empty() && !IsBeyond) {
      auto [Formula, Holds] = Pending.pop_back_val();
      define(Formula, Holds);
    }
  }

  DenseMap<Term, Gate> Gates;
  DenseMap<Term, Column> Columns;
  TermMap Definitions;
  SmallVector<std::pair<Term, bool>> Pending;
};

class LinearSolver final : public Solver {
public:
  void add(Term Formula) override { Assertions.push_back(Formula); }

  Satisfiability check(ArrayRef<Term> Assumptions, const Budget &Limit) override {
    static uint64_t &Queries = counter("linear.queries");
    ++Queries;
    Satisfiability Answer = search(Assumptions, Limit);
    WasPassedOn = Answer == Satisfiability::Unknown && !Limit.isSpent();
    if (!WasPassedOn)
      return Answer;
    if (!General)
      General = makeSolver(SolverKind::Auto);
    while (PassedOn < Assertions.size())
      General->add(Assertions[PassedOn++]);
    return General->check(Assumptions, Limit);
  }

  Term value(Term T) override {
    if (WasPassedOn)
      return General->value(T);
    if (!Values)
      Values.emplace([this, Epsilon = Encoding.Engine.Tableau.epsilon()](Term Variable) {
        return Encoding.valueOf(Variable, Epsilon);
      });
    return (*Values)(T);
  }

  std::vector<Term> unsatCore() override {
    if (WasPassedOn)
      return General->unsatCore();
    std::vector<Term> Core;
    for (auto [Assumption, Literal] : zip(Assumed, Literals))
      if (is_contained(Encoding.Engine.Clauses.failedAssumptions(), Literal))
        Core.push_back(Assumption);
    return Core;
  }

  std::string reasonUnknown() const override {
    return WasPassedOn ? General->reasonUnknown() : "timeout";
  }

private:
  Satisfiability search(ArrayRef<Term> Assumptions, const Budget &Limit) {
    Values.reset();
    Encoding.Engine.Clauses.restart();
    while (Encoded < Assertions.size() && !Encoding.IsBeyond)
      Encoding.add(Assertions[Encoded++]);
    Assumed.assign(Assumptions.begin(), Assumptions.end());
    Literals.clear();
    for (Term Assumption : Assumptions)
      if (!Encoding.IsBeyond)
        Literals.push_back(Encoding.assume(Assumption));
    if (Encoding.IsBeyond || Limit.isSpent())
      return Satisfiability::Unknown;
    return Encoding.Engine.solve(Literals, Limit);
  }

  Encoder Encoding;
  std::vector<Term> Assertions, Assumed;
  std::vector<Signed> Literals;
  size_t Encoded = 0, PassedOn = 0;
  std::optional<Evaluator> Values;
  std::unique_ptr<Solver> General;
  bool WasPassedOn = false;
};

} // namespace

std::unique_ptr<Solver> makeLinearSolver() { return std::make_unique<LinearSolver>(); }

} // namespace vouch
