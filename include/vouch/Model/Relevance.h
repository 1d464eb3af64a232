#pragma once
#include "vouch/Model/Cfa.h"
#include <llvm/ADT/DenseSet.h>

namespace vouch {

/// Finds the variables whose values can affect control flow or a wanted check. Locals are told
/// apart by location; a global matters everywhere or nowhere.
class Relevance {
public:
  Relevance(const Cfa &Automaton, llvm::function_ref<bool(CheckId)> Wanted);

  /// Whether the value that \p Variable has on arrival at \p At matters.
  bool isLive(LocationId At, Term Variable) const {
    return Live.contains({At, Variable}) || (Used.contains(Variable) && Globals.contains(Variable));
  }
  /// Whether a variable or an input matters anywhere.
  bool isUsed(Term Variable) const { return Used.contains(Variable); }

private:
  llvm::DenseSet<std::pair<LocationId, Term>> Live;
  llvm::DenseSet<Term> Used, Globals;
};

} // namespace vouch
