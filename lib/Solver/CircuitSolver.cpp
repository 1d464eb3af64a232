#include "vouch/Solver/CircuitSolver.h"
#include "Deadline.h"
#include "vouch/Support/Statistics.h"
#include <cadical.hpp>

namespace vouch {
namespace {

class Deadline : public CaDiCaL::Terminator {
public:
  explicit Deadline(const Budget &Limit) : Limit(Limit) {}
  bool terminate() override { return Limit.isSpent(); }

private:
  const Budget &Limit;
};

} // namespace

Satisfiability solveWithin(CaDiCaL::Solver &Core, const Budget &Limit) {
  PhaseTimer Timer("sat");
  Deadline Stop(Limit);
  if (Limit.isLimited())
    Core.connect_terminator(&Stop);
  int Status = Core.solve();
  Core.disconnect_terminator();
  if (Status == CaDiCaL::UNKNOWN)
    return Satisfiability::Unknown;
  return Status == CaDiCaL::SATISFIABLE ? Satisfiability::Sat : Satisfiability::Unsat;
}

CircuitSolver::CircuitSolver(const Aig &Graph)
    : CnfEncoder(Graph), Graph(Graph), Core(std::make_unique<CaDiCaL::Solver>()) {
  Core->set("quiet", 1);
  // Profiling reads the process clock, a system call, several times a query.
  Core->set("profile", 0);
  // The search for lucky phases passes over the whole formula at each query.
  Core->set("lucky", 0);
  // Zeros make short traces, and switch most of a circuit off.
  Core->set("phase", 0);
}

CircuitSolver::~CircuitSolver() = default;

void CircuitSolver::tuneForUnrolling() {
  // Each query would start over in the focused mode, but the stable mode is the one that finds
  // models.
  Core->set("stabilizeonly", 1);
  // Most variables of an unrolling can be eliminated, and the sooner the better.
  Core->set("elimint", 200);
  Core->set("inprobeint", 20);
}

void CircuitSolver::emit(llvm::ArrayRef<int> Clause) {
  for (int Number : Clause)
    Core->add(Number);
  Core->add(0);
}

Satisfiability CircuitSolver::solve(WordRef Assumptions, const Budget &Limit, int Conflicts) {
  Values.clear();
  for (Literal Assumption : Assumptions)
    encode(Assumption);
  for (Literal Assumption : Assumptions)
    Core->assume(lookup(Assumption));
  Core->limit("conflicts", Conflicts);
  return solveWithin(*Core, Limit);
}

bool CircuitSolver::value(Literal Signal) {
  Values.resize(Graph.size());
  auto Known = [&](Literal A) { return (Values[A.node()] == Truth::True) != A.isNegated(); };
  auto IsDone = [&](uint32_t Node) {
    if (Values[Node] == Truth::Open)
      if (int Variable = lookup({Node, false}); Variable != 0 && Variable <= Core->vars())
        Values[Node] = Core->val(Variable) > 0 ? Truth::True : Truth::False;
    return Values[Node] != Truth::Open;
  };
  Graph.walk(Signal.node(), IsDone, [&](uint32_t Node) {
    bool Value = Graph.isAnd(Node) && Known(Graph.left(Node)) && Known(Graph.right(Node));
    Values[Node] = Value ? Truth::True : Truth::False;
  });
  return Known(Signal);
}

uint64_t CircuitSolver::conflicts() const { return Core->get_statistic_value("conflicts"); }

bool CircuitSolver::failed(Literal Assumption) { return Core->failed(lookup(Assumption)); }

} // namespace vouch
