#pragma once
#include "Elaborate.h"
#include <llvm/Support/JSON.h>

namespace vouch::sv {

/// A design in which each assertion has become a probe: `$display("vouch INDEX %b", {fields})`.
/// Yosys makes a cell of each, which carries the fields, the clock and the enabling condition.
struct Rewritten {
  struct Assertion {
    /// `assert`, `assume` or `cover`.
    std::string Kind;
    std::string Label;
    /// The user's own words.
    std::string Source;
    Place Where;
    bool IsConcurrent = false;
    bool IsInitial = false;
    /// As `PropertyReader` describes it.
    llvm::json::Value Tree = nullptr;
    std::optional<Remark> Unsupported;
    /// The least number of probes that must arrive.
    unsigned Required = 0;
  };

  std::string Text;
  std::vector<Assertion> Assertions;
  std::vector<Remark> Warnings;
  /// If they are marked, each with its kind as the text. See Elements.h.
  std::vector<Remark> Elements;
  /// A form outside the assertions that has no model.
  std::optional<Remark> Unsupported;
  bool HasBind = false;
};

Rewritten rewrite(const slang::syntax::SyntaxTree &Tree, const Elaboration &Facts,
                  const Request &Design);

} // namespace vouch::sv
