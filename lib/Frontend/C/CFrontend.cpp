#include "vouch/Frontend/CFrontend.h"
#include "Clang.h"
#include "vouch/Passes/MarkElements.h"
#include "vouch/Passes/Prepare.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Statistics.h"
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

/// The bitcode of the library models (runtime/Embed.c.in).
extern "C" const char VouchModelsILP32Begin[], VouchModelsILP32End[];
extern "C" const char VouchModelsLP64Begin[], VouchModelsLP64End[];

using namespace llvm;

namespace vouch {
namespace {

/// While it lives, keeps LLVM's errors for the caller instead of printing them.
class ErrorCollector {
public:
  explicit ErrorCollector(LLVMContext &Context)
      : Context(Context), Previous(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
    Context.setDiagnosticHandlerCallBack(collect, &Message);
  }
  ErrorCollector(const ErrorCollector &) = delete;
  ~ErrorCollector() { Context.setDiagnosticHandler(std::move(Previous)); }

  std::string Message;

private:
  static void collect(const DiagnosticInfo *Info, void *Message) {
    raw_string_ostream Out(*static_cast<std::string *>(Message));
    DiagnosticPrinterRawOStream Printer(Out);
    if (Info->getSeverity() == DS_Error)
      Info->print(Printer);
  }

  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Previous;
};

bool isIr(StringRef Path) { return Path.ends_with(".ll") || Path.ends_with(".bc"); }

std::unique_ptr<Module> openModels(bool Is32Bit, LLVMContext &Context) {
  StringRef Bitcode =
      Is32Bit ? StringRef(VouchModelsILP32Begin, VouchModelsILP32End - VouchModelsILP32Begin)
              : StringRef(VouchModelsLP64Begin, VouchModelsLP64End - VouchModelsLP64Begin);
  return cantFail(getLazyBitcodeModule({Bitcode, "<vouch>"}, Context, true));
}

/// IR that names no target gets the chosen data model.
Expected<std::unique_ptr<Module>> readIr(MemoryBufferRef File, DataModel Model,
                                         LLVMContext &Context) {
  std::string Path = File.getBufferIdentifier().str();
  // Clang turns names off, and textual IR cannot be read without them.
  Context.setDiscardValueNames(false);
  SMDiagnostic Problem;
  ParserCallbacks Callbacks([&](StringRef, StringRef Layout) -> std::optional<std::string> {
    if (!Layout.empty())
      return std::nullopt;
    return Triple(Model == DataModel::ILP32 ? "i686-unknown-linux-gnu" : "x86_64-unknown-linux-gnu")
        .computeDataLayout();
  });
  std::unique_ptr<Module> M = parseIR(File, Problem, Context, Callbacks);
  if (!M)
    return inputError({Path, static_cast<unsigned>(std::max(Problem.getLineNo(), 0)),
                       static_cast<unsigned>(Problem.getColumnNo() + 1)},
                      Problem.getMessage());
  std::string Broken;
  raw_string_ostream Out(Broken);
  if (verifyModule(*M, &Out))
    return inputError({Path}, "invalid IR: " + StringRef(Broken).rtrim());
  return M;
}

Expected<std::unique_ptr<Module>> loadFile(const std::string &Path, const COptions &Options,
                                           LLVMContext &Context) {
  PhaseTimer Timer("frontend.compile");
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return inputError({Path}, File.getError().message());
  return isIr(Path) ? readIr(**File, Options.Model, Context)
                    : compileC(Path, (*File)->getBuffer(), Options, Context);
}

Error requireSupported(const Module &M, const std::string &Path) {
  const Triple &Target = M.getTargetTriple();
  if ((!Target.empty() && (!Target.isX86() || Target.isOSWindows() || Target.isX32())) ||
      M.getDataLayout().isBigEndian() ||
      !is_contained({4U, 8U}, M.getDataLayout().getPointerSize()))
    return inconclusive(Path + " is compiled for a target other than x86 Linux");
  if (!M.ifunc_empty())
    return inconclusive(Path + " has an ifunc, which is not supported");
  return Error::success();
}

/// Lets the linker keep inline definitions, and drops the flags on which files may disagree.
void prepareToLink(Module &M) {
  for (Function &F : M)
    if (F.hasAvailableExternallyLinkage() || F.hasLinkOnceLinkage())
      F.setLinkage(GlobalValue::WeakAnyLinkage);
  if (NamedMDNode *Flags = M.getModuleFlagsMetadata())
    M.eraseNamedMetadata(Flags);
}

/// A declaration that has a model's name but other parameters is the user's own function.
void linkModels(Module &M, const PrepareOptions &Options) {
  PhaseTimer Timer("frontend.models");
  auto MayHaveModel = [](const GlobalValue &Value) {
    StringRef Name = Value.getName();
    return Value.isDeclaration() &&
           !is_contained({"abort", "exit", "__assert_fail", "reach_error", "__vouch_check"},
                         Name) &&
           !Name.starts_with("llvm.") && !Name.starts_with("__VERIFIER_");
  };
  if (none_of(M.global_values(), MayHaveModel))
    return;
  std::unique_ptr<Module> Models =
      openModels(M.getDataLayout().getPointerSize() == 4, M.getContext());
  Models->setDataLayout(M.getDataLayout());
  Models->setTargetTriple(M.getTargetTriple());
  for (GlobalValue &Wanted : M.global_values()) {
    GlobalValue *Model = Models->getNamedValue(Wanted.getName());
    if (!Model || Model->isDeclaration() || !Wanted.isDeclaration())
      continue;
    auto *Declared = dyn_cast<Function>(&Wanted);
    auto *Defined = dyn_cast<Function>(Model->getAliaseeObject());
    // A call without a prototype looks variadic, and a variadic model may be declared without one.
    bool Differs =
        !Declared != !Defined || (Declared && Declared->isVarArg() == Defined->isVarArg() &&
                                  !(Declared->isVarArg() && Declared->arg_empty()) &&
                                  Declared->arg_size() != Defined->arg_size());
    if (!Differs && !is_contained(Options.PureFunctions, Wanted.getName()))
      continue;
    Model->setName(Model->getName() + ".model");
    if (Declared)
      Declared->addFnAttr(OwnFunctionAttribute);
  }
  [[maybe_unused]] bool Failed = Linker::linkModules(M, std::move(Models), Linker::LinkOnlyNeeded);
  assert(!Failed && "the models only fill in declarations");
}

} // namespace

Expected<CProgram> loadCProgram(const COptions &Options, LLVMContext &Context) {
  const PrepareOptions &Prepare = Options.Prepare;

  ErrorCollector Errors(Context);
  CProgram Program;
  for (const std::string &Path : Options.Files) {
    Expected<std::unique_ptr<Module>> File = loadFile(Path, Options, Context);
    if (!File)
      return File.takeError();
    if (Error Problem = requireSupported(**File, Path))
      return Problem;
    runStage(**File, Stage::File, Prepare);
    prepareToLink(**File);
    if (!Program.Module)
      Program.Module = std::move(*File);
    else if (Program.Module->getDataLayout().getPointerSize() !=
             (*File)->getDataLayout().getPointerSize())
      return inputError({Path}, "its data model differs from that of " + Options.Files.front());
    else if (Linker::linkModules(*Program.Module, std::move(*File)))
      return inputError({Path}, Errors.Message);
  }
  Module &M = *Program.Module;
  const GlobalValue *Entry = M.getNamedValue(Prepare.Entry);
  if (!Entry || Entry->isDeclaration() || !isa<Function>(Entry->getAliaseeObject()))
    return inputError({Options.Files.front()}, "the entry function '" + Prepare.Entry +
                                                   "' is not defined; name one with --entry");
  if (Prepare.Competition && !Prepare.Competition->Unsupported.empty())
    return inconclusive(Prepare.Competition->Unsupported);

  if (Options.Marks)
    markElements(M, Prepare, *Options.Marks);
  runStage(M, Stage::Program, Prepare);
  linkModels(M, Prepare);
  runStage(M, Stage::Whole, Prepare);

  Program.Bodyless = bodylessFunctions(M);
  if (any_of(Options.Files, isIr))
    for (CheckKind Kind : {CheckKind::Deref, CheckKind::Overflow, CheckKind::Shift})
      if (Prepare.enabled(Kind))
        Program.LostChecks.push_back(Kind);
  return Program;
}

} // namespace vouch
