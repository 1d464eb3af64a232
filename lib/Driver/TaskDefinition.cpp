// SV-COMP's task definitions, format 2.0 and 2.1. Expected verdicts are never read.
#include "Inputs.h"
#include <glob.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

using namespace llvm;

namespace vouch {
namespace {

/// The scalars of a document by their dotted keys. Sequences add nothing to a key.
using Entries = std::map<std::string, std::vector<std::string>>;

std::string textOf(yaml::Node *Node) {
  SmallString<64> Storage;
  auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node);
  return Scalar ? Scalar->getValue(Storage).str() : "";
}

void collect(yaml::Node *Node, const std::string &Key, Entries &Found) {
  if (auto *Mapping = dyn_cast_or_null<yaml::MappingNode>(Node)) {
    for (yaml::KeyValueNode &Pair : *Mapping) {
      std::string Inner = Key + "." + textOf(Pair.getKey());
      collect(Pair.getValue(), Inner, Found);
    }
  } else if (auto *Sequence = dyn_cast_or_null<yaml::SequenceNode>(Node)) {
    for (yaml::Node &Element : *Sequence)
      collect(&Element, Key, Found);
  } else if (std::string Text = textOf(Node); !Text.empty()) {
    Found[Key].push_back(Text);
  }
}

Expected<Entries> readEntries(const std::string &File) {
  auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer)
    return inputError({File}, "cannot read the file: " + Buffer.getError().message());
  SourceMgr Sources;
  SMDiagnostic Mistake;
  Sources.setDiagHandler(
      [](const SMDiagnostic &Given, void *Kept) { *static_cast<SMDiagnostic *>(Kept) = Given; },
      &Mistake);
  yaml::Stream Documents((*Buffer)->getMemBufferRef(), Sources);
  Entries Found;
  collect(Documents.begin()->getRoot(), "", Found);
  if (Documents.failed())
    return inputError({File, static_cast<unsigned>(Mistake.getLineNo()),
                       static_cast<unsigned>(Mistake.getColumnNo() + 1)},
                      Mistake.getMessage());
  return Found;
}

std::string within(StringRef Folder, StringRef Path) {
  return (Folder.empty() || sys::path::is_absolute(Path) ? Path : Folder + "/" + Path).str();
}

} // namespace

Error expandTaskDefinition(SubjectOptions &Input) {
  const std::string File = Input.Files.front();
  if (Input.Files.size() != 1 || sys::path::extension(File) != ".yml")
    return Error::success();
  Entries Task;
  if (Error Failure = readEntries(File).moveInto(Task))
    return Failure;

  StringRef Folder = sys::path::parent_path(File);
  Input.Files.clear();
  for (const std::string &Pattern : Task[".input_files"]) {
    glob_t Matches{};
    scope_exit Release([&] { globfree(&Matches); });
    if (glob(within(Regex::escape(Folder), Pattern).c_str(), 0, nullptr, &Matches) != 0)
      return inputError({File}, "no file matches '" + Pattern + "'");
    append_range(Input.Files, ArrayRef(Matches.gl_pathv, Matches.gl_pathc));
  }
  if (Input.Files.empty())
    return inputError({File}, "a task definition needs input_files");

  for (const std::string &Model : Task[".options.data_model"]) {
    if (Model != "ILP32" && Model != "LP64")
      return inputError({File}, "the data model must be ILP32 or LP64, not '" + Model + "'");
    Input.Program.Is32Bit = Model == "ILP32";
  }

  const std::vector<std::string> &Properties = Task[".properties.property_file"];
  if (!Input.Program.PropertyFile.empty() || !Input.Program.Checks.empty() || Properties.empty())
    return Error::success();
  if (Properties.size() > 1)
    return inputError({File}, "the task has several properties; choose one with --property: " +
                                  join(Properties, ", "));
  Input.Program.PropertyFile = within(Folder, Properties.front());
  return Error::success();
}

} // namespace vouch
