#include "Threads/Threads.h"
#include "vouch/Support/Statistics.h"
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace vouch {
namespace {

struct Entry {
  StringLiteral Name;
  Stage When;
  prepare::Step *Run;
  /// On the allow-list of optimisations, which no verdict may depend on.
  bool IsOptional = false;
};

/// Calls become direct before anything looks at a callee. Accesses get their checks while every
/// use of an `alloca` is still within its scope, and objects get their lifetimes before promotion
/// or inlining can carry a pointer out of one.
constexpr Entry Pipeline[] = {
    {"vouch-arithmetic-checks", Stage::File, prepare::makeArithmeticChecks},
    {"vouch-va-arg", Stage::File, prepare::readVarargsFromMemory},
    {"vouch-mark-calls", Stage::Program, prepare::markCalls},
    {"vouch-prune", Stage::Program, prepare::prune},
    {"vouch-vectors", Stage::Program, prepare::lowerVectors},
    {"vouch-request-models", Stage::Program, prepare::requestModels},
    {"vouch-spawns", Stage::Program, prepare::lowerSpawns},
    {"vouch-start", Stage::Whole, prepare::addStart},
    {"vouch-prune", Stage::Whole, prepare::prune},
    {"vouch-wait-loops", Stage::Whole, prepare::boundWaitLoops, true},
    {"vouch-threads", Stage::Whole, prepare::lowerThreads},
    {"vouch-indirect-calls", Stage::Whole, prepare::lowerIndirectCalls},
    {"vouch-externals", Stage::Whole, prepare::lowerExternals},
    {"vouch-direct-calls", Stage::Whole, prepare::lowerDirectCalls},
    {"vouch-builtins", Stage::Whole, prepare::lowerBuiltins},
    {"vouch-jumps", Stage::Whole, prepare::lowerJumps},
    {"vouch-access-checks", Stage::Whole, prepare::checkAccesses},
    {"vouch-lifetimes", Stage::Whole, prepare::makeLifetimes},
    {"vouch-total", Stage::Whole, prepare::makeTotal},
    {"vouch-initialise", Stage::Whole, prepare::initialiseScalars},
    {"vouch-tidy", Stage::Whole, prepare::tidy, true},
    {"vouch-inline", Stage::Whole, prepare::inlineCalls},
    {"vouch-promote-objects", Stage::Whole, prepare::promoteObjects, true},
    {"vouch-tidy", Stage::Whole, prepare::tidy, true},
    {"vouch-finish", Stage::Whole, prepare::finish},
    {"vouch-switch-points", Stage::Whole, prepare::placeSwitchPoints},
};

struct PreparePass : PassInfoMixin<PreparePass> {
  PreparePass(const Entry &Which, const PrepareOptions &Options)
      : Which(&Which), Options(&Options) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    PhaseTimer Timer(("prepare." + Which->Name.drop_front(strlen("vouch-"))).str());
    Which->Run(M, *Options);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  const Entry *Which;
  const PrepareOptions *Options;
};

} // namespace

void addStage(ModulePassManager &Manager, Stage Which, const PrepareOptions &Options) {
  for (const Entry &Pass : Pipeline)
    if (Pass.When == Which && (Options.Optimise || !Pass.IsOptional))
      Manager.addPass(PreparePass(Pass, Options));
}

void runStage(Module &M, Stage Which, const PrepareOptions &Options) {
  ModuleAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  ModulePassManager Manager;
  addStage(Manager, Which, Options);
  Manager.run(M, Analyses);
}

bool addPreparePass(ModulePassManager &Manager, StringRef Name, const PrepareOptions &Options) {
  const Entry *Pass = find_if(Pipeline, [&](const Entry &E) { return E.Name == Name; });
  if (Pass == std::end(Pipeline))
    return false;
  Manager.addPass(PreparePass(*Pass, Options));
  return true;
}

} // namespace vouch
