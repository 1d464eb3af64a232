#include "Properties.h"
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

using namespace slang::parsing;

namespace vouch::sv {
namespace {

/// Named properties that nest deeper than this are taken to be recursive.
constexpr unsigned MaxDepth = 32;
constexpr unsigned MaxUses = 10'000;
constexpr unsigned CountWidth = 32;

std::string keywordOf(Token Operator) { return std::string(Operator.rawText()); }

/// The tokens of printed text, without blanks and line directives.
std::string squeezed(llvm::StringRef Printed) {
  std::string Result;
  for (llvm::StringRef Line : llvm::split(Printed, '\n'))
    if (!Line.starts_with("`line"))
      Result += Line;
  std::erase(Result, ' ');
  return Result;
}

} // namespace

PropertyReader::Tree PropertyReader::reject(const SyntaxNode &At, std::string Form) {
  Text.reject(At, std::move(Form));
  return nullptr;
}

PropertyReader::Tree PropertyReader::field(const std::string &Expression, unsigned Width) {
  auto [Place, IsNew] = Known.try_emplace(Expression, NextBit);
  if (IsNew) {
    Fields = Expression + ", " + Fields;
    NextBit += Width;
  }
  return Place->second;
}

PropertyReader::Tree PropertyReader::readCondition(const SyntaxNode &Expression,
                                                   const Bindings *Arguments) {
  findBelow(Expression, [&](const SyntaxNode &Each) {
    const auto *Path = Each.as_if<ScopedNameSyntax>();
    if (Each.kind == SyntaxKind::ExpressionOrDist)
      reject(Each, "dist");
    else if (Path && findNamedProperty(*Path->left))
      reject(Each, "the sequence method " + keywordOf(Path->right->getFirstToken()));
    return false;
  });
  Read.merge(namesIn(Expression));
  return field("!(!(" + Text.print(Expression, Arguments) + "))", 1);
}

PropertyReader::Tree PropertyReader::count(const SyntaxNode &Expression,
                                           const Bindings *Arguments) {
  const SyntaxNode &Bare = unwrap(Expression);
  if (Bare.kind == SyntaxKind::WildcardLiteralExpression)
    return nullptr;
  if (const Bindings::Actual *Actual = Bindings::find(Arguments, Bare);
      Actual && unwrap(*Actual->Value).kind == SyntaxKind::WildcardLiteralExpression)
    return nullptr;
  return field(fmt::format("{}'({})", CountWidth, Text.print(Bare, Arguments)), CountWidth);
}

PropertyReader::Tree PropertyReader::count(unsigned Value) {
  return field(fmt::format("{}'d{}", CountWidth, Value), CountWidth);
}

/// Without \p Range, the range is from \p Least on.
void PropertyReader::addRange(Node &To, const SelectorSyntax *Range, unsigned Least,
                              const Bindings *Arguments) {
  const auto *Single = Range ? Range->as_if<BitSelectSyntax>() : nullptr;
  const auto *Pair = Range ? Range->as_if<RangeSelectSyntax>() : nullptr;
  To.push_back(Range ? count(Single ? *Single->expr : *Pair->left, Arguments) : count(Least));
  To.push_back(Range ? count(Single ? *Single->expr : *Pair->right, Arguments) : nullptr);
}

void PropertyReader::noteClock(const SyntaxNode &Wrapped, const Bindings *Arguments) {
  const SyntaxNode &Event = unwrap(Wrapped);
  if (const auto *Control = Event.as_if<EventControlWithExpressionSyntax>())
    return noteClock(*Control->expr, Arguments);
  if (const auto *Control = Event.as_if<EventControlSyntax>())
    return noteClock(*Control->eventName, Arguments);
  if (const Bindings::Actual *Actual = Bindings::find(Arguments, Event))
    return noteClock(*Actual->Value, Actual->Outer);
  if (Event.kind == SyntaxKind::IdentifierName)
    if (const SyntaxNode *Block = findClocking(Event, Event.getFirstToken().valueText()))
      return noteClock(*Block, nullptr);
  const auto *Edge = Event.as_if<SignalEventExpressionSyntax>();
  if (Edge && !Edge->edge && !Edge->iffClause)
    return noteClock(*Edge->expr, Arguments);

  HasLeadingClock |= Fields.empty();
  if (findBelow(Event, [](auto &Each) { return Each.kind == SyntaxKind::IffEventClause; }))
    reject(Event, "a clock with iff");
  if (!Text.Multiclock || systemCallOf(Event) == "$global_clock")
    return;
  if (!Edge || Edge->edge.kind == TokenKind::EdgeKeyword)
    reject(Event, "a clock that is not one edge of one signal");
  std::string Printed = Text.print(Event, Arguments);
  if (!Clock.empty() && squeezed(Clock) != squeezed(Printed))
    reject(Event, "a property with several clocks");
  Clock = Printed;
}

bool PropertyReader::isClockOf(const TimingControlSyntax &Control) const {
  const SyntaxNode *First =
      findBelow(Control, [](auto &Each) { return Each.kind == SyntaxKind::SignalEventExpression; });
  return First && squeezed(Text.print(*First)) == squeezed(Clock);
}

PropertyReader::Tree PropertyReader::readAssertion(const PropertySpecSyntax &Property,
                                                   bool IsInClockedBlock) {
  Tree Whole = read(Property, nullptr);
  if (const SyntaxNode *Default = findClocking(Property, ""); !HasLeadingClock) {
    if (Default && !IsInClockedBlock)
      noteClock(*Default, nullptr);
    else if (!Clock.empty())
      reject(Property, "a property with several clocks");
  }
  const SyntaxNode *Default = findInScope(Property, [](const SyntaxNode &Member) {
    return Member.kind == SyntaxKind::DefaultDisableDeclaration;
  });
  if (!Default || (Whole.getAsArray() && Whole.getAsArray()->front() == "disable"))
    return Whole;
  Tree Condition = readCondition(*Default->as<DefaultDisableDeclarationSyntax>().expr);
  return Node{"disable", std::move(Condition), std::move(Whole)};
}

PropertyReader::Tree PropertyReader::repeated(Tree Sequence, const SequenceRepetitionSyntax *Times,
                                              const Bindings *Arguments) {
  if (!Times)
    return Sequence;
  bool IsPlus = Times->op.kind == TokenKind::Plus;
  Node Result{"[" + (IsPlus ? "*" : keywordOf(Times->op)), std::move(Sequence)};
  addRange(Result, Times->selector, IsPlus, Arguments);
  return Result;
}

PropertyReader::Tree PropertyReader::readDelays(const DelayedSequenceExprSyntax &Sequence,
                                                const Bindings *Arguments) {
  Tree Left = Sequence.first ? read(*Sequence.first, Arguments) : nullptr;
  for (const DelayedSequenceElementSyntax *Each : Sequence.elements) {
    Node Joined{"##", std::move(Left), read(*Each->expr, Arguments)};
    if (Each->delayVal) {
      Joined.push_back(count(*Each->delayVal, Arguments));
      Joined.push_back(Tree(Joined.back()));
    } else {
      addRange(Joined, Each->range, Each->op.kind == TokenKind::Plus, Arguments);
    }
    Left = std::move(Joined);
  }
  return Left;
}

PropertyReader::Tree PropertyReader::readCase(const CasePropertyExprSyntax &Case,
                                              const Bindings *Arguments) {
  Tree Rest = nullptr;
  for (const PropertyCaseItemSyntax *Item : Case.items)
    if (const auto *Default = Item->as_if<DefaultPropertyCaseItemSyntax>())
      Rest = read(*Default->expr, Arguments);
  for (size_t Index = Case.items.size(); Index-- > 0;) {
    const auto *Item = Case.items[Index]->as_if<StandardPropertyCaseItemSyntax>();
    if (!Item)
      continue;
    std::string Test = "1'b0";
    for (const ExpressionSyntax *Label : Item->expressions)
      Test += fmt::format(" || ({}) == ({})", Text.print(*Case.expr, Arguments),
                          Text.print(*Label, Arguments));
    Rest = Node{"if", field("(" + Test + ")", 1), read(*Item->expr, Arguments), std::move(Rest)};
  }
  return Rest == nullptr ? field("1'b1", 1) : Rest;
}

PropertyReader::Tree PropertyReader::readUse(const SyntaxNode &Declaration,
                                             const ArgumentListSyntax *Actuals,
                                             const Bindings *Arguments) {
  const auto *Property = Declaration.as_if<PropertyDeclarationSyntax>();
  const auto *Sequence = Declaration.as_if<SequenceDeclarationSyntax>();
  if (!(Property ? Property->variables : Sequence->variables).empty())
    return reject(Declaration, "a local variable");
  if (Depth >= MaxDepth || ++Uses > MaxUses)
    return reject(Declaration, "a recursive or very deeply nested property");

  Bindings Inner;
  const AssertionItemPortListSyntax *Formals = Property ? Property->portList : Sequence->portList;
  const SyntaxNode *Type = nullptr;
  for (size_t Index = 0; Formals && Index < Formals->ports.size(); ++Index) {
    const AssertionItemPortSyntax &Formal = *Formals->ports[Index];
    if (Formal.local || !Formal.dimensions.empty())
      return reject(Formal, Formal.local ? "a local variable" : "an array as an argument");
    // A formal argument without a type has that of the one before.
    if (llvm::is_contained({SyntaxKind::Untyped, SyntaxKind::SequenceType, SyntaxKind::PropertyType,
                            SyntaxKind::EventType},
                           Formal.type->kind))
      Type = nullptr;
    else if (!Formal.type->toString().empty())
      Type = Formal.type;
    Bindings::Actual Actual{Formal.defaultValue ? Formal.defaultValue->expr.get() : nullptr,
                            nullptr, Type};
    for (size_t Given = 0; Actuals && Given < Actuals->parameters.size(); ++Given) {
      const auto *Ordered = Actuals->parameters[Given]->as_if<OrderedArgumentSyntax>();
      const auto *Named = Actuals->parameters[Given]->as_if<NamedArgumentSyntax>();
      if (Ordered && Given == Index)
        Actual = {Ordered->expr, Arguments, Type};
      if (Named && Named->expr && Named->name.valueText() == Formal.name.valueText())
        Actual = {Named->expr, Arguments, Type};
    }
    if (!Actual.Value)
      return reject(Formal, "an argument without a value");
    Inner.ByName[Formal.name.valueText()] = Actual;
  }
  ++Depth;
  Tree Body = Property ? read(*Property->propertySpec, &Inner) : read(*Sequence->seqExpr, &Inner);
  --Depth;
  return Body;
}

PropertyReader::Tree PropertyReader::readExpression(const SyntaxNode &Expression,
                                                    const Bindings *Arguments) {
  const Bindings::Actual *Actual = Bindings::find(Arguments, Expression);
  if (Actual && !Actual->Type && Expression.kind == SyntaxKind::IdentifierName)
    return read(*Actual->Value, Actual->Outer);
  const auto *Call = Expression.as_if<InvocationExpressionSyntax>();
  if (const SyntaxNode *Declaration = findNamedProperty(Call ? *Call->left : Expression);
      Declaration && !Actual)
    return readUse(*Declaration, Call ? Call->arguments : nullptr, Arguments);
  return readCondition(Expression, Arguments);
}

PropertyReader::Tree PropertyReader::read(const SyntaxNode &Wrapped, const Bindings *Arguments) {
  const SyntaxNode &Bare = unwrap(Wrapped);
  auto ReadPart = [&](const SyntaxNode *Part) { return Part ? read(*Part, Arguments) : nullptr; };
  if (Text.Unsupported)
    return nullptr;
  if (ExpressionSyntax::isKind(Bare.kind))
    return readExpression(Bare, Arguments);
  if (const auto *Each = Bare.as_if<PropertySpecSyntax>()) {
    if (Each->clocking)
      noteClock(*Each->clocking, Arguments);
    Tree Body = ReadPart(Each->expr);
    if (!Each->disable)
      return Body;
    return Node{"disable", readCondition(*Each->disable->expr, Arguments), std::move(Body)};
  }
  if (const auto *Each = Bare.as_if<ClockingPropertyExprSyntax>(); Each && Each->expr)
    return noteClock(*Each->event, Arguments), ReadPart(Each->expr);
  if (const auto *Each = Bare.as_if<ClockingSequenceExprSyntax>())
    return noteClock(*Each->event, Arguments), ReadPart(Each->expr);
  if (const auto *Each = Bare.as_if<SimpleSequenceExprSyntax>())
    return repeated(ReadPart(Each->expr), Each->repetition, Arguments);
  if (const auto *Each = Bare.as_if<ParenthesizedSequenceExprSyntax>(); Each && !Each->matchList)
    return repeated(ReadPart(Each->expr), Each->repetition, Arguments);
  if (const auto *Each = Bare.as_if<FirstMatchSequenceExprSyntax>(); Each && !Each->matchList)
    return Node{"first_match", ReadPart(Each->expr)};
  if (const auto *Each = Bare.as_if<DelayedSequenceExprSyntax>())
    return readDelays(*Each, Arguments);
  if (const auto *Each = Bare.as_if<BinarySequenceExprSyntax>())
    return Node{keywordOf(Each->op), ReadPart(Each->left), ReadPart(Each->right)};
  if (const auto *Each = Bare.as_if<BinaryPropertyExprSyntax>())
    return Node{keywordOf(Each->op), ReadPart(Each->left), ReadPart(Each->right)};
  if (const auto *Each = Bare.as_if<StrongWeakPropertyExprSyntax>())
    return Node{keywordOf(Each->keyword), ReadPart(Each->expr)};
  if (const auto *Each = Bare.as_if<UnaryPropertyExprSyntax>())
    return Node{keywordOf(Each->op), ReadPart(Each->expr)};
  if (const auto *Each = Bare.as_if<UnarySelectPropertyExprSyntax>()) {
    Node Result{keywordOf(Each->op), ReadPart(Each->expr)};
    addRange(Result, Each->selector, 0, Arguments);
    return Result;
  }
  if (const auto *Each = Bare.as_if<AcceptOnPropertyExprSyntax>()) {
    if (Text.Multiclock && !Each->keyword.rawText().starts_with("sync_"))
      return reject(Bare, keywordOf(Each->keyword) + " with --multiclock");
    return Node{keywordOf(Each->keyword), readCondition(*Each->condition, Arguments),
                ReadPart(Each->expr)};
  }
  if (const auto *Each = Bare.as_if<ConditionalPropertyExprSyntax>())
    return Node{"if", readCondition(*Each->condition, Arguments), ReadPart(Each->expr),
                ReadPart(Each->elseClause ? Each->elseClause->expr.get() : nullptr)};
  if (const auto *Each = Bare.as_if<CasePropertyExprSyntax>())
    return readCase(*Each, Arguments);
  bool HasItems =
      findBelow(Bare, [](auto &Each) { return Each.kind == SyntaxKind::SequenceMatchList; });
  return reject(Bare, HasItems ? "a match item" : std::string(toString(Bare.kind)));
}

} // namespace vouch::sv
