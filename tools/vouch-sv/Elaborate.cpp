#include "Elaborate.h"
#include <llvm/ADT/STLExtras.h>
#include <slang/ast/ASTVisitor.h>
#include <slang/ast/Compilation.h>
#include <slang/ast/EvalContext.h>
#include <slang/diagnostics/CompilationDiags.h>
#include <slang/diagnostics/DeclarationsDiags.h>
#include <slang/diagnostics/DiagnosticEngine.h>
#include <slang/diagnostics/LookupDiags.h>
#include <slang/syntax/AllSyntax.h>
#include <slang/syntax/SyntaxTree.h>

using namespace slang;
using namespace slang::ast;

namespace vouch::sv {
namespace {

std::string literalOf(const ConstantValue &Value) { return Value.toString(SVInt::MAX_BITS, true); }

class Census : public ASTVisitor<Census, VisitFlags::AllGood> {
public:
  Census(const SourceManager &Sources, Elaboration &Result) : Sources(Sources), Result(Result) {}

  void handle(const InstanceSymbol &Instance) {
    if (Instance.body.flags.has(InstanceFlags::Uninstantiated))
      return;
    ++Result.Instances;
    Context = &Instance;
    visitDefault(Instance);
  }
  void handle(const GenerateBlockSymbol &Block) {
    if (!Block.isUninstantiated)
      visitDefault(Block);
  }
  void handle(const CheckerInstanceSymbol &Checker) {
    Result.Unsupported.push_back({placeOf(Sources, Checker.location), "a checker"});
  }
  void handle(const ImmediateAssertionStatement &Assertion) { count(Assertion); }
  void handle(const ConcurrentAssertionStatement &Assertion) { count(Assertion); }
  void handle(const AssertionInstanceExpression &Named) { Named.body.visit(*this); }

  void handle(const NamedValueExpression &Name) {
    if (Evaluation && Name.symbol.kind != SymbolKind::Parameter &&
        Name.symbol.kind != SymbolKind::EnumValue)
      Evaluation->createLocal(&Name.symbol, declaredValue(Name.symbol));
  }

  void handle(const CallExpression &Call) {
    visitDefault(Call);
    if (!Call.syntax || Call.arguments().empty() ||
        !llvm::is_contained({"$past", "$rose", "$fell", "$stable", "$changed"},
                            Call.getSubroutineName()))
      return;
    const syntax::SyntaxNode *Syntax = Call.syntax;
    while (Syntax->kind == syntax::SyntaxKind::ParenthesizedExpression)
      Syntax = Syntax->childNode(1);
    std::string Literal = earlyValue(*Call.arguments().front());
    auto [Known, IsNew] = Result.EarlyValues.try_emplace(Syntax, Literal);
    if (Known->second == Literal)
      return;
    // The instances differ. The text of a variable's initialiser is right for each of them.
    const auto *Variable = Call.arguments().front()->as_if<NamedValueExpression>();
    const auto *Initializer =
        Variable ? Variable->symbol.getDeclaredType()->getInitializerSyntax() : nullptr;
    if (Known->second.empty() || Literal.empty())
      Known->second.clear();
    else if (Initializer)
      Known->second =
          "type(" + std::string(Variable->symbol.name) + ")'(" + Initializer->toString() + ")";
    else
      Result.Unsupported.push_back(
          {placeOf(Sources, Call.sourceRange.start()),
           "the past of an expression whose first value varies by instance"});
  }

private:
  template <typename Assertion> void count(const Assertion &Each) {
    ++Result.Occurrences[Each.syntax];
    visitDefault(Each);
  }

  /// The default sampled value of IEEE 1800, section 16.5.1.
  ConstantValue declaredValue(const ValueSymbol &Variable) {
    const Expression *Initializer = Variable.getInitializer();
    if (!Initializer || Variable.kind == SymbolKind::Net)
      return Variable.getType().getDefaultValue();
    EvalContext Constant(*Context);
    ConstantValue Value = Initializer->eval(Constant);
    return Value ? Value : Variable.getType().getDefaultValue();
  }

  std::string earlyValue(const Expression &Sampled) {
    EvalContext Early(*Context, EvalFlags::IsScript);
    Early.pushEmptyFrame();
    EvalContext *Outer = std::exchange(Evaluation, &Early);
    Sampled.visit(*this);
    Evaluation = Outer;
    ConstantValue Value = Sampled.eval(Early);
    if (!Value.isInteger() || Value.hasUnknown())
      return "";
    // The literal gets cast, and this way instances agree if they differ in width alone.
    const SVInt &Number = Value.integer();
    return literalOf(Number.resize(std::max(Number.getMinRepresentedBits() + 1, 32U)));
  }

  const SourceManager &Sources;
  Elaboration &Result;
  const Symbol *Context = nullptr;
  /// While not null, receives the declared value of each variable that is visited.
  EvalContext *Evaluation = nullptr;
};

Remark remarkOf(const SourceManager &Sources, const Diagnostic &Problem) {
  return {placeOf(Sources, Problem.location), DiagnosticEngine(Sources).formatMessage(Problem)};
}

/// Yosys's own reader would make up a wire for a name that is not declared.
bool isFatal(DiagCode Code) {
  return llvm::is_contained({diag::UndeclaredIdentifier, diag::TypoIdentifier, diag::UnknownMember,
                             diag::CouldNotResolveHierarchicalPath, diag::UnknownModule,
                             diag::InvalidTopModule, diag::InvalidParamOverrideOpt,
                             diag::MaxInstanceDepthExceeded},
                            Code);
}

void readParameters(const InstanceSymbol &Top, const Request &Design, Elaboration &Result) {
  for (const std::string &Setting : Design.Parameters) {
    std::string Name = Setting.substr(0, Setting.find('='));
    const Symbol *Found = Top.body.find(Name);
    const auto *Parameter = Found ? Found->as_if<ParameterSymbol>() : nullptr;
    if (!Parameter || Parameter->isLocalParam())
      Result.Errors.push_back({{}, "module '" + Result.Top + "' has no parameter '" + Name + "'"});
    else if (const ConstantValue &Value = Parameter->getValue(); Value.isString())
      Result.ParameterValues[Parameter->getSyntax()] =
          "string'(" + literalOf(Value.convertToInt(Value.str().size() * CHAR_BIT, false, false)) +
          ")";
    else if (!Value.isInteger() && !Value.isReal())
      Result.Errors.push_back({{}, "--param " + Name + " needs a number or a string"});
    else
      Result.ParameterValues[Parameter->getSyntax()] = literalOf(Value);
  }
}

} // namespace

std::vector<Remark> syntaxErrors(syntax::SyntaxTree &Tree) {
  std::vector<Remark> Errors;
  for (const Diagnostic &Each : Tree.diagnostics())
    if (Each.isError())
      Errors.push_back(remarkOf(Tree.sourceManager(), Each));
  return Errors;
}

Elaboration elaborate(const std::shared_ptr<syntax::SyntaxTree> &Tree, const Request &Design) {
  CompilationOptions Options;
  Options.flags |=
      CompilationFlags::AllowHierarchicalConst | CompilationFlags::AllowUseBeforeDeclare |
      CompilationFlags::RelaxEnumConversions | CompilationFlags::AllowMergingAnsiPorts |
      CompilationFlags::RelaxStringConversions | CompilationFlags::AllowRecursiveImplicitCall |
      CompilationFlags::AllowBareValParamAssignment | CompilationFlags::IgnoreUninstantiatedModules;
  Options.errorLimit = 0;
  Options.paramOverrides = Design.Parameters;
  if (!Design.Top.empty())
    Options.topModules.emplace(Design.Top);
  Compilation Whole{Bag(Options)};
  Whole.addSyntaxTree(Tree);

  Elaboration Result;
  const SourceManager &Sources = Tree->sourceManager();
  for (const Diagnostic &Each : Whole.getSemanticDiagnostics())
    if (Each.isError())
      (isFatal(Each.code) ? Result.Errors : Result.Breaches).push_back(remarkOf(Sources, Each));
  if (!Result.Errors.empty())
    return Result;

  auto Tops = Whole.getRoot().topInstances;
  if (Tops.size() != 1) {
    std::string Text = Tops.empty() ? "there is no top module" : "choose one with --top:";
    for (const InstanceSymbol *Each : Tops)
      Text.append(" ").append(Each->name);
    Result.Errors.push_back({{}, Tops.empty() ? Text : "there are several top modules; " + Text});
    return Result;
  }
  Result.Top = Tops.front()->name;
  readParameters(*Tops.front(), Design, Result);
  Census Counter(Sources, Result);
  Tops.front()->visit(Counter);
  return Result;
}

} // namespace vouch::sv
