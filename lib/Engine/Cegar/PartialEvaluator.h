// Evaluates terms when only some variables have values, and splits cases where it must.
//
// Evaluation is on demand and stops at the first test that it cannot decide. The caller then
// assumes each outcome in turn. A comparison of a variable with a value narrows that variable's
// set, which is exact, and so enumerates the few inputs that a program tells apart. Any other test
// is guessed, which may give cases that no step has. Results that do not depend on an assumption
// outlive it.
#pragma once
#include "ValueSet.h"
#include <vector>

namespace vouch::cegar {

/// A Bool or a bit-vector of at most 64 bits is its own value. Any other value is a term.
using Word = uint64_t;
Word wordOf(Term Constant);
Term constantOf(Word Value, Sort Type);

class PartialEvaluator {
public:
  using NodeId = uint32_t;
  static constexpr NodeId NoNode = ~NodeId(0);

  enum class Status : uint8_t {
    Known,
    /// The value is that of the unknown variable `Value`.
    Variable,
    /// It is computed from unknown variables, such as `Value`. A Bool is never that, nor the above.
    Opaque,
    /// It depends on the test or the variable `Value`.
    Blocked,
  };
  struct Result {
    Word Value = 0;
    uint64_t Stamp = 0;
    /// The latest assumption that it depends on.
    uint32_t Level = 0;
    Status Is = Status::Blocked;
  };

  NodeId compile(Term T);
  size_t size() const { return Nodes.size(); }
  /// Evaluation recurses this deep.
  uint32_t depth(NodeId Id) const { return Depths[Id]; }
  /// The nodes computed so far.
  uint64_t work() const { return Work; }

  /// Forgets all values and assumptions.
  void reset();
  /// Only straight after `reset`.
  void assign(NodeId Variable, Word Value) { fix(Variable, Value); }

  const Result &evaluate(NodeId Id) {
    const Result &Now = Nodes[Id].Now;
    bool IsCurrent = Now.Stamp == Stamps[Now.Is == Status::Known ? Now.Level : Level];
    return IsCurrent ? Now : compute(Id);
  }
  /// Whether \p Unknown comes from a variable that has so few values left that they can be tried.
  bool isEnumerable(const Result &Unknown) const;

  /// Calls \p Then under each outcome of \p Blocker, until that returns false.
  bool branch(NodeId Blocker, llvm::function_ref<bool()> Then);
  bool hasGuessed() const;

  /// Simplifies \p Roots under the assumptions. Returns what those say of the results'
  /// variables and of \p Watched, and the guesses.
  Term residuals(llvm::ArrayRef<NodeId> Roots, llvm::ArrayRef<NodeId> Watched,
                 std::vector<Term> &Simplified);

private:
  struct Node {
    Result Now;
    NodeId Operands[3] = {};
    Op Operator;
    /// Of the first operand and of the result. Zero if the value is a term.
    uint8_t OperandWidth = 0, Width = 0;
    bool IsBool = false;
  };
  struct Assumption {
    NodeId Subject;
    /// If the subject is a variable, its values. Otherwise it is a test that was guessed.
    std::optional<ValueSet> Values;
    /// The level of the variable's previous assumption, or zero.
    uint32_t Previous = 0;
  };
  /// That a variable lies on an arc.
  struct Comparison {
    NodeId Variable;
    std::optional<Arc> Range;
  };

  const Result &compute(NodeId Id);
  Result computeOperator(NodeId Id);
  Result computeTest(NodeId Id, Result Unknown);
  std::optional<Word> applyToWords(const Node &Applied, NodeId Id) const;
  Term applyToTerms(NodeId Id);
  std::optional<Comparison> comparisonAt(NodeId Test);
  ValueSet valuesOf(NodeId Variable) const;
  void fix(NodeId Id, Word Value) { Nodes[Id].Now = {Value, Stamps[Level], Level, Status::Known}; }
  bool assume(Assumption New, Word Outcome, llvm::function_ref<bool()> Then);
  Term residual(NodeId Id);
  Term rebuilt(NodeId Id);

  /// Level zero is for constants, and level one for the assigned values.
  static constexpr uint32_t BaseLevel = 1;

  std::vector<Node> Nodes;
  // These are indexed like the nodes.
  std::vector<Term> Terms;
  std::vector<uint32_t> Depths;
  /// The level of a variable's latest assumption, or zero.
  std::vector<uint32_t> Narrowed;

  llvm::DenseMap<Term, NodeId> Numbers;
  std::vector<Assumption> Trail;
  /// For each level, a number that no earlier assumption has had.
  std::vector<uint64_t> Stamps = {1, 2};
  uint64_t LastStamp = 2, Work = 0;
  uint32_t Level = BaseLevel;
  llvm::SmallDenseMap<NodeId, Term, 32> Residuals;
};

} // namespace vouch::cegar
