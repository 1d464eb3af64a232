// An execution as a table and as a value change dump.
#include "Evidence.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

constexpr size_t MaxRows = 48;
/// A table has only the last cycles of a longer trace.
constexpr size_t MaxColumns = 100'000;
/// Wider words are shown in hexadecimal.
constexpr unsigned MaxDecimalWidth = 32;

std::string show(const APInt &Word) {
  return Word.getBitWidth() <= MaxDecimalWidth ? toString(Word, 10, false)
                                               : "0x" + toString(Word, 16, false);
}

/// A word, or one cell of an array.
struct Probe {
  std::string Name;
  Signal Value;
  std::optional<APInt> Index;

  APInt sample(const Simulator &Machine) const {
    Datum Whole = Machine.valueOf(Value);
    return Index ? Whole.read(*Index) : Whole.word();
  }
};

/// The words among \p Wires, and those cells of the arrays that \p Run reads or writes.
std::vector<Probe> probesOf(const Netlist &Circuit, ArrayRef<const Wire *> Wires,
                            const Stimulus &Run) {
  // An array is made from its first operand, or for `Ite` from its second, back to a variable.
  std::vector<NodeId> Origins(Circuit.size());
  std::vector<NodeId> Accesses;
  for (NodeId Id = 0; Id < Circuit.size(); ++Id) {
    const Node &Of = Circuit[Id];
    bool IsAccess = Of.Kind == Gate::Read || Of.Kind == Gate::Write;
    Origins[Id] = IsAccess || Of.Kind == Gate::Ite ? Origins[Of.Operands[!IsAccess].node()] : Id;
    if (IsAccess)
      Accesses.push_back(Id);
  }
  std::map<NodeId, std::set<APInt, UnsignedOrder>> Touched;
  if (!Accesses.empty())
    simulate(Circuit, Run, [&](size_t, const Simulator &Machine) {
      for (NodeId Id : Accesses)
        Touched[Origins[Id]].insert(Machine.valueOf(Circuit[Id].Operands[1]).word());
    });

  std::vector<Probe> Probes;
  for (const Wire *Each : Wires) {
    if (!Circuit.shapeOf(Each->Value).isArray()) {
      Probes.push_back({Each->Name, Each->Value});
      continue;
    }
    for (const APInt &Index : Touched[Origins[Each->Value.node()]])
      Probes.push_back({Each->Name + "[" + show(Index) + "]", Each->Value, Index});
  }
  return Probes;
}

/// The nodes that are computed from nothing but constants and the nodes of \p Cone.
BitVector determinedBy(const Netlist &Circuit, BitVector Cone) {
  for (NodeId Id = 0; Id < Circuit.size(); ++Id) {
    const Node &Of = Circuit[Id];
    if (Of.Kind != Gate::Input && Of.Kind != Gate::State &&
        all_of(Of.Operands, [&](Signal S) { return !S || Cone.test(S.node()); }))
      Cone.set(Id);
  }
  return Cone;
}

std::string vcdCode(size_t Index) {
  constexpr unsigned Printable = '~' - '!' + 1;
  std::string Code;
  do
    Code += static_cast<char>('!' + Index % Printable);
  while (Index /= Printable);
  return Code;
}

/// A word that cannot be taken for several, or for a keyword.
std::string vcdName(StringRef Name) {
  std::string Safe = Name.empty() || Name.front() == '$' ? "_" : "";
  for (char Letter : Name)
    Safe += isPrint(Letter) && Letter != ' ' ? Letter : '_';
  return Safe;
}

/// Nests the variables in scopes, by the dots in their names.
void declareVariables(raw_ostream &Out, const Netlist &Circuit, ArrayRef<Probe> Probes) {
  std::multimap<std::vector<StringRef>, size_t> ByScope;
  for (auto [Index, Each] : enumerate(Probes)) {
    auto Parts = split(Each.Name, '.');
    std::vector<StringRef> Scope(Parts.begin(), Parts.end());
    Scope.resize(std::max<size_t>(Scope.size(), 1) - 1);
    Scope.insert(Scope.begin(), "top");
    ByScope.emplace(std::move(Scope), Index);
  }
  std::vector<StringRef> Open;
  auto Enter = [&](ArrayRef<StringRef> Scope) {
    for (; Scope.take_front(Open.size()) != ArrayRef(Open); Open.pop_back())
      Out << "$upscope $end\n";
    for (; Open.size() < Scope.size(); Open.push_back(Scope[Open.size()]))
      Out << "$scope module " << vcdName(Scope[Open.size()]) << " $end\n";
  };
  for (const auto &[Scope, Index] : ByScope) {
    Enter(Scope);
    StringRef Name = Probes[Index].Name;
    Out << "$var wire " << Circuit.widthOf(Probes[Index].Value) << ' ' << vcdCode(Index) << ' '
        << vcdName(Name.substr(Name.rfind('.') + 1)) << " $end\n";
  }
  Enter({});
}

} // namespace

void tabulate(const Netlist &Circuit, const Property &Failed, const Stimulus &Run,
              Violation &Into) {
  BitVector Relevant = determinedBy(Circuit, coneOf(Circuit, Failed));
  std::vector<const Wire *> Wires;
  for (const Wire &Each : Circuit.Wires)
    if (Each.Kind != Wire::Role::Internal && Relevant.test(Each.Value.node()))
      Wires.push_back(&Each);
  stable_sort(Wires, [](const Wire *A, const Wire *B) { return A->Kind < B->Kind; });
  std::vector<Probe> Probes = probesOf(Circuit, Wires, Run);
  if (Probes.size() > MaxRows) {
    std::string Rest = std::to_string(Probes.size() - MaxRows);
    Into.Notes.push_back({{}, Rest + " more signals bear on this; --vcd FILE writes them all"});
    Probes.resize(MaxRows);
  }
  for (const Probe &Each : Probes)
    Into.Signals.push_back({Each.Name});
  Into.OmittedSteps = Run.Cycles.size() - std::min(Run.Cycles.size(), MaxColumns);
  simulate(Circuit, Run, [&](size_t Cycle, const Simulator &Machine) {
    if (Cycle < Into.OmittedSteps)
      return;
    for (auto [Each, Row] : zip(Probes, Into.Signals))
      Row.Values.push_back(show(Each.sample(Machine)));
  });
  if (Probes.empty())
    Into.Notes.push_back({{}, "this happens in cycle " + std::to_string(Run.Cycles.size() - 1)});
  Into.LoopStart = Run.LoopStart;
}

std::string writeVcd(const Netlist &Circuit, const Stimulus &Run) {
  std::vector<Probe> Probes = probesOf(Circuit, to_vector(make_pointer_range(Circuit.Wires)), Run);
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "$version vouch $end\n$timescale 1ns $end\n";
  if (Run.LoopStart)
    Out << "$comment the last cycle is followed by cycle " << *Run.LoopStart << " $end\n";
  declareVariables(Out, Circuit, Probes);
  Out << "$enddefinitions $end\n";
  std::vector<std::string> Shown(Probes.size());
  simulate(Circuit, Run, [&](size_t Cycle, const Simulator &Machine) {
    Out << '#' << Cycle << '\n';
    for (auto [Index, Each] : enumerate(Probes)) {
      std::string Digits = binaryDigits(Each.sample(Machine));
      if (std::exchange(Shown[Index], Digits) != Digits)
        Out << (Digits.size() == 1 ? Digits : "b" + Digits + " ") << vcdCode(Index) << '\n';
    }
  });
  Out << '#' << Run.Cycles.size() << '\n';
  return Text;
}

} // namespace vouch::hardware
