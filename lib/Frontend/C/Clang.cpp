// Runs Clang in-process.
#include "Clang.h"
#include "ConstantFaults.h"
#include "vouch/Passes/Prepare.h"
#include "vouch/Support/Inconclusive.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace vouch {
namespace {

/// lib/vouch, beside the folder of the running program.
std::string resourceFolder() {
  llvm::SmallString<128> Path(llvm::sys::fs::getMainExecutable("", nullptr));
  llvm::sys::path::remove_filename(Path);
  llvm::sys::path::remove_filename(Path);
  llvm::sys::path::append(Path, "lib", "vouch");
  return Path.str().str();
}

/// GCC has these types built in, so files that it has preprocessed use them undeclared. For other
/// compilers, glibc's headers declare them.
constexpr std::pair<StringRef, StringRef> GccTypes[] = {{"_Float32", "float"},
                                                        {"_Float64", "double"},
                                                        {"_Float32x", "double"},
                                                        {"_Float64x", "long double"},
                                                        {"_Float128", "__float128"}};

std::vector<std::string> commandLine(const std::string &Path, StringRef Text,
                                     const COptions &Options) {
  std::string Resources = resourceFolder();
  std::vector<std::string> Words = {"clang", "--no-default-config", "-fsyntax-only", "-nostdinc"};
  auto Add = [&](std::initializer_list<std::string> More) { llvm::append_range(Words, More); };
  if (Options.Model == DataModel::ILP32)
    Add({"--target=i686-unknown-linux-gnu", "-msse2", "-mfpmath=sse"});
  else
    Add({"--target=x86_64-unknown-linux-gnu"});
  Add({"-D__VOUCH__", "-fcommon", "-fno-pic"});
  // Only `[]`, `[0]` and `[1]` at the end of a struct stand for an array of any length.
  if (!Options.Prepare.Competition)
    Add({"-fstrict-flex-arrays=1"});
  if (Path.ends_with(".i")) {
    Add({"-undef"});
    for (auto [Name, Meaning] : GccTypes)
      if (!Text.contains((" " + Name + ";").str()))
        Add({("-D" + Name + "=" + Meaning).str()});
  }
  llvm::append_range(Words, Options.CompilerFlags);
  for (const std::string &Folder :
       {Resources + "/include", Resources + "/clang", std::string("/usr/local/include"),
        std::string("/usr/include/x86_64-linux-gnu"), std::string("/usr/include"),
        Resources + "/fallback"})
    Add({"-idirafter", Folder});
  // With every warning off, Clang also accepts the old constructs that it makes errors by default.
  Add({"-O0", "-ffp-contract=off", "-Wno-everything", "-w", "-fno-color-diagnostics", "-xc", "--",
       Path});
  return Words;
}

/// Where Clang has one trap code for two faults, the second one gets a handler instead.
void enableChecks(CompilerInvocation &Invocation, const PrepareOptions &Options) {
  LangOptions &Language = Invocation.getLangOpts();
  CodeGenOptions &CodeGen = Invocation.getCodeGenOpts();
  Language.Sanitize.clear();
  CodeGen.SanitizeTrap.clear();
  CodeGen.SanitizeRecover.clear();
  CodeGen.SanitizeMergeHandlers.clear();
  CodeGen.SanitizeMinimalRuntime = true;
  CodeGen.setSanitizeDebugTrapReasons(CodeGenOptions::SanitizeDebugTrapReasonKind::None);
  auto Enable = [&](SanitizerMask Which, bool When, bool Traps) {
    Language.Sanitize.set(Which, When);
    CodeGen.SanitizeTrap.set(Which, When && Traps);
  };
  bool Overflow = Options.enabled(CheckKind::Overflow) && !Language.isSignedOverflowDefined();
  bool Shift = Options.enabled(CheckKind::Shift);
  bool Deref = Options.enabled(CheckKind::Deref);
  Enable(SanitizerKind::SignedIntegerOverflow, Overflow, true);
  Enable(SanitizerKind::IntegerDivideByZero, Options.enabled(CheckKind::Division), false);
  Enable(SanitizerKind::ShiftBase, Options.Competition ? Overflow : Shift, true);
  Enable(SanitizerKind::ShiftExponent, Shift, false);
  Enable(SanitizerKind::ArrayBounds, Deref, true);
  Enable(SanitizerKind::VLABound, Deref && !Options.Competition, true);
}

/// No pass runs here. Claiming to optimise only makes Clang emit C99 inline definitions, and
/// describe the types of functions that have no body.
CodeGenOptions generatorOptions(CodeGenOptions Options) {
  Options.OptimizationLevel = 1;
  Options.DisableLifetimeMarkers = true;
  Options.RelaxedAliasing = true;
  Options.DebugKeyInstructions = false;
  Options.DebugColumnInfo = true;
  Options.DiscardValueNames = true;
  Options.DwarfVersion = 5;
  Options.DebugCompilationDir = ".";
  // Like a model, a function in Clang's own headers is reported at the line that calls it.
  Options.DebugPrefixMap = {{resourceFolder() + "/clang", "<vouch>/include"}};
  Options.setDebugInfo(llvm::codegenoptions::FullDebugInfo);
  return Options;
}

/// Holds declarations back until the file is parsed, since a later definition changes what an
/// earlier call means.
class Generator : public ASTConsumer {
public:
  Generator(CompilerInstance &Compiler, llvm::LLVMContext &Context,
            std::unique_ptr<llvm::Module> &Result)
      : Compiler(Compiler), Context(Context), Result(Result) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group) {
      auto *Function = dyn_cast<FunctionDecl>(D);
      if (Function && Function->doesThisDeclarationHaveABody()) {
        useOwnBody(*Function);
        if (!Compiler.getLangOpts().Sanitize.empty())
          exposeConstantFaults(*Function);
      }
      if (!isa<TypeDecl>(D))
        Declarations.push_back(D);
    }
    return true;
  }

  void CompleteTentativeDefinition(VarDecl *D) override { Tentative.push_back(D); }

  void HandleTranslationUnit(ASTContext &Tree) override {
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    // The generator keeps a reference to its options.
    CodeGenOptions Options = generatorOptions(Compiler.getCodeGenOpts());
    std::unique_ptr<CodeGenerator> Emitter =
        CreateLLVMCodeGen(Compiler.getDiagnostics(), Compiler.getCodeGenOpts().MainFileName,
                          Compiler.getVirtualFileSystemPtr(), Compiler.getHeaderSearchOpts(),
                          Compiler.getPreprocessorOpts(), Options, Context);
    Emitter->Initialize(Tree);
    for (Decl *D : Declarations)
      Emitter->HandleTopLevelDecl(DeclGroupRef(D));
    for (VarDecl *D : Tentative)
      Emitter->CompleteTentativeDefinition(D);
    Emitter->HandleTranslationUnit(Tree);
    Result = Emitter->ReleaseModule();
    llvm::BuryPointer(std::move(Emitter));
  }

private:
  /// Clang would expand a call of `abs` or `memcpy` itself, even if the program defines it.
  static void useOwnBody(FunctionDecl &Definition) {
    for (FunctionDecl *Declaration : Definition.redecls()) {
      Declaration->dropAttr<NoDebugAttr>();
      if (!Definition.isInlineBuiltinDeclaration())
        Declaration->dropAttr<BuiltinAttr>();
    }
  }

  CompilerInstance &Compiler;
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::Module> &Result;
  std::vector<Decl *> Declarations;
  std::vector<VarDecl *> Tentative;
};

struct GenerateAction : ASTFrontendAction {
  explicit GenerateAction(llvm::LLVMContext &Context) : Context(Context) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    return std::make_unique<Generator>(Compiler, Context, Result);
  }

  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::Module> Result;
};

/// Also notices the GNU extensions that Clang lacks, which are not the user's fault.
class Diagnostics : public TextDiagnosticPrinter {
public:
  using TextDiagnosticPrinter::TextDiagnosticPrinter;

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    StringRef What = Info.getID() == diag::err_function_definition_not_allowed ? "a nested function"
                     : Info.getID() == diag::err_typecheck_field_variable_size
                         ? "a struct member of variable size"
                         : "";
    if (getNumErrors() == 0 && !What.empty()) {
      PresumedLoc Where = Info.getSourceManager().getPresumedLoc(Info.getLocation());
      Unsupported = SourcePosition{Where.getFilename(), Where.getLine()}.str() + " has " +
                    What.str() + ", which is not supported";
    }
    TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
  }

  std::string Unsupported;
};

/// Blanks the lines `# 12 "file"` and `#line 12`, so that positions are those of the file itself.
std::string withoutLineMarkers(StringRef Text) {
  std::string Result;
  Result.reserve(Text.size());
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    StringRef Directive = Line.ltrim(" \t");
    if (Directive.consume_front("#")) {
      Directive = Directive.ltrim(" \t");
      Directive.consume_front("line");
      Directive = Directive.ltrim(" \t");
      if (!Directive.empty() && llvm::isDigit(Directive.front()))
        Line = "";
    }
    Result.append(Line).push_back('\n');
    Text = Rest;
  }
  return Result;
}

void markAsSource(llvm::Module &M) {
  for (llvm::Function &F : M)
    if (!F.isDeclaration())
      F.addFnAttr(SourceAttribute);
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::Module>> compileC(const std::string &Path, StringRef Text,
                                                       const COptions &Options,
                                                       llvm::LLVMContext &Context) {
  std::string Messages;
  llvm::raw_string_ostream Out(Messages);
  DiagnosticOptions Format;
  Format.IgnoreWarnings = true;
  Format.ShowPresumedLoc = true;
  Diagnostics Printer(Out, Format);
  auto Failure = [&] {
    return Printer.Unsupported.empty() ? llvm::createStringError(StringRef(Messages).rtrim())
                                       : inconclusive(Printer.Unsupported);
  };

  // The driver only translates flags. With no files to look at, it finds no toolchain to study.
  std::vector<std::string> Words = commandLine(Path, Text, Options);
  llvm::SmallVector<const char *> Arguments;
  for (const std::string &Word : Words)
    Arguments.push_back(Word.c_str());
  CreateInvocationOptions Translation;
  Translation.VFS = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Translation.Diags =
      CompilerInstance::createDiagnostics(*Translation.VFS, Format, &Printer, false);
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Arguments, Translation);
  if (!Invocation || Printer.getNumErrors() > 0)
    return Failure();
  enableChecks(*Invocation, Options.Prepare);
  // A variable that is returned must not share the storage, or the lifetime, of the result.
  Invocation->getLangOpts().ElideConstructors = false;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Invocation->getDependencyOutputOpts() = {};
  Invocation->getFrontendOpts().DisableFree = true;
  Invocation->getPreprocessorOpts().addRemappedFile(
      Path, llvm::MemoryBuffer::getMemBufferCopy(
                Options.Prepare.Competition ? StringRef(withoutLineMarkers(Text)) : Text, Path)
                .release());

  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Printer, false);
  GenerateAction Action(Context);
  if (!Compiler.ExecuteAction(Action) || !Action.Result)
    return Failure();
  markAsSource(*Action.Result);
  return std::move(Action.Result);
}

} // namespace vouch
