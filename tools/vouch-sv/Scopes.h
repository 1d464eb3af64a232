// Questions about where a piece of syntax stands.
#pragma once
#include <llvm/ADT/STLFunctionalExtras.h>
#include <set>
#include <slang/syntax/AllSyntax.h>

namespace vouch::sv {

using namespace slang::syntax;
using NodeTest = llvm::function_ref<bool(const SyntaxNode &)>;

/// The nearest node above \p Node that passes \p Test, if any.
const SyntaxNode *findAbove(const SyntaxNode &Node, NodeTest Test);
/// The first node at or below \p Node that passes \p Test, if any.
const SyntaxNode *findBelow(const SyntaxNode &Node, NodeTest Test);
/// The first member that passes \p Test in the innermost scope around \p Node that has one.
const SyntaxNode *findInScope(const SyntaxNode &Node, NodeTest Test);

/// The declaration of the sequence or property that \p Name stands for, if it does.
const SyntaxNode *findNamedProperty(const SyntaxNode &Name);
/// The event of the clocking block called \p Name, or of the default one if that is empty.
const EventExpressionSyntax *findClocking(const SyntaxNode &From, std::string_view Name);

using Names = std::set<std::string_view>;
/// The names that occur in \p Node, or are declared in it.
Names namesIn(const SyntaxNode &Node);
Names namesDeclaredIn(const SyntaxNode &Node);
/// The variables that the statements of \p Procedure up to \p Last may give blocking assignments.
Names namesAssignedIn(const SyntaxNode &Procedure, const SyntaxNode &Last);
/// Whether \p Name is that of a net, variable or port where \p From stands.
bool isSignal(const SyntaxNode &From, std::string_view Name);

bool overlap(const Names &One, const Names &Other);

bool isProcedure(const SyntaxNode &Node);
bool isAssertion(const SyntaxNode &Node);
/// Whether \p Node assigns, or calls a task that might. The header of a `for` loop does not count.
bool hasEffect(const SyntaxNode &Node);
/// The name of the system function or task that \p Node calls, or empty.
std::string_view systemCallOf(const SyntaxNode &Node);
/// Looks through parentheses and the nodes that only pass an expression off as a property.
const SyntaxNode &unwrap(const SyntaxNode &Node);

} // namespace vouch::sv
