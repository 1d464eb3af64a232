#pragma once
#include "Printer.h"
#include <llvm/Support/JSON.h>

namespace vouch::sv {

/// Splits an assertion into the expressions that Yosys computes, and a tree of temporal operators
/// over them. Named sequences and properties are expanded.
///
/// The expressions are fields of one word: conditions take a bit, and counts 32 bits. In the tree
/// a field is its lowest bit's index, and any other node is `[operator, operands...]`, where the
/// operator is the language's own keyword. A range is two operands, of which null is `$`.
class PropertyReader {
public:
  explicit PropertyReader(Printer &Text) : Text(Text) {}

  /// Adds the default disable condition, and notes the default clock, where they apply.
  llvm::json::Value readAssertion(const PropertySpecSyntax &Property, bool IsInClockedBlock);
  llvm::json::Value readCondition(const SyntaxNode &Expression,
                                  const Bindings *Arguments = nullptr);

  /// The fields as the operands of a concatenation, above one more bit that the caller adds.
  const std::string &fields() const { return Fields; }
  /// The event that all of the property is clocked by. Empty for every step.
  const std::string &clock() const { return Clock; }
  /// Whether that event is the first that \p Control waits for.
  bool isClockOf(const TimingControlSyntax &Control) const;
  /// The names that the conditions read.
  const Names &names() const { return Read; }

private:
  using Tree = llvm::json::Value;
  using Node = llvm::json::Array;

  Tree field(const std::string &Expression, unsigned Width);
  Tree count(const SyntaxNode &Expression, const Bindings *Arguments);
  Tree count(unsigned Value);
  void addRange(Node &To, const SelectorSyntax *Range, unsigned Least, const Bindings *Arguments);
  void noteClock(const SyntaxNode &Event, const Bindings *Arguments);
  Tree reject(const SyntaxNode &At, std::string Form);

  Tree read(const SyntaxNode &Wrapped, const Bindings *Arguments);
  Tree readExpression(const SyntaxNode &Expression, const Bindings *Arguments);
  Tree readUse(const SyntaxNode &Declaration, const ArgumentListSyntax *Actuals,
               const Bindings *Arguments);
  Tree readDelays(const DelayedSequenceExprSyntax &Sequence, const Bindings *Arguments);
  Tree readCase(const CasePropertyExprSyntax &Case, const Bindings *Arguments);
  Tree repeated(Tree Sequence, const SequenceRepetitionSyntax *Times, const Bindings *Arguments);

  Printer &Text;
  std::string Fields, Clock;
  unsigned NextBit = 1;
  std::map<std::string, unsigned> Known;
  Names Read;
  /// The named properties that are being expanded, and how many have been.
  unsigned Depth = 0, Uses = 0;
  bool HasLeadingClock = false;
};

} // namespace vouch::sv
