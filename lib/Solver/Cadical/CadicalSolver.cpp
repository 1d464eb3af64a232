#include "CadicalSolver.h"
#include "Arrays.h"
#include "Products.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"

namespace vouch {
namespace {

/// How long to look for a refutation when no model could be confirmed.
constexpr unsigned UndecidedRounds = 16;

bool isSupported(Sort Type) {
  return hasBits(Type) || (Type.isArray() && hasBits(Type.index()) && hasBits(Type.element()));
}

/// The first base, so that the graph is there before the blaster.
struct GraphOwner {
  Aig Circuit;
};

class CadicalSolver final : public Solver, GraphOwner, BitBlaster {
public:
  CadicalSolver() : BitBlaster(Circuit), Sat(Circuit) {}

  void add(Term Formula) override {
    forgetModel();
    Sat.require(blastFormula(Formula));
    if (!isExact(Formula))
      InexactAssertions.push_back(Formula);
  }

  Satisfiability check(llvm::ArrayRef<Term> Formulas, const Budget &Limit) override;

  Term value(Term T) override {
    assert(Model && "only a satisfiable query has values");
    if (isBlasted(T) && isExact(T))
      return Model->constant(T);
    if (!Values)
      Values.emplace([this](Term Variable) { return valueOfVariable(Variable); });
    return (*Values)(T);
  }

  std::vector<Term> unsatCore() override {
    std::vector<Term> Core;
    llvm::SmallDenseSet<uint32_t> Seen;
    for (Term Assumption : Assumptions)
      if (Literal Bit = blastFormula(Assumption); Sat.failed(Bit) && Seen.insert(Bit.code()).second)
        Core.push_back(Assumption);
    return Core;
  }

  std::string reasonUnknown() const override { return Reason; }

private:
  Term prepare(Term T) override;
  void checkModel();
  Term valueOfVariable(Term Variable);

  void forgetModel() {
    Values.reset();
    Model.reset();
  }

  Satisfiability giveUp(std::string Why) {
    Reason = std::move(Why);
    return Satisfiability::Unknown;
  }

  CircuitSolver Sat;
  ArrayTheory Arrays;
  ProductTheory Products;
  std::vector<Term> InexactAssertions;
  std::vector<Term> Assumptions;
  std::optional<Candidate> Model;
  std::optional<Evaluator> Values;
  bool SawUnsupportedSort = false;
  std::string Reason;
};

Term CadicalSolver::prepare(Term T) {
  for (Term Operand : T.operands()) {
    bool ReadsNestedArray = Operand.sort().isArray() && Operand.op() == Op::Select;
    if (!isSupported(Operand.sort()) || ReadsNestedArray) {
      SawUnsupportedSort = true;
      return {};
    }
  }
  if (T.op() == Op::Select)
    return Arrays.prepare(T);
  if (T[0].sort().isArray() || ProductTheory::isWorthOpening(T))
    return {};
  return BitBlaster::prepare(T);
}

void CadicalSolver::checkModel() {
  Model.emplace(Circuit, static_cast<BitBlaster &>(*this), Sat);
  Arrays.startRound();
  for (Term Formula : llvm::concat<Term>(InexactAssertions, Assumptions))
    Model->markRelevant(Formula);
  do {
    while (Term T = Model->takeRelevant()) {
      if (SawUnsupportedSort)
        return;
      if (T.op() == Op::Select && !replacement(T))
        Arrays.checkRead(T, *Model);
      else if (T.op() == Op::Equal && T[0].sort().isArray())
        Arrays.checkEquality(T, *Model);
      else if (ProductTheory::isWorthOpening(T))
        Products.check(T, *Model);
      else
        Model->justify(T);
    }
  } while (Arrays.instantiateEqualities(*Model) && Model->lemmas().empty());
  Products.finishRound(*Model);
}

Satisfiability CadicalSolver::check(llvm::ArrayRef<Term> Formulas, const Budget &Limit) {
  static uint64_t &Rounds = counter("solver.rounds"), &Lemmas = counter("solver.lemmas");
  forgetModel();
  Assumptions.assign(Formulas.begin(), Formulas.end());
  Word Bits;
  for (Term Assumption : Assumptions)
    Bits.push_back(blastFormula(Assumption));

  for (unsigned Undecided = 0; !SawUnsupportedSort;) {
    ++Rounds;
    Satisfiability Answer = Sat.solve(Bits, Limit);
    if (Answer != Satisfiability::Sat)
      return Answer == Satisfiability::Unsat ? Answer : giveUp("timeout");
    checkModel();
    bool IsConsistent = Model->lemmas().empty();
    if (IsConsistent && !Arrays.isUndecided() && !SawUnsupportedSort)
      return Answer;
    Lemmas += Model->lemmas().size();
    for (WordRef Lemma : Model->lemmas())
      Sat.requireAny(Lemma);
    forgetModel();
    if (Arrays.isUndecided() && (IsConsistent || ++Undecided == UndecidedRounds))
      return giveUp("CaDiCaL cannot compare arrays that are defined by ranges");
    if (Limit.isSpent())
      return giveUp("timeout");
  }
  return giveUp("CaDiCaL cannot decide integers, reals or nested arrays");
}

Term CadicalSolver::valueOfVariable(Term Variable) {
  if (Variable.sort().isArray() && isSupported(Variable.sort()))
    return Arrays.value(Variable, *Model);
  return isBlasted(Variable) ? Model->constant(Variable) : Term();
}

} // namespace

std::unique_ptr<Solver> makeCadicalSolver() { return std::make_unique<CadicalSolver>(); }

} // namespace vouch
