// Traversals of term graphs. None recurses, because graphs get millions of nodes deep.
#pragma once
#include "vouch/Term/Term.h"
#include <llvm/ADT/DenseSet.h>
#include <vector>

namespace vouch {

/// Calls \p Visit on each node under \p Root for which \p IsDone is false, operands first.
/// \p Visit must make \p IsDone true of its node.
template <typename Done, typename Visitor> void walk(Term Root, Done IsDone, Visitor Visit) {
  if (IsDone(Root))
    return;
  llvm::SmallVector<std::pair<Term, unsigned>, 32> Stack = {{Root, 0}};
  while (!Stack.empty()) {
    auto &[Top, Next] = Stack.back();
    if (Next == Top.operands().size()) {
      Term Finished = Top;
      Stack.pop_back();
      Visit(Finished);
    } else if (Term Operand = Top[Next++]; !IsDone(Operand)) {
      Stack.emplace_back(Operand, 0);
    }
  }
}

/// Each node under \p Roots once, operands first.
std::vector<Term> topologicalOrder(llvm::ArrayRef<Term> Roots);

/// The free variables of \p Roots, in order of first occurrence.
std::vector<Term> freeVariables(llvm::ArrayRef<Term> Roots);

/// The leaves of the tree of `And`s at \p Formula, each once. `true` has none.
std::vector<Term> conjuncts(Term Formula);

/// Replaces terms simultaneously and rewrites the result. Work is shared between calls. A branch
/// of an `Ite` or an operand of an `And` that a constant makes irrelevant is not visited.
class Substitution {
public:
  Substitution() = default;
  explicit Substitution(TermMap Replacements) : Results(std::move(Replacements)) {}

  /// \p From must not have been visited yet.
  void bind(Term From, Term To) { Results[From] = To; }
  Term operator()(Term T);

private:
  TermMap Results;
};

/// Replaces each of \p From by the term at its position in \p To.
inline Substitution substitutionOf(llvm::ArrayRef<Term> From, llvm::ArrayRef<Term> To) {
  Substitution Result;
  for (auto [Old, New] : llvm::zip_equal(From, To))
    Result.bind(Old, New);
  return Result;
}

} // namespace vouch
