// Reads AIGER 1.9: first the file's numbers, and then the gates in an order that suits a netlist.
#include "Readers.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

/// The inputs of a binary file take no space in it, so its size does not bound their number.
constexpr uint32_t MaxInputs = 1U << 22;
constexpr uint32_t MaxVariable = (1U << 30) - 1;

/// A literal, and the line that uses it.
struct Use {
  uint32_t Literal = 0;
  uint32_t Line = 0;
};

/// An input, latch, output or property.
struct Item {
  SmallVector<Use, 2> Uses;
  uint32_t Line = 0;
  StringRef Symbol;
};

struct AndGate {
  std::array<uint32_t, 2> Operands;
  uint32_t Line;
  uint32_t Literal;
};

/// Only the first error is kept. After it every read gives zero, and loops end early.
class AigerReader {
public:
  AigerReader(const std::string &Path, StringRef Contents, bool MarksElements)
      : Path(Path), MarksElements(MarksElements), Size(Contents.size()), Rest(Contents) {}

  Expected<Netlist> read(bool OutputsMayBeBad) {
    readHeader();
    readSections();
    IsBinary ? readBinaryGates() : readTextGates();
    readSymbols();
    if (!Failure)
      build(OutputsMayBeBad);
    if (Failure)
      return inputError(Failure->Position, Failure->Text);
    return std::move(Circuit);
  }

private:
  /// In the order of their letters in the symbol table.
  enum Section : uint8_t { Inputs, Latches, Outputs, Bad, Constraints, Justice, Fairness, Count };
  static constexpr StringLiteral Letters = "ilobcjf";

  void fail(const Twine &Message, uint32_t At) {
    if (!Failure)
      Failure = Note{{Path, At}, Message.str()};
  }
  void fail(const Twine &Message) { fail(Message, Line); }

  bool atEndOfLine() {
    Rest = Rest.ltrim(" \t\r");
    return Rest.empty() || Rest.front() == '\n';
  }

  void endLine() {
    if (!atEndOfLine())
      fail("expected the end of the line");
    Rest = Rest.substr(1);
    ++Line;
  }

  uint32_t number(const char *What) {
    uint32_t Value = 0;
    if (atEndOfLine() && Rest.empty())
      fail(Twine("the file ends where ") + What + " should be");
    else if (!isDigit(Rest.front()))
      fail(Twine("expected ") + What);
    else if (Rest.consumeInteger(10, Value))
      fail(Twine("the number is too large for ") + What);
    return Failure ? 0 : Value;
  }

  Use literal(const char *What) {
    uint32_t Value = number(What);
    if (Value / 2 > Variables)
      fail("literal " + Twine(Value) + " exceeds the header's largest variable, " +
           Twine(Variables));
    return {Value, Line};
  }

  /// Reads the literal that a line defines. Definitions are numbered from 1, in file order.
  uint32_t define(const char *What) {
    ++Defined;
    if (IsBinary)
      return 2 * Defined;
    uint32_t Literal = literal(What).Literal;
    if (Literal < 2 || Literal % 2 != 0)
      fail(Twine(What) + " must be even and positive");
    else if (!Failure && !Definitions.try_emplace(Literal / 2, Defined).second)
      fail("literal " + Twine(Literal) + " is defined twice");
    return Literal;
  }

  void readHeader() {
    IsBinary = Rest.consume_front("aig ");
    if (!IsBinary && !Rest.consume_front("aag "))
      return fail("expected an AIGER header, which starts with 'aag' or 'aig'");
    Variables = number("the largest variable");
    Counts[Inputs] = number("the number of inputs");
    Counts[Latches] = number("the number of latches");
    Counts[Outputs] = number("the number of outputs");
    GateCount = number("the number of AND gates");
    for (Section Optional : {Bad, Constraints, Justice, Fairness})
      if (!atEndOfLine())
        Counts[Optional] = number("a number of properties");

    uint64_t Needed = uint64_t{Counts[Inputs]} + Counts[Latches] + GateCount;
    if (IsBinary ? Needed != Variables : Needed > Variables)
      fail("the header's largest variable is " + Twine(Variables) + ", but it counts " +
           Twine(Needed) + " inputs, latches and gates");
    uint64_t Entries = GateCount;
    for (unsigned Which = IsBinary ? Latches : Inputs; Which < Count; ++Which)
      Entries += Counts[Which];
    // Every entry takes two bytes at least.
    if (2 * Entries > Rest.size())
      fail("the header claims " + Twine(Entries) + " entries, more than a file of " + Twine(Size) +
           " bytes holds");
    if (Variables > MaxVariable)
      fail("more than " + Twine(MaxVariable) + " variables are not supported");
    if (Counts[Inputs] > MaxInputs)
      fail("more than " + Twine(MaxInputs) + " inputs are not supported");
    endLine();
  }

  template <typename Reader> void readLines(Section Which, Reader ReadItem) {
    for (uint32_t Index = 0; Index < Counts[Which] && !Failure; ++Index) {
      Item &New = Items[Which].emplace_back();
      New.Line = Line;
      ReadItem(New);
      if (Which != Inputs || !IsBinary)
        endLine();
    }
  }

  void readSections() {
    readLines(Inputs, [&](Item &) { define("an input's literal"); });
    readLines(Latches, [&](Item &Latch) {
      uint32_t Own = define("a latch's literal");
      Latch.Uses.push_back(literal("a latch's next state"));
      Use Reset = atEndOfLine() ? Use{0, Line} : literal("a latch's reset value");
      if (Reset.Literal != Own)
        Latch.Uses.push_back(Reset);
    });
    auto OneLiteral = [&](const char *What) {
      return [this, What](Item &New) { New.Uses.push_back(literal(What)); };
    };
    readLines(Outputs, OneLiteral("an output"));
    readLines(Bad, OneLiteral("a bad state"));
    readLines(Constraints, OneLiteral("a constraint"));
    std::vector<uint32_t> Sizes;
    readLines(Justice, [&](Item &) { Sizes.push_back(number("the size of a justice property")); });
    for (auto [Property, Literals] : zip(Items[Justice], Sizes))
      for (uint32_t Index = 0; Index < Literals && !Failure; ++Index) {
        Property.Uses.push_back(literal("a justice literal"));
        endLine();
      }
    readLines(Fairness, OneLiteral("a fairness constraint"));
  }

  void readTextGates() {
    while (Gates.size() < GateCount && !Failure) {
      uint32_t Own = define("a gate's literal");
      uint32_t First = literal("a gate's first operand").Literal;
      Gates.push_back({{First, literal("a gate's second operand").Literal}, Line, Own});
      endLine();
    }
  }

  void failInGate(const char *Problem) {
    fail("gate " + Twine(Gates.size() + 1) + " of " + Twine(GateCount) + ", at byte " +
         Twine(Size - Rest.size()) + ", " + Problem);
  }

  /// Subtracts a number from \p Literal that is stored in groups of seven bits, lowest first.
  uint32_t subtractDelta(uint32_t Literal) {
    uint64_t Delta = 0;
    for (unsigned Shift = 0; Shift <= 28; Shift += 7) {
      if (Rest.empty()) {
        failInGate("is cut off by the end of the file");
        return 0;
      }
      uint8_t Byte = Rest.front();
      Rest = Rest.drop_front();
      Delta |= uint64_t{Byte & 0x7FU} << Shift;
      if (Byte < 0x80 && Delta <= Literal)
        return Literal - Delta;
    }
    failInGate("has an operand out of range");
    return 0;
  }

  void readBinaryGates() {
    while (Gates.size() < GateCount && !Failure) {
      uint32_t Own = define("");
      uint32_t First = subtractDelta(Own);
      if (First == Own)
        failInGate("depends on itself");
      uint32_t Second = subtractDelta(First);
      Gates.push_back({{First, Second}, Line, Own});
    }
  }

  void readSymbols() {
    for (; !Rest.empty() && !Failure; ++Line) {
      StringRef Text;
      std::tie(Text, Rest) = Rest.split('\n');
      Text = Text.rtrim();
      if (Text == "c")
        return;
      if (Text.empty())
        continue;
      size_t Which = Letters.find(Text.front());
      auto [Number, Symbol] = Text.drop_front().split(' ');
      size_t Index = 0;
      if (Which == StringRef::npos || Number.getAsInteger(10, Index) || Symbol.contains('\0'))
        return fail("expected a symbol or a comment; the header may count too few entries");
      if (Index >= Items[Which].size())
        return fail("the symbol names " + Text.take_front() + Number + ", which does not exist");
      Items[Which][Index].Symbol = Symbol;
    }
  }

  /// The number of the definition of a literal's variable. That of the constants is 0.
  uint32_t definitionOf(Use Used) {
    if (IsBinary || Used.Literal < 2)
      return Used.Literal / 2;
    uint32_t Found = Definitions.lookup(Used.Literal / 2);
    if (Found == 0)
      fail("literal " + Twine(Used.Literal) + " is used but never defined", Used.Line);
    return Found;
  }

  Signal signalOf(Use Used) { return Signals[definitionOf(Used)].invertedIf(Used.Literal % 2); }

  /// A text file may list a gate before its operands.
  void buildGates() {
    size_t FirstGate = Signals.size();
    Signals.resize(FirstGate + Gates.size());
    BitVector IsOpen(Signals.size());
    std::vector<uint32_t> Stack;
    for (size_t Root = FirstGate; Root < Signals.size(); ++Root) {
      if (!Signals[Root])
        Stack.push_back(Root);
      while (!Stack.empty()) {
        uint32_t Top = Stack.back();
        IsOpen.set(Top);
        auto [Operands, At, Own] = Gates[Top - FirstGate];
        Use Left{Operands[0], At}, Right{Operands[1], At};
        uint32_t Missing = definitionOf(Signals[definitionOf(Left)] ? Right : Left);
        if (Signals[Missing]) {
          Signals[Top] = Circuit.both(signalOf(Left), signalOf(Right));
          if (MarksElements)
            Signals[Top] = Circuit.addElement({Element::Type::Gate, Own}, Signals[Top]);
          Stack.pop_back();
        } else if (IsOpen.test(Missing)) {
          return fail("the gate depends on itself", At);
        } else {
          Stack.push_back(Missing);
        }
      }
    }
  }

  std::string nameOf(Section Which, size_t Index) const {
    StringRef Symbol = Items[Which][Index].Symbol;
    return Symbol.empty() ? Letters[Which] + std::to_string(Index) : Symbol.str();
  }

  void addProperties(Section Which, CheckKind Kind) {
    for (auto [Index, Each] : enumerate(Items[Which])) {
      std::vector<Signal> Conditions;
      for (Use Used : Each.Uses)
        Conditions.push_back(signalOf(Used));
      Circuit.Properties.push_back(
          numberedProperty(Kind, Index, Each.Symbol, {Path, Each.Line}, std::move(Conditions)));
    }
  }

  void build(bool OutputsMayBeBad) {
    Signals.push_back(Signal::boolean(false));
    for (size_t Index = 0; Index < Counts[Inputs]; ++Index) {
      Signals.push_back(Circuit.addInput({}, nameOf(Inputs, Index)));
      Circuit.Wires.push_back({nameOf(Inputs, Index), Signals.back(), Wire::Role::Input});
    }
    for (size_t Index = 0; Index < Counts[Latches]; ++Index) {
      Signals.push_back(Circuit.addRegister({}, nameOf(Latches, Index)));
      Circuit.Wires.push_back({nameOf(Latches, Index), Signals.back(), Wire::Role::Register});
    }
    buildGates();
    if (Failure)
      return;
    for (auto [Latch, Built] : zip(Items[Latches], Circuit.Registers)) {
      Built.Next = signalOf(Latch.Uses[0]);
      if (Latch.Uses.size() > 1)
        Built.Initial = signalOf(Latch.Uses[1]);
    }
    for (auto [Index, Output] : enumerate(Items[Outputs]))
      Circuit.Wires.push_back(
          {nameOf(Outputs, Index), signalOf(Output.Uses[0]), Wire::Role::Output});
    for (const Item &Each : Items[Constraints])
      Circuit.Constraints.push_back(signalOf(Each.Uses[0]));
    for (const Item &Each : Items[Fairness])
      Circuit.Fairness.push_back(signalOf(Each.Uses[0]));
    bool OutputsAreBad = OutputsMayBeBad && Items[Bad].empty() && Items[Justice].empty();
    addProperties(OutputsAreBad ? Outputs : Bad, CheckKind::Assertion);
    addProperties(Justice, CheckKind::Liveness);
    Circuit.Declared = {Counts[Inputs], Counts[Latches], Counts[Constraints]};
  }

  const std::string &Path;
  bool MarksElements;
  size_t Size;
  StringRef Rest;
  uint32_t Line = 1;
  std::optional<Note> Failure;

  bool IsBinary = false;
  uint32_t Variables = 0;
  uint32_t GateCount = 0;
  std::array<uint32_t, Count> Counts{};
  std::array<std::vector<Item>, Count> Items;
  std::vector<AndGate> Gates;
  uint32_t Defined = 0;
  /// For a text file, the number of each variable's definition.
  DenseMap<uint32_t, uint32_t> Definitions;

  /// By the number of the definition.
  std::vector<Signal> Signals;
  Netlist Circuit;
};

} // namespace

Expected<Netlist> readAiger(const std::string &Path, StringRef Contents, bool OutputsMayBeBad,
                            bool MarksElements) {
  return AigerReader(Path, Contents, MarksElements).read(OutputsMayBeBad);
}

} // namespace vouch::hardware
