#pragma once
#include "vouch/Frontend/Subject.h"

namespace vouch {

/// Reads constrained Horn clauses in SMT-LIB. A query that can be derived is a failed assertion.
llvm::Expected<std::unique_ptr<Subject>> loadClauses(const SubjectOptions &Input);

} // namespace vouch
