#include "Ltl.h"
#include "vouch/Frontend/Hardware/Temporal.h"
#include "vouch/Model/Findings.h"
#include "vouch/Support/Inconclusive.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

using namespace temporal;

constexpr unsigned MaxNesting = 200;

bool isNameLetter(char Letter) { return isAlnum(Letter) || StringRef("_$.").contains(Letter); }

/// From the loosest binding to the tightest: `<->`, `->`, `|`, `^`, `&`, the binary and then the
/// unary temporal operators with `!`, and comparisons. Only the first error is kept.
class FormulaParser {
public:
  /// A word as long as no temporal operator is involved, and otherwise a property.
  struct Operand {
    Signal Word;
    Temporal Property;
  };

  FormulaParser(Netlist &Circuit, StringRef Option, StringRef Text)
      : Circuit(Circuit), Option(Option), Text(Text), Rest(Text) {
    for (const Wire &Each : Circuit.Wires)
      if (auto [Known, IsNew] = Wires.try_emplace(Each.Name, &Each);
          !IsNew && Known->second && Known->second->Value != Each.Value)
        Known->second = nullptr;
  }

  Expected<Operand> parse() {
    Operand Whole = equivalence();
    if (!skipBlanks().empty())
      fail("expected an operator");
    if (Failure.empty())
      return Whole;
    return inputError({}, Failure);
  }

  Temporal propertyOf(const Operand &Of) {
    return Of.Word ? holds(Circuit.isNonZero(Of.Word)) : Of.Property;
  }

private:
  Operand fail(const Twine &Message) {
    if (Failure.empty())
      Failure = (Option + " '" + Text + "', column " + Twine(Text.size() - Rest.size() + 1) + ": " +
                 Message)
                    .str();
    Rest = "";
    return {Signal::boolean(false)};
  }

  StringRef skipBlanks() { return Rest = Rest.ltrim(); }
  StringRef nextWord() { return skipBlanks().take_while(isNameLetter); }

  bool take(StringRef Token) {
    if (isNameLetter(Token.front()) && nextWord() != Token)
      return false;
    skipBlanks();
    return Rest.consume_front(Token);
  }

  void expect(StringRef Token) {
    if (!take(Token))
      fail("expected '" + Token + "'");
  }

  Operand negated(const Operand &Of) {
    return Of.Word ? Operand{~Circuit.isNonZero(Of.Word)} : Operand{{}, negation(Of.Property)};
  }

  Operand connect(Gate Kind, const Operand &A, const Operand &B) {
    if (A.Word && B.Word) {
      Signal Left = Circuit.isNonZero(A.Word);
      return {Circuit.apply(Kind, Left, Circuit.isNonZero(B.Word))};
    }
    Temporal Left = propertyOf(A), Right = propertyOf(B);
    if (Kind == Gate::Xor)
      return {{}, negation(iff(Left, Right))};
    return {{}, Kind == Gate::And ? conjunction(Left, Right) : disjunction(Left, Right)};
  }

  /// Parses a part that may hold any number of further parts.
  Operand nested(Operand (FormulaParser::*Parse)()) {
    if (++Nesting > MaxNesting)
      return fail("the formula is nested too deeply");
    Operand Result = (this->*Parse)();
    --Nesting;
    return Result;
  }

  Operand equivalence() {
    Operand Left = conditional();
    while (take("<->"))
      Left = negated(connect(Gate::Xor, Left, conditional()));
    return Left;
  }

  Operand conditional() {
    Operand Left = alternatives();
    if (!take("->"))
      return Left;
    Left = negated(Left);
    return connect(Gate::Or, Left, nested(&FormulaParser::conditional));
  }

  Operand alternatives() {
    Operand Left = exclusive();
    while (take("||") || take("|"))
      Left = connect(Gate::Or, Left, exclusive());
    return Left;
  }

  Operand exclusive() {
    Operand Left = conjuncts();
    while (take("^"))
      Left = connect(Gate::Xor, Left, conjuncts());
    return Left;
  }

  Operand conjuncts() {
    Operand Left = binaryTemporal();
    while (take("&&") || take("&"))
      Left = connect(Gate::And, Left, binaryTemporal());
    return Left;
  }

  Operand binaryTemporal() {
    Operand First = unary();
    StringRef Operator = nextWord();
    if (!take("U") && !take("W") && !take("R"))
      return First;
    Temporal Left = propertyOf(First), Right = propertyOf(nested(&FormulaParser::binaryTemporal));
    if (Operator == "R")
      return {{}, negation(until(negation(Left), negation(Right), true))};
    return {{}, until(Left, Right, Operator == "U")};
  }

  Operand unary() {
    if (take("!") || take("~"))
      return negated(nested(&FormulaParser::unary));
    // `GF` is two operators, unless a wire has that name.
    StringRef Word = nextWord();
    if (Word.empty() || !Word.ltrim("GFX").empty() || (Word.size() > 1 && Wires.contains(Word)))
      return comparison();
    Rest = Rest.substr(Word.size());
    Temporal Body = propertyOf(nested(&FormulaParser::unary));
    for (char Operator : reverse(Word))
      Body =
          Operator == 'F' ? eventually(Body) : always(Body, Operator == 'X' ? Span{1, 1} : Span{});
    return {{}, Body};
  }

  Operand comparison() {
    Operand Left = primary();
    if (skipBlanks().starts_with("<->"))
      return Left;
    for (StringRef Operator : {"==", "!=", "<=", ">=", "<", ">", "="}) {
      if (!take(Operator))
        continue;
      Operand Right = primary();
      if (!Left.Word || !Right.Word)
        return fail("'" + Operator + "' compares values, not temporal formulas");
      unsigned Width = std::max(Circuit.widthOf(Left.Word), Circuit.widthOf(Right.Word));
      Signal A = Circuit.resize(Left.Word, Width), B = Circuit.resize(Right.Word, Width);
      if (Operator == ">" || Operator == "<=")
        std::swap(A, B);
      bool IsOrder = Operator.front() == '<' || Operator.front() == '>';
      Signal Test = Circuit.apply(IsOrder ? Gate::Ult : Gate::Equal, A, B);
      return {Test.invertedIf(Operator.size() == 2 && Operator != "==")};
    }
    return Left;
  }

  Operand primary() {
    if (take("(")) {
      Operand Inner = nested(&FormulaParser::equivalence);
      expect(")");
      return Inner;
    }
    if (take("true"))
      return {Signal::boolean(true)};
    if (take("false"))
      return {Signal::boolean(false)};
    if (!Rest.empty() && (isDigit(Rest.front()) || Rest.front() == '\''))
      return number();
    return wire();
  }

  /// Decimal, with C's prefix `0x` or `0b`, or as in Verilog.
  Operand number() {
    unsigned Radix = Rest.consume_front("0x") ? 16 : Rest.consume_front("0b") ? 2 : 10;
    if (StringRef Based = Rest.drop_while(isDigit); Based.consume_front("'") && !Based.empty()) {
      char Base = toLower(Based.front());
      if (!StringRef("bodh").contains(Base))
        return fail("expected a number");
      Radix = Base == 'b' ? 2 : Base == 'o' ? 8 : Base == 'd' ? 10 : 16;
      Rest = Based.drop_front();
    }
    StringRef Written = nextWord();
    std::string Digits = Written.str();
    std::erase(Digits, '_');
    APInt Value;
    if (StringRef(Digits).getAsInteger(Radix, Value))
      return fail("expected a number");
    Rest = Rest.substr(Written.size());
    return {Circuit.constant(Value.zextOrTrunc(std::max(Value.getActiveBits(), 1U)))};
  }

  /// A name in quotes, or else the longest name of a wire. That may include indices.
  StringRef wireName() {
    if (take("\"")) {
      StringRef Name = Rest.take_until([](char Letter) { return Letter == '"'; });
      Rest = Rest.substr(Name.size());
      expect("\"");
      return Name;
    }
    StringRef Name = nextWord();
    for (size_t End = Name.size(); End < Rest.size() && Rest[End] == '[';) {
      End = std::min(Rest.find(']', End), Rest.size() - 1) + 1;
      End += Rest.substr(End).take_while(isNameLetter).size();
      if (Wires.contains(Rest.take_front(End)))
        Name = Rest.take_front(End);
    }
    if (Wires.contains(Name))
      Rest = Rest.substr(Name.size());
    return Name;
  }

  /// The place in \p Of of the bit whose declared index comes next.
  int64_t bitPosition(const Wire &Of) {
    int32_t Index = 0;
    skipBlanks();
    if (Rest.consumeInteger(10, Index))
      fail("expected an index");
    return Of.IsAscending ? Of.LowIndex - Index : Index - Of.LowIndex;
  }

  Operand wire() {
    StringRef Name = wireName();
    if (Name.empty())
      return fail("expected a signal, a number or '('");
    const Wire *Found = Wires.lookup(Name);
    if (!Found)
      return fail((Wires.contains(Name) ? "several signals are" : "no signal is") +
                  (" called '" + Name + "'"));
    Signal Value = Found->Value;
    if (Shape Type = Circuit.shapeOf(Value); Type.isArray()) {
      expect("[");
      Signal Index = nested(&FormulaParser::primary).Word;
      if (!Index || Circuit.widthOf(Index) > Type.IndexWidth)
        return fail("the index does not suit '" + Name + "'");
      expect("]");
      Value = Circuit.read(Value, Circuit.resize(Index, Type.IndexWidth));
    }
    if (!take("["))
      return {Value};
    int64_t High = bitPosition(*Found), Low = take(":") ? bitPosition(*Found) : High;
    if (Low < 0 || Low > High || High >= Circuit.widthOf(Value))
      return fail("'" + Name + "' has no such bits");
    expect("]");
    return {Circuit.slice(Value, Low, High - Low + 1)};
  }

  Netlist &Circuit;
  StringRef Option, Text, Rest;
  /// Null for a name that different signals share.
  StringMap<const Wire *> Wires;
  unsigned Nesting = 0;
  std::string Failure;
};

} // namespace

Error addLtlProperty(Netlist &Circuit, StringRef Text, Signal Start) {
  FormulaParser Parser(Circuit, "--ltl", Text);
  Expected<FormulaParser::Operand> Parsed = Parser.parse();
  if (!Parsed)
    return Parsed.takeError();
  Temporal Violated = negation(Parser.propertyOf(*Parsed));
  // LTL speaks of endless, fair executions. A finite one is sure to extend to such an execution
  // only if nothing constrains it.
  if (!Circuit.Constraints.empty() || !Circuit.Fairness.empty())
    Violated = conjunction(Violated, always(holds(Signal::boolean(true))));
  std::optional<Success> Violation = watchForSuccess(Circuit, Violated, {Start}, "ltl");
  if (!Violation)
    return inconclusive("the formula '" + Text + "' is too large");
  addViolation(Circuit, *Violation, {.Name = "ltl", .Message = ("'" + Text + "' fails").str()});
  return Error::success();
}

Error constrainReset(Netlist &Circuit, StringRef Text) {
  Expected<FormulaParser::Operand> Parsed = FormulaParser(Circuit, "--reset", Text).parse();
  if (!Parsed)
    return Parsed.takeError();
  if (!Parsed->Word || Circuit.constantOf(Parsed->Word))
    return inputError({}, "--reset '" + Text + "' must be a condition on signals in one cycle");
  Signal IsActive = Circuit.isNonZero(Parsed->Word);
  Circuit.Constraints.push_back(Circuit.equal(IsActive, Circuit.firstCycle()));
  return Error::success();
}

} // namespace vouch::hardware
