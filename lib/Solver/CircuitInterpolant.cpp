#include "vouch/Solver/CircuitInterpolant.h"
#include "Deadline.h"
#include "vouch/Circuit/Cnf.h"
#include <cadical.hpp>
#include <charconv>

namespace vouch {
namespace {

struct ProofClause {
  llvm::SmallVector<int, 4> Literals;
  /// The clauses that become unit in turn when the literals are false. The last becomes false.
  std::vector<size_t> Hints;
  Literal Interpolant;
};

/// The clauses of one formula.
class Half final : public CnfEncoder {
public:
  Half(const Aig &Graph, Literal Formula) : CnfEncoder(Graph) { require(Formula); }

  std::vector<ProofClause> Clauses;
  int LastVariable = 0;

private:
  void emit(llvm::ArrayRef<int> Clause) override {
    llvm::append_range(Clauses.emplace_back().Literals, Clause);
    for (int Number : Clause)
      LastVariable = std::max(LastVariable, std::abs(Number));
  }
};

class Refutation {
public:
  Refutation(Aig &Graph, Literal First, Literal Second);

  Satisfiability solve(const Budget &Limit);
  Literal interpolant();

private:
  std::string dimacs() const;
  void readLrat(llvm::StringRef Text);
  void replay(ProofClause &Derived);

  Aig &Graph;
  /// By their numbers in LRAT, which start at 1. The last is the empty clause.
  std::vector<ProofClause> Clauses{1};
  /// The first formula's variables come first.
  int LastOfFirst = 0, LastVariable = 0;
  /// For a variable of both formulas its input, and otherwise false.
  std::vector<Literal> Shared;
  std::vector<uint8_t> IsAssigned, IsInResolvent;
};

Refutation::Refutation(Aig &Graph, Literal First, Literal Second) : Graph(Graph) {
  Half A(Graph, First), B(Graph, Second);
  LastOfFirst = A.LastVariable;
  LastVariable = LastOfFirst + B.LastVariable;
  Shared.resize(LastVariable + 1);
  std::vector<int> Renamed(B.LastVariable + 1);
  std::iota(Renamed.begin(), Renamed.end(), LastOfFirst);
  for (uint32_t Node = 1; Node < Graph.size(); ++Node) {
    int InA = A.lookup({Node, false}), InB = B.lookup({Node, false});
    if (Graph.isInput(Node) && InA != 0 && InB != 0) {
      Shared[InA] = {Node, false};
      Renamed[InB] = InA;
    }
  }
  for (ProofClause &Each : A.Clauses) {
    for (int Number : Each.Literals)
      if (Literal Input = Shared[std::abs(Number)]; !Input.isFalse())
        Each.Interpolant = Graph.makeOr(Each.Interpolant, Input ^ (Number < 0));
    Clauses.push_back(std::move(Each));
  }
  for (ProofClause &Each : B.Clauses) {
    for (int &Number : Each.Literals)
      Number = Number < 0 ? -Renamed[-Number] : Renamed[Number];
    Each.Interpolant = Literal::constant(true);
    Clauses.push_back(std::move(Each));
  }
}

std::string Refutation::dimacs() const {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << "p cnf " << LastVariable << ' ' << Clauses.size() - 1 << '\n';
  for (const ProofClause &Each : llvm::drop_begin(Clauses)) {
    for (int Number : Each.Literals)
      Out << Number << ' ';
    Out << "0\n";
  }
  return Text;
}

/// LRAT numbers clauses by their place in a DIMACS file, so the formula goes in as one.
Satisfiability Refutation::solve(const Budget &Limit) {
  std::string Formula = dimacs();
  char *Proof = nullptr;
  size_t ProofSize = 0;
  FILE *In = fmemopen(Formula.data(), Formula.size(), "r");
  FILE *Out = open_memstream(&Proof, &ProofSize);
  if (!In || !Out)
    llvm::report_bad_alloc_error("no memory for a proof");
  CaDiCaL::Solver Core;
  Core.configure("plain");
  Core.set("quiet", 1);
  Core.set("lrat", 1);
  Core.set("binary", 0);
  Core.trace_proof(Out, "proof");
  int VariableCount = 0;
  if (const char *Complaint = Core.read_dimacs(In, "formula", VariableCount))
    llvm::reportFatalInternalError(Complaint);
  Satisfiability Answer = solveWithin(Core, Limit);
  Core.close_proof_trace();
  fclose(In);
  fclose(Out);
  if (Answer == Satisfiability::Unsat)
    readLrat({Proof, ProofSize});
  free(Proof);
  return Answer;
}

/// A line is `NUMBER LITERAL... 0 HINT... 0`, or a deletion with `d` after the number.
void Refutation::readLrat(llvm::StringRef Text) {
  for (llvm::StringRef Line : llvm::split(Text, '\n')) {
    if (Line.empty() || Line.contains('d'))
      continue;
    const char *Next = Line.begin();
    auto Read = [&] {
      int64_t Number = 0;
      Next = std::from_chars(Next, Line.end(), Number).ptr + 1;
      return Number;
    };
    Clauses.resize(Read() + 1);
    ProofClause &New = Clauses.back();
    while (int64_t Number = Read())
      New.Literals.push_back(static_cast<int>(Number));
    while (int64_t Hint = Read())
      New.Hints.push_back(Hint);
    if (New.Literals.empty())
      return;
  }
  // The formula itself had the empty clause.
  auto Empty = llvm::find_if(llvm::drop_begin(Clauses),
                             [](const ProofClause &Each) { return Each.Literals.empty(); });
  Clauses.erase(Empty + 1, Clauses.end());
}

/// Propagates along the hints to find the pivots, then resolves backwards. A pivot of the first
/// formula alone joins interpolants by `or`, and any other by `and`.
void Refutation::replay(ProofClause &Derived) {
  llvm::SmallVector<int, 32> Assigned;
  auto Assign = [&](int Number) { IsAssigned[Assigned.emplace_back(std::abs(Number))] = 1; };
  llvm::for_each(Derived.Literals, Assign);
  llvm::SmallVector<std::pair<const ProofClause *, int>, 32> Chain;
  for (size_t Hint : Derived.Hints) {
    const ProofClause &Reason = Clauses[Hint];
    const int *Pivot = llvm::find_if(Reason.Literals,
                                     [&](int Number) { return IsAssigned[std::abs(Number)] == 0; });
    Chain.emplace_back(&Reason, Pivot == Reason.Literals.end() ? 0 : std::abs(*Pivot));
    if (Chain.back().second == 0)
      break;
    Assign(*Pivot);
  }
  assert(Chain.back().second == 0 && "the hints end in a conflict");
  Derived.Interpolant = Literal::constant(true);
  for (auto [Reason, Pivot] : llvm::reverse(Chain)) {
    if (Pivot != 0 && IsInResolvent[Pivot] == 0)
      continue;
    bool IsLocal = Pivot != 0 && Pivot <= LastOfFirst && Shared[Pivot].isFalse();
    Derived.Interpolant = IsLocal ? Graph.makeOr(Derived.Interpolant, Reason->Interpolant)
                                  : Graph.makeAnd(Derived.Interpolant, Reason->Interpolant);
    for (int Number : Reason->Literals)
      IsInResolvent[std::abs(Number)] = 1;
  }
  for (int Variable : Assigned)
    IsAssigned[Variable] = IsInResolvent[Variable] = 0;
}

Literal Refutation::interpolant() {
  IsAssigned.resize(LastVariable + 1);
  IsInResolvent.resize(LastVariable + 1);
  std::vector<bool> IsNeeded(Clauses.size());
  IsNeeded.back() = true;
  for (size_t Number = Clauses.size(); Number-- > 0;)
    if (IsNeeded[Number])
      for (size_t Hint : Clauses[Number].Hints)
        IsNeeded[Hint] = true;
  for (auto [Number, Each] : llvm::enumerate(Clauses))
    if (IsNeeded[Number] && !Each.Hints.empty())
      replay(Each);
  return Clauses.back().Interpolant;
}

} // namespace

CircuitInterpolant interpolate(Aig &Graph, Literal First, Literal Second, const Budget &Limit) {
  Refutation Proof(Graph, First, Second);
  Satisfiability Answer = Proof.solve(Limit);
  return {Answer, Answer == Satisfiability::Unsat ? Proof.interpolant() : Literal()};
}

} // namespace vouch
