// The interpolant is a disjunction, built a case at a time. A model of the paths that no case
// covers is projected onto the two ends, and Farkas's lemma sums what it says of them into one
// inequality. That is as strong as the paths allow: "x grows by at most 8" rather than "by less
// than 1000".
#include "Interpolate.h"
#include "vouch/Solver/Projection.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::tpa {
namespace {

/// After so many strong cases the rest are weak, and after so many in all, the ends are negated.
constexpr unsigned StrongCases = 10, MaximumCases = 24;

Term same(Term T) { return T; }

/// Whether \p Wide is the inequality \p Narrow with a looser bound.
bool loosens(Term Wide, Term Narrow) {
  std::optional<LinearConstraint> A = LinearConstraint::of(Wide), B = LinearConstraint::of(Narrow);
  return A && B && A->Kind != LinearConstraint::Relation::Equal &&
         A->Sum.Summands == B->Sum.Summands && A->Sum.Constant < B->Sum.Constant;
}

class Interpolator {
public:
  Interpolator(MoveSystem &System, Prover &Paths, ArrayRef<Term> Ends, Session &Work)
      : System(System), Paths(Paths), Ends(Ends), Outside(Work, Ends) {
    copy_if(Ends, std::back_inserter(Fixed),
            [](Term Literal) { return !LinearConstraint::of(Literal); });
  }

  std::vector<Term> run() {
    // Each assumption denies one case.
    std::vector<Term> Denied = Fixed;
    if (Fixed.size() == Ends.size())
      return {mkNot(mkAnd(Ends))};
    for (unsigned Count = 0; Paths.allows(Denied); ++Count) {
      Term Case = Count < StrongCases ? strongCase() : Count < MaximumCases ? weakCase() : Term();
      if (!Case)
        return {mkNot(mkAnd(Ends))};
      erase_if(Denied, [&](Term Old) { return loosens(Case, mkNot(Old)); });
      Denied.insert(Denied.begin(), mkNot(Case));
    }
    std::vector<Term> Lemmas = {mkNot(mkAnd(Paths.core()))};
    // A summand that holds of all the paths is a lemma of its own.
    for (Term Summand : Summands) {
      Denied = Fixed;
      Denied.push_back(mkNot(Summand));
      if (!Paths.allows(Denied))
        Lemmas.push_back(mkNot(mkAnd(Paths.core())));
    }
    return Lemmas;
  }

private:
  bool spansBothEnds(Term Literal) const {
    std::vector<Term> Variables = freeVariables(Literal);
    return !all_equal(map_range(Variables, [&](Term Variable) { return System.copyOf(Variable); }));
  }

  Term weakCase() {
    Term Literal = separate(Paths.assertions(), Ends, same, Paths);
    return Literal ? mkNot(Literal) : Term();
  }

  Term strongCase() {
    auto IsAtEnd = [&](Term Variable) { return System.copyOf(Variable).value_or(2) < 2; };
    std::vector<Term> Cube = project(Paths.assertions(), IsAtEnd, Paths), Changes;
    // What relates the two ends is likelier to hold of longer paths than what bounds one.
    copy_if(Cube, std::back_inserter(Changes),
            [&](Term Literal) { return spansBothEnds(Literal); });
    if (Outside.allows(Changes) && Outside.allows(Cube))
      return {};
    std::vector<Term> Core = Outside.core();
    if (Core.size() > 1 && Outside.allows())
      if (Term Sum = separate(Ends, Core, same, Outside); Sum && !Outside.allows(Sum)) {
        Summands.insert_range(Core);
        return Sum;
      }
    return mkAnd(Core);
  }

  MoveSystem &System;
  Prover &Paths;
  ArrayRef<Term> Ends;
  Prover Outside;
  /// The literals of the ends that arithmetic cannot generalise.
  std::vector<Term> Fixed;
  SetVector<Term> Summands;
};

} // namespace

std::vector<Term> interpolate(MoveSystem &System, Prover &Paths, ArrayRef<Term> Ends,
                              Session &Work) {
  return Interpolator(System, Paths, Ends, Work).run();
}

} // namespace vouch::tpa
