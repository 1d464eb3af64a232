#pragma once
#include "vouch/Frontend/Subject.h"

namespace vouch {

/// Reads C sources and LLVM IR files as one program.
llvm::Expected<std::unique_ptr<Subject>> loadProgram(const SubjectOptions &Options);

} // namespace vouch
