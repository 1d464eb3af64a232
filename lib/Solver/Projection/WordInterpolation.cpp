// The interpolant of A and B is built clause by clause. A model of B that the clauses still allow
// is projected to a cube over the shared variables, which contradicts A. The cube is made as large
// as that allows, and its negation is the next clause.
#include "vouch/Solver/WordInterpolation.h"
#include "vouch/Solver/IntegerReading.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Solver/Projection.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

/// How many more literals than a cube has may be tried in its place.
constexpr size_t SpareSums = 4;
/// The integer reading gets this many clauses for each interpolant. Wrap-around may need many more,
/// where reasoning on words does not.
constexpr unsigned ClausesForReading = 200;

/// Enlarges \p Cube, a core of \p Prover, which holds \p A.
std::vector<Term> enlarge(std::vector<Term> Cube, Term A, Solver &Prover, const Budget &Limit) {
  for (Term Literal : std::vector(Cube))
    if (std::vector<Term> Fewer = Cube;
        std::erase(Fewer, Literal) != 0 && Prover.check(Fewer, Limit) == Satisfiability::Unsat)
      Cube = Prover.unsatCore();
  std::vector<Term> Sums = Cube;
  if (std::erase_if(Sums, [](Term T) { return LinearConstraint::of(T).has_value(); }) < 2)
    return Cube;
  while (Sums.size() <= Cube.size() + SpareSums) {
    Satisfiability Answer = Prover.check(Sums, Limit);
    if (Answer != Satisfiability::Sat)
      return Answer == Satisfiability::Unsat ? Prover.unsatCore() : Cube;
    Sums.push_back(separate(A, Cube, std::identity(), [&](Term T) { return Prover.value(T); }));
  }
  return Cube;
}

Satisfiability interpolate(Term A, Term B, Term &Result, unsigned ClausesLeft, SolverKind Kind,
                           const Budget &Limit) {
  DenseSet<Term> Shared(from_range, freeVariables(A));
  std::unique_ptr<Solver> Left = makeQuerySolver(Kind), Right = makeQuerySolver(Kind);
  Left->add(A);
  Right->add(B);
  for (Result = mkTrue(); ClausesLeft != 0; --ClausesLeft) {
    if (Satisfiability Answer = Right->check({}, Limit); Answer != Satisfiability::Sat)
      return Answer;
    std::vector<Term> Cube = project(
        B, [&](Term T) { return Shared.contains(T); }, [&](Term T) { return Right->value(T); });
    if (Satisfiability Answer = Left->check(Cube, Limit); Answer != Satisfiability::Unsat)
      return Answer;
    Term Clause = mkNot(mkAnd(enlarge(Left->unsatCore(), A, *Left, Limit)));
    Right->add(Clause);
    Result = mkAnd(Result, Clause);
  }
  return Satisfiability::Unknown;
}

Interpolation interpolateInTurn(ArrayRef<Term> Formulas, unsigned MaximumClauses, SolverKind Kind,
                                const Budget &Limit) {
  std::unique_ptr<Solver> Whole = makeQuerySolver(Kind);
  Interpolation Result = {Whole->check(Formulas, Limit)};
  Term Last = mkTrue();
  for (size_t Cut = 1; Cut < Formulas.size() && Result.Answer == Satisfiability::Unsat; ++Cut) {
    Result.Answer = interpolate(mkAnd(Last, Formulas[Cut - 1]), mkAnd(Formulas.drop_front(Cut)),
                                Last, MaximumClauses, Kind, Limit);
    Result.Interpolants.push_back(Last);
  }
  return Result;
}

Interpolation interpolateAsIntegers(ArrayRef<Term> Formulas, const Budget &Limit) {
  IntegerReading Reading(Formulas);
  std::vector<Term> Read;
  for (Term Formula : Formulas)
    Read.push_back(Reading.readWithBounds(Formula));
  if (!Reading.isExact())
    return {};
  Interpolation Result = interpolateInTurn(Read, ClausesForReading, SolverKind::Auto, Limit);
  for (Term &Interpolant : Result.Interpolants)
    Interpolant = Reading.writeBack(Interpolant);
  return Result;
}

} // namespace

Interpolation interpolateWords(ArrayRef<Term> Formulas, SolverKind Kind, const Budget &Limit) {
  if (Kind == SolverKind::Auto && IntegerReading::suits(Formulas))
    if (Interpolation Result = interpolateAsIntegers(Formulas, Limit);
        Result.Answer != Satisfiability::Unknown)
      return Result;
  return interpolateInTurn(Formulas, UINT_MAX, Kind, Limit);
}

} // namespace vouch
