// Yosys's cells without state, as its simlib.v defines them. Where that gives `x`, so do these.
#include "Nets.h"
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace vouch::hardware {
namespace {

class CellEvaluator {
public:
  CellEvaluator(Nets &Values, const Cell &Of)
      : Values(Values), N(Values.Circuit), Of(Of), Type(Of.Type), Width(Of.Output.size()),
        ASigned(Of.number("A_SIGNED")), BSigned(Of.number("B_SIGNED")) {}

  Signal run() {
    if (Type.ends_with("mux"))
      return multiplexer();
    A = port("A");
    if (Type == "$tribuf" || Type == "$_TBUF_")
      return unknownIf(~port(Type == "$tribuf" ? "EN" : "E"), A);
    if ((Type == "$eqx" || Type == "$nex") &&
        is_contained(concat<const Bit>(Of.input("A"), Of.input("B")), BitX))
      return Values.unmodelled(1, "the design tests for x or z, but signals have two values");
    if (!Of.Inputs.contains("B"))
      return unary();
    B = port("B");
    if (Type.contains("sh"))
      return shifter();
    return Type == "$pow" ? power() : binary();
  }

private:
  Signal port(StringRef Name) { return Values.word(Of.input(Name)); }
  Signal isZero(Signal S) { return ~N.isNonZero(S); }

  Signal unknownIf(Signal Condition, Signal Otherwise) {
    if (Condition.isFalse())
      return Otherwise;
    return N.ite(Condition, Values.unknown(N.widthOf(Otherwise)), Otherwise);
  }

  Signal unary() {
    if (Type == "$not" || Type == "$pos" || Type == "$neg") {
      Signal Wide = N.resize(A, Width, ASigned);
      return Type == "$neg" ? N.negate(Wide) : Wide.invertedIf(Type == "$not");
    }
    if (Type == "$reduce_and")
      return isZero(~A);
    if (Type == "$reduce_or" || Type == "$reduce_bool" || Type == "$logic_not")
      return N.isNonZero(A).invertedIf(Type == "$logic_not");
    if (Type == "$reduce_xor" || Type == "$reduce_xnor")
      return N.parity(A).invertedIf(Type == "$reduce_xnor");
    return {};
  }

  Signal binary() {
    if (Type == "$logic_and" || Type == "$logic_or") {
      Signal Left = N.isNonZero(A);
      return N.apply(Type == "$logic_and" ? Gate::And : Gate::Or, Left, N.isNonZero(B));
    }
    bool IsSigned = ASigned && BSigned;
    Gate Kind = StringSwitch<Gate>(Type)
                    .Case("$and", Gate::And)
                    .Case("$or", Gate::Or)
                    .Cases({"$xor", "$xnor"}, Gate::Xor)
                    .Case("$add", Gate::Add)
                    .Case("$sub", Gate::Sub)
                    .Case("$mul", Gate::Mul)
                    .Case("$div", IsSigned ? Gate::SDiv : Gate::UDiv)
                    .Case("$mod", IsSigned ? Gate::SRem : Gate::URem)
                    .Cases({"$eq", "$eqx", "$ne", "$nex"}, Gate::Equal)
                    .Cases({"$lt", "$le", "$gt", "$ge"}, IsSigned ? Gate::Slt : Gate::Ult)
                    .Default(Gate::Constant);
    if (Kind == Gate::Constant)
      return {};
    // The low bits of the operators up to `Mul` depend on the operands' low bits alone.
    unsigned Common = Kind <= Gate::Mul ? Width : std::max({Width, N.widthOf(A), N.widthOf(B)});
    Signal Left = N.resize(A, Common, IsSigned), Right = N.resize(B, Common, IsSigned);
    if (Type == "$gt" || Type == "$le")
      std::swap(Left, Right);
    Signal Result = N.apply(Kind, Left, Right);
    if (Type == "$div" || Type == "$mod")
      return unknownIf(isZero(B), Result);
    return Result.invertedIf(is_contained({"$xnor", "$ne", "$nex", "$le", "$ge"}, Type));
  }

  /// \p Amount is unsigned, and of any width.
  Signal shift(Gate Kind, Signal Value, Signal Amount) {
    unsigned Own = N.widthOf(Value), Given = N.widthOf(Amount);
    Signal Fitted = N.resize(Amount, Own);
    if (Given > Own) {
      Signal IsLong = N.isNonZero(N.slice(Amount, Own, Given - Own));
      Fitted = N.ite(IsLong, N.constant(APInt::getAllOnes(Own)), Fitted);
    }
    return N.apply(Kind, Value, Fitted);
  }

  /// To the right, or to the left if the amount is negative.
  Signal shiftEitherWay(Signal Value) {
    Signal Right = shift(Gate::LShr, Value, B);
    if (!BSigned)
      return Right;
    Signal Left = shift(Gate::Shl, Value, N.negate(B));
    return N.ite(N.signOf(B), Left, Right);
  }

  Signal shifter() {
    unsigned Common = std::max(Width, N.widthOf(A));
    Signal Wide = N.resize(A, Common, ASigned && Type != "$shiftx");
    if (Type == "$shl" || Type == "$sshl")
      return shift(Gate::Shl, Wide, B);
    if (Type == "$shr" || Type == "$sshr")
      return shift(Type == "$sshr" && ASigned ? Gate::AShr : Gate::LShr, Wide, B);
    Signal Moved = N.resize(shiftEitherWay(Wide), Width);
    if (Type != "$shiftx")
      return Type == "$shift" ? Moved : Signal();
    Signal Present = N.constant(APInt::getLowBitsSet(Common, N.widthOf(A)));
    Signal Missing = ~N.resize(shiftEitherWay(Present), Width);
    return N.either(Moved, N.both(Missing, Values.unknown(Width)));
  }

  Signal power() {
    Signal One = N.constant(Width, 1), Result = One, Square = N.resize(A, Width, ASigned);
    for (unsigned Index = 0; Index < N.widthOf(B); ++Index) {
      Signal Product = Result == One ? Square : N.apply(Gate::Mul, Result, Square);
      Result = N.ite(N.bit(B, Index), Product, Result);
      Square = N.apply(Gate::Mul, Square, Square);
    }
    if (!BSigned)
      return Result;
    // Only 1 and -1 have a negative power that is not rounded to zero, and 0 has none.
    Signal IsUnit =
        N.equal(N.resize(A, N.widthOf(A) + 1, ASigned), N.constant(N.widthOf(A) + 1, 1));
    if (ASigned)
      IsUnit = N.either(IsUnit, isZero(~A));
    Signal IsNegative = N.signOf(B), Vanishes = N.both(IsNegative, ~IsUnit);
    Result = N.ite(Vanishes, N.constant(Width, 0), Result);
    return unknownIf(N.both(IsNegative, isZero(A)), Result);
  }

  /// The words of the output's width that \p Name holds.
  std::vector<Signal> wordsOf(StringRef Name) {
    std::vector<Signal> Words;
    for (ArrayRef<Bit> Rest = Of.input(Name); !Rest.empty(); Rest = Rest.drop_front(Width))
      Words.push_back(Values.word(Rest.take_front(Width)));
    return Words;
  }

  Signal multiplexer() {
    if (Type == "$bmux") {
      std::vector<Signal> Choices = wordsOf("A");
      return selectAmong(N, std::move(Choices), port("S"));
    }
    Signal Result = port("A");

    if (Type == "$bwmux") {
      Signal Mask = port("S"), Taken = N.both(Mask, port("B"));
      return N.either(Taken, N.both(~Mask, Result));
    }
    if (Type == "$demux") {
      Signal Selector = port("S"), Zero = N.constant(N.widthOf(Result), 0), Whole;
      for (uint64_t Index = 0; Index >> Of.input("S").size() == 0; ++Index) {
        Signal Part =
            N.ite(N.equal(Selector, N.constant(N.widthOf(Selector), Index)), Result, Zero);
        Whole = Whole ? N.concat(Part, Whole) : Part;
      }
      return Whole;
    }
    if (Type != "$mux" && Type != "$pmux")
      return {};
    for (auto [Choice, Selector] : zip_equal(wordsOf("B"), Of.input("S")))
      Result = N.ite(Values.word(Selector), Choice, Result);
    return Result;
  }

  Nets &Values;
  Netlist &N;
  const Cell &Of;
  StringRef Type;
  unsigned Width;
  bool ASigned, BSigned;
  Signal A, B;
};

} // namespace

Signal evaluateCell(Nets &Values, const Cell &Operator) {
  Signal Result = CellEvaluator(Values, Operator).run();
  return Result ? Values.Circuit.resize(Result, Operator.Output.size()) : Result;
}

Signal selectAmong(Netlist &Circuit, std::vector<Signal> Choices, Signal Selector) {
  for (unsigned Level = 0; Choices.size() > 1 && Level < Circuit.widthOf(Selector); ++Level) {
    Signal IsOdd = Circuit.bit(Selector, Level);
    for (size_t Even = 0; Even < Choices.size(); Even += 2)
      Choices[Even / 2] =
          Circuit.ite(IsOdd, Choices[std::min(Even + 1, Choices.size() - 1)], Choices[Even]);
    Choices.resize(divideCeil(Choices.size(), 2));
  }
  return Choices.front();
}

} // namespace vouch::hardware
