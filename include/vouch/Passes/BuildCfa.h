#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Passes/Intrinsics.h"
#include <llvm/IR/PassManager.h>

namespace vouch {

/// What a CFA's variables and locations stand for in the IR.
struct CfaOrigins {
  struct Variable {
    /// An SSA value, or the global or call that makes a memory object.
    const llvm::Value *Source = nullptr;
    /// Only for memory: where the cell lies. An array is indexed by offset.
    std::optional<int64_t> Offset;
  };
  /// Variables that only keep account, such as of sizes and lifetimes, are missing.
  llvm::DenseMap<Term, Variable> Variables;
  /// The locations at which paths meet, by their names.
  llvm::StringMap<const llvm::BasicBlock *> Heads;
};

/// The source variable that a global or a `stack` call stands for, if any.
const llvm::DIVariable *declarationOf(const llvm::Value &Object);

/// Translates prepared IR (see Intrinsics.h), and leaves it unchanged.
///
/// Events carry their instruction's number in \p Sites, which may date from before slicing. A
/// value of type `i1` is a Bool, and a pointer is its offset within its object, or its address if
/// it points to none. Calls whose `checkOf` is equal share one check.
/// - `Input`: the result of a `nondet` call.
/// - `Assign`: the operand of an `observe` call, or the value of a store.
/// - `Branch`: the condition of a branch or switch.
/// - `Read`: the result of a load. Replay takes the values of uninitialised bytes from these.
/// - `Allocate`: at a `ptrtoint`, the address of the object that the operand points into.
Cfa buildCfa(const llvm::Module &M, const SiteMap &Sites, CfaOrigins *Origins = nullptr);

/// Removes code that cannot affect any check.
struct SlicePass : llvm::PassInfoMixin<SlicePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Prints the memory regions of prepared IR.
struct PrintRegionsPass : llvm::PassInfoMixin<PrintRegionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Prints the CFA of prepared IR.
struct PrintCfaPass : llvm::PassInfoMixin<PrintCfaPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace vouch
