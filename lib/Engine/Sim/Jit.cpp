#include "vouch/Engine/Sim/Jit.h"
#include "Translate.h"
#include "vouch/Support/Statistics.h"
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/ExecutorProcessControl.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>

using namespace llvm;

namespace vouch::sim {

using namespace machine;

/// Starting LLVM, and compiling one instruction without optimisation, each take about as long as
/// interpreting this many instructions.
static constexpr uint64_t StartCost = 8'000'000, InstructionCost = 4000;
/// A block that is this many times less busy than would pay still goes along with the others.
static constexpr uint64_t CompanionDiscount = 16;
/// Larger batches get the fast instruction selector and register allocator.
static constexpr size_t MaxOptimisedInstructions = 1000;

struct Jit::Session {
  explicit Session(std::unique_ptr<orc::ExecutorProcessControl> Process)
      : Execution(std::move(Process)),
        Linker(Execution,
               [](const MemoryBuffer &) { return std::make_unique<SectionMemoryManager>(); }),
        Library(Execution.createBareJITDylib("blocks")) {}
  ~Session() { consumeError(Execution.endSession()); }

  Expected<NativeCode> load(Module &M, TargetMachine &Target, StringRef Name) {
    Expected<std::unique_ptr<MemoryBuffer>> Object = orc::SimpleCompiler(Target)(M);
    if (!Object)
      return Object.takeError();
    if (Error Failure = Linker.add(Library, std::move(*Object)))
      return Failure;
    Expected<orc::ExecutorSymbolDef> Symbol = Execution.lookup({&Library}, Name);
    if (!Symbol)
      return Symbol.takeError();
    return Symbol->getAddress().toPtr<NativeCode>();
  }

  orc::ExecutionSession Execution;
  orc::RTDyldObjectLinkingLayer Linker;
  orc::JITDylib &Library;
};

Jit::Jit(Program &Code) : Code(Code) {}

Jit::~Jit() {
  for (Block &Each : Code.Blocks)
    Each.Native = nullptr;
}

void Jit::compileIfHot() {
  uint64_t Savings = 0;
  for (const Block &Each : Code.Blocks)
    if (!Each.Native && Each.Interpreted > InstructionCost * Each.Code.size())
      Savings += Each.Interpreted;
  if (!IsAvailable || Savings < StartCost)
    return;
  std::vector<BlockId> Batch, Earlier;
  size_t Size = 0, EarlierSize = 0;
  for (auto [Id, Each] : enumerate(Code.Blocks))
    if (Each.Interpreted * CompanionDiscount > InstructionCost * Each.Code.size()) {
      (Each.Native ? Earlier : Batch).push_back(Id);
      (Each.Native ? EarlierSize : Size) += Each.Code.size();
    }
  // Passing from one batch to another is slow, so small ones are joined.
  if (Size + EarlierSize <= MaxOptimisedInstructions)
    append_range(Batch, Earlier);
  IsAvailable = compile(Batch, Size <= MaxOptimisedInstructions);
}

static void optimise(Module &M) {
  legacy::PassManager Passes;
  Passes.add(createPromoteMemoryToRegisterPass());
  Passes.add(createEarlyCSEPass());
  Passes.add(createInstructionCombiningPass());
  Passes.add(createCFGSimplificationPass());
  Passes.add(createInstructionCombiningPass());
  Passes.run(M);
}

bool Jit::compile(ArrayRef<BlockId> Blocks, bool Optimises) {
  PhaseTimer Timer("sim.jit");
  auto Build = [&]() -> Expected<NativeCode> {
    if (!Running) {
      InitializeNativeTarget();
      InitializeNativeTargetAsmPrinter();
      auto Process = orc::SelfExecutorProcessControl::Create();
      if (!Process)
        return Process.takeError();
      Running = std::make_unique<Session>(std::move(*Process));
    }
    // Fusing a product into a sum would change its rounding.
    orc::JITTargetMachineBuilder Host(Running->Execution.getTargetTriple());
    Host.getOptions().AllowFPOpFusion = FPOpFusion::Strict;
    Host.setCodeGenOptLevel(Optimises ? CodeGenOptLevel::Default : CodeGenOptLevel::None);
    Expected<std::unique_ptr<TargetMachine>> Target = Host.createTargetMachine();
    if (!Target)
      return Target.takeError();
    LLVMContext Context;
    Module M("blocks", Context);
    M.setDataLayout((*Target)->createDataLayout());
    std::string Name = "batch" + std::to_string(Batches++);
    translate(Code, Blocks, Optimises, M, Name);
    if (Optimises)
      optimise(M);
    return Running->load(M, **Target, Name);
  };
  std::optional<NativeCode> Entry = expectedToOptional(Build());
  if (!Entry)
    return false;
  for (BlockId Id : Blocks) {
    Code.Blocks[Id].Native = *Entry;
    counter("sim.jit.instructions") += Code.Blocks[Id].Code.size();
  }
  return true;
}

} // namespace vouch::sim
