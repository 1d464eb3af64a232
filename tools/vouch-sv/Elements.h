#pragma once
#include "Printer.h"

namespace vouch::sv {

/// The assignments and conditions of a design, for inductive validity cores. Element N has the free
/// wire `__vouch_switch_N`, and gives `x`, which the importer reads as any value, while that is 1.
class Elements {
public:
  /// Finds the elements of \p Module, and gives the declarations of their wires.
  std::string declareSwitches(const SyntaxNode &Module, const Printer &Source);

  /// Whether \p Node is the expression that an element gives.
  bool has(const SyntaxNode &Node) const { return &Node != Current && Outputs.contains(&Node); }
  /// That expression behind its multiplexer.
  std::string freed(const SyntaxNode &Output, Printer &Source);

  std::vector<Remark> Found;

private:
  struct Marked {
    size_t Number;
    /// What is assigned: an expression, or the declarator of a net. Null for a condition.
    const SyntaxNode *Target;
  };
  std::map<const SyntaxNode *, Marked> Outputs;
  const SyntaxNode *Current = nullptr;
};

} // namespace vouch::sv
