// From C sources and LLVM IR files to prepared IR (see Passes/Intrinsics.h).
#pragma once
#include "vouch/Passes/PrepareOptions.h"
#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace vouch {

struct MarkedCfa;

enum class DataModel : uint8_t { ILP32, LP64 };

struct COptions {
  /// `.c`, `.i`, `.ll` and `.bc` files, which together make one program.
  std::vector<std::string> Files;
  /// As for Clang: `-I`, `-D`, `-U`, `-std=` and whatever follows `--`.
  std::vector<std::string> CompilerFlags;
  DataModel Model = DataModel::LP64;
  PrepareOptions Prepare;
  /// If set, the elements are marked, and listed here.
  MarkedCfa *Marks = nullptr;
};

struct CProgram {
  std::unique_ptr<llvm::Module> Module;
  /// Enabled checks that IR input may have lost, because only the source shows them in full.
  std::vector<CheckKind> LostChecks;
  /// The user's functions that may be called and have no body, sorted.
  std::vector<std::string> Bodyless;
};

/// Compiles, links and prepares a program. Errors are located, and ready to print.
llvm::Expected<CProgram> loadCProgram(const COptions &Options, llvm::LLVMContext &Context);

/// Reads the SV-COMP property file \p Path, and sets the entry, the checks and the property of
/// \p Options from it.
llvm::Error readProperty(const std::string &Path, PrepareOptions &Options);

} // namespace vouch
