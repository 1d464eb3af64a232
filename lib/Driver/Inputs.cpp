#include "Inputs.h"
#include "vouch/Frontend/HardwareFrontend.h"
#include "vouch/Frontend/HornFrontend.h"
#include "vouch/Frontend/Program.h"
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace vouch {
namespace {

enum class Language : uint8_t { Program, Circuit, Clauses };

struct FrontEnd {
  Language Reads;
  /// Separated by spaces.
  StringLiteral Extensions;
  Expected<std::unique_ptr<Subject>> (*Load)(const SubjectOptions &);
};

constexpr FrontEnd FrontEnds[] = {
    {Language::Program, ".c .i .ll .bc", loadProgram},
    {Language::Circuit, ".aig .aag .btor .btor2 .v .sv", loadHardware},
    {Language::Clauses, ".smt2", loadClauses},
};

const FrontEnd *frontEndFor(StringRef File) {
  for (const FrontEnd &Each : FrontEnds)
    if (is_contained(split(Each.Extensions, ' '), sys::path::extension(File)))
      return &Each;
  return nullptr;
}

Error checkFile(const std::string &File) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(File, Status))
    return inputError({File}, "cannot read the file: " + Failure.message());
  if (sys::fs::is_directory(Status))
    return inputError({File}, "this is a folder, not a file");
  if (frontEndFor(File))
    return Error::success();
  auto Known = map_range(FrontEnds, [](const FrontEnd &Each) { return Each.Extensions; });
  return inputError({File}, "the extension must be one of " + join(Known, " ") +
                                ", or .yml for a task definition given alone");
}

/// An option that is silently ignored could make a verdict seem to say more than it does.
Error checkOptionsApply(const SubjectOptions &Input, Language Given) {
  const auto &[Program, Circuit] = std::tie(Input.Program, Input.Circuit);
  const std::tuple<StringRef, bool, Language> Uses[] = {
      {"--entry", !Program.Entry.empty(), Language::Program},
      {"--property", !Program.PropertyFile.empty(), Language::Program},
      {"--check", !Program.Checks.empty(), Language::Program},
      {"--pure", !Program.PureFunctions.empty(), Language::Program},
      {"--harness", !Program.HarnessFile.empty(), Language::Program},
      {"--show-invariants", Program.ShowsInvariants, Language::Program},
      {"--top", !Circuit.Top.empty(), Language::Circuit},
      {"--param", !Circuit.Parameters.empty(), Language::Circuit},
      {"--multiclock", Circuit.Multiclock, Language::Circuit},
      {"--reset", !Circuit.Reset.empty(), Language::Circuit},
      {"--ltl", !Circuit.LtlFormulas.empty(), Language::Circuit},
      {"--vcd", !Circuit.VcdFile.empty(), Language::Circuit},
      {"--witness", !Circuit.WitnessFile.empty(), Language::Circuit},
      {"--certificate", !Circuit.CertificateFile.empty(), Language::Circuit}};
  for (auto [Name, IsUsed, Meant] : Uses)
    if (IsUsed && Meant != Given)
      return inputError({Input.Files.front()},
                        Name + " is for " +
                            (Meant == Language::Program ? "C programs" : "circuits"));
  return Error::success();
}

} // namespace

Error resolveInputs(SubjectOptions &Input) {
  if (Error Failure = expandTaskDefinition(Input))
    return Failure;
  for (const std::string &File : Input.Files) {
    if (Error Failure = checkFile(File))
      return Failure;
    if (frontEndFor(File) != frontEndFor(Input.Files.front()))
      return inputError({File}, "cannot be verified together with " + Input.Files.front());
  }
  return checkOptionsApply(Input, frontEndFor(Input.Files.front())->Reads);
}

bool isCircuit(const SubjectOptions &Input) {
  return frontEndFor(Input.Files.front())->Reads == Language::Circuit;
}

bool isClauses(const SubjectOptions &Input) {
  return frontEndFor(Input.Files.front())->Reads == Language::Clauses;
}

Expected<std::unique_ptr<Subject>> loadSubject(const SubjectOptions &Input) {
  return frontEndFor(Input.Files.front())->Load(Input);
}

} // namespace vouch
