#pragma once
#include "vouch/Frontend/Subject.h"

namespace vouch {

/// Reads one AIGER or BTOR2 file, or the Verilog and SystemVerilog files of one design.
llvm::Expected<std::unique_ptr<Subject>> loadHardware(const SubjectOptions &Options);

} // namespace vouch
