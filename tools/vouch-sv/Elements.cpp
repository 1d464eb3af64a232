#include "Elements.h"
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace vouch::sv {
namespace {

/// Yosys works some code out on constants, and a switch is none. The statements of a function count
/// as part of the element that calls it.
bool needsConstants(const SyntaxNode &Node) {
  return findAbove(Node, [](const SyntaxNode &Each) {
    return llvm::is_contained({SyntaxKind::InitialBlock, SyntaxKind::FinalBlock,
                               SyntaxKind::FunctionDeclaration, SyntaxKind::LoopStatement,
                               SyntaxKind::DoWhileStatement, SyntaxKind::ActionBlock},
                              Each.kind);
  });
}

/// Yosys finds an asynchronous reset by the form of the conditions that test the block's edges.
bool testsEdge(const ConditionalStatementSyntax &Statement) {
  const SyntaxNode *Procedure = findAbove(Statement, isProcedure);
  Names Tested = namesIn(*Statement.predicate);
  return Procedure && findBelow(*Procedure, [&](const SyntaxNode &Each) {
           const auto *Event = Each.as_if<SignalEventExpressionSyntax>();
           return Event && Event->edge && overlap(Tested, namesIn(*Event));
         });
}

/// A pattern or a stream takes its type from the assignment, and so cannot be an operand.
bool isOperand(const SyntaxNode &Expression) {
  return !findBelow(Expression, [](const SyntaxNode &Each) {
    return llvm::is_contained(
        {SyntaxKind::AssignmentPatternExpression, SyntaxKind::StreamingConcatenationExpression},
        Each.kind);
  });
}

/// The number of unpacked dimensions of each array that is declared in \p Module.
std::map<std::string_view, size_t> findArrays(const SyntaxNode &Module) {
  std::map<std::string_view, size_t> Arrays;
  findBelow(Module, [&](const SyntaxNode &Each) {
    if (const auto *Declared = Each.as_if<DeclaratorSyntax>())
      if (!Declared->dimensions.empty())
        Arrays[Declared->name.valueText()] = Declared->dimensions.size();
    return false;
  });
  return Arrays;
}

/// Whether \p Target is a word, and not several words of one of \p Arrays.
bool isWord(const SyntaxNode &Target, const std::map<std::string_view, size_t> &Arrays) {
  auto Array = Arrays.find(Target.getFirstToken().valueText());
  if (Array == Arrays.end() || Target.kind == SyntaxKind::ScopedName)
    return true;
  const auto *Indexed = Target.as_if<IdentifierSelectNameSyntax>();
  if (!Indexed || Indexed->selectors.size() < Array->second)
    return false;
  const SelectorSyntax *Last = Indexed->selectors[Array->second - 1]->selector;
  return Last && Last->kind == SyntaxKind::BitSelect;
}

/// The expression that \p Node gives and what it assigns that to, if \p Node is an element.
std::pair<const SyntaxNode *, const SyntaxNode *> partsOf(const SyntaxNode &Node) {
  if (const auto *If = Node.as_if<ConditionalStatementSyntax>())
    return {testsEdge(*If) ? nullptr : If->predicate.get(), nullptr};
  if (const auto *Net = Node.as_if<DeclaratorSyntax>();
      Net && Net->initializer && Node.parent->kind == SyntaxKind::NetDeclaration)
    return {Net->initializer->expr.get(), Net};
  const auto *Assignment = Node.as_if<BinaryExpressionSyntax>();
  if (!Assignment ||
      !llvm::is_contained(
          {SyntaxKind::AssignmentExpression, SyntaxKind::NonblockingAssignmentExpression},
          Node.kind) ||
      !llvm::is_contained({SyntaxKind::ExpressionStatement, SyntaxKind::ContinuousAssign},
                          Node.parent->kind))
    return {};
  const auto *Delayed = Assignment->right->as_if<TimingControlExpressionSyntax>();
  return {Delayed ? Delayed->expr.get() : Assignment->right.get(), Assignment->left.get()};
}

} // namespace

std::string Elements::declareSwitches(const SyntaxNode &Module, const Printer &Source) {
  std::string Text;
  auto Arrays = findArrays(Module);
  findBelow(Module, [&](const SyntaxNode &Each) {
    auto [Output, Target] = partsOf(Each);
    if (!Output || needsConstants(Each) || !isOperand(Target ? Each : *Output) ||
        (Target && !isWord(*Target, Arrays)))
      return false;
    auto [Known, IsNew] = Outputs.try_emplace(Output, Marked{Found.size(), Target});
    if (IsNew)
      Found.push_back({Source.placeOf(Each), Target ? "assignment" : "condition"});
    Text += fmt::format(" (* anyseq *) wire __vouch_switch_{};", Known->second.Number);
    return false;
  });
  return Text;
}

/// The free operand is signed and as wide as the target, so that it changes neither the sign nor
/// the width at which the user's own is evaluated. Yosys's own reader needs the braces around a
/// part-select.
std::string Elements::freed(const SyntaxNode &Output, Printer &Source) {
  auto [Number, Target] = Outputs.at(&Output);
  Current = &Output;
  std::string Own = Source.print(Output);
  Current = nullptr;
  if (!Target)
    return fmt::format("(__vouch_switch_{} ? 1'bx : !(!({})))", Number, Own);
  std::string Name = Target->kind == SyntaxKind::Declarator
                         ? std::string(Target->getFirstToken().rawText())
                         : Source.print(*Target);
  return fmt::format("(__vouch_switch_{} ? $signed({{$bits({{{} }}){{1'bx}}}}) : ({}))", Number,
                     Name, Own);
}

} // namespace vouch::sv
