// Reads BTOR2, and checks the sorts of every line.
#include "Btor2Operators.h"
#include "Readers.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

std::string describe(Shape Type) {
  std::string Word = "bitvec " + std::to_string(Type.Width);
  return Type.isArray() ? "array of " + Word + " by bitvec " + std::to_string(Type.IndexWidth)
                        : Word;
}

/// Only the first error is kept. Reads go on to give harmless values, and nothing more is built.
class Btor2Reader {
public:
  Btor2Reader(const std::string &Path, bool MarksElements)
      : Path(Path), MarksElements(MarksElements) {}

  Expected<Netlist> read(StringRef Contents) {
    while (!Contents.empty() && !Failure && !HasNestedArrays) {
      std::tie(Rest, Contents) = Contents.split('\n');
      LineStart = Rest.data();
      ++Line;
      if (!atEndOfLine())
        readLine();
    }
    if (Failure)
      return inputError(Failure->Position, Failure->Text);
    if (HasNestedArrays)
      return inconclusive(SourcePosition{Path, Line}.str() + " has an array of arrays");
    Circuit.Declared = {Circuit.Inputs.size(), Circuit.Registers.size(),
                        Circuit.Constraints.size()};
    for (Register &Each : Circuit.Registers)
      if (!Each.Next) {
        Each.Next = Circuit.addInput(Circuit.shapeOf(Each.Value), Each.Name + ".next");
        Each.IsFree = true;
      }
    return std::move(Circuit);
  }

private:
  /// What an id stands for: a node if it has a value, or else a sort if it has a type.
  struct Entry {
    Signal Value;
    std::optional<Shape> Type;
    bool IsState = false;
  };

  /// Blames the word that was read last.
  void fail(const Twine &Message) {
    if (!Failure)
      Failure = Note{{Path, Line, Column}, Message.str()};
  }

  bool atEndOfLine() {
    Rest = Rest.ltrim();
    return Rest.empty() || Rest.front() == ';';
  }

  StringRef word(const char *What) {
    bool IsMissing = atEndOfLine();
    Column = Rest.data() - LineStart + 1;
    if (IsMissing)
      fail(Twine("the line ends where ") + What + " should be");
    StringRef Word = Rest.take_until(isSpace);
    Rest = Rest.substr(Word.size());
    return Word;
  }

  int64_t number(const char *What, int64_t Least, int64_t Most) {
    int64_t Value = 0;
    if (word(What).getAsInteger(10, Value))
      fail(Twine("expected ") + What);
    else if (Value < Least || Value > Most)
      fail(Twine(What) + " must lie between " + Twine(Least) + " and " + Twine(Most));
    return Failure ? Least : Value;
  }

  Shape sort() {
    int64_t Id = number("a sort", 1, INT32_MAX);
    std::optional<Shape> Found = Entries.lookup(Id).Type;
    if (!Found)
      fail(Twine(Id) + " is not an earlier sort");
    return Found.value_or(Shape());
  }

  Signal operand() {
    int64_t Id = number("an operand", -INT32_MAX, INT32_MAX);
    Signal Found = Entries.lookup(std::abs(Id)).Value;
    if (!Found)
      fail(Twine(Id) + " is not an earlier node");
    else if (Id < 0 && Circuit.shapeOf(Found).isArray())
      fail("an array has no complement");
    return Failure ? Signal::boolean(false) : Found.invertedIf(Id < 0);
  }

  void expect(Shape Found, Shape Wanted) {
    if (Found != Wanted)
      fail("expected " + describe(Wanted) + ", but found " + describe(Found));
  }

  Signal operand(Shape Wanted) {
    Signal Found = operand();
    expect(Circuit.shapeOf(Found), Wanted);
    return Found;
  }

  Signal operandOfKind(bool IsArray) {
    Signal Found = operand();
    if (Circuit.shapeOf(Found).isArray() != IsArray)
      fail(IsArray ? "expected an array" : "expected a bit-vector, but found an array");
    return Found;
  }

  /// Reads to the end of the line.
  std::string symbol() {
    StringRef Symbol = atEndOfLine() ? "" : word("a symbol");
    if (Symbol.contains('\0'))
      fail("the symbol holds a null byte");
    if (!atEndOfLine()) {
      word("");
      fail("expected the end of the line");
    }
    return Symbol.str();
  }

  std::string symbolOr(const Twine &Default) {
    std::string Symbol = symbol();
    return Symbol.empty() ? Default.str() : Symbol;
  }

  Shape readSort() {
    StringRef Kind = word("'bitvec' or 'array'");
    if (Kind == "bitvec")
      return {static_cast<uint32_t>(number("a width", 1, MaxWidth))};
    if (Kind != "array")
      fail("expected 'bitvec' or 'array'");
    Shape Index = sort(), Element = sort();
    HasNestedArrays = Index.isArray() || Element.isArray();
    return {Element.Width, Index.Width};
  }

  Signal readConstant(unsigned Width, unsigned Radix) {
    StringRef Digits = word("a constant");
    bool IsNegative = Radix == 10 && Digits.consume_front("-");
    APInt Value;
    if (Radix == 2 && Digits.size() != Width)
      fail("expected " + Twine(Width) + " binary digits");
    else if (Digits.ltrim('0').size() > Width)
      fail("the constant does not fit in " + Twine(Width) + " bits");
    else if (Digits.getAsInteger(Radix, Value))
      fail("expected a constant in base " + Twine(Radix));
    else if (Value.getActiveBits() > Width)
      fail("the constant does not fit in " + Twine(Width) + " bits");
    Value = Value.zextOrTrunc(Width);
    return Circuit.constant(IsNegative ? -Value : Value);
  }

  Signal readWordOperation(const WordOperator &Operator) {
    Signal A = Operator.NeedsBits ? operand(Shape()) : operandOfKind(false);
    Signal B = Operator.Arity == 2 ? operand(Circuit.shapeOf(A)) : Signal();
    return Failure ? A : Operator.Build(Circuit, A, B);
  }

  Signal readArrayAccess(bool Writes) {
    Signal Array = operandOfKind(true);
    Shape Type = Circuit.shapeOf(Array);
    Signal Index = operand({Type.IndexWidth});
    return Writes ? Circuit.write(Array, Index, operand({Type.Width})) : Circuit.read(Array, Index);
  }

  /// Reads what follows the sort in a line that computes a value.
  Signal readOperation(StringRef Tag, Shape Type) {
    if (const WordOperator *Operator = findWordOperator(Tag))
      return readWordOperation(*Operator);
    if (Tag == "zero" || Tag == "one")
      return Circuit.constant(Type.Width, Tag == "one");
    if (Tag == "ones")
      return Circuit.constant(APInt::getAllOnes(Type.Width));
    if (Tag == "const" || Tag == "constd" || Tag == "consth")
      return readConstant(Type.Width, Tag == "const" ? 2 : Tag == "constd" ? 10 : 16);
    if (Tag == "read" || Tag == "write")
      return readArrayAccess(Tag == "write");
    if (Tag == "eq" || Tag == "neq") {
      Signal A = operand(), B = operand(Circuit.shapeOf(A));
      return Failure ? A : Circuit.equal(A, B).invertedIf(Tag == "neq");
    }
    if (Tag == "ite") {
      Signal Condition = operand(Shape()), Then = operand(Type), Else = operand(Type);
      return Failure ? Then : Circuit.ite(Condition, Then, Else);
    }
    if (!is_contained({"concat", "slice", "uext", "sext"}, Tag))
      return {};
    Signal A = operandOfKind(false);
    unsigned Width = Circuit.widthOf(A);
    if (Tag == "concat")
      return Circuit.concat(A, operandOfKind(false));
    if (Tag != "slice")
      return Circuit.resize(A, Width + number("the bits to add", 0, MaxWidth), Tag == "sext");
    int64_t High = number("the highest bit", 0, Width - 1);
    int64_t Low = number("the lowest bit", 0, High);
    return Circuit.slice(A, Low, High - Low + 1);
  }

  Signal readValue(StringRef Tag, uint32_t Id) {
    unsigned TagColumn = Column;
    Shape Type = sort();
    unsigned SortColumn = Column;
    Signal Value = readOperation(Tag, Type);
    if (!Value) {
      Failure = Note{{Path, Line, TagColumn}, ("unknown operator '" + Tag + "'").str()};
      return Value;
    }
    Column = SortColumn;
    expect(Type, Circuit.shapeOf(Value));
    bool IsConstant = Tag == "zero" || Tag.starts_with("one") || Tag.starts_with("const");
    if (MarksElements && !IsConstant)
      Value = Circuit.addElement({Element::Type::Operator, Id, {Path, Line}}, Value);
    if (std::string Name = symbol(); !Name.empty())
      Circuit.Wires.push_back({Name, Value});
    return Value;
  }

  Signal readVariable(bool IsState, int64_t Id) {
    Shape Type = sort();
    std::string Name = symbolOr((IsState ? "state" : "input") + Twine(Id));
    Signal Value = IsState ? Circuit.addRegister(Type, Name) : Circuit.addInput(Type, Name);
    Circuit.Wires.push_back({Name, Value, IsState ? Wire::Role::Register : Wire::Role::Input});
    return Value;
  }

  void readUpdate(StringRef Tag) {
    Shape Type = sort();
    Entry State = Entries.lookup(number("a state", 1, INT32_MAX));
    if (!State.IsState)
      return fail("expected an earlier state");
    expect(Circuit.shapeOf(State.Value), Type);
    Register &Target = Circuit.registerOf(State.Value);
    Signal &Slot = Tag == "init" ? Target.Initial : Target.Next;
    if (Slot)
      fail("the state has two '" + Tag + "' lines");
    Slot = operand();
    if (Tag == "init" && Type.isArray() && !Circuit.shapeOf(Slot).isArray())
      Slot = Circuit.fill(Type.IndexWidth, Slot);
    expect(Circuit.shapeOf(Slot), Type);
    symbol();
  }

  void readProperty(CheckKind Kind, size_t &Seen) {
    int64_t Count = Kind == CheckKind::Liveness ? number("a count", 0, INT32_MAX) : 1;
    std::vector<Signal> Conditions;
    for (; Count > 0 && !Failure; --Count)
      Conditions.push_back(operand(Shape()));
    Circuit.Properties.push_back(
        numberedProperty(Kind, Seen++, symbol(), {Path, Line}, std::move(Conditions)));
  }

  void readLine() {
    int64_t Id = number("an id", 1, INT32_MAX);
    if (Entries.contains(Id))
      fail("id " + Twine(Id) + " is defined twice");
    StringRef Tag = word("an operator");
    if (Failure)
      return;
    Entry New;
    if (Tag == "sort") {
      New.Type = readSort();
      symbol();
    } else if (Tag == "input" || Tag == "state") {
      New.IsState = Tag == "state";
      New.Value = readVariable(New.IsState, Id);
    } else if (Tag == "init" || Tag == "next") {
      readUpdate(Tag);
    } else if (Tag == "bad") {
      readProperty(CheckKind::Assertion, BadStates);
    } else if (Tag == "justice") {
      readProperty(CheckKind::Liveness, JusticeProperties);
    } else if (Tag == "constraint" || Tag == "fair") {
      (Tag == "fair" ? Circuit.Fairness : Circuit.Constraints).push_back(operand(Shape()));
      symbol();
    } else if (Tag == "output") {
      Signal Value = operand();
      Circuit.Wires.push_back({symbolOr("output" + Twine(Id)), Value, Wire::Role::Output});
    } else {
      New.Value = readValue(Tag, Id);
    }
    Entries[Id] = New;
  }

  const std::string &Path;
  bool MarksElements;
  /// What is left of the current line.
  StringRef Rest;
  const char *LineStart = nullptr;
  unsigned Line = 0, Column = 0;
  std::optional<Note> Failure;
  bool HasNestedArrays = false;

  DenseMap<int64_t, Entry> Entries;
  size_t BadStates = 0, JusticeProperties = 0;
  Netlist Circuit;
};

} // namespace

Expected<Netlist> readBtor2(const std::string &Path, StringRef Contents, bool MarksElements) {
  return Btor2Reader(Path, MarksElements).read(Contents);
}

} // namespace vouch::hardware
