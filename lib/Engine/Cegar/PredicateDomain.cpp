// Predicate abstraction. A state is a conjunction of predicates and their negations.
#include "ConjunctionDomain.h"
#include "vouch/Term/Build.h"

namespace vouch::cegar {
namespace {

/// Beyond this many, the atoms of a failure are mostly the branches that lead to it.
constexpr size_t MaxPropertyAtoms = 24;

class PredicateDomain : public ConjunctionDomain {
public:
  explicit PredicateDomain(const Setting &Given)
      : ConjunctionDomain(Given), Code(Given.Code), Split(Given.Chosen.Split),
        FollowsExplicit(Given.Chosen.Domains.front() == DomainKind::Explicit) {}

  void learnProperty(LocationId At, Term Fails) override {
    std::vector<Term> Atoms = Code.stateAtoms(At, Fails);
    std::erase_if(Atoms, [&](Term Atom) { return isControl(Atom); });
    for (Term Atom : llvm::ArrayRef(Atoms).take_front(MaxPropertyAtoms))
      Items.add(At, Atom);
  }

  bool learn(LocationId At, Term Fact) override {
    bool Grew = false;
    for (Term Part : Split == SplitKind::Atoms       ? atomsOf(Fact)
                     : Split == SplitKind::Conjuncts ? conjuncts(Fact)
                                                     : std::vector{Fact})
      if (!Part.isConstant())
        Grew |= Items.add(At, Part.op() == Op::Not ? Part[0] : Part);
    return Grew;
  }

protected:
  /// Each predicate at the target, or its negation, as the last model has it after the step.
  std::vector<Term> literalsInModel(const Transfer &Along) const {
    std::vector<Term> Literals;
    for (Term Predicate : Items.at(Along.Target))
      Literals.push_back(Along.Steps.value(Along.After(Predicate)).isTrue() ? Predicate
                                                                            : mkNot(Predicate));
    return Literals;
  }

private:
  /// Whether the explicit domain tells \p Atom from the start.
  bool isControl(Term Atom) const {
    return FollowsExplicit &&
           llvm::all_of(freeVariables(Atom), [&](Term V) { return Code.isControl(V); });
  }

  const Program &Code;
  SplitKind Split;
  bool FollowsExplicit;
};

/// One successor for each valuation of the predicates that some step leads to.
class BooleanDomain final : public PredicateDomain {
public:
  using PredicateDomain::PredicateDomain;

  std::vector<StateId> post(const Transfer &Along) override {
    std::vector<StateId> Successors;
    for (std::vector<Term> Blocked; Along.Steps.allows(Blocked);) {
      std::vector<Term> Literals = literalsInModel(Along);
      Blocked.push_back(mkNot(Along.After(mkAnd(Literals))));
      Successors.push_back(intern(std::move(Literals)));
      if (Blocked.back().isFalse())
        break;
    }
    return Successors;
  }
};

/// One successor, of the literals that hold after every step.
class CartesianDomain final : public PredicateDomain {
public:
  using PredicateDomain::PredicateDomain;

  std::vector<StateId> post(const Transfer &Along) override {
    if (!Along.Steps.allows())
      return {};
    std::vector<Term> Literals = literalsInModel(Along);
    while (!Literals.empty() && Along.Steps.allows(mkNot(Along.After(mkAnd(Literals)))))
      std::erase_if(Literals, [&](Term T) { return !Along.Steps.value(Along.After(T)).isTrue(); });
    return {intern(std::move(Literals))};
  }
};

} // namespace

std::unique_ptr<Domain> makeBooleanDomain(const Setting &Given) {
  return std::make_unique<BooleanDomain>(Given);
}

std::unique_ptr<Domain> makeCartesianDomain(const Setting &Given) {
  return std::make_unique<CartesianDomain>(Given);
}

} // namespace vouch::cegar
