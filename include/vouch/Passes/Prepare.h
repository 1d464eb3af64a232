// The passes that turn a C program's IR into prepared IR (see Intrinsics.h).
#pragma once
#include "vouch/Passes/PrepareOptions.h"
#include <llvm/IR/PassManager.h>

namespace vouch {

/// Marks a function that our own Clang compiled, with its source checks and exact debug scopes.
inline constexpr llvm::StringLiteral SourceAttribute = "vouch.source";
/// Marks a declaration that shares its name with a library function, but not its parameters.
inline constexpr llvm::StringLiteral OwnFunctionAttribute = "vouch.own";

enum class Stage : uint8_t {
  /// Runs on each input file.
  File,
  /// Runs on the user's linked files, and declares what they need from the library models.
  Program,
  /// Runs once the models are linked in, and gives prepared IR.
  Whole,
};

/// Adds the passes of a stage. \p Options must outlive \p Manager.
void addStage(llvm::ModulePassManager &Manager, Stage Which, const PrepareOptions &Options);
void runStage(llvm::Module &M, Stage Which, const PrepareOptions &Options);

/// Adds the one pass called \p Name, such as `vouch-lifetimes`. Returns whether there is one.
bool addPreparePass(llvm::ModulePassManager &Manager, llvm::StringRef Name,
                    const PrepareOptions &Options);

/// The user's functions without a body that prepared IR stands in for, sorted.
std::vector<std::string> bodylessFunctions(const llvm::Module &M);

} // namespace vouch
