#include "Cores.h"
#include "vouch/Report/Report.h"
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace vouch {
namespace {

/// Of a longer source line, only the part around the caret is shown.
constexpr size_t ExcerptBytes = 160;
constexpr size_t TableColumns = 100;
/// Text shows the first and the last half of these; JSON has them all.
constexpr size_t ShownInputs = 40;
constexpr size_t ShownCycles = 64;

bool isContinuationByte(char Byte) { return (Byte & 0xC0) == 0x80; }

class TextPrinter {
public:
  explicit TextPrinter(raw_ostream &Out) : Out(Out) {}

  void print(const Findings &Found) {
    for (const Note &Warning : Found.Warnings)
      diagnostic(Warning, "warning", raw_ostream::MAGENTA);
    for (const Violation &Each : Found.Violations)
      violation(Each);
    for (const Note &Each : Found.Proof.Notes)
      note(Each);
    printCoreSummary(Out, Found.Explanation);
    for (const auto &[Position, Complaint] : Found.Explanation.Status.Vacuities)
      diagnostic({Position, "vacuous proof: " + Complaint}, "warning", raw_ostream::MAGENTA);
    outcomes(Found.Checks, {"undecided", "holds", "fails"});
    outcomes(Found.Covers, {"not reached", "unreachable", "reached"});
    for (const std::string &Error : Found.InternalErrors)
      diagnostic({{}, Error}, "internal error", raw_ostream::RED);
    if (std::string Reached = describeProgress(Found); !Reached.empty())
      note({{}, Reached});
    if (Found.Result == Outcome::Unsafe && !Found.Reason.empty())
      note({{}, "some checks are undecided (" + Found.Reason + ")"});
    verdict(Found);
  }

private:
  void diagnostic(const Note &What, StringRef Severity, raw_ostream::Colors Colour) {
    Out << printable(What.Position.File.empty() ? "vouch" : What.Position.str()) << ": ";
    Out.changeColor(Colour, true) << Severity << ": ";
    Out.resetColor() << printable(What.Text) << '\n';
  }

  void note(const Note &What) { diagnostic(What, "note", raw_ostream::CYAN); }

  void excerpt(const SourcePosition &Where) {
    std::string Line = sourceLine(Where);
    if (Line.empty())
      return;
    size_t Caret = std::min<size_t>(Where.Column ? Where.Column - 1 : 0, Line.size());
    size_t Start = Line.size() > ExcerptBytes ? Caret - std::min(Caret, ExcerptBytes / 2) : 0;
    if (StringRef Mark = "\xEF\xBB\xBF"; StringRef(Line).starts_with(Mark))
      Start = std::max(Start, Mark.size());
    Out << formatv("{0,5} | {1}\n", Where.Line,
                   printable(StringRef(Line).substr(Start, ExcerptBytes)));
    if (!Where.Column)
      return;
    Out << "      | ";
    for (char Byte : StringRef(Line).slice(Start, Caret))
      if (!isContinuationByte(Byte))
        Out << (Byte == '\t' ? '\t' : ' ');
    Out.changeColor(raw_ostream::GREEN, true) << '^';
    Out.resetColor() << '\n';
  }

  void violation(const Violation &Found) {
    const Check &Failed = Found.Failed;
    diagnostic({Failed.Position, formatv("{0} [{1}]", Failed.Message, checkName(Failed.Kind))},
               "error", raw_ostream::RED);
    excerpt(Failed.Position);
    for (const Note &Each : Found.Notes)
      note(Each);
    if (ArrayRef<TraceLine> Inputs = Found.Inputs; !Inputs.empty()) {
      Out << "\nInputs:\n";
      if (Inputs.size() > ShownInputs) {
        lines(Inputs.take_front(ShownInputs / 2));
        Out << "  ... " << Inputs.size() - ShownInputs << " more\n";
        Inputs = Inputs.take_back(ShownInputs / 2);
      }
      lines(Inputs);
    }
    if (!Found.Steps.empty()) {
      Out << "\nTrace:\n";
      if (Found.OmittedSteps)
        Out << "  ... " << Found.OmittedSteps << " earlier steps\n";
      lines(Found.Steps);
    }
    signalTable(Found.Signals, Found.OmittedSteps);
    if (Found.LoopStart)
      Out << "\nThe last cycle is followed by cycle " << *Found.LoopStart << ", for ever.\n";
    Out << '\n';
  }

  void lines(ArrayRef<TraceLine> Lines) {
    auto Place = [](const TraceLine &Line) {
      return printable(
          SourcePosition{sys::path::filename(Line.Position.File).str(), Line.Position.Line}.str());
    };
    size_t PlaceWidth = 0, FunctionWidth = 0;
    for (const TraceLine &Line : Lines) {
      PlaceWidth = std::max(PlaceWidth, Place(Line).size());
      FunctionWidth = std::max(FunctionWidth, Line.Function.size());
    }
    for (const TraceLine &Line : Lines)
      Out << "  " << left_justify(Place(Line), PlaceWidth) << "  "
          << left_justify(printable(Line.Function), FunctionWidth) << "  "
          << printable(describeLine(Line)) << '\n';
  }

  /// A row for each signal and a column for each cycle, in blocks that fit a terminal.
  void signalTable(ArrayRef<SignalRow> Signals, uint64_t FirstCycle) {
    if (Signals.empty())
      return;
    SignalRow Heading{"cycle"};
    for (size_t Cycle = 0; Cycle < Signals.front().Values.size(); ++Cycle)
      Heading.Values.push_back(std::to_string(FirstCycle + Cycle));
    std::vector<const SignalRow *> Rows = {&Heading};
    append_range(Rows, make_pointer_range(Signals));
    size_t Cycles = Heading.Values.size();
    if (FirstCycle != 0) {
      Out << "\n  ... " << FirstCycle + Cycles - (ShownCycles / 2) << " earlier cycles\n";
      return signalBlocks(Rows, Cycles - (ShownCycles / 2), Cycles);
    }
    if (Cycles <= ShownCycles)
      return signalBlocks(Rows, 0, Cycles);
    signalBlocks(Rows, 0, ShownCycles / 2);
    Out << "\n  ... " << Cycles - ShownCycles << " more cycles\n";
    signalBlocks(Rows, Cycles - ShownCycles / 2, Cycles);
  }

  void signalBlocks(ArrayRef<const SignalRow *> Rows, size_t First, size_t End) {
    auto Widest = [&](auto Cell) {
      size_t Width = 0;
      for (const SignalRow *Row : Rows)
        Width = std::max(Width, Cell(*Row).size());
      return Width;
    };
    size_t NameWidth = Widest([](const SignalRow &Row) { return StringRef(Row.Name); });
    while (First < End) {
      std::vector<size_t> Widths;
      for (size_t Cycle = First, Used = NameWidth + 2; Cycle < End; ++Cycle) {
        size_t Width = Widest([&](const SignalRow &Row) { return StringRef(Row.Values[Cycle]); });
        Used += Width + 2;
        if (Used > TableColumns && !Widths.empty())
          break;
        Widths.push_back(Width);
      }
      Out << '\n';
      for (const SignalRow *Row : Rows) {
        Out << "  " << left_justify(printable(Row->Name), NameWidth);
        for (auto [Index, Width] : enumerate(Widths))
          Out << "  " << right_justify(Row->Values[First + Index], Width);
        Out << '\n';
      }
      First += Widths.size();
    }
  }

  /// \p Words is indexed by `Outcome`.
  void outcomes(ArrayRef<CheckOutcome> Outcomes, std::array<StringRef, 3> Words) {
    for (const auto &[Checked, Result] : Outcomes)
      note({Checked.Position, formatv("{0} check {1}: {2}", checkName(Checked.Kind),
                                      Words[static_cast<unsigned>(Result)], Checked.Message)});
  }

  void verdict(const Findings &Found) {
    Out << "VERDICT: " << outcomeName(Found.Result);
    if (Found.Result == Outcome::Unsafe)
      Out << " (" << checkName(Found.Violations.front().Failed.Kind) << ')';
    if (Found.Result == Outcome::Unknown)
      Out << " (" << printable(Found.Reason) << ')';
    Out << '\n';
  }

  raw_ostream &Out;
};

} // namespace

std::string sourceLine(const SourcePosition &Where) {
  if (!Where.Line || !sys::fs::is_regular_file(Where.File))
    return "";
  auto File = MemoryBuffer::getFile(Where.File);
  if (!File || (*File)->getBuffer().contains('\0'))
    return "";
  StringRef Rest = (*File)->getBuffer();
  for (unsigned Line = 1; Line < Where.Line && !Rest.empty(); ++Line) {
    Rest = Rest.substr(Rest.find_first_of("\r\n"));
    Rest = Rest.substr(Rest.starts_with("\r\n") ? 2 : 1);
  }
  return Rest.take_front(Rest.find_first_of("\r\n")).rtrim().str();
}

std::string printable(StringRef Text) {
  std::string Result = Text.str();
  for (char &Byte : Result)
    if (isASCII(Byte) && !isPrint(Byte) && Byte != '\t')
      Byte = '?';
  return Result;
}

std::string describeLine(const TraceLine &Line) {
  return Line.Name.empty() ? Line.Text : Line.Name + " = " + Line.Text;
}

std::string describeProgress(const Findings &Found) {
  SmallVector<std::string> Parts;
  if (Found.BugFreeDepth)
    Parts.push_back("no bug within depth " + std::to_string(*Found.BugFreeDepth));
  if (!Found.Costliest.empty())
    Parts.push_back("most work went into " + Found.Costliest);
  return join(Parts, "; ");
}

void printText(raw_ostream &Out, const Findings &Found) { TextPrinter(Out).print(Found); }

} // namespace vouch
