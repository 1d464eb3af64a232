// Turns the terms of a step back into code with branches.
//
// An arm of an `Ite`, or the second operand of an `And`, is needed only under a condition. These
// conditions form a tree of regions, and each term goes into the deepest region that holds all its
// uses. Choices on the same condition share their regions, so the branches of the source program
// reappear. Regions with too little in them to pay for a branch are merged into their parents.
#pragma once
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch::machine {

/// Negations are never scheduled: whatever uses one reads its operand.
inline Term withoutNot(Term T) { return T.op() == Op::Not ? T[0] : T; }

/// A term that the step needs if `When`, which is true or itself needed, holds.
struct Demand {
  Term Value;
  Term When;
};

struct Action {
  enum class Type : uint8_t {
    /// Compute `Node` from its operands.
    Compute,
    /// `Node`, a choice, has the value `Source` here.
    Copy,
    /// What follows, up to the matching `Leave`, runs only if `Node` has the value `Holds`.
    Enter,
    Leave
  };
  Type Kind;
  bool Holds = false;
  Term Node, Source;
};

struct Schedule {
  std::vector<Action> Actions;
  /// For a term that is used only as an arm, the choice whose registers it may be computed into.
  TermMap Destinations;
};

/// The terms that the code for a term reads. For `Ite` and `And` they are its operands.
using OperandLister = llvm::function_ref<llvm::SmallVector<Term, 4>(Term)>;

/// \p CostOf counts simple instructions.
Schedule schedule(llvm::ArrayRef<Demand> Demands, OperandLister OperandsOf,
                  llvm::function_ref<unsigned(Term)> CostOf);

} // namespace vouch::machine
