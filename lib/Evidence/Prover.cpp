#include "Prover.h"
#include "vouch/Solver/IntegerReading.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr double SecondsBeforeReading = 0.1;
constexpr double SecondsForReading = 1;
constexpr size_t LargestReadFormula = 20000;

class Prover final : public Solver {
public:
  void add(Term Formula) override {
    Assertions.push_back(Formula);
    Words->add(Formula);
  }

  Satisfiability check(ArrayRef<Term> Assumptions, const Budget &Limit) override {
    if (Reading == Record::Untried)
      if (Satisfiability Answer = Words->check(Assumptions, Limit.slice(SecondsBeforeReading));
          Answer != Satisfiability::Unknown)
        return Answer;
    if (Reading != Record::Failed &&
        refutesAsIntegers(Assumptions, Limit.slice(SecondsForReading))) {
      ++counter("certificate.claims-read-as-integers");
      Reading = Record::Helped;
      return Satisfiability::Unsat;
    }
    Reading = Record::Failed;
    return Words->check(Assumptions, Limit);
  }

  Term value(Term T) override { return Words->value(T); }
  std::vector<Term> unsatCore() override { llvm_unreachable("claims have no use for cores"); }
  std::string reasonUnknown() const override { return Words->reasonUnknown(); }

private:
  enum class Record : uint8_t { Untried, Helped, Failed };

  bool refutesAsIntegers(ArrayRef<Term> Assumptions, const Budget &Limit) const {
    Term Query = mkAnd(mkAnd(Assertions), mkAnd(Assumptions));
    if (topologicalOrder(Query).size() > LargestReadFormula || !IntegerReading::suits(Query))
      return false;
    IntegerReading Integers(Query);
    std::unique_ptr<Solver> Numbers = makeSolver(SolverKind::Z3);
    Numbers->add(Integers.readWithBounds(Query));
    return Numbers->check({}, Limit) == Satisfiability::Unsat;
  }

  std::unique_ptr<Solver> Words = makeSolver(SolverKind::Auto);
  std::vector<Term> Assertions;
  Record Reading = Record::Untried;
};

} // namespace

std::unique_ptr<Solver> makeProver(SolverKind Kind) {
  return Kind == SolverKind::Auto ? std::make_unique<Prover>() : makeSolver(Kind);
}

} // namespace vouch
