#include "Rewriter.h"
#include "Elements.h"
#include "Properties.h"
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <slang/syntax/SyntaxTree.h>

using namespace slang::parsing;

namespace vouch::sv {
namespace {

constexpr size_t MaxQuotedLength = 100;

/// Whether \p Statement runs each time that the procedure around it does.
bool isUnconditional(const SyntaxNode &Statement) {
  const SyntaxNode *Holder = findAbove(Statement, [](const SyntaxNode &Each) {
    return Each.kind != SyntaxKind::SequentialBlockStatement &&
           Each.kind != SyntaxKind::TimingControlStatement;
  });
  return MemberSyntax::isKind(Holder->kind) && !FunctionDeclarationSyntax::isKind(Holder->kind);
}

/// The event control at the head of an `always` block that waits for edges, if it is one.
const TimingControlSyntax *edgesOf(const SyntaxNode *Procedure) {
  const auto *Block = Procedure ? Procedure->as_if<ProceduralBlockSyntax>() : nullptr;
  const auto *Timed = Block ? Block->statement->as_if<TimingControlStatementSyntax>() : nullptr;
  auto IsEdge = [](const SyntaxNode &Each) {
    const auto *Event = Each.as_if<SignalEventExpressionSyntax>();
    return (Event && Event->edge) || systemCallOf(Each) == "$global_clock";
  };
  return Timed && findBelow(*Timed->timingControl, IsEdge) ? Timed->timingControl.get() : nullptr;
}

/// The tokens of \p Node on one line.
std::string quote(const SyntaxNode &Node) {
  std::string Text;
  for (auto Each = Node.tokens_begin(); Each != Node.tokens_end(); ++Each)
    Text.append(Text.empty() || (*Each).trivia().empty() ? "" : " ").append((*Each).rawText());
  return Text.size() > MaxQuotedLength ? Text.substr(0, MaxQuotedLength) + "..." : Text;
}

class Rewriter : public Printer {
public:
  Rewriter(const SyntaxTree &Tree, const Elaboration &Facts, const Request &Design)
      : Printer(Tree.sourceManager(), Facts, Design.Multiclock),
        MarksElements(Design.MarksElements) {
    Result.Text = print(Tree.root()) + "\n";
    Result.Unsupported = Unsupported;
    Result.Elements = std::move(Marks.Found);
  }

  Rewritten Result;

private:
  std::optional<std::string> replace(const SyntaxNode &Node, const Bindings *Arguments) override {
    if (isAssertion(Node))
      return replaceAssertion(Node.as<StatementSyntax>());
    if (Marks.has(Node))
      return Marks.freed(Node, *this);
    switch (Node.kind) {
    case SyntaxKind::PropertyDeclaration:
    case SyntaxKind::SequenceDeclaration:
    case SyntaxKind::ClockingDeclaration:
    case SyntaxKind::DefaultClockingReference:
    case SyntaxKind::DefaultDisableDeclaration:
    case SyntaxKind::CheckerDeclaration:
    case SyntaxKind::TimeUnitsDeclaration:
      return "";
    case SyntaxKind::ModuleHeader:
    case SyntaxKind::InterfaceHeader:
      return fmt::format("{} (* vouch_scope *) wire {};{}", parts(Node), ScopeWire,
                         MarksElements ? Marks.declareSwitches(*Node.parent, *this) : "");
    case SyntaxKind::AttributeInstance:
      return replaceAttributes(Node.as<AttributeInstanceSyntax>());
    case SyntaxKind::InitialBlock:
      return replaceInitial(Node.as<ProceduralBlockSyntax>());
    case SyntaxKind::FinalBlock:
      if (findBelow(Node, isAssertion))
        reject(Node, "an assertion in a final block");
      return "initial begin end";
    case SyntaxKind::ExpressionStatement:
      return replaceTask(Node.as<ExpressionStatementSyntax>());
    case SyntaxKind::Declarator:
      if (auto Set = Facts.ParameterValues.find(&Node); Set != Facts.ParameterValues.end())
        return fmt::format("{} = {}", Node.getFirstToken().rawText(), Set->second);
      return std::nullopt;
    case SyntaxKind::BindDirective:
      Result.HasBind = true;
      return std::nullopt;
    default:
      return Printer::replace(Node, Arguments);
    }
  }

  std::string parts(const SyntaxNode &Node) {
    std::string Text;
    appendParts(Text, Node, nullptr);
    return Text;
  }

  /// Keeps the attributes that have a formal meaning. Others would only steer synthesis.
  std::string replaceAttributes(const AttributeInstanceSyntax &Attributes) {
    std::string Kept;
    for (const AttributeSpecSyntax *Each : Attributes.specs) {
      std::string_view Name = Each->name.valueText();
      if (Name == "allconst" || Name == "allseq")
        reject(*Each, "the attribute " + std::string(Name));
      if (Name == "anyconst" || Name == "anyseq" || Name == "gclk")
        Kept += "(*" + print(*Each) + "*)";
    }
    return Kept;
  }

  /// Drops the system tasks, which only talk to a simulator's user.
  std::optional<std::string> replaceTask(const ExpressionStatementSyntax &Statement) {
    if (hasEffect(Statement))
      return std::nullopt;
    std::string_view Task = systemCallOf(*Statement.expr);
    if (Task.starts_with("$assert") || Task == "$cast")
      reject(Statement, std::string(Task));
    auto IsAction = [](const SyntaxNode &Each) { return Each.kind == SyntaxKind::ActionBlock; };
    if ((Task == "$error" || Task == "$fatal") && !findAbove(Statement, IsAction))
      Result.Warnings.push_back(
          {placeOf(Statement), fmt::format("{} is not checked; write an assertion", Task)});
    return "begin end";
  }

  /// Yosys runs an initial block on constants, so the assertions that read signals must leave it.
  std::string replaceInitial(const ProceduralBlockSyntax &Block) {
    bool Asserts = findBelow(Block, isAssertion), Assigns = hasEffect(Block);
    if (!Asserts && !Assigns)
      return "initial begin end";
    if (const SyntaxNode *Wait = findBelow(Block, [](const SyntaxNode &Each) {
          return Each.kind == SyntaxKind::TimingControlStatement;
        }))
      reject(*Wait, "a delay or event in an initial block");
    IsRunOnConstants = Assigns;
    std::string Text = Assigns ? "initial" : fmt::format("always @(posedge {})", ScopeWire);
    Text += print(*Block.statement);
    IsRunOnConstants = false;
    if (Hoisted.empty())
      return Text;
    Text += std::exchange(Hoisted, "");
    // The body of a generate construct is one member.
    bool IsInList = ModuleDeclarationSyntax::isKind(Block.parent->kind) ||
                    Block.parent->kind == SyntaxKind::GenerateBlock ||
                    Block.parent->kind == SyntaxKind::GenerateRegion;
    return IsInList ? Text : "begin " + Text + " end";
  }

  /// A probe in a procedure sees the procedure's clock, and the values as it has left them so far.
  void checkInProcedure(const StatementSyntax &Statement, const SyntaxNode &Procedure,
                        const PropertyReader &Reader) {
    const TimingControlSyntax *Edges = edgesOf(&Procedure);
    if (!Reader.clock().empty() && !(Edges && Reader.isClockOf(*Edges)))
      reject(Statement, "a property whose clock is not its procedure's");
    if (Edges && overlap(namesAssignedIn(Procedure, Statement), Reader.names()))
      reject(Statement, "a concurrent assertion after a blocking assignment to what it reads");
  }

  void readAssertion(const StatementSyntax &Statement, const SyntaxNode *Procedure,
                     PropertyReader &Reader, Rewritten::Assertion &Record) {
    const auto *Concurrent = Statement.as_if<ConcurrentAssertionStatementSyntax>();
    const auto *Immediate = Statement.as_if<ImmediateAssertionStatementSyntax>();
    Token Keyword = Concurrent ? Concurrent->keyword : Immediate->keyword;
    Record.Kind = Keyword.kind == TokenKind::RestrictKeyword ? "assume"
                  : Keyword.kind == TokenKind::ExpectKeyword ? "assert"
                                                             : Keyword.rawText();
    Record.Label = Statement.label ? Statement.label->name.valueText() : "";
    Record.Where = sv::placeOf(Sources, Keyword.location());
    Record.IsConcurrent = Concurrent;
    Record.IsInitial = Procedure && Procedure->kind == SyntaxKind::InitialBlock;
    if (auto Seen = Facts.Occurrences.find(&Statement);
        Seen != Facts.Occurrences.end() && isUnconditional(Statement))
      Record.Required = Seen->second;
    if (Immediate) {
      Record.Source = quote(*Immediate->expr->expression);
      Record.Tree = Reader.readCondition(*Immediate->expr->expression);
      return;
    }
    Record.Source = quote(*Concurrent->propertySpec);
    if (Keyword.kind == TokenKind::ExpectKeyword)
      reject(Statement, "expect");
    ComparesWithX = Record.Kind != "assume";
    Record.Tree = Reader.readAssertion(*Concurrent->propertySpec, edgesOf(Procedure));
    ComparesWithX = false;

    if (Procedure && !Record.IsInitial)
      checkInProcedure(Statement, *Procedure, Reader);
  }

  /// Whether an assertion moves out of its initial block, into a block of its own. If it stays in
  /// one that is run on constants, the block must read nothing that is not known then.
  bool leavesInitial(const StatementSyntax &Statement, const SyntaxNode &Block,
                     const PropertyReader &Reader, bool IsConcurrent) {
    Names Own = namesDeclaredIn(Block);
    bool NeedsBlock = !isUnconditional(Statement) || overlap(Own, Reader.names());
    Own.merge(namesAssignedIn(Block, Block));
    if (IsConcurrent && NeedsBlock && (IsRunOnConstants || !Reader.clock().empty()))
      reject(Statement, "a concurrent assertion that depends on its initial block");
    if (!NeedsBlock && (IsConcurrent || !overlap(Own, Reader.names())))
      return true;
    auto IsForeign = [&](std::string_view Name) {
      return !Own.contains(Name) && isSignal(Block, Name);
    };
    if (IsRunOnConstants && llvm::any_of(NeedsBlock ? namesIn(Block) : Reader.names(), IsForeign))
      reject(Statement,
             "an assertion that mixes an initial block's assignments with other signals");
    return false;
  }

  /// The action block, if it does more than report.
  std::string actionsOf(const StatementSyntax &Statement) {
    const auto *Immediate = Statement.as_if<ImmediateAssertionStatementSyntax>();
    const ActionBlockSyntax &Actions =
        Immediate ? *Immediate->action : *Statement.as<ConcurrentAssertionStatementSyntax>().action;
    if (!hasEffect(Actions) && !findBelow(Actions, isAssertion))
      return "";
    if (!Immediate || Immediate->delay) {
      reject(Actions, "an action block that has effects");
      return "";
    }
    return "if" + print(*Immediate->expr) + (Actions.statement ? "" : ";") + print(Actions);
  }

  std::string replaceAssertion(const StatementSyntax &Statement) {
    const SyntaxNode *Procedure = findAbove(Statement, isProcedure);
    PropertyReader Reader(*this);
    Rewritten::Assertion Record;
    std::optional<Remark> OfDesign = std::exchange(Unsupported, std::nullopt);
    readAssertion(Statement, Procedure, Reader, Record);
    bool Leaves =
        Record.IsInitial && leavesInitial(Statement, *Procedure, Reader, Record.IsConcurrent);
    Record.Unsupported = std::exchange(Unsupported, OfDesign);

    bool SeesScope = Leaves || !Procedure ||
                     (ProceduralBlockSyntax::isKind(Procedure->kind) && !IsRunOnConstants);
    std::string Probe =
        fmt::format("{}$display(\"vouch {} %b\", {{{}{}}});", lineDirective(Record.Where),
                    Result.Assertions.size(), Record.Unsupported ? "" : Reader.fields(),
                    SeesScope ? ScopeWire : "1'b0");
    bool IsClocked = !Record.Unsupported && !Reader.clock().empty();
    std::string Block =
        fmt::format(" always @({}) {}",
                    IsClocked ? Reader.clock() : fmt::format("posedge {}", ScopeWire), Probe);
    Result.Assertions.push_back(std::move(Record));
    std::string Actions = actionsOf(Statement);
    if (!Procedure)
      return Block;
    if (Leaves)
      Hoisted += Block;
    return "begin " + (Leaves ? "" : Probe) + Actions + " end";
  }

  bool MarksElements;
  Elements Marks;
  /// Whether the initial block that is being printed stays one.
  bool IsRunOnConstants = false;
  /// The blocks that take the assertions that leave it.
  std::string Hoisted;
};

} // namespace

Rewritten rewrite(const SyntaxTree &Tree, const Elaboration &Facts, const Request &Design) {
  return std::move(Rewriter(Tree, Facts, Design).Result);
}

} // namespace vouch::sv
