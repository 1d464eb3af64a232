// Counterexamples in the formats of the hardware model checking competition.
#include "Evidence.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

/// Up to this many index bits an array is written cell by cell, which every reader takes.
constexpr unsigned MaxListedIndex = 8;

void writeAssignment(raw_ostream &Out, size_t Position, const Datum &Value, Shape Type,
                     StringRef Name) {
  auto Line = [&](StringRef Index, const APInt &Word) {
    Out << Position << ' ';
    if (!Index.empty())
      Out << '[' << Index << "] ";
    Out << binaryDigits(Word) << ' ' << Name << '\n';
  };
  if (!Type.isArray())
    return Line("", Value.word());
  if (Type.IndexWidth <= MaxListedIndex) {
    for (uint64_t Cell = 0; Cell >> Type.IndexWidth == 0; ++Cell) {
      APInt Index(Type.IndexWidth, Cell);
      Line(binaryDigits(Index), Value.read(Index));
    }
    return;
  }
  if (!Value.word().isZero())
    Line("*", Value.word());
  for (const auto &[Index, Word] : Value.cells())
    Line(binaryDigits(Index), Word);
}

} // namespace

std::string writeAigerWitness(const Netlist &Circuit, const Property &Failed, const Stimulus &Run) {
  std::string Text = "1\n" + Failed.WitnessName + "\n";
  auto AddLine = [&](ArrayRef<Datum> Bits, size_t Count) {
    for (const Datum &Bit : Bits.take_front(Count))
      Text += binaryDigits(Bit.word());
    Text += '\n';
  };
  AddLine(Simulator(Circuit, Run.Initial).nextState(), Circuit.Declared.Registers);
  for (size_t Cycle = 0; Cycle < Run.Cycles.size(); ++Cycle)
    AddLine(Run.Cycles[Cycle], Circuit.Declared.Inputs);
  return Text + ".\n";
}

std::string writeBtor2Witness(const Netlist &Circuit, const Property &Failed, const Stimulus &Run) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "sat\n" << Failed.WitnessName << '\n';
  simulate(Circuit, Run, [&](size_t Cycle, const Simulator &Machine) {
    auto Assign = [&](size_t Position, const auto &Variable) {
      writeAssignment(Out, Position, Machine.valueOf(Variable.Value),
                      Circuit.shapeOf(Variable.Value), Variable.Name);
    };
    bool HasStatePart = false;
    for (size_t Index = 0; Index < Circuit.Declared.Registers; ++Index) {
      const Register &Each = Circuit.Registers[Index];
      if (Cycle == 0 ? !Each.startsArbitrary() : !Each.IsFree)
        continue;
      if (!std::exchange(HasStatePart, true))
        Out << '#' << Cycle << '\n';
      Assign(Index, Each);
    }
    Out << '@' << Cycle << '\n';
    for (size_t Index = 0; Index < Circuit.Declared.Inputs; ++Index)
      Assign(Index, Circuit.Inputs[Index]);
  });
  Out << ".\n";
  return Text;
}

} // namespace vouch::hardware
