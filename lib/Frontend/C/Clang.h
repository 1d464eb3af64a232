#pragma once
#include "vouch/Frontend/CFrontend.h"
#include <llvm/ADT/StringRef.h>

namespace vouch {

/// Compiles the C file \p Path, whose contents are \p Text, to unoptimised IR with full debug
/// information and the sanitizer checks that `vouch-arithmetic-checks` expects.
llvm::Expected<std::unique_ptr<llvm::Module>> compileC(const std::string &Path,
                                                       llvm::StringRef Text,
                                                       const COptions &Options,
                                                       llvm::LLVMContext &Context);

} // namespace vouch
