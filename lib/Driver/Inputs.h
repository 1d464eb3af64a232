#pragma once
#include "vouch/Frontend/Subject.h"

namespace vouch {

/// Replaces a task definition by what it defines, and checks that the files exist, that one front
/// end reads them all, and that the options are that front end's.
llvm::Error resolveInputs(SubjectOptions &Input);

/// Whether resolved inputs describe hardware.
bool isCircuit(const SubjectOptions &Input);
bool isClauses(const SubjectOptions &Input);

/// Reads resolved inputs with the front end that their extensions name.
llvm::Expected<std::unique_ptr<Subject>> loadSubject(const SubjectOptions &Input);

/// If the only file is an SV-COMP task definition, takes the files and the data model from it,
/// and the property unless one is given.
llvm::Error expandTaskDefinition(SubjectOptions &Input);

} // namespace vouch
