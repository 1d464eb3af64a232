// What the reports say of inductive validity cores.
#pragma once
#include "JsonValues.h"
#include "vouch/Model/CoreFindings.h"

namespace vouch {

/// The cores that are not shown yet, how far the search got, and the coverage.
void printCoreSummary(llvm::raw_ostream &Out, const CoreFindings &Found);
void addCoresJson(llvm::json::Object &Fields, const CoreFindings &Found);

} // namespace vouch
