#include "Functions.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/SmtLibReader.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr unsigned MaximumWidth = 1 << 16;
constexpr unsigned MaximumSortDepth = 64;

/// The length of the token that starts \p Text, or 0 if it is not closed.
size_t tokenLength(StringRef Text) {
  if (Text[0] == '|')
    return Text.find('|', 1) + 1;
  if (Text[0] == '"') {
    size_t End = Text.find('"', 1) + 1;
    while (End != 0 && Text.substr(End).starts_with("\""))
      End = Text.find('"', End + 1) + 1;
    return End;
  }
  if (Text[0] == ';')
    return std::min(Text.find_first_of("\r\n"), Text.size());
  if (Text[0] == '(' || Text[0] == ')' || isSpace(Text[0]))
    return 1;
  return std::min(Text.find_first_of("()|\"; \t\r\n\f\v"), Text.size());
}

bool isNumeral(StringRef Text) { return !Text.empty() && all_of(Text, isDigit); }

Term readLiteral(StringRef Text) {
  if (Text == "true" || Text == "false")
    return mkBool(Text == "true");
  if (Text.size() > 2 && (Text.starts_with("#b") || Text.starts_with("#x"))) {
    unsigned DigitBits = Text[1] == 'b' ? 1 : 4;
    APInt Value;
    if (Text.size() > MaximumWidth + 2 || Text.drop_front(2).getAsInteger(1U << DigitBits, Value))
      return {};
    return mkBits(Value.zextOrTrunc((Text.size() - 2) * DigitBits));
  }
  auto [Whole, Fraction] = Text.split('.');
  bool IsDecimal = Whole != Text;
  if (!isNumeral(Whole) || (IsDecimal && !isNumeral(Fraction)))
    return {};
  mpq_class Value((Whole + Fraction + "/1").str() + std::string(Fraction.size(), '0'), 10);
  Value.canonicalize();
  return mkNumber(IsDecimal ? Sort::real() : Sort::integer(), Value);
}

/// Whether \p Text is a list of pairs that each start with a symbol.
bool isBindingList(const SExpression &Text) {
  return Text.isList() && all_of(Text.Items, [](const SExpression *Pair) {
           return Pair->size() == 2 && (*Pair)[0].isSymbol();
         });
}

unsigned depthOf(const SExpression &Text) {
  std::vector<std::pair<const SExpression *, unsigned>> Pending = {{&Text, 0}};
  for (size_t Next = 0; Next < Pending.size(); ++Next)
    for (const SExpression *Item : Pending[Next].first->Items)
      Pending.emplace_back(Item, Pending[Next].second + 1);
  return Pending.back().second;
}

} // namespace

Error SmtLibReader::error(const SExpression &Where, const Twine &Message) const {
  return inputError(positionOf(Where), Message);
}

Error SmtLibReader::unsupported(const SExpression &Where, const Twine &What) const {
  return inconclusive(positionOf(Where).str() + " uses " + What + ", which is not supported");
}

Expected<const SExpression &> SmtLibReader::parse(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  std::vector<SExpression *> Open = {&Expressions.emplace_back()};
  SExpression Next;
  Next.Line = Next.Column = 1;
  while (!Text.empty()) {
    StringRef Token = Text.take_front(tokenLength(Text));
    if (Token.empty())
      return error(Next, Twine("this `") + Text.take_front() + "` is never closed");
    Text = Text.drop_front(Token.size());
    if (Token == ")") {
      if (Open.size() == 1)
        return error(Next, "this `)` closes nothing");
      Open.pop_back();
    } else if (Token[0] != ';' && !isSpace(Token[0])) {
      SExpression &Item = Expressions.emplace_back(Next);
      Open.back()->Items.push_back(&Item);
      if (Token == "(") {
        Open.push_back(&Item);
      } else if (Token[0] == '|' || Token[0] == '"') {
        Item.Kind = Token[0] == '|' ? SExpression::Type::QuotedSymbol : SExpression::Type::String;
        Item.Text = Token.drop_front().drop_back();
      } else {
        Item.Kind = SExpression::Type::Word;
        Item.Text = Token;
      }
    }
    Next.Line += Token.count('\n');
    Next.Column =
        Token.contains('\n') ? Token.size() - Token.rfind('\n') : Next.Column + Token.size();
  }
  if (Open.size() > 1)
    return error(*Open[1], "this `(` is never closed");
  return *Open[0];
}

Expected<unsigned> SmtLibReader::readIndex(const SExpression &Text) {
  unsigned Value = 0;
  if (Text.Kind != SExpression::Type::Word || Text.Text.getAsInteger(10, Value) ||
      Value > MaximumWidth)
    return error(Text, "expected a number of at most " + Twine(MaximumWidth));
  return Value;
}

Expected<Sort> SmtLibReader::readSort(const SExpression &Text) {
  if (Text.is("Bool"))
    return Sort::boolean();
  if (Text.is("Int") || Text.is("Real"))
    return Text.is("Int") ? Sort::integer() : Sort::real();
  if (Text.applies("_") && Text.size() == 3 && Text[1].is("BitVec")) {
    Expected<unsigned> Width = readIndex(Text[2]);
    if (!Width)
      return Width.takeError();
    if (*Width == 0)
      return error(Text[2], "a bit-vector needs at least one bit");
    return Sort::bits(*Width);
  }
  if (Text.is("String") || Text.Text.starts_with("Float") || Text.applies("Seq") ||
      (Text.applies("_") && Text.size() == 4 && Text[1].is("FloatingPoint")))
    return unsupported(Text, "a sort of another theory");
  if (!Text.applies("Array") || Text.size() != 3)
    return error(Text, "unknown sort");
  if (depthOf(Text) > MaximumSortDepth)
    return error(Text, "a sort may nest at most " + Twine(MaximumSortDepth) + " deep");
  Expected<Sort> Index = readSort(Text[1]);
  if (!Index)
    return Index;
  if (Index->isArray())
    return unsupported(Text[1], "an array as an index");
  Expected<Sort> Element = readSort(Text[2]);
  if (!Element)
    return Element;
  return Sort::array(*Index, *Element);
}

Expected<std::vector<Term>> SmtLibReader::bindVariables(const SExpression &Declarations) {
  if (!isBindingList(Declarations))
    return error(Declarations, "expected a list of names with sorts");
  std::vector<Term> Variables;
  for (const SExpression *Pair : Declarations.Items) {
    Expected<Sort> Type = readSort((*Pair)[1]);
    if (!Type)
      return Type.takeError();
    Variables.push_back(mkVariable(*Type, (*Pair)[0].Text));
    bind((*Pair)[0].Text, Variables.back());
  }
  return Variables;
}

void SmtLibReader::unbind(const SExpression &Declarations) {
  for (const SExpression *Pair : Declarations.Items)
    Bindings[(*Pair)[0].Text].pop_back();
}

Error SmtLibReader::declare(const SExpression &Name, Function Meaning) {
  if (!Name.isSymbol())
    return error(Name, "expected a name");
  if (!Functions.try_emplace(Name.Text, std::move(Meaning)).second)
    return error(Name, "`" + Name.Text + "` is declared twice");
  return Error::success();
}

Expected<std::pair<std::vector<Term>, Term>>
SmtLibReader::readDefinition(const SExpression &Command) {
  if (Command.size() != 5)
    return error(Command, "expected (define-fun NAME (PARAMETERS) SORT BODY)");
  Expected<Sort> Type = readSort(Command[3]);
  if (!Type)
    return Type.takeError();
  Expected<std::vector<Term>> Parameters = bindVariables(Command[2]);
  if (!Parameters)
    return Parameters.takeError();
  Expected<Term> Body = readTerm(Command[4], *Type);
  if (!Body)
    return Body.takeError();
  unbind(Command[2]);
  return std::pair(std::move(*Parameters), *Body);
}

Expected<Term> SmtLibReader::readAtom(const SExpression &Text) {
  if (Text.applies("_")) {
    StringRef Digits = Text.size() == 3 ? Text[1].Text : "";
    APInt Value;
    if (!Digits.consume_front("bv") || Digits.getAsInteger(10, Value))
      return error(Text, "expected (_ bvVALUE WIDTH)");
    Expected<unsigned> Width = readIndex(Text[2]);
    if (!Width)
      return Width.takeError();
    if (*Width == 0)
      return error(Text[2], "a bit-vector needs at least one bit");
    return mkBits(Value.zextOrTrunc(*Width));
  }
  if (!Text.isSymbol())
    return error(Text, "expected a term");
  if (auto Bound = Bindings.find(Text.Text); Bound != Bindings.end() && !Bound->second.empty())
    return Bound->second.back();
  if (Term Value = Text.Kind == SExpression::Type::Word ? readLiteral(Text.Text) : Term())
    return Value;
  return apply(Text, {});
}

Expected<Term> SmtLibReader::applyIndexed(const SExpression &Head, ArrayRef<Term> Operands) {
  if (Head.applies("as") && Head.size() == 3 && Head[1].is("const") && Operands.size() == 1) {
    Expected<Sort> Type = readSort(Head[2]);
    if (!Type)
      return Type.takeError();
    Term Element = Type->isArray() ? coerce(Operands[0], Type->element()) : Term();
    return Element ? mkConstantArray(Type->index(), Element) : Term();
  }
  if (!Head.applies("_") || Head.size() < 3 || Operands.size() != 1)
    return error(Head, "unknown function");
  unsigned Count = 0, Low = 0;
  if (Error Failure = readIndex(Head[2]).moveInto(Count))
    return Failure;
  Term A = Operands[0];
  StringRef Name = Head[1].Text;
  if (Name == "int2bv" || Name == "int_to_bv")
    return unsupported(Head, "`" + Name + "`");
  if (Name == "divisible" && Count != 0 && A.sort() == Sort::integer())
    return mkEqual(mkMod(A, mkNumber(A.sort(), Count)), mkZero(A.sort()));
  if (!A.sort().isBits() || Head.size() != (Name == "extract" ? 4 : 3))
    return Term();
  unsigned Width = A.width();
  if (Name == "extract") {
    if (Error Failure = readIndex(Head[3]).moveInto(Low))
      return Failure;
    return Low <= Count && Count < Width ? mkExtract(A, Low, Count - Low + 1) : Term();
  }
  if (Name == "zero_extend" || Name == "sign_extend")
    return (Name == "zero_extend" ? mkZeroExtend : mkSignExtend)(A, Width + Count);
  if (Name == "rotate_left" || Name == "rotate_right")
    return mkExtract(mkConcat(A, A), Name == "rotate_left" ? Width - Count % Width : Count % Width,
                     Width);
  if (Name != "repeat")
    return error(Head, "unknown function `" + Name + "`");
  if (Count == 0 || Count > MaximumWidth / Width)
    return Term();
  Term Whole = A;
  while (--Count != 0)
    Whole = mkConcat(Whole, A);
  return Whole;
}

Expected<Term> SmtLibReader::apply(const SExpression &Text, MutableArrayRef<Term> Operands) {
  const SExpression &Head = Text.isList() ? Text[0] : Text;
  StringRef Name = Head.Text;
  Term Result;
  if (Head.isList()) {
    if (Error Failure = applyIndexed(Head, Operands).moveInto(Result))
      return Failure;
  } else if (auto Declared = Functions.find(Name); Declared != Functions.end()) {
    const Function &Meaning = Declared->second;
    bool Fits = Operands.size() == Meaning.Parameters.size();
    for (auto [Operand, Type] : zip(Operands, Meaning.Parameters))
      Fits &= static_cast<bool>(Operand = coerce(Operand, Type));
    Result = Fits ? Meaning.Apply(Operands) : Term();
  } else if (std::optional<Term> Applied = applyTheoryFunction(Name, Operands)) {
    Result = *Applied;
    // SMT-LIB leaves open what dividing a number by zero gives, and our terms do not.
    auto MayBeZero = [](Term T) { return !T.isConstant() || T.rational() == 0; };
    if (Result && is_contained({"/", "div", "mod"}, Name) &&
        any_of(Operands.drop_front(), MayBeZero))
      return unsupported(Text, "a divisor that may be zero");
  } else if (is_contained({"bv2nat", "bv2int", "ubv_to_int", "sbv_to_int", "rem"}, Name)) {
    return unsupported(Head, "`" + Name + "`");
  } else {
    return error(Head, "`" + Name + "` is not declared");
  }
  if (!Result)
    return error(Text, "the operands have the wrong number or sorts");
  if (Result.sort().isBits() && Result.width() > MaximumWidth)
    return error(Text, "a bit-vector may have at most " + Twine(MaximumWidth) + " bits");
  return Result;
}

Expected<Term> SmtLibReader::readTerm(const SExpression &Text) {
  // The values of a frame's parts lie in `Values`, from `First` on.
  struct Frame {
    const SExpression *Text;
    size_t First;
  };
  std::vector<Frame> Stack = {{&Text, 0}};
  std::vector<Term> Values;
  while (!Stack.empty()) {
    const SExpression &Top = *Stack.back().Text;
    auto Done = MutableArrayRef(Values).drop_front(Stack.back().First);
    const SExpression *Part = nullptr;
    Term Result;
    if (Top.Items.empty() || Top.applies("_")) {
      if (Error Failure = readAtom(Top).moveInto(Result))
        return Failure;
    } else if (Top.applies("forall") || Top.applies("exists") || Top.applies("lambda")) {
      return unsupported(Top, "a nested `" + Top[0].Text + "`");
    } else if (Top.applies("!") && Top.size() > 1) {
      Stack.back().Text = &Top[1];
      continue;
    } else if (Top.applies("let")) {
      if (Done.empty() && (Top.size() != 3 || !isBindingList(Top[1])))
        return error(Top, "expected (let ((NAME TERM) ...) TERM)");
      if (Done.size() < Top[1].size()) {
        Part = &Top[1][Done.size()][1];
      } else if (Done.size() == Top[1].size()) {
        for (auto [Pair, Value] : zip(Top[1].Items, Done))
          bind((*Pair)[0].Text, Value);
        Part = &Top[2];
      } else {
        unbind(Top[1]);
        Result = Done.back();
      }
    } else if (Done.size() + 1 < Top.size()) {
      Part = &Top[Done.size() + 1];
    } else if (Error Failure = apply(Top, Done).moveInto(Result)) {
      return Failure;
    }
    if (Part) {
      Stack.push_back({Part, Values.size()});
      continue;
    }
    Values.resize(Stack.back().First);
    Values.push_back(Result);
    Stack.pop_back();
  }
  return Values.back();
}

Expected<Term> SmtLibReader::readTerm(const SExpression &Text, Sort Type) {
  Expected<Term> Value = readTerm(Text);
  if (!Value)
    return Value;
  if (Term Fitted = coerce(*Value, Type))
    return Fitted;
  return error(Text, formatv("expected a term of sort {0}, not {1}", Type, Value->sort()));
}

} // namespace vouch
