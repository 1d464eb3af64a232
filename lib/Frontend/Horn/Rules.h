// Horn clauses as a file states them.
#pragma once
#include "vouch/Support/Diagnostic.h"
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch::horn {

struct Relation {
  std::string Name;
  SourcePosition Position;
  /// One variable for each argument.
  std::vector<Term> Parameters;
};

struct Atom {
  size_t Relation = 0;
  std::vector<Term> Arguments;
};

/// For all values of its variables, Body & Constraint => Head.
struct Rule {
  SourcePosition Position;
  std::vector<Atom> Body;
  Term Constraint;
  /// A query has none.
  std::optional<Atom> Head;
};

struct RuleSet {
  std::vector<Relation> Relations;
  std::vector<Rule> Rules;
};

llvm::Expected<RuleSet> readRules(const std::string &File, llvm::StringRef Text);

/// Solves the equations in the constraint for variables that are not \p Fixed, and substitutes the
/// solutions. A step then computes its successor where it can, and need not guess it.
void solveEquations(Rule &Each, const llvm::DenseSet<Term> &Fixed);

} // namespace vouch::horn
