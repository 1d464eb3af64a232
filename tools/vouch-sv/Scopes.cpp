#include "Scopes.h"
#include <llvm/ADT/STLExtras.h>

namespace vouch::sv {
namespace {

using slang::parsing::TokenKind;

const SyntaxNode *findMember(const SyntaxNode &Scope, NodeTest Test) {
  for (size_t Index = 0; Index < Scope.getChildCount(); ++Index) {
    const SyntaxNode *Child = Scope.childNode(Index);
    if (!Child)
      continue;
    if (Test(*Child))
      return Child;
    if (Child->kind == SyntaxKind::GenerateRegion || Child->kind == SyntaxKind::ModuleHeader)
      if (const SyntaxNode *Found = findMember(*Child, Test))
        return Found;
  }
  return nullptr;
}

bool declaresProperty(const SyntaxNode &Member, std::string_view Name) {
  if (const auto *Property = Member.as_if<PropertyDeclarationSyntax>())
    return Property->name.valueText() == Name;
  const auto *Sequence = Member.as_if<SequenceDeclarationSyntax>();
  return Sequence && Sequence->name.valueText() == Name;
}

bool declaresSignal(const SyntaxNode &Member, std::string_view Name) {
  return llvm::is_contained({SyntaxKind::DataDeclaration, SyntaxKind::NetDeclaration,
                             SyntaxKind::PortDeclaration, SyntaxKind::AnsiPortList},
                            Member.kind) &&
         namesDeclaredIn(Member).contains(Name);
}

/// The first word of each node at or below \p Node that passes \p Test.
Names firstWords(const SyntaxNode &Node, NodeTest Test) {
  Names Found;
  findBelow(Node, [&](const SyntaxNode &Each) {
    if (Test(Each))
      Found.insert(Each.getFirstToken().valueText());
    return false;
  });
  return Found;
}

const SyntaxNode *findInPackage(const SyntaxNode &From, std::string_view Package,
                                std::string_view Name) {
  const SyntaxNode *Scope = findInScope(From, [&](const SyntaxNode &Member) {
    return Member.kind == SyntaxKind::PackageDeclaration &&
           Member.as<ModuleDeclarationSyntax>().header->name.valueText() == Package;
  });
  if (!Scope)
    return nullptr;
  return findMember(*Scope, [&](const SyntaxNode &Each) { return declaresProperty(Each, Name); });
}

} // namespace

const SyntaxNode *findAbove(const SyntaxNode &Node, NodeTest Test) {
  const SyntaxNode *Each = Node.parent;
  while (Each && !Test(*Each))
    Each = Each->parent;
  return Each;
}

const SyntaxNode *findBelow(const SyntaxNode &Node, NodeTest Test) {
  if (Test(Node))
    return &Node;
  for (size_t Index = 0; Index < Node.getChildCount(); ++Index)
    if (const SyntaxNode *Child = Node.childNode(Index))
      if (const SyntaxNode *Found = findBelow(*Child, Test))
        return Found;
  return nullptr;
}

const SyntaxNode *findInScope(const SyntaxNode &Node, NodeTest Test) {
  const SyntaxNode *Found = nullptr;
  findAbove(Node, [&](const SyntaxNode &Scope) { return Found = findMember(Scope, Test); });
  return Found;
}

const SyntaxNode *findNamedProperty(const SyntaxNode &Name) {
  if (const auto *Scoped = Name.as_if<ScopedNameSyntax>();
      Scoped && Scoped->separator.kind == TokenKind::DoubleColon)
    return findInPackage(Name, Scoped->left->getFirstToken().valueText(),
                         Scoped->right->getFirstToken().valueText());
  if (Name.kind != SyntaxKind::IdentifierName)
    return nullptr;
  std::string_view Wanted = Name.getFirstToken().valueText();
  const SyntaxNode *Own = findInScope(Name, [&](const SyntaxNode &Member) {
    return declaresSignal(Member, Wanted) || declaresProperty(Member, Wanted);
  });
  if (Own)
    return declaresProperty(*Own, Wanted) ? Own : nullptr;

  const SyntaxNode *Imported = nullptr;
  findInScope(Name, [&](const SyntaxNode &Member) {
    if (const auto *Import = Member.as_if<PackageImportDeclarationSyntax>())
      for (const PackageImportItemSyntax *Item : Import->items)
        if (!Imported && (Item->item.kind == TokenKind::Star || Item->item.valueText() == Wanted))
          Imported = findInPackage(Name, Item->package.valueText(), Wanted);
    return Imported != nullptr;
  });
  return Imported;
}

const EventExpressionSyntax *findClocking(const SyntaxNode &From, std::string_view Name) {
  const SyntaxNode *Found = findInScope(From, [&](const SyntaxNode &Member) {
    const auto *Block = Member.as_if<ClockingDeclarationSyntax>();
    if (!Name.empty())
      return Block && Block->blockName.valueText() == Name;
    return Block ? Block->globalOrDefault.kind == TokenKind::DefaultKeyword
                 : Member.kind == SyntaxKind::DefaultClockingReference;
  });
  if (!Found)
    return nullptr;
  if (const auto *Reference = Found->as_if<DefaultClockingReferenceSyntax>())
    return findClocking(*Reference, Reference->name.valueText());
  return Found->as<ClockingDeclarationSyntax>().event;
}

Names namesIn(const SyntaxNode &Node) {
  return firstWords(Node, [](const SyntaxNode &Each) { return NameSyntax::isKind(Each.kind); });
}

Names namesDeclaredIn(const SyntaxNode &Node) {
  return firstWords(Node,
                    [](const SyntaxNode &Each) { return Each.kind == SyntaxKind::Declarator; });
}

Names namesAssignedIn(const SyntaxNode &Procedure, const SyntaxNode &Last) {
  Names Assigned;
  findBelow(Procedure, [&](const SyntaxNode &Each) {
    const auto *Step = Each.as_if<ExpressionStatementSyntax>();
    if (!Step || Step->expr->kind == SyntaxKind::NonblockingAssignmentExpression ||
        !hasEffect(*Step))
      return false;
    if (Step->sourceRange().start() > Last.sourceRange().end())
      return true;
    const auto *Assignment = Step->expr->as_if<BinaryExpressionSyntax>();
    Assigned.merge(
        firstWords(Assignment ? *Assignment->left : *Step->expr, [](const SyntaxNode &Part) {
          auto IsIndex = [](const SyntaxNode &Above) { return SelectorSyntax::isKind(Above.kind); };
          return NameSyntax::isKind(Part.kind) && !findAbove(Part, IsIndex);
        }));
    return false;
  });
  return Assigned;
}

bool isSignal(const SyntaxNode &From, std::string_view Name) {
  return findInScope(From, [&](const SyntaxNode &Member) { return declaresSignal(Member, Name); });
}

bool overlap(const Names &One, const Names &Other) {
  return llvm::any_of(One, [&](std::string_view Name) { return Other.contains(Name); });
}

bool isProcedure(const SyntaxNode &Node) {
  return ProceduralBlockSyntax::isKind(Node.kind) || FunctionDeclarationSyntax::isKind(Node.kind);
}

bool isAssertion(const SyntaxNode &Node) {
  return ImmediateAssertionStatementSyntax::isKind(Node.kind) ||
         ConcurrentAssertionStatementSyntax::isKind(Node.kind);
}

bool hasEffect(const SyntaxNode &Node) {
  return findBelow(Node, [](const SyntaxNode &Each) {
    const auto *Statement = Each.as_if<ExpressionStatementSyntax>();
    if (!Statement)
      return false;
    std::string_view Task = systemCallOf(*Statement->expr);
    return Task.empty() || Task.starts_with("$readmem");
  });
}

std::string_view systemCallOf(const SyntaxNode &Node) {
  const auto *Call = Node.as_if<InvocationExpressionSyntax>();
  const auto *Name = (Call ? *Call->left : Node).as_if<SystemNameSyntax>();
  return Name ? Name->systemIdentifier.valueText() : "";
}

const SyntaxNode &unwrap(const SyntaxNode &Node) {
  if (const auto *Each = Node.as_if<SimplePropertyExprSyntax>())
    return unwrap(*Each->expr);
  if (const auto *Each = Node.as_if<ParenthesizedExpressionSyntax>())
    return unwrap(*Each->expression);
  if (const auto *Each = Node.as_if<ParenthesizedEventExpressionSyntax>())
    return unwrap(*Each->expr);
  if (const auto *Each = Node.as_if<SimpleSequenceExprSyntax>(); Each && !Each->repetition)
    return unwrap(*Each->expr);
  if (const auto *Each = Node.as_if<ParenthesizedPropertyExprSyntax>(); Each && !Each->matchList)
    return unwrap(*Each->expr);
  if (const auto *Each = Node.as_if<ParenthesizedSequenceExprSyntax>();
      Each && !Each->matchList && !Each->repetition)
    return unwrap(*Each->expr);
  return Node;
}

} // namespace vouch::sv
