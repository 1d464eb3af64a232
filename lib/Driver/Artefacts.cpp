#include "Artefacts.h"
#include "vouch/Passes/Harness.h"
#include <filesystem>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace vouch {
namespace {

/// Devices and pipes are written in place, and everything else is replaced.
bool isSpecial(StringRef Path) {
  sys::fs::file_status Status;
  return !sys::fs::status(Path, Status) && sys::fs::is_other(Status);
}

/// Follows symbolic links, so that writing replaces their target and not them.
std::string resolved(const std::string &Path) {
  std::error_code Failure;
  std::string Target = std::filesystem::weakly_canonical(std::filesystem::absolute(Path), Failure);
  return Failure ? Path : Target;
}

Error checkOutputPath(const std::string &Path, ArrayRef<std::string> Inputs) {
  for (const std::string &Input : Inputs)
    if (sys::fs::equivalent(Path, Input))
      return inputError({Path}, "this is an input, and will not be overwritten");
  if (sys::fs::is_directory(Path))
    return inputError({Path}, "this is a folder, not a file");
  if (isSpecial(Path))
    return Error::success();
  std::string Target = resolved(Path);
  std::error_code Failure =
      sys::fs::access(sys::path::parent_path(Target) + "/", sys::fs::AccessMode::Write);
  if (!Failure && sys::fs::exists(Target))
    Failure = sys::fs::access(Target, sys::fs::AccessMode::Write);
  return Failure ? inputError({Path}, "cannot write the file: " + Failure.message())
                 : Error::success();
}

/// In `vouch --harness a.c b.c`, the user may have meant both files as inputs.
Error checkHarnessPath(const std::string &Path) {
  if (!sys::fs::is_regular_file(Path))
    return Error::success();
  auto Old = MemoryBuffer::getFile(Path);
  if (Old && ((*Old)->getBufferSize() == 0 || (*Old)->getBuffer().starts_with(HarnessHeading)))
    return Error::success();
  return inputError({Path}, "this file is not an earlier harness, and will not be overwritten");
}

Error writeInPlace(const Artefact &File) {
  std::error_code Failure;
  raw_fd_ostream Out(File.Path, Failure);
  if (Failure)
    return errorCodeToError(Failure);
  Out << File.Contents;
  Out.close();
  Failure = Out.error();
  Out.clear_error();
  return errorCodeToError(Failure);
}

Error writeAtomically(const Artefact &File) {
  std::string Target = resolved(File.Path);
  SmallString<128> Temporary;
  sys::fs::createUniquePath(".vouch-%%%%%%%%%%%%", Temporary, false);
  std::string Beside = (sys::path::parent_path(Target) + "/" + Temporary).str();
  Error Failure = writeInPlace({Beside, File.Contents});
  if (!Failure)
    Failure = errorCodeToError(sys::fs::rename(Beside, Target));
  if (Failure)
    std::ignore = sys::fs::remove(Beside);
  return Failure;
}

} // namespace

Error checkOutputPaths(const SubjectOptions &Input) {
  std::vector<std::string> Inputs = Input.Files, Outputs;
  Inputs.push_back(Input.Program.PropertyFile);
  for (const std::string &Path : {Input.Program.HarnessFile, Input.Circuit.VcdFile,
                                  Input.Circuit.WitnessFile, Input.Circuit.CertificateFile}) {
    if (Path.empty())
      continue;
    if (Error Failure = checkOutputPath(Path, Inputs))
      return Failure;
    if (!isSpecial(Path) && is_contained(Outputs, resolved(Path)))
      return inputError({Path}, "two options write this file");
    Outputs.push_back(resolved(Path));
  }
  return checkHarnessPath(Input.Program.HarnessFile);
}

Error writeArtefacts(const Findings &Found) {
  for (const Artefact &File :
       Found.Violations.empty() ? Found.Proof.Artefacts : Found.Violations.front().Artefacts)
    if (Error Failure = isSpecial(File.Path) ? writeInPlace(File) : writeAtomically(File))
      return inputError({File.Path}, "cannot write the file: " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace vouch
