#pragma once
#include "vouch/Circuit/Aig.h"
#include "vouch/Engine/Bit/VariableOrder.h"
#include "vouch/Solver/Solver.h"

namespace vouch::bit {

/// A SAT solver for very many small queries on one circuit, after GipSAT (Su, Yang, Ci, Li, Bu and
/// Huang). A `Literal` here names one of the solver's own variables, of which 0 is false.
///
/// A query assigns only its *domain*: the cones of the constraints and of its own literals. Every
/// other gate is a total function of its operands, so it could always be evaluated afterwards.
/// Copying a solver is cheap, and the copies share the circuit's shape.
class GateSolver {
public:
  GateSolver();

  Literal addInput();
  /// Its clauses follow through `define`, and mention only it and \p Operands.
  Literal addGate(llvm::ArrayRef<uint32_t> Operands);
  void define(WordRef Clause) { addClause(Clause, Kind::Definition); }
  void constrain(WordRef Clause) { addRestriction(Clause, Kind::Constraint); }
  /// A constraint that `forgetLemmas` removes. What was learnt from it stays, so the lemmas that
  /// replace it must imply it.
  void addLemma(WordRef Clause) { addRestriction(Clause, Kind::Lemma); }
  void forgetLemmas();

  /// Makes every query assign the cones of \p Literals.
  void keepInDomain(WordRef Literals);
  /// Fixes the domain for the coming queries, whose literals must lie in the cones of \p Roots.
  /// It lasts until `unfocus` or the next constraint.
  void focus(WordRef Roots);
  void unfocus() { IsFocused = false; }
  /// The variables of the current domain.
  llvm::ArrayRef<uint32_t> domain() const { return Domain; }

  /// \p Temporary, unless empty, is a clause for this query alone. The budget and \p MaxRestarts
  /// are consulted at restarts, so a short query always finishes.
  [[nodiscard]] Satisfiability solve(WordRef Assumptions, WordRef Temporary, const Budget &Limit,
                                     unsigned MaxRestarts = ~0U);

  /// After `Sat`. Outside the domain, a literal and its negation may both be not true.
  bool isTrue(Literal Signal) const { return Values[Signal.code()] == True; }
  /// After `Sat`, a guess whether some clause would fail without the true literal \p Signal.
  bool isEssential(Literal Signal) const;
  /// After `Unsat`, whether the refutation used \p Assumption.
  bool failed(Literal Assumption) const { return InCore[Assumption.code()] != 0; }

private:
  /// A clause is skipped when it has a literal whose value is positive.
  enum Value : int8_t { False = -1, Open = 0, True = 1, Outside = 2 };
  enum class Kind : uint8_t { Definition, Constraint, Lemma, Learnt, Temporary, Deleted };
  enum Membership : uint8_t { Never, ForNow, Always };
  /// The place of a clause in `Arena`.
  using ClauseId = uint32_t;
  static constexpr ClauseId NoClause = ~0U >> 1;

  struct Clause {
    uint32_t Size : 24;
    Kind Type : 8;
    float Activity;
    Literal *begin() { return reinterpret_cast<Literal *>(this + 1); }
    Literal *end() { return begin() + Size; }
  };
  static constexpr size_t HeaderWords = sizeof(Clause) / sizeof(uint32_t);

  struct Watcher {
    Literal Blocker;
    uint32_t IsBinary : 1;
    ClauseId Id : 31;
  };
  /// A stretch of `Watchers`. One pool for all literals makes a solver quick to copy.
  struct WatchList {
    uint32_t Begin = 0, Size = 0, Capacity = 0;
  };
  struct Assignment {
    ClauseId Reason;
    uint32_t Level;
  };
  /// The operands of variable V are `Operands[Starts[V]]` up to `Operands[Starts[V + 1]]`.
  struct Shape {
    std::vector<uint32_t> Starts = {0}, Operands;
  };

  // The clause store and the domain.
  Clause &clause(ClauseId Id) const {
    return *reinterpret_cast<Clause *>(const_cast<uint32_t *>(Arena.data() + Id));
  }
  void addClause(WordRef Literals, Kind Type);
  void addRestriction(WordRef Literals, Kind Type);
  ClauseId store(WordRef Literals, Kind Type);
  void attach(ClauseId Id);
  void watch(Literal Watched, Watcher New) {
    WatchList &List = Watches[Watched.code()];
    if (List.Size == List.Capacity)
      grow(List);
    Watchers[List.Begin + List.Size++] = New;
  }
  void grow(WatchList &List);
  void dropTemporaries();
  void reduceLearnts();
  void collectGarbage();
  void extendDomain(WordRef Roots, Membership Span = ForNow);
  void shrinkDomain();
  void endQuery();

  // The search.
  unsigned level() const { return LevelStarts.size(); }
  void assign(Literal Signal, ClauseId Reason) {
    Values[Signal.code()] = True;
    Values[(~Signal).code()] = False;
    Assignments[Signal.node()] = {Reason, level()};
    Trail.push_back(Signal);
  }
  template <bool AtRoot> ClauseId propagate();
  void backtrack(unsigned Level);
  Satisfiability search(WordRef Assumptions, unsigned Conflicts);
  bool decide();
  void learnFrom(ClauseId Conflict);
  bool isRedundant(Literal Signal, unsigned Depth);
  void explainFailure(Literal Assumption);

  std::shared_ptr<Shape> Circuit = std::make_shared<Shape>();
  std::vector<uint32_t> Arena;
  std::vector<Watcher> Watchers;
  std::vector<WatchList> Watches;
  std::vector<ClauseId> Learnts, Temporaries;
  size_t DefinitionCount = 0, Garbage = 0, UnitsAtCollection = 0, QueriesSinceCollection = 0;
  float ClauseIncrement = 1;

  std::vector<Value> Values;
  std::vector<Assignment> Assignments;
  std::vector<uint8_t> Phases, Marks, InCore;
  std::vector<Membership> InDomain;
  std::vector<Literal> Trail, Core, Scratch, Assumed;
  std::vector<uint32_t> LevelStarts, Marked;
  size_t Propagated = 0;
  VariableOrder Order;
  /// The first `PermanentCount` variables are the cones of the constraints.
  std::vector<uint32_t> Domain;
  size_t PermanentCount = 0;
  /// Assumed in a query that has a temporary clause. Whatever rests on that clause has its
  /// negation.
  Literal Activation;
  bool IsFocused = false, IsOrderFilled = false, IsInconsistent = false;
};

} // namespace vouch::bit
