#include "vouch/Frontend/Program.h"
#include "vouch/Frontend/CFrontend.h"
#include "vouch/Passes/BuildCfa.h"
#include "vouch/Passes/MarkElements.h"
#include "vouch/Passes/Replay.h"
#include "vouch/Passes/ShowInvariants.h"
#include "vouch/Support/Statistics.h"
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace vouch {
namespace {

Expected<COptions> translateOptions(const SubjectOptions &Given) {
  const SubjectOptions::ForPrograms &Program = Given.Program;
  COptions Options{.Files = Given.Files,
                   .Model = Program.Is32Bit ? DataModel::ILP32 : DataModel::LP64};
  for (auto [Flag, Values] : {std::pair("-I", &Given.IncludeFolders),
                              std::pair("-D", &Given.Defines), std::pair("-U", &Given.Undefines)})
    for (const std::string &Value : *Values)
      append_values(Options.CompilerFlags, Flag, Value);
  if (!Program.Standard.empty())
    Options.CompilerFlags.push_back("-std=" + Program.Standard);
  append_range(Options.CompilerFlags, Program.CompilerFlags);

  PrepareOptions &Prepare = Options.Prepare;
  Prepare.PureFunctions = Program.PureFunctions;
  Prepare.MallocMayFail = Program.MallocMayFail;
  Prepare.Optimise = !Program.SkipsOptimisation;
  Prepare.MarksCalls = !Program.HarnessFile.empty();
  if (!Program.Checks.empty())
    Prepare.Checks = {Program.Checks.begin(), Program.Checks.end()};
  if (!Program.PropertyFile.empty())
    if (Error Failure = readProperty(Program.PropertyFile, Prepare))
      return Failure;
  if (!Program.Entry.empty())
    Prepare.Entry = Program.Entry;
  return Options;
}

class ProgramSubject : public Subject {
public:
  Error load(const SubjectOptions &Given) {
    HarnessFile = Given.Program.HarnessFile;
    ShowsInvariants = Given.Program.ShowsInvariants;
    Expected<COptions> Options = translateOptions(Given);
    if (!Options)
      return Options.takeError();
    Options->Marks = Given.MarksElements ? &Marks : nullptr;
    IsCompetition = Options->Prepare.Competition.has_value();
    return loadCProgram(*Options, Context).moveInto(Program);
  }

  Cfa translate() override {
    PhaseTimer Timer("translate");
    Unsliced = CloneModule(*Program.Module);
    SiteMap Sites = numberSites(*Program.Module);
    ModuleAnalysisManager Analyses;
    SlicePass().run(*Program.Module, Analyses);
    return buildCfa(*Program.Module, Sites, &Origins);
  }

  MarkedCfa translateMarked() override {
    findSwitches(numberSites(*Program.Module), Marks);
    Marks.Automaton = translate();
    return std::move(Marks);
  }

  Error printIr(raw_ostream &Out) override {
    Out << *Program.Module;
    return Error::success();
  }

  Expected<Violation> explainTrace(const Cfa &Automaton, const Trace &Steps) override {
    return replayTrace(*Unsliced, Automaton, Steps, HarnessFile);
  }

  bool executesTraces() const override { return true; }

  Expected<ProofDetails> explainProof(const Cfa &, const SystemView *View,
                                      const Safe &Proved) override {
    return ShowsInvariants ? ProofDetails{showInvariants(Origins, View, Proved)} : ProofDetails();
  }

  std::vector<Note> warnings() const override {
    std::vector<Note> Warnings;
    if (!Program.LostChecks.empty())
      Warnings.push_back({{},
                          "LLVM IR does not show all that its source did, so these checks may be "
                          "incomplete: " +
                              join(map_range(Program.LostChecks, checkName), ", ")});
    if (IsCompetition && !Program.Bodyless.empty())
      Warnings.push_back({{},
                          "these functions have no body, and are taken only to return a value: " +
                              join(Program.Bodyless, ", ")});
    return Warnings;
  }

private:
  LLVMContext Context;
  CProgram Program;
  /// For replay.
  std::unique_ptr<Module> Unsliced;
  CfaOrigins Origins;
  MarkedCfa Marks;
  std::string HarnessFile;
  bool ShowsInvariants = false;
  bool IsCompetition = false;
};

} // namespace

Expected<std::unique_ptr<Subject>> loadProgram(const SubjectOptions &Options) {
  auto Loaded = std::make_unique<ProgramSubject>();
  if (Error Failure = Loaded->load(Options))
    return Failure;
  return Loaded;
}

} // namespace vouch
