#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Model/Value.h"

namespace vouch {

/// The values that the running procedure can see.
struct Valuation {
  Variables Globals;
  Variables Locals;
};

/// Evaluates the terms of one step of a CFA over values that may be symbolic. Constants propagate,
/// and what a constant condition makes irrelevant is never looked at.
class StepEvaluator {
public:
  explicit StepEvaluator(const Cfa &Automaton);

  Valuation start() const;
  /// Starts a step. \p Before and \p InputValue must last until the next one starts.
  void begin(const Valuation &Before, llvm::function_ref<Value(Term Input)> InputValue);
  const Value &valueOf(Term T);
  Term termOf(Term T) { return valueOf(T).term(T.sort()); }

  /// The new values of \p Along's updates, followed by the arguments of its call.
  using Effects = llvm::SmallVector<Value, 8>;
  Effects effectsOf(const Edge &Along);
  /// Makes the updates. If the edge calls, \p State gets the callee's locals, and the caller's are
  /// returned.
  Variables apply(const Edge &Along, Effects New, Valuation &State) const;
  /// Turns \p State, at the exit of \p Made's callee, back into the caller's.
  void finishCall(const Call &Made, Variables CallerLocals, Valuation &State) const;

  /// The index of a local or global among its kind.
  uint32_t slotOf(Term Variable) const { return Nodes[Variable.id()].Slot; }
  /// The terms evaluated so far.
  uint64_t work() const { return Work; }

private:
  enum class Role : uint8_t { Other, Global, Local, Input };
  struct Node {
    Value Result;
    uint32_t Step = 0;
    uint32_t Slot : 30 = 0;
    Role Is : 2 = Role::Other;
  };

  void assign(Term Variable, Value New, Valuation &State) const;
  bool isDone(Term T) const { return T.isConstant() || Nodes[T.id()].Step == Step; }
  Value known(Term T) const { return T.isConstant() ? Value(T) : Nodes[T.id()].Result; }
  Term knownTerm(Term T) const { return T.isConstant() ? T : Nodes[T.id()].Result.term(T.sort()); }
  Index partsOf(Term Whole);
  Index knownIndex(Term Whole);
  Term missingOperand(Term T);
  Value compute(Term T);

  const Cfa &Automaton;
  /// By term id.
  std::vector<Node> Nodes;
  llvm::DenseMap<Term, Index> Parts;
  std::vector<Term> Stack;
  ArrayAccess Arrays;
  const Valuation *Before = nullptr;
  llvm::function_ref<Value(Term)> InputValue;
  uint32_t Step = 0;
  uint64_t Work = 0;
};

} // namespace vouch
