#include "Evidence.h"
#include "Lower.h"
#include "Readers.h"
#include "Temporal/Ltl.h"
#include "vouch/Frontend/HardwareFrontend.h"
#include "vouch/Model/Slice.h"
#include "vouch/Passes/BuildCfa.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;
using namespace vouch::hardware;

namespace vouch {
namespace {

enum class Format : uint8_t { Aiger, Btor2, Verilog };

Format formatOf(StringRef Path) {
  StringRef Extension = sys::path::extension(Path);
  if (Extension == ".aig" || Extension == ".aag")
    return Format::Aiger;
  return Extension == ".btor" || Extension == ".btor2" ? Format::Btor2 : Format::Verilog;
}

class CircuitSubject final : public Subject {
public:
  CircuitSubject(const SubjectOptions &Options, Netlist Read, std::vector<Note> Warnings)
      : Options(Options.Circuit), Kind(formatOf(Options.Files.front())), Circuit(std::move(Read)),
        Warnings(std::move(Warnings)), Code(lower(Circuit, Options.Files.front(), Context)) {}

  Cfa translate() override { return buildCfa(*Code.Module, Code.Sites); }

  MarkedCfa translateMarked() override {
    MarkedCfa Marks;
    Marks.Automaton = translate();
    Marks.Elements = Circuit.Elements;
    // An input's site is its index.
    for (auto [Switch, Number] : Circuit.Switches)
      Marks.Switches[Circuit[Switch.node()].Parameter] = Number;
    for (const Property &Each : Circuit.Properties)
      if (Each.Kind == CheckKind::Cover)
        Marks.Probes.push_back({Each.Position, Each.Message});
    return Marks;
  }

  Error printIr(raw_ostream &Out) override {
    Code.Module->print(Out, nullptr);
    return Error::success();
  }

  Expected<Violation> explainTrace(const Cfa &Automaton, const Trace &Steps) override {
    Violation Result{Automaton.Checks[Steps.Check]};
    const Property &Failed = *find_if(Circuit.Properties, [&](const Property &Each) {
      return Each.Kind == Result.Failed.Kind && Each.Name == Result.Failed.Scope;
    });
    Expected<Stimulus> Run = stimulusOf(Circuit, Automaton, Steps);
    if (!Run)
      return Run.takeError();
    if (Run->LoopStart)
      if (Error Failure = closeLoop(Circuit, coneOf(Circuit, Failed), *Run))
        return Failure;
    if (Error Failure = replay(Circuit, Failed, *Run))
      return Failure;
    if (Failed.Kind == CheckKind::Cover || Failed.Kind == CheckKind::Unsupported)
      return Result;
    tabulate(Circuit, Failed, *Run, Result);
    if (!Options.VcdFile.empty())
      Result.Artefacts.push_back({Options.VcdFile, writeVcd(Circuit, *Run)});
    if (!Options.WitnessFile.empty())
      addWitness(Failed, std::move(*Run), Result);
    return Result;
  }

  Expected<ProofDetails> explainProof(const Cfa &Sliced, const SystemView *,
                                      const Safe &Proved) override {
    if (Options.CertificateFile.empty())
      return ProofDetails();
    if (Proved.Proof ? Proved.Proof->Transitions.has_value() : hasChecks(Sliced))
      return inconclusive("the proof has no invariant to make a witness circuit from");
    bool IsBinary = sys::path::extension(Options.CertificateFile) == ".aig";
    Expected<std::string> Text = writeWitnessCircuit(
        Circuit, Proved.Proof.value_or(Certificate{mkTrue()}), Code.Variables, IsBinary);
    if (!Text)
      return Text.takeError();
    return ProofDetails{{}, {{Options.CertificateFile, std::move(*Text)}}};
  }

  std::vector<Note> warnings() const override { return Warnings; }

private:
  void addWitness(const Property &Failed, Stimulus Run, Violation &Into) const {
    auto Omit = [&](const std::string &Why) {
      Into.Notes.push_back({{}, "no witness is written, because " + Why});
    };
    if (Failed.WitnessName.empty())
      return Omit("the file does not hold this property");
    // The formats want the whole state to repeat, and not only the part that matters.
    if (Run.LoopStart)
      if (Error Failure = closeLoop(Circuit, BitVector(Circuit.size(), true), Run))
        return Omit(toString(std::move(Failure)));
    auto *Write = Kind == Format::Aiger ? writeAigerWitness : writeBtor2Witness;
    Into.Artefacts.push_back({Options.WitnessFile, Write(Circuit, Failed, Run)});
  }

  SubjectOptions::ForCircuits Options;
  Format Kind;
  Netlist Circuit;
  std::vector<Note> Warnings;
  LLVMContext Context;
  Lowered Code;
};

Error checkOptions(const SubjectOptions &All) {
  const SubjectOptions::ForCircuits &Options = All.Circuit;
  auto IsVerilog = [](StringRef Path) { return formatOf(Path) == Format::Verilog; };
  Format Kind = formatOf(All.Files.front());
  if (All.Files.size() > 1 && !all_of(All.Files, IsVerilog))
    return inputError({}, "an AIGER or BTOR2 file is a whole circuit; give one at a time");
  if (Kind != Format::Verilog && (!Options.Top.empty() || !Options.Parameters.empty() ||
                                  Options.Multiclock || !Options.Reset.empty()))
    return inputError({}, "--top, --param, --multiclock and --reset apply to Verilog only");
  if (Kind == Format::Verilog && !Options.WitnessFile.empty())
    return inputError({}, "--witness applies to AIGER and BTOR2; use --vcd for Verilog");
  if (Options.CertificateFile.empty())
    return Error::success();
  if (Kind != Format::Aiger)
    return inputError({}, "--certificate applies to AIGER only");
  if (formatOf(Options.CertificateFile) != Format::Aiger)
    return inputError({}, "--certificate needs a file name that ends in .aig or .aag");
  return Error::success();
}

Expected<Netlist> readCircuit(const SubjectOptions &Options, std::vector<Note> &Warnings) {
  PhaseTimer Timer("circuit.read");
  const std::string &Path = Options.Files.front();
  if (formatOf(Path) == Format::Verilog)
    return readVerilog(Options, Warnings);
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return inputError({Path}, File.getError().message());
  StringRef Contents = (*File)->getBuffer();
  Contents.consume_front("\xEF\xBB\xBF");
  if (formatOf(Path) == Format::Btor2)
    return readBtor2(Path, Contents, Options.MarksElements);
  return readAiger(Path, Contents, Options.Circuit.LtlFormulas.empty(), Options.MarksElements);
}

/// A part without a model does no harm as long as nothing that is checked can depend on it.
Error checkModelled(const Netlist &Circuit) {
  if (Circuit.Unmodelled.empty())
    return Error::success();
  BitVector Cone = Circuit.coneOf(Circuit.conditions());
  for (const auto &[Input, Reason] : Circuit.Unmodelled)
    if (Cone.test(Input.node()))
      return inconclusive(Reason);
  return Error::success();
}

/// Checks that agree in everything would become one, and a trace finds its property by name.
void makeNamesDistinct(std::vector<Property> &Properties) {
  std::map<std::pair<CheckKind, std::string>, unsigned> Uses;
  for (Property &Each : Properties)
    while (unsigned Earlier = Uses[{Each.Kind, Each.Name}]++)
      Each.Name += "#" + std::to_string(Earlier + 1);
}

} // namespace

Expected<std::unique_ptr<Subject>> loadHardware(const SubjectOptions &Options) {
  if (Error Failure = checkOptions(Options))
    return Failure;
  std::vector<Note> Warnings;
  Expected<Netlist> Circuit = readCircuit(Options, Warnings);
  if (!Circuit)
    return Circuit.takeError();
  for (const std::string &Formula : Options.Circuit.LtlFormulas) {
    Signal Start = Circuit->firstCycle();
    if (!Options.Circuit.Reset.empty())
      Start = Circuit->delay(Start, "second_cycle", Signal::boolean(false));
    if (Error Failure = addLtlProperty(*Circuit, Formula, Start))
      return Failure;
  }
  const std::string &Path = Options.Files.front();
  if (Circuit->Properties.empty())
    return inputError({Path}, "the design has no property to check");
  if (all_of(Circuit->Properties,
             [](const Property &Each) { return Each.Kind == CheckKind::Cover; }))
    Warnings.push_back({{Path}, "the design has covers but no assertion, so nothing can fail"});
  auto IsCertifiable = [](const Property &Each) { return Each.WitnessName.starts_with('b'); };
  if (!Options.Circuit.CertificateFile.empty() && !all_of(Circuit->Properties, IsCertifiable))
    return inputError({Path}, "--certificate covers bad states, not justice properties or --ltl");
  if (Error Failure = checkModelled(*Circuit))
    return Failure;
  if (Options.MarksElements && !Circuit->Constraints.empty())
    Circuit->Properties.push_back({CheckKind::Cover,
                                   "constraints",
                                   "the assumptions contradict each other by the second cycle",
                                   {Path},
                                   {~Circuit->firstCycle()}});
  makeNamesDistinct(Circuit->Properties);
  Circuit->deferInitialValues();
  PhaseTimer Timer("circuit.lower");
  return std::make_unique<CircuitSubject>(Options, std::move(*Circuit), std::move(Warnings));
}

} // namespace vouch
