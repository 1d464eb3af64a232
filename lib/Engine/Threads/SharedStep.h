// Evaluates one step of one thread, and finds which scalars and elements it reads and writes.
#pragma once
#include "Events.h"
#include "vouch/Model/Value.h"

namespace vouch::threads {

/// Evaluates only the side that \p Condition leaves possible.
Effect chooseEffect(Term Condition, llvm::function_ref<Effect()> Then,
                    llvm::function_ref<Effect()> Else);

/// Pushes a read through the stores, splices and choices of an array term.
class ElementReader {
public:
  ElementReader(std::function<Term(Term)> Scalar, std::function<Effect(Term, Term)> Leaf)
      : Scalar(std::move(Scalar)), Leaf(std::move(Leaf)) {}

  Effect read(Term Array, Term At);

private:
  Effect compute(Term Array, Term At);

  /// Evaluates an operand that is no array, and reads an array that is not made of others.
  std::function<Term(Term)> Scalar;
  std::function<Effect(Term Array, Term At)> Leaf;
  llvm::DenseMap<std::pair<Term, Term>, Effect> Known;
};

/// Where a step gets the values of its variables.
class StepContext {
public:
  virtual ~StepContext() = default;
  /// \p At is null for a scalar.
  virtual Term read(Term Variable, Term At) = 0;
  /// All of an array at once.
  virtual Term readWhole(Term Variable) = 0;
  /// What stands for the result of an operation.
  virtual Term approximate(Term Exact) = 0;
};

class SharedStep {
public:
  explicit SharedStep(StepContext &Context);
  SharedStep(const SharedStep &) = delete;

  Term valueOf(Term Scalar);
  /// What assigning \p New does to \p Variable. Keeping the old value is not a write, nor a read.
  /// The value for an array is as in `Events::Write`.
  Effect assignment(Term Variable, Term New);

private:
  Term compute(Term Scalar);
  /// Leaves \p Kept as it is, unless that is null.
  Term arrayOf(Term Array, Term Kept);

  StepContext &Context;
  ElementReader Elements;
  TermMap Values;
  llvm::DenseMap<std::pair<Term, Term>, Effect> Assignments;
};

/// The value of \p Variable after the write \p Made, if it was \p Old.
Value applyWrite(Term Variable, Effect Made, const Value &Old, ArrayAccess &Arrays);

} // namespace vouch::threads
