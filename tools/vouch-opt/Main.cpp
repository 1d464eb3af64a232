// Runs Vouch's passes on an IR file, one at a time or as the whole preparation, and prints the IR.
#include "vouch/Passes/BuildCfa.h"
#include "vouch/Passes/Prepare.h"
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/WithColor.h>

using namespace llvm;
using namespace vouch;

namespace {

cl::OptionCategory Category("Options");
cl::opt<std::string> File(cl::Positional, cl::desc("FILE"), cl::init("-"), cl::cat(Category));
cl::list<std::string> Passes("passes", cl::desc("The passes to run, in order"), cl::CommaSeparated,
                             cl::cat(Category));
cl::opt<bool> Text("S", cl::desc("Print the IR as text, which is the default"), cl::cat(Category));
cl::opt<bool> Quiet("disable-output", cl::desc("Do not print the IR"), cl::cat(Category));
cl::opt<std::string> Entry("entry", cl::desc("The entry function"), cl::init("main"),
                           cl::cat(Category));
cl::list<std::string> Checks("checks", cl::desc("The checks to emit, in place of the default ones"),
                             cl::CommaSeparated, cl::cat(Category));
cl::list<std::string> Pure("pure", cl::desc("A function without a body that only returns a value"),
                           cl::cat(Category));
cl::opt<bool> NoOptimise("no-optimise", cl::desc("Leave out the allow-listed optimisations"),
                         cl::cat(Category));

bool addPass(ModulePassManager &Manager, StringRef Name, const PrepareOptions &Options) {
  if (Name == "vouch-prepare")
    for (Stage Which : {Stage::File, Stage::Program, Stage::Whole})
      addStage(Manager, Which, Options);
  else if (Name == "vouch-slice")
    Manager.addPass(SlicePass());
  else if (Name == "print<vouch-regions>")
    Manager.addPass(PrintRegionsPass());
  else if (Name == "print<vouch-cfa>")
    Manager.addPass(PrintCfaPass());
  else
    return addPreparePass(Manager, Name, Options);
  return true;
}

int fail(const Twine &Message) {
  WithColor::error(errs(), "vouch-opt") << Message << '\n';
  return 2;
}

} // namespace

int main(int Count, char **Arguments) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Count, Arguments, "Runs Vouch's passes on LLVM IR\n");
  PrepareOptions Options;
  Options.Entry = Entry;
  Options.PureFunctions = Pure;
  Options.Optimise = !NoOptimise;
  if (!Checks.empty())
    Options.Checks.clear();
  for (const std::string &Name : Checks) {
    std::optional<CheckKind> Kind = parseCheckName(Name);
    if (!Kind)
      return fail("unknown check '" + Name + "'");
    Options.Checks.insert(*Kind);
  }
  ModulePassManager Manager;
  for (const std::string &Name : Passes)
    if (!addPass(Manager, Name, Options))
      return fail("unknown pass '" + Name + "'");

  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(File, Problem, Context);
  if (!M) {
    Problem.print("vouch-opt", errs());
    return 2;
  }
  if (verifyModule(*M, &errs()))
    return fail("the input is not valid IR");
  ModuleAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Manager.run(*M, Analyses);
  if (!Quiet)
    outs() << *M;
  return verifyModule(*M, &errs()) ? fail("the passes made invalid IR") : 0;
}
