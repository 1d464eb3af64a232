// Conflict-driven clause learning that decides only what it has to justify.
//
// Each clause of the problem has an owner, and needs a true literal only while its owner is true. A
// search ends when all such clauses have one. So the parts of the formula that a query does not
// switch on, such as the lemmas of other frames and the cubes of earlier queries, cost it nothing.
#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch::linear {

/// Twice a variable, plus one if it is negated.
using Signed = uint32_t;
inline Signed negate(Signed Value) { return Value ^ 1; }
inline uint32_t variableOf(Signed Value) { return Value >> 1; }
/// Variable 0 is always true.
constexpr Signed Always = 0;

class Theory {
public:
  virtual ~Theory() = default;
  /// Takes in the literals of \p Trail from \p First on. At a contradiction, gives true literals
  /// that cause it.
  virtual bool extend(llvm::ArrayRef<Signed> Trail, size_t First,
                      std::vector<Signed> &Culprits) = 0;
  /// Forgets all but the first \p Count literals of the trail.
  virtual void retract(size_t Count) = 0;
  /// Whether \p Variable is true in the theory's present solution, if it is one of its atoms.
  virtual std::optional<bool> phase(uint32_t Variable) const = 0;
};

class Search {
public:
  explicit Search(Theory &Arithmetic);

  Signed addVariable();
  /// If \p Owner is true, so is one of \p Options. An owner without a value counts as false.
  void require(Signed Owner, llvm::ArrayRef<Signed> Options);
  /// Adds a clause that the theory implies.
  void addLemma(llvm::ArrayRef<Signed> Literals);

  /// The variables of \p Splits get values too, by preference those literals'.
  Satisfiability solve(llvm::ArrayRef<Signed> Assumptions, llvm::ArrayRef<Signed> Splits,
                       const Budget &Limit);
  /// Takes back all decisions. Nothing may be added while there are any.
  void restart() { backtrack(0); }
  /// Has the theory take in the whole trail again.
  void replayTrail();

  bool isTrue(Signed Literal) const { return Values[Literal] > 0; }
  bool isFalse(Signed Literal) const { return Values[Literal] < 0; }
  /// After `Unsat`.
  llvm::ArrayRef<Signed> failedAssumptions() const { return Failed; }

private:
  /// A position in `Arena`, where the size is followed by the literals.
  using Clause = uint32_t;
  static constexpr Clause NoClause = UINT32_MAX;
  struct Watch {
    Clause Watched;
    Signed Blocker;
  };
  struct Duty {
    Signed Owner;
    Clause Options;
  };
  struct Facts {
    double Activity = 0;
    Clause Reason = NoClause;
    uint32_t Level = 0;
    int32_t HeapPosition = -1;
    /// The value that it last had: 1, -1, or 0 for none yet.
    int8_t Phase = 0;
    bool IsSeen = false;
  };
  struct Learnt {
    Clause Literals;
    unsigned Glue;
  };

  llvm::MutableArrayRef<Signed> literals(Clause At) { return {&Arena[At + 1], Arena[At]}; }
  unsigned level() const { return LevelStarts.size(); }
  Clause store(llvm::ArrayRef<Signed> Literals);
  void watch(Clause Added);
  void assign(Signed Literal, Clause Reason);
  void backtrack(unsigned Level);
  bool propagateClauses();
  bool propagate();
  bool resolveConflict();
  bool isRedundant(Signed Literal, unsigned Depth);
  void explainFailure(Signed Assumption);
  void forgetLearnts();
  std::optional<Signed> neededLiteral(uint32_t Variable);
  std::optional<Signed> decide(llvm::ArrayRef<Signed> Splits);

  void bump(uint32_t Variable);
  void enqueue(uint32_t Variable);
  void raise(size_t Position, uint32_t Variable);
  uint32_t dequeue();

  Theory &Arithmetic;
  std::vector<Signed> Arena;
  // By literal.
  std::vector<int8_t> Values;
  std::vector<std::vector<Watch>> Watches;
  std::vector<std::vector<Clause>> Owned;
  std::vector<std::vector<Duty>> Serves;

  std::vector<Facts> Variables;
  /// Has each variable without a value that could satisfy a clause that needs it, by activity.
  std::vector<uint32_t> Heap;
  /// Taken from the heap because nothing needed them, each with the level at which that was so.
  std::vector<std::pair<uint32_t, unsigned>> Skipped;
  std::vector<Signed> Trail;
  std::vector<size_t> LevelStarts;
  size_t Propagated = 0, Told = 0;
  std::vector<Learnt> Learnts;
  size_t LearntLimit;
  /// False literals.
  std::vector<Signed> Conflict;
  std::vector<Signed> Failed;
  std::vector<uint32_t> Marked;
  double Increment = 1;
  bool IsRefuted = false;
};

} // namespace vouch::linear
