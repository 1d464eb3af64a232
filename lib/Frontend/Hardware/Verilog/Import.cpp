// Builds a netlist from Yosys's cells. No pass of Yosys's has optimised them, because those may
// give an `x` whatever value suits them.
#include "Import.h"
#include "Memory.h"
#include <deque>
#include <numeric>

using namespace llvm;

namespace vouch::hardware {
namespace {

constexpr StringLiteral ScopeAttribute = "vouch_scope", ScopeWire = "__vouch_scope";

bool isStorage(const Cell &Each) {
  return is_contained({"$ff", "$dff", "$dffe", "$adff", "$adffe", "$aldff", "$aldffe", "$dffsr",
                       "$dffsre", "$dlatch", "$adlatch", "$dlatchsr"},
                      Each.Type);
}

/// Whether each bit of the output needs only that bit of the data inputs.
bool isBitwise(const Cell &Each) {
  auto IsFull = [&](StringRef Port) { return Each.input(Port).size() == Each.Output.size(); };
  if (is_contained({"$and", "$or", "$xor", "$xnor", "$bwmux"}, Each.Type))
    return IsFull("A") && IsFull("B");
  return is_contained({"$not", "$pos", "$mux", "$pmux"}, Each.Type) && IsFull("A");
}

Cell bitOfCell(const Cell &Whole, size_t Index) {
  Cell Part{Whole.Type, Whole.Parameters, {}, {Whole.Output[Index]}};
  for (const auto &[Port, Connected] : Whole.Inputs) {
    bool IsShared = Port == "S" && Whole.Type != "$bwmux";
    for (size_t At = IsShared ? 0 : Index; At < Connected.size();
         At += IsShared ? 1 : Whole.Output.size())
      Part.Inputs[Port].push_back(Connected[At]);
  }
  return Part;
}

class Importer {
public:
  Importer(Design &Source, bool Multiclock)
      : Source(Source), Circuit(Result.Circuit), Values(Circuit, Source.NetCount, Multiclock),
        Facts(Source.NetCount) {}

  Imported run() {
    surveyNets();
    driveSources();
    bypassBuffers();
    declareMemories();
    std::vector<const Cell *> Pending;
    for (const Cell &Each : Source.Cells)
      if (!Each.Output.empty())
        Pending.push_back(&Each);
    breakLoops(evaluateInOrder(splitWords(evaluateInOrder(Pending))));
    for (const auto &Connect : Connections)
      Connect();
    for (Memory &Each : make_second_range(Memories))
      Each.finish();
    addWires();
    addProbes();
    return std::move(Result);
  }

private:
  struct NetFacts {
    /// The best name that it is part of, and its place there.
    const NamedNet *Owner = nullptr;
    unsigned Index = 0;
    unsigned Drivers = 0;
    const Cell *Driver = nullptr;
    Bit Initial = BitX;
    bool IsScope = false;
  };

  std::string nameOf(ArrayRef<Bit> Value) const {
    const NetFacts *First = isNet(Value.front()) ? &Facts[Value.front()] : nullptr;
    if (!First || !First->Owner)
      return "unnamed";
    std::string Name = First->Owner->Name.str();
    return Value.size() == First->Owner->Value.size() ? Name
                                                      : Name + "." + std::to_string(First->Index);
  }

  void surveyNets() {
    auto Rank = [](const NamedNet &Net) {
      return std::tuple(!Net.has(ScopeAttribute), Net.IsHidden, Net.Direction.empty(),
                        Net.Name.count('.'));
    };
    for (const NamedNet &Net : Source.Nets) {
      Bits Initial = Net.initialValue();
      for (auto [Index, Each] : enumerate(Net.Value)) {
        if (!isNet(Each))
          continue;
        NetFacts &Known = Facts[Each];
        if (!Known.Owner || Rank(Net) < Rank(*Known.Owner))
          std::tie(Known.Owner, Known.Index) = std::pair(&Net, Index);
        if (Index < Initial.size() && Initial[Index] != BitX)
          Known.Initial = Initial[Index];
        Known.Drivers += Net.Direction == "input";
      }
    }
    for (const Cell &Each : Source.Cells)
      for (Bit Net : make_filter_range(Each.Output, isNet)) {
        ++Facts[Net].Drivers;
        Facts[Net].Driver = &Each;
      }
  }

  /// Whether nothing but a default value drives \p Net.
  bool isFloating(Bit Net) const {
    if (!isNet(Net))
      return false;
    const Cell *Driver = Facts[Net].Driver;
    return !Driver || (Driver->Type == "$buf" && none_of(Driver->input("A"), isNet));
  }

  Signal addConstantRegister(ArrayRef<Bit> Value) {
    Signal Held = Circuit.addRegister({static_cast<uint32_t>(Value.size())}, nameOf(Value));
    Registered.insert(Facts[Value.front()].Owner);
    return Circuit.registerOf(Held).Next = Held;
  }

  /// Drives the nets whose values no cell gives.
  void driveSources() {
    for (Bit Net = Bit1 + 1; Net < Source.NetCount; ++Net)
      if (Facts[Net].Drivers > 1)
        Values.drive(Net, Values.unmodelled(1, "'" + ownerOf(Net) + "' has several drivers"));
    for (const NamedNet &Net : Source.Nets) {
      Shape Type{static_cast<uint32_t>(Net.Value.size())};
      if (Net.Value.empty())
        continue;
      bool IsFloating = all_of(Net.Value, [&](Bit Each) { return isFloating(Each); });
      if (Net.has(ScopeAttribute)) {
        ++Result.Instances;
        Facts[Net.Value.front()].IsScope = true;
        Values.drive(Net.Value, Circuit.firstCycle());
      } else if (Net.has("anyconst") && IsFloating) {
        Values.drive(Net.Value, addConstantRegister(Net.Value));
      } else if (Net.Direction == "input" ||
                 ((Net.has("anyseq") || Net.has("gclk")) && IsFloating)) {
        Values.drive(Net.Value, Circuit.addInput(Type, Net.Name.str()));
      } else if (Net.Direction == "inout" && !IsFloating) {
        Values.drive(Net.Value, Values.unmodelled(Type.Width, "the port '" + Net.Name.str() +
                                                                  "' is driven from both sides"));
      }
    }
    for (Bit Net = Bit1 + 1; Net < Source.NetCount; ++Net)
      if (Facts[Net].Drivers == 0 && !Values.isDriven(Net))
        Values.drive(Net, Facts[Net].Initial == BitX ? Values.unknown(1)
                                                     : Values.word(Facts[Net].Initial));
  }

  std::string ownerOf(Bit Net) const {
    return Facts[Net].Owner ? Facts[Net].Owner->Name.str() : "unnamed";
  }

  /// Replaces each net that a buffer drives by what it copies. A net that copies `x` stays, so
  /// that all its readers see one value.
  void bypassBuffers() {
    Bits Origins(Source.NetCount);
    std::iota(Origins.begin(), Origins.end(), 0);
    auto OriginOf = [&](Bit Net) {
      while (isNet(Net) && Origins[Net] != Net)
        Net = Origins[Net];
      return Net;
    };
    for (Cell &Each : Source.Cells) {
      if (Each.Type != "$buf")
        continue;
      for (auto [From, To] : zip_equal(Each.input("A"), Each.Output)) {
        if (Values.isDriven(To))
          continue;
        if (From == BitX || OriginOf(From) == To)
          Values.drive(To, Values.unknown(1));
        else
          Origins[To] = OriginOf(From);
      }
      Each.Output.clear();
    }
    auto Bypass = [&](Bits &Value) { transform(Value, Value.begin(), OriginOf); };
    for (Cell &Each : Source.Cells)
      for_each(make_second_range(Each.Inputs), Bypass);
    for (NamedNet &Net : Source.Nets) {
      Bypass(Net.Value);
      if (Net.has("gclk") || Net.has(ScopeAttribute))
        for (Bit Each : make_filter_range(Net.Value, isNet))
          Values.markGlobalClock(Each);
    }
  }

  static StringRef memoryNameOf(const Cell &Port) { return Port.text("MEMID").ltrim('\\'); }

  void declareMemories() {
    std::map<StringRef, std::vector<const Cell *>> Ports;
    for (const Cell &Each : Source.Cells)
      Ports[memoryNameOf(Each)].push_back(&Each);
    for (const MemoryDeclaration &Each : Source.Memories)
      Memories.try_emplace(Each.Name, Values, Each, Ports[Each.Name.ltrim('\\')]);
  }

  Memory *memoryOf(const Cell &Each) {
    auto Found =
        Each.Type.starts_with("$memrd") ? Memories.find(memoryNameOf(Each)) : Memories.end();
    return Found == Memories.end() ? nullptr : &Found->second;
  }

  /// The nets that a cell's output depends on within a step.
  Bits needsOf(const Cell &Each) {
    Bits Needs = memoryOf(Each) ? memoryOf(Each)->edgeClocks() : Bits();
    bool IsClocked = isStorage(Each) && !Each.Type.contains("latch");
    for (const auto &[Port, Connected] : Each.Inputs) {
      bool IsLater =
          Port == "CLK" ? Values.ticksEveryStep(Connected.front()) : Port == "D" || Port == "EN";
      if (!IsClocked || !IsLater)
        append_range(Needs, Connected);
    }
    return Needs;
  }

  /// Evaluates each cell once its inputs are driven, and gives those that never get so far.
  std::vector<const Cell *> evaluateInOrder(std::vector<const Cell *> Cells) {
    DenseMap<Bit, SmallVector<size_t, 2>> Waiting;
    std::vector<size_t> Missing(Cells.size()), Ready;
    for (auto [Index, Each] : enumerate(Cells)) {
      for (Bit Net : needsOf(*Each))
        if (!Values.isDriven(Net)) {
          Waiting[Net].push_back(Index);
          ++Missing[Index];
        }
      if (Missing[Index] == 0)
        Ready.push_back(Index);
    }
    for (size_t Done = 0; Done < Ready.size(); ++Done) {
      const Cell &Each = *std::exchange(Cells[Ready[Done]], nullptr);
      Values.drive(Each.Output, evaluate(Each));
      for (Bit Net : make_filter_range(Each.Output, isNet))
        for (size_t Reader : std::exchange(Waiting[Net], {}))
          if (--Missing[Reader] == 0)
            Ready.push_back(Reader);
    }
    erase(Cells, nullptr);
    return Cells;
  }

  /// One bit of a word may feed another, as in a carry chain, which is a loop only between words.
  std::vector<const Cell *> splitWords(ArrayRef<const Cell *> Cells) {
    std::vector<const Cell *> Split;
    for (const Cell *Each : Cells) {
      if (!isBitwise(*Each)) {
        Split.push_back(Each);
        continue;
      }
      for (size_t Index = 0; Index < Each->Output.size(); ++Index)
        Split.push_back(&BitCells.emplace_back(bitOfCell(*Each, Index)));
    }
    return Split;
  }

  void breakLoops(ArrayRef<const Cell *> Cells) {
    std::string Reason = "the design has a combinational loop";
    for (const NamedNet &Net : Source.Nets)
      if (!Net.IsHidden && !all_of(Net.Value, [&](Bit Each) { return Values.isDriven(Each); })) {
        Reason += ", which feeds '" + Net.Name.str() + "'";
        break;
      }
    for (const Cell *Each : Cells)
      Values.drive(Each->Output, Values.unmodelled(Each->Output.size(), Reason));
  }

  Signal evaluate(const Cell &Each) {
    unsigned Width = Each.Output.size();
    if (isStorage(Each))
      return addStorage(Each);
    if (Memory *Read = memoryOf(Each))
      return Read->read(Each);
    if (Each.Type == "$anyconst")
      return addConstantRegister(Each.Output);
    if (Each.Type == "$anyseq")
      return Circuit.addInput({Width}, nameOf(Each.Output));
    if (Signal Output = evaluateCell(Values, Each))
      return Output;
    return Values.unmodelled(Width, "Yosys's cell " + Each.Type.str() + " is not supported");
  }

  /// The input \p Port of a flip-flop or latch, true where it is active.
  Signal control(const Cell &Storage, const std::string &Port) {
    return Values.word(Storage.input(Port)).invertedIf(!Storage.number(Port + "_POLARITY"));
  }

  /// What the asynchronous inputs make of \p Value.
  Signal overridden(const Cell &Storage, Signal Value) {
    if (Storage.Inputs.contains("ARST")) {
      Signal Reset = Values.word(Storage.constant("ARST_VALUE"));
      return Circuit.ite(control(Storage, "ARST"), Reset, Value);
    }
    if (Storage.Inputs.contains("ALOAD")) {
      Signal Loaded = Values.word(Storage.input("AD"));
      return Circuit.ite(control(Storage, "ALOAD"), Loaded, Value);
    }
    if (!Storage.Inputs.contains("SET"))
      return Value;
    Value = Circuit.either(Value, control(Storage, "SET"));
    return Circuit.both(Value, ~control(Storage, "CLR"));
  }

  /// What the cell takes on if it is triggered while it holds \p Old.
  Signal loaded(const Cell &Storage, Signal Old) {
    Bits Source = Storage.input("D").vec();
    ArrayRef<Bit> Delayed = markedPast(Storage);
    if (!Delayed.empty())
      std::ranges::replace_if(Source, [&](Bit Each) { return isScope(Each); }, Bit0);
    Signal Data = Values.word(Source);
    if (Delayed.size() > 1)
      Data = Circuit.ite(Values.word(Delayed.drop_back().back()), Data, Old);
    if (Storage.Inputs.contains("EN"))
      Data = Circuit.ite(control(Storage, "EN"), Data, Old);
    return overridden(Storage, Data);
  }

  bool isScope(Bit Net) const { return isNet(Net) && Facts[Net].IsScope; }

  /// If \p Storage is one of the flip-flops of a `$past` whose operand starts with a scope wire,
  /// that operand. The Printer.h of `vouch-sv` says what it means.
  ArrayRef<Bit> markedPast(const Cell &Storage) const {
    DenseSet<const Cell *> Seen;
    for (const Cell *Each = &Storage; Each && isStorage(*Each) && Seen.insert(Each).second;) {
      ArrayRef<Bit> Data = Each->input("D");
      Bit Own = Each->Output.back();
      if (!isNet(Data.back()) || !isNet(Own) || !Facts[Own].Owner->IsHidden ||
          Data.size() != Storage.Output.size())
        break;
      if (isScope(Data.back()))
        return Data;
      Each = Facts[Data.back()].Driver;
    }
    return {};
  }

  Signal addStorage(const Cell &Storage) {
    Shape Type{static_cast<uint32_t>(Storage.Output.size())};
    std::string Name = nameOf(Storage.Output);
    Bits Initial;
    for (Bit Net : Storage.Output) {
      Initial.push_back(isNet(Net) ? Facts[Net].Initial : BitX);
      if (isNet(Net))
        Registered.insert(Facts[Net].Owner);
    }
    for (auto [First, Delayed] : zip(Initial, markedPast(Storage)))
      First = isScope(Delayed) ? Bit1 : BitX;
    Signal Held = Circuit.addRegister(Type, Name, Values.initialValue(Initial, Name));
    if (Storage.Type.contains("latch")) {
      Signal Output = loaded(Storage, Held);
      return Circuit.registerOf(Held).Next = Output;
    }

    // The register that takes the data: the flip-flop's own, or one that samples it for an edge.
    Signal Taker = Held, Output = Held;
    ArrayRef<Bit> Clock = Storage.input("CLK");
    if (!Clock.empty() && !Values.ticksEveryStep(Clock.front())) {
      Taker = Circuit.addRegister(Type, Name + ".sampled", Circuit.constant(Type.Width, 0));
      Output = Circuit.ite(Values.edge(Clock.front(), Storage.number("CLK_POLARITY")), Taker, Held);
    }
    Output = overridden(Storage, Output);
    Circuit.registerOf(Held).Next = Output;
    Connections.emplace_back(
        [=, this, &Storage] { Circuit.registerOf(Taker).Next = loaded(Storage, Output); });
    return Output;
  }

  void addWires() {
    std::vector<Wire> Wires;
    for (const NamedNet &Net : Source.Nets) {
      if (Net.IsHidden || Net.Value.empty() || Net.has(ScopeAttribute))
        continue;
      Wire::Role Kind = Net.Direction == "input" || Net.has("anyseq") ? Wire::Role::Input
                        : Registered.contains(&Net)                   ? Wire::Role::Register
                        : Net.Direction.empty()                       ? Wire::Role::Internal
                                                                      : Wire::Role::Output;
      int64_t LowIndex = Net.Offset + (Net.IsAscending ? Net.Value.size() - 1 : 0);
      Wires.push_back({Net.Name.str(), Values.word(Net.Value), Kind, LowIndex, Net.IsAscending});
    }
    Circuit.Wires.insert(Circuit.Wires.begin(), Wires.begin(), Wires.end());
  }

  void addProbe(const Cell &Print, Probe &New) {
    ArrayRef<Bit> Fields = Print.input("ARGS"), Triggers = Print.input("TRG");
    for (Bit Each : Fields)
      New.Current.push_back(Values.word(Each));
    New.Sampled = New.Current;
    New.IsReached = Values.word(Print.input("EN"));
    // A trigger without signals is the start of time.
    if (Print.number("TRG_ENABLE") && Triggers.empty())
      New.IsReached = Circuit.both(New.IsReached, Circuit.firstCycle());
    New.Tick = Signal::boolean(true);
    if (Triggers.empty() || any_of(Triggers, [&](Bit Each) { return Values.ticksEveryStep(Each); }))
      return;
    New.Tick = Signal::boolean(false);
    for (auto [Clock, Level] : zip(Triggers, Print.constant("TRG_POLARITY")))
      New.Tick = Circuit.either(New.Tick, Values.edge(Clock, Level == Bit1));
    New.IsReached = Values.sample(New.IsReached);
    for (Signal &Each : New.Sampled)
      Each = Values.sample(Each);
  }

  void addProbes() {
    // The names of these cells differ from run to run, but their priorities follow the source.
    std::multimap<std::tuple<size_t, std::string, uint64_t>, const Cell *> Prints;
    for (const Cell &Each : Source.Cells) {
      StringRef Format = Each.text("FORMAT");
      size_t Assertion = 0;
      if (Each.Type != "$print" || !Format.consume_front("vouch ") ||
          Format.consumeInteger(10, Assertion))
        continue;
      Bit Scope = Each.input("ARGS").front();
      std::string Path = isNet(Scope) ? ownerOf(Scope) : ScopeWire.str();
      Path.resize(Path.size() - ScopeWire.size());
      Prints.insert({{Assertion, Path, ~Each.number("PRIORITY")}, &Each});
    }
    for (const auto &[Key, Print] : Prints)
      addProbe(*Print, Result.Probes.emplace_back(std::get<0>(Key), std::get<1>(Key)));
  }

  Design &Source;
  Imported Result;
  Netlist &Circuit;
  Nets Values;
  std::vector<NetFacts> Facts;
  std::map<StringRef, Memory> Memories;
  std::deque<Cell> BitCells;
  /// The names that flip-flops and latches drive.
  DenseSet<const NamedNet *> Registered;
  /// What gives the flip-flops their next values, once every net is driven.
  std::vector<std::function<void()>> Connections;
};

} // namespace

Imported importDesign(Design Source, bool Multiclock) { return Importer(Source, Multiclock).run(); }

} // namespace vouch::hardware
