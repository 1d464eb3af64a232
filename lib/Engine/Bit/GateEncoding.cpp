#include "vouch/Engine/Bit/GateEncoding.h"
#include "vouch/Circuit/Cnf.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {
namespace {

// Limits on an elimination, which keep the pass linear.
constexpr size_t MostUsers = 5;
constexpr size_t MostClauses = 48;
constexpr size_t LongestResolvent = 16;

/// Sorted, so the gate that it defines comes last.
using Clause = llvm::SmallVector<Literal, 4>;
using Definition = std::vector<Clause>;

llvm::SmallVector<uint32_t> operandsOf(const Definition &Clauses) {
  llvm::SmallVector<uint32_t> Operands;
  for (const Clause &Each : Clauses)
    for (Literal Signal : WordRef(Each).drop_back())
      Operands.push_back(Signal.node());
  std::ranges::sort(Operands);
  Operands.erase(llvm::unique(Operands), Operands.end());
  return Operands;
}

bool isTautology(const Clause &Sorted) {
  return std::ranges::adjacent_find(Sorted, {}, &Literal::node) != Sorted.end();
}

/// Null for a tautology.
std::optional<Clause> resolve(const Clause &A, const Clause &B, uint32_t Pivot) {
  Clause Result;
  std::ranges::set_union(A, B, std::back_inserter(Result));
  llvm::erase_if(Result, [&](Literal Signal) { return Signal.node() == Pivot; });
  if (isTautology(Result))
    return std::nullopt;
  return Result;
}

enum class Overlap : uint8_t { None, Subsumes, Strengthens };

/// With `Strengthens`, \p Spare is the literal that \p Long can do without.
Overlap compare(const Clause &Short, const Clause &Long, Literal &Spare) {
  if (Short.size() > Long.size() || Short.back() != Long.back())
    return Overlap::None;
  Overlap Result = Overlap::Subsumes;
  const Literal *Next = Long.begin();
  for (Literal Signal : Short) {
    while (Next->node() < Signal.node())
      ++Next;
    if (*Next == Signal)
      continue;
    if (*Next != ~Signal || Result == Overlap::Strengthens)
      return Overlap::None;
    Result = Overlap::Strengthens;
    Spare = *Next;
  }
  return Result;
}

/// Adds \p New with subsumption and self-subsuming resolution in both directions.
void insertSimplified(Definition &Clauses, Clause New) {
  llvm::SmallVector<Clause, 2> Pending = {std::move(New)};
  while (!Pending.empty()) {
    Clause Next = Pending.pop_back_val();
    Overlap Found = Overlap::None;
    Literal Spare;
    for (size_t I = 0; I < Clauses.size() && Found == Overlap::None;) {
      Found = compare(Clauses[I], Next, Spare);
      Overlap Reverse = Found == Overlap::None ? compare(Next, Clauses[I], Spare) : Overlap::None;
      if (Reverse == Overlap::None) {
        ++I;
        continue;
      }
      std::swap(Clauses[I], Clauses.back());
      if (Reverse == Overlap::Strengthens)
        llvm::erase(Pending.emplace_back(std::move(Clauses.back())), Spare);
      Clauses.pop_back();
    }
    if (Found == Overlap::Strengthens)
      llvm::erase(Pending.emplace_back(std::move(Next)), Spare);
    else if (Found == Overlap::None)
      Clauses.push_back(std::move(Next));
  }
}

/// \p User with the gate \p Inner, which \p Clauses define, composed into it.
std::optional<Definition> compose(const Definition &User, uint32_t Inner,
                                  const Definition &Clauses) {
  Definition Result;
  llvm::SmallVector<std::pair<const Clause *, Literal>> Reading;
  for (const Clause &Each : User) {
    if (const Literal *Use = std::ranges::find(Each, Inner, &Literal::node); Use != Each.end())
      Reading.emplace_back(&Each, *Use);
    else
      Result.push_back(Each);
  }
  for (auto [Each, Use] : Reading) {
    for (const Clause &Defining : Clauses) {
      std::optional<Clause> Resolvent;
      if (Defining.back() != ~Use || !(Resolvent = resolve(*Each, Defining, Inner)))
        continue;
      if (Resolvent->size() > LongestResolvent || Result.size() > User.size() + 2 * Clauses.size())
        return std::nullopt;
      insertSimplified(Result, std::move(*Resolvent));
    }
  }
  return Result;
}

class Simplifier {
public:
  Simplifier(const Aig &Graph, WordRef Roots);

  void eliminateGates();
  /// Empty for a node that is not a gate of the result.
  std::vector<Definition> Definitions;

private:
  void defineGates(const Aig &Graph);
  void tryEliminate(uint32_t Node);
  void setDefinition(uint32_t Node, Definition Clauses);

  std::vector<bool> IsRoot;
  std::vector<llvm::SmallVector<uint32_t, 2>> Users;
};

Simplifier::Simplifier(const Aig &Graph, WordRef Roots)
    : Definitions(Graph.size()), IsRoot(Graph.size()), Users(Graph.size()) {
  for (Literal Root : Roots)
    IsRoot[Root.node()] = true;
  defineGates(Graph);
}

void Simplifier::defineGates(const Aig &Graph) {
  std::vector<uint32_t> Uses(Graph.size());
  for (uint32_t Node = Graph.size(); Node-- > 0;)
    if (Graph.isAnd(Node) && (IsRoot[Node] || Uses[Node] > 0))
      for (Literal Operand : recogniseGate(Graph, Node, [](uint32_t) { return false; }).Operands)
        ++Uses[Operand.node()];
  auto IsPrivate = [&](uint32_t Node) { return Uses[Node] == 1 && !IsRoot[Node]; };
  for (uint32_t Node = Graph.size(); Node-- > 0;) {
    if (!Graph.isAnd(Node) || (!IsRoot[Node] && Users[Node].empty()))
      continue;
    Gate Read = recogniseGate(Graph, Node, IsPrivate);
    // Parities stay narrow here: elimination widens them when that pays.
    if (Read.Kind == Gate::Type::Xor)
      Read = recogniseGate(Graph, Node, [](uint32_t) { return false; });
    Definition Clauses;
    Read.define({Node, false}, [&](WordRef Literals) {
      Clause Sorted(Literals);
      std::ranges::sort(Sorted);
      Sorted.erase(llvm::unique(Sorted), Sorted.end());
      if (!isTautology(Sorted))
        Clauses.push_back(std::move(Sorted));
    });
    setDefinition(Node, std::move(Clauses));
  }
}

void Simplifier::setDefinition(uint32_t Node, Definition Clauses) {
  llvm::SmallVector<uint32_t> Before = operandsOf(Definitions[Node]), After = operandsOf(Clauses);
  for (uint32_t Operand : Before)
    if (!llvm::binary_search(After, Operand) && !Definitions[Operand].empty())
      llvm::erase(Users[Operand], Node);
  for (uint32_t Operand : After)
    if (!llvm::binary_search(Before, Operand))
      Users[Operand].push_back(Node);
  Definitions[Node] = std::move(Clauses);
}

void Simplifier::tryEliminate(uint32_t Node) {
  const Definition &Own = Definitions[Node];
  if (IsRoot[Node] || Own.empty() || Own.size() > MostClauses || Users[Node].size() > MostUsers)
    return;
  llvm::SmallVector<std::pair<uint32_t, Definition>> Composed;
  auto Room = static_cast<ptrdiff_t>(Own.size());
  for (uint32_t User : Users[Node]) {
    std::optional<Definition> New;
    if (Definitions[User].size() > MostClauses || !(New = compose(Definitions[User], Node, Own)))
      return;
    Room -= std::ssize(*New) - std::ssize(Definitions[User]);
    if (Room < 0)
      return;
    Composed.emplace_back(User, std::move(*New));
  }
  for (auto &[User, Clauses] : Composed)
    setDefinition(User, std::move(Clauses));
  setDefinition(Node, {});
}

/// Gates with one user go first, since they are the cheapest to lose.
void Simplifier::eliminateGates() {
  for (uint32_t Node = 0; Node < Definitions.size(); ++Node)
    if (Users[Node].size() <= 1)
      tryEliminate(Node);
  for (uint32_t Node = Definitions.size(); Node-- > 0;)
    tryEliminate(Node);
}

} // namespace

GateEncoding::GateEncoding(const Aig &Graph, WordRef Roots) : Variables(Graph.size()), Nodes(2) {
  PhaseTimer Timer("gates.encoding");
  Simplifier Simplified(Graph, Roots);
  Simplified.eliminateGates();
  for (uint32_t Node = 1; Node < Graph.size(); ++Node) {
    const Definition &Clauses = Simplified.Definitions[Node];
    if (Graph.isAnd(Node) && Clauses.empty())
      continue;
    llvm::SmallVector<uint32_t> Operands = operandsOf(Clauses);
    for (uint32_t &Operand : Operands)
      Operand = Variables[Operand];
    Variables[Node] = Solver.addGate(Operands).node();
    Nodes.resize(Variables[Node]);
    Nodes.push_back(Node);
    for (const Clause &Each : Clauses) {
      Word Literals;
      for (Literal Signal : llvm::reverse(Each))
        Literals.push_back((*this)[Signal]);
      Solver.define(Literals);
    }
  }
}

} // namespace vouch::bit
