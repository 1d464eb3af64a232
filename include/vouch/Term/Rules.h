// The rewriter's rules by name, so that tests can watch each one fire and have a solver prove it.
#pragma once
#include "vouch/Term/Term.h"
#include <functional>

namespace vouch {

enum class Rule : uint8_t {
#define VOUCH_RULE(Name) Name,
#include "vouch/Term/Rules.def"
};

/// An operator with its operands, before it is rewritten.
struct Application {
  Op Operator;
  Sort Type;
  llvm::ArrayRef<Term> Operands;
  unsigned Parameter = 0;

  static Application of(Term T) { return {T.op(), T.sort(), T.operands(), T.parameter()}; }
  Term operator[](unsigned Index) const { return Operands[Index]; }
  unsigned width() const { return Type.width(); }
};

/// Has \p Observer told of each rewrite from now on, with its result. It must not build terms.
void observeRewrites(std::function<void(Rule, const Application &, Term)> Observer);

} // namespace vouch
