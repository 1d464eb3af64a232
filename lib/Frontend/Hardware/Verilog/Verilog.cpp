// Verilog goes through two programs. `vouch-sv` preprocesses it and turns its assertions into
// probes, and Yosys turns the result into cells. Nothing of the user's reaches Yosys's command line
// but the name of the top module, which is checked to be a plain identifier.
#include "../Readers.h"
#include "../Temporal/Ltl.h"
#include "Assertions.h"
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace vouch::hardware {
namespace {

/// Yosys's slang reader follows the standard. Its own reader takes much that the standard forbids
/// but old designs do, though it knows less of SystemVerilog.
enum class Reader : uint8_t { Slang, Own };

/// Looks beside this program, then in \p Configured, and then on the PATH.
Expected<std::string> findProgram(StringRef Name, StringRef Configured = "") {
  std::string Own = sys::fs::getMainExecutable(nullptr, nullptr);
  ErrorOr<std::string> Found = sys::findProgramByName(
      Name, {sys::path::parent_path(Own), sys::path::parent_path(Configured)});
  if (!Found)
    Found = sys::findProgramByName(Name);
  if (!Found)
    return inconclusive("Verilog needs the program " + Name + ", which is not installed");
  return *Found;
}

std::string contentsOf(const std::string &Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

class VerilogReader {
public:
  VerilogReader(const SubjectOptions &Options, StringRef Folder)
      : Options(Options), DesignFile(Folder.str() + "/design.sv"),
        OutputFile(Folder.str() + "/output.json"), LogFile(Folder.str() + "/log") {}

  Expected<Netlist> read(std::vector<Note> &Warnings) {
    if (Error Failure = prepare())
      return Failure;
    Expected<json::Value> Cells = synthesise();
    if (!Cells)
      return Cells.takeError();
    const json::Object *Top = Cells->getAsObject()->getObject("modules")->getObject(Source.Top);
    if (!Top)
      return inconclusive("Yosys has dropped the top module");
    Imported Design = importDesign(readDesign(*Top), Options.Circuit.Multiclock);
    if (Options.MarksElements)
      findSwitches(Design.Circuit);
    bool HasReset = !Options.Circuit.Reset.empty();
    if (HasReset)
      if (Error Failure = constrainReset(Design.Circuit, Options.Circuit.Reset))
        return Failure;
    if (Error Failure = addAssertions(Design, Source, HasReset, Options.MarksElements))
      return Failure;
    Warnings = std::move(Source.Warnings);
    return std::move(Design.Circuit);
  }

private:
  /// Each instance has an input for each element of its module, as vouch-sv's Elements.h says.
  void findSwitches(Netlist &Circuit) const {
    Circuit.Elements = Source.Elements;
    for (const InputPort &Each : Circuit.Inputs)
      if (uint32_t Number = 0;
          !StringRef(Each.Name).rsplit("__vouch_switch_").second.getAsInteger(10, Number) &&
          Number < Circuit.Elements.size())
        Circuit.Switches.emplace_back(Each.Value, Number);
  }

  /// Runs a program that writes JSON to the output file. Gives nothing if it fails.
  std::optional<json::Value> run(ArrayRef<StringRef> Command) {
    for (const std::string &Stale : {OutputFile, LogFile})
      (void)sys::fs::remove(Stale);
    int Status = sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                                     {StringRef(), StringRef(LogFile), StringRef(LogFile)});
    Log = contentsOf(LogFile);
    return Status == 0 ? expectedToOptional(json::parse(contentsOf(OutputFile))) : std::nullopt;
  }

  Error prepare() {
    Expected<std::string> Program = findProgram("vouch-sv");
    if (!Program)
      return Program.takeError();
    std::vector<StringRef> Command = {*Program, DesignFile, OutputFile};
    auto Pass = [&](StringRef Key, ArrayRef<std::string> Values) {
      for (StringRef Value : Values)
        append_values(Command, Key, Value);
    };
    Pass("file", Options.Files);
    Pass("include", Options.IncludeFolders);
    Pass("define", Options.Defines);
    Pass("undefine", Options.Undefines);
    Pass("parameter", Options.Circuit.Parameters);
    Pass("top", Options.Circuit.Top);
    append_values(Command, "clocks", Options.Circuit.Multiclock ? "many" : "one");
    append_values(Command, "elements", Options.MarksElements ? "marked" : "plain");
    std::optional<json::Value> Encoded = run(Command);
    if (!Encoded)
      return inconclusive("vouch-sv has failed: " + StringRef(Log).split('\n').first);
    Source = readManifest(*Encoded->getAsObject());
    if (!Source.Errors.empty())
      return inputError(Source.Errors.front().Position, Source.Errors.front().Text);
    if (!Source.Unsupported.empty())
      return inconclusive(describeUnsupported(Source.Unsupported.front()));
    if (!Regex("^[A-Za-z_][A-Za-z0-9_]*$").match(Source.Top))
      return inconclusive("the top module's name is not a plain identifier");
    return Error::success();
  }

  std::optional<json::Value> runYosys(StringRef Program, Reader With) {
    std::string Frontend = "verilog -sv -formal -defer -noblackbox";
    std::string Script = "hierarchy -check -top " + Source.Top + "; proc -norom -noopt; flatten";
    if (With == Reader::Slang) {
      Frontend =
          "slang -j 1 --compat vcs --ignore-timing --unroll-limit 1000000 --top " + Source.Top;
      Script = "hierarchy -check";
    }
    return run({Program, "-Q", "-T", "-f", Frontend, "-p", Script, "-b", "json -noscopeinfo", "-o",
                OutputFile, DesignFile});
  }

  /// The first error in Yosys's log, at the user's own line.
  std::string firstError() const {
    SmallVector<StringRef> Parts;
    size_t File = 0;
    if (Regex("vouch_file_([0-9]+):([0-9]+)[:0-9.-]* (error|ERROR): ([^\n]*)").match(Log, &Parts) &&
        !Parts[1].getAsInteger(10, File) && File < Source.Files.size())
      return (Source.Files[File] + ":" + Parts[2] + ": " + Parts[4]).str();
    return Regex("(error|ERROR): ([^\n]*)").match(Log, &Parts) ? Parts[2].str() : "it has crashed";
  }

  Expected<json::Value> synthesise() {
    Expected<std::string> Yosys = findProgram("yosys", VOUCH_YOSYS);
    if (!Yosys)
      return Yosys.takeError();
    if (std::optional<json::Value> Cells = runYosys(*Yosys, Reader::Slang))
      return std::move(*Cells);
    std::string Reason = firstError();
    // The other reader ignores `bind`, and takes a name in another instance for a new wire.
    std::optional<json::Value> Cells =
        Source.HasBind ? std::nullopt : runYosys(*Yosys, Reader::Own);
    if (Cells && !Regex("Identifier `[^']*\\.[^']*' is implicitly declared").match(Log)) {
      if (!Source.Breaches.empty())
        Source.Warnings.push_back({Source.Breaches.front().Position,
                                   Source.Breaches.front().Text + "; read as Yosys reads it"});
      return std::move(*Cells);
    }
    if (!Source.Breaches.empty())
      return inputError(Source.Breaches.front().Position, Source.Breaches.front().Text);
    return inconclusive("Yosys cannot read the design: " + Reason);
  }

  const SubjectOptions &Options;
  std::string DesignFile, OutputFile, LogFile;
  /// What the last program printed.
  std::string Log;
  Manifest Source;
};

} // namespace

Expected<Netlist> readVerilog(const SubjectOptions &Options, std::vector<Note> &Warnings) {
  SmallString<128> Folder;
  if (std::error_code Problem = sys::fs::createUniqueDirectory("vouch-verilog", Folder))
    return inconclusive("cannot make a temporary folder: " + Problem.message());
  scope_exit Cleanup([&] { (void)sys::fs::remove_directories(Folder); });
  return VerilogReader(Options, Folder).read(Warnings);
}

} // namespace vouch::hardware
