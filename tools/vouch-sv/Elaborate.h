#pragma once
#include "Flatten.h"
#include <map>
#include <memory>

namespace slang::syntax {
class SyntaxNode;
class SyntaxTree;
} // namespace slang::syntax

namespace vouch::sv {

/// What slang finds when it elaborates a design, by the syntax that it concerns.
struct Elaboration {
  std::string Top;
  /// Mistakes that no reader may let pass.
  std::vector<Remark> Errors;
  /// Other breaches of the standard, which Yosys's own reader may accept.
  std::vector<Remark> Breaches;
  /// Constructs that make the whole design undecidable.
  std::vector<Remark> Unsupported;
  /// The instances of modules and interfaces.
  unsigned Instances = 0;
  /// How often each assertion occurs in them.
  std::map<const slang::syntax::SyntaxNode *, unsigned> Occurrences;
  /// For a call such as `$past(e)`, the value of `e` before the first tick, as a constant
  /// expression. It is empty or absent if a bit is unknown in some instance.
  std::map<const slang::syntax::SyntaxNode *, std::string> EarlyValues;
  /// For the declarator of each parameter that the user sets, its value as a literal.
  std::map<const slang::syntax::SyntaxNode *, std::string> ParameterValues;
};

/// The tree's own errors.
std::vector<Remark> syntaxErrors(slang::syntax::SyntaxTree &Tree);

Elaboration elaborate(const std::shared_ptr<slang::syntax::SyntaxTree> &Tree,
                      const Request &Design);

} // namespace vouch::sv
