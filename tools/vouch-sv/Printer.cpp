#include "Printer.h"
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

using namespace slang::parsing;

namespace vouch::sv {

const Bindings::Actual *Bindings::find(const Bindings *Where, const SyntaxNode &Node) {
  if (!Where ||
      (Node.kind != SyntaxKind::IdentifierName && Node.kind != SyntaxKind::IdentifierSelectName))
    return nullptr;
  if (const auto *Path = Node.parent->as_if<ScopedNameSyntax>(); Path && Path->right == &Node)
    return nullptr;
  auto Found = Where->ByName.find(Node.getFirstToken().valueText());
  return Found == Where->ByName.end() ? nullptr : &Found->second;
}

Place Printer::placeOf(const SyntaxNode &Node) const {
  return sv::placeOf(Sources, Node.getFirstToken().location());
}

void Printer::reject(const SyntaxNode &Node, std::string Form) {
  if (!Unsupported)
    Unsupported = {placeOf(Node), std::move(Form)};
}

std::string Printer::print(const SyntaxNode &Node, const Bindings *Arguments) {
  std::string Text = " ";
  append(Text, Node, Arguments);
  return Text + " ";
}

void Printer::append(std::string &Out, const SyntaxNode &Node, const Bindings *Arguments) {
  if (std::optional<std::string> Text = replace(Node, Arguments))
    Out.append(" ").append(*Text).append(" ");
  else
    appendParts(Out, Node, Arguments);
}

void Printer::appendParts(std::string &Out, const SyntaxNode &Node, const Bindings *Arguments) {
  for (size_t Index = 0; Index < Node.getChildCount(); ++Index) {
    if (const SyntaxNode *Child = Node.childNode(Index)) {
      append(Out, *Child, Arguments);
    } else if (Token Word = Node.childToken(Index)) {
      auto Trivia = Word.trivia();
      if (llvm::any_of(Trivia, [](auto &Each) { return Each.kind != TriviaKind::Whitespace; }))
        Out += lineDirective(sv::placeOf(Sources, Word.location()));
      else if (!Trivia.empty())
        Out += ' ';
      // These qualifiers ask a simulator for warnings, but would let Yosys change the logic.
      if (!llvm::is_contained(
              {TokenKind::UniqueKeyword, TokenKind::Unique0Keyword, TokenKind::PriorityKeyword},
              Word.kind))
        Out += Word.rawText();
    }
  }
}

std::optional<std::string> Printer::replace(const SyntaxNode &Node, const Bindings *Arguments) {
  return systemCallOf(Node).empty() ? replaceName(Node, Arguments) : replaceCall(Node, Arguments);
}

std::optional<std::string> Printer::replaceName(const SyntaxNode &Name, const Bindings *Arguments) {
  const Bindings::Actual *Actual = Bindings::find(Arguments, Name);
  if (!Actual)
    return std::nullopt;
  const SyntaxNode &Value = unwrap(*Actual->Value);
  std::string Text = print(Value, Actual->Outer);
  if (Actual->Type)
    Text = fmt::format("type({})'({})", print(*Actual->Type), Text);
  else if (ExpressionSyntax::isKind(Value.kind) && !NameSyntax::isKind(Value.kind))
    Text = "(" + Text + ")";
  if (const auto *Selected = Name.as_if<IdentifierSelectNameSyntax>()) {
    // A cast cannot be indexed, but a concatenation can, from zero.
    if (Actual->Type && Actual->Type->toString().ends_with(":0]"))
      Text = "{" + Text + "}";
    for (const ElementSelectSyntax *Each : Selected->selectors)
      Text += print(*Each, Arguments);
  }
  return Text;
}

std::optional<std::string> Printer::replaceCall(const SyntaxNode &Call, const Bindings *Arguments) {
  std::string_view Name = systemCallOf(Call);
  if (Name == "$initstate")
    return std::string(ScopeWire);
  if (Name == "$global_clock")
    return fmt::format("posedge {}", ScopeWire);
  if (Name == "$isunknown" || Name.ends_with("_gclk") || Name.ends_with("random"))
    reject(Call, std::string(Name));

  const auto *Invocation = Call.as_if<InvocationExpressionSyntax>();
  if (!Invocation || !Invocation->arguments || Invocation->arguments->parameters.empty())
    return std::nullopt;
  if (llvm::is_contained({"$past", "$rose", "$fell", "$stable", "$changed", "$sampled"}, Name))
    return replaceSampling(*Invocation, Arguments);
  if (Name == "$onehot" || Name == "$onehot0")
    return fmt::format("($countones{} {} 1)", print(*Invocation->arguments, Arguments),
                       Name == "$onehot" ? "==" : "<=");
  return std::nullopt;
}

std::string Printer::replaceSampling(const InvocationExpressionSyntax &Call,
                                     const Bindings *Arguments) {
  std::string_view Name = systemCallOf(Call);
  const auto &Operands = Call.arguments->parameters;
  auto Operand = [&](size_t Index) {
    bool IsGiven = Index < Operands.size() && Operands[Index]->kind != SyntaxKind::EmptyArgument;
    return IsGiven ? "(" + print(*Operands[Index], Arguments) + ")" : "";
  };
  // Yosys would take the value that the procedure has just assigned, not the sampled one.
  if (const SyntaxNode *Procedure = findAbove(Call, isProcedure);
      Procedure && Procedure->kind != SyntaxKind::InitialBlock &&
      overlap(namesAssignedIn(*Procedure, Call), namesIn(Call)))
    reject(Call, fmt::format("{} of a variable after a blocking assignment to it", Name));
  if (Multiclock && Operands.size() > (Name == "$past" ? 3 : 1))
    reject(Call, fmt::format("{} with a clock of its own", Name));
  std::string Now = Operand(0);
  if (Name == "$sampled")
    return Now;

  std::string Ticks = Name == "$past" ? Operand(1) : "", Gate = Name == "$past" ? Operand(2) : "";
  auto PastOf = [&](std::string_view Value) {
    std::string Count = Ticks.empty() ? "" : ", " + Ticks;
    if (Gate.empty())
      return fmt::format("$past({}{})", Value, Count);
    return fmt::format("type({0})'($past({{{1}, |{2}, {0}}}{3}))", Value, ScopeWire, Gate, Count);
  };
  std::string IsEarly = PastOf(ScopeWire), Past = PastOf(Now);
  std::string IsX = ComparesWithX ? IsEarly : "1'b0";
  if (auto Early = Facts.EarlyValues.find(&Call);
      Early != Facts.EarlyValues.end() && !Early->second.empty()) {
    Past = fmt::format("({} ? ($bits{})'({}) : {})", IsEarly, Now, Early->second, Past);
    IsX = "1'b0";
  }
  if (Name == "$past")
    return Past;
  if (Name == "$rose" || Name == "$fell")
    return fmt::format("(1'{0} == {1} && ({2} || 1'({3}) != {1}))", Now,
                       Name == "$rose" ? "1'b1" : "1'b0", IsX, Past);
  return fmt::format("({}({} || {} != {}))", Name == "$stable" ? "!" : "", IsX, Now, Past);
}

} // namespace vouch::sv
