#pragma once
#include "vouch/Term/Rules.h"
#include <z3.h>

namespace vouch {

/// Carries terms to Z3 and values back. A process has one, whose context all its solvers share.
class Z3Translator {
public:
  static Z3Translator &instance();

  Z3_context context() const { return Context; }
  Z3_ast translate(Term T);
  /// Translates \p A as it stands, without the rewriter's help unless it is a float operator.
  Z3_ast translate(const Application &A);
  /// The value of \p Variable in \p Model. Null if it is none of ours, such as an irrational
  /// number.
  Term valueIn(Z3_model Model, Term Variable);

private:
  Z3Translator();
  Z3_sort translate(Sort Type);
  Z3_ast translateLeaf(Term T);
  Z3_ast translateOverflowTest(const Application &A, Z3_ast X, Z3_ast Y);
  Z3_ast translateSplice(const Application &A, llvm::ArrayRef<Z3_ast> Operands);
  Z3_ast lambda(Z3_ast Index, Z3_ast Body);

  Sort sortOf(Z3_sort Type);
  /// \p Index stands for the variable of the enclosing lambda or function.
  Term readValue(Z3_model Model, Z3_ast Value, Term Index);
  Term readFunction(Z3_model Model, Z3_ast Array);

  Z3_context Context;
  llvm::DenseMap<Term, Z3_ast> Translations;
};

} // namespace vouch
