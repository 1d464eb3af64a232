// Zones: bounds on variables and on the differences of pairs.
//
// A bit-vector is read as signed, and a difference is taken with two more bits, so it never wraps.
// The solver finds each bound over the step as the machine takes it, wrap-around included. Bounds
// are rounded up to the constants that refinement has seen, which makes the zones finitely many.
#include "ConjunctionDomain.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/MapVector.h>
#include <set>

namespace vouch::cegar {
namespace {

constexpr unsigned MaxWidth = 64, SpareBits = 2;
/// Only this many variables of a location get differences, whose number is their square.
constexpr size_t MaxRelated = 12;

bool isNumber(Sort Type) {
  return Type.isArithmetic() || (Type.isBits() && Type.width() <= MaxWidth + SpareBits);
}

mpq_class numberIn(Term Constant) {
  if (!Constant.sort().isBits())
    return Constant.rational();
  llvm::SmallString<32> Digits;
  Constant.bits().toStringSigned(Digits);
  return mpq_class(Digits.c_str());
}

/// A number with the value of \p Variable, in which sums of two cannot wrap.
Term widened(Term Variable) {
  if (Variable.sort().isBool())
    return mkZeroExtend(mkBoolToBit(Variable), 1 + SpareBits);
  return Variable.sort().isBits() ? mkSignExtend(Variable, Variable.width() + SpareBits) : Variable;
}

Term atMost(Term Quantity, const mpq_class &Bound) {
  Sort Type = Quantity.sort();
  mpz_class Whole;
  mpz_fdiv_q(Whole.get_mpz_t(), Bound.get_num_mpz_t(), Bound.get_den_mpz_t());
  if (!Type.isBits())
    return mkLessEqual(Quantity, mkNumber(Type, Type == Sort::real() ? Bound : mpq_class(Whole)));
  if (Whole >= mpz_class(1) << (Type.width() - SpareBits))
    return mkTrue();
  llvm::APInt Bits(2 * MaxWidth, Whole.get_str(), 10);
  return mkSle(Quantity, mkBits(Bits.trunc(Type.width())));
}

class ZoneDomain final : public ConjunctionDomain {
public:
  explicit ZoneDomain(const Setting &Given) : ConjunctionDomain(Given), Code(Given.Code) {}

  std::vector<StateId> post(const Transfer &Along) override {
    if (!Along.Steps.allows())
      return {};
    Zone Bounds;
    for (Term Quantity : quantitiesAt(Along.Target))
      Bounds.try_emplace(Quantity, *Thresholds.begin());
    std::vector<Term> Facts;
    do {
      raise(Bounds, Along);
      Facts.clear();
      for (const auto &[Quantity, Bound] : Bounds)
        if (Term Fact = atMost(Quantity, Bound); !Fact.isTrue())
          Facts.push_back(Fact);
    } while (!Facts.empty() && Along.Steps.allows(mkNot(Along.After(mkAnd(Facts)))));
    StateId Successor = intern(std::move(Facts));
    if (Successor == Zones.size())
      Zones.push_back(std::move(Bounds));
    return {Successor};
  }

  void learnProperty(LocationId At, Term Fails) override {
    for (Term Atom : Code.stateAtoms(At, Fails))
      learn(At, Atom);
  }

  bool learn(LocationId At, Term Fact) override {
    bool Grew = false;
    for (Term T : topologicalOrder(Fact)) {
      Sort Type = T.sort();
      if (T.isVariable() && (Type.isBool() || (isNumber(Type) && isNumber(widened(T).sort()))))
        Grew |= Items.add(At, T);
      if (T.isConstant() && isNumber(Type))
        for (int Offset : {-1, 0, 1})
          for (int Sign : {-1, 1})
            Grew |= Thresholds.insert(Sign * numberIn(T) + Offset).second;
    }
    return Grew;
  }

private:
  /// An upper bound for each quantity that has one.
  using Zone = llvm::MapVector<Term, mpq_class>;

  std::vector<Term> quantitiesAt(LocationId At) const {
    std::vector<Term> Quantities;
    llvm::ArrayRef<Term> Variables = Items.at(At);
    for (Term Variable : Variables)
      llvm::append_values(Quantities, widened(Variable), mkNeg(widened(Variable)));
    for (Term A : Variables.take_front(MaxRelated))
      for (Term B : Variables.take_front(MaxRelated))
        if (A != B && A.sort() == B.sort())
          Quantities.push_back(mkSub(widened(A), widened(B)));
    return Quantities;
  }

  /// Makes the zone contain the state after the last model's step.
  void raise(Zone &Bounds, const Transfer &Along) const {
    Bounds.remove_if([&](std::pair<Term, mpq_class> &Each) {
      auto Above = Thresholds.lower_bound(numberIn(Along.Steps.value(Along.After(Each.first))));
      if (Above == Thresholds.end())
        return true;
      Each.second = std::max(Each.second, *Above);
      return false;
    });
  }

  bool contains(StateId Outer, StateId Inner) const override {
    return llvm::all_of(Zones[Outer], [&](const auto &Each) {
      const auto *Own = Zones[Inner].find(Each.first);
      return Own != Zones[Inner].end() && Own->second <= Each.second;
    });
  }

  const Program &Code;
  std::set<mpq_class> Thresholds = {-1, 0, 1};
  std::vector<Zone> Zones = {Zone()};
};

} // namespace

std::unique_ptr<Domain> makeZoneDomain(const Setting &Given) {
  return std::make_unique<ZoneDomain>(Given);
}

} // namespace vouch::cegar
