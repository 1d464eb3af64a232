// Wrapping commutes with sums and constant multiples, so it is put off until a word is compared,
// extended, divided or assigned. Bounds on the unwrapped number then tell how many cases there are.
#include "vouch/Solver/IntegerReading.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Range.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {

/// A number that spans more periods than this is wrapped by a remainder, and not case by case.
static constexpr int MaximumWrapCases = 4;

static Term integer(const Rational &Value) { return mkRational(Sort::integer(), Value); }

static Rational numberFor(const APInt &Bits, bool IsSigned) {
  return Rational(mpq_class(toString(Bits, 10, IsSigned)));
}

/// The least number that a word of \p Width bits can stand for.
static Rational baseOf(unsigned Width, bool IsSigned) {
  return IsSigned ? -Rational::powerOfTwo(Width - 1) : 0;
}

static int voteOf(Op Operator) {
  if (is_contained({Op::Slt, Op::SignExtend, Op::SDiv, Op::SRem, Op::SAddOverflows,
                    Op::SSubOverflows, Op::SMulOverflows},
                   Operator))
    return 1;
  return is_contained({Op::Ult, Op::ZeroExtend, Op::UDiv, Op::URem, Op::UMulOverflows}, Operator)
             ? -1
             : 0;
}

IntegerReading::IntegerReading(ArrayRef<Term> Roots, ArrayRef<std::pair<Term, Term>> Alike) {
  auto Unite = [&](Term A, Term B) {
    if (A.sort().isBits() && A.sort() == B.sort() && !A.isConstant() && !B.isConstant())
      Classes.unionSets(A.id(), B.id());
  };
  std::vector<Term> Order = topologicalOrder(Roots);
  for (auto [A, B] : Alike)
    Unite(A, B);
  for (Term T : Order)
    for (Term Operand : T.op() <= Op::Slt ? T.operands() : ArrayRef<Term>())
      Unite(Operand, T.sort().isBool() ? T[0] : T);
  for (Term T : Order)
    if (int Vote = voteOf(T.op()))
      Votes[Classes.getOrInsertLeaderValue(T[T[0].isConstant() ? 1 : 0].id())] += Vote;
}

bool IntegerReading::suits(ArrayRef<Term> Roots) {
  std::vector<Term> Parts = topologicalOrder(Roots);
  return any_of(Parts, [](Term T) { return T.sort().isBits(); }) &&
         none_of(Parts, [](Term T) { return T.sort().isArithmetic(); });
}

bool IntegerReading::isSigned(Term Word) const {
  auto Leader = Classes.findLeader(Word.id());
  return Word.width() > 1 && (Leader == Classes.member_end() || Votes.lookup(*Leader) >= 0);
}

IntegerReading::Number IntegerReading::wrapped(Term Word, bool IsSigned) const {
  const auto &[Value, Min, Max] = Readings.at(Word);
  Rational Period = Rational::powerOfTwo(Word.width()), Base = baseOf(Word.width(), IsSigned);
  Rational First = ((Min - Base) / Period).floor(), Last = ((Max - Base) / Period).floor();
  Term Result = mkAdd(Value, integer(-Last * Period));
  if (First == Last)
    return {Result, Min - Last * Period, Max - Last * Period};
  if (Last - First >= MaximumWrapCases)
    Result = mkAdd(mkMod(mkAdd(Value, integer(-Base)), integer(Period)), integer(Base));
  else
    for (Rational Turn = Last; Turn > First; Turn -= 1)
      Result = mkIte(mkLess(Value, integer(Base + Turn * Period)),
                     mkAdd(Value, integer((1 - Turn) * Period)), Result);
  return {Result, Base, Base + Period - 1};
}

IntegerReading::Number IntegerReading::unknown(Term Word) {
  IsExact &= Word.isVariable();
  Term Name = mkVariable(Sort::integer(), Word.isVariable() ? Word.name() : "");
  Origins[Name] = Word;
  bool IsSigned = isSigned(Word);
  Rational Base = baseOf(Word.width(), IsSigned);
  if (Word.width() > 64)
    return {Name, Base, Base + Rational::powerOfTwo(Word.width()) - 1};
  Range Bounds = rangeOf(Word);
  return {Name, numberFor(APInt(64, IsSigned ? Bounds.SignedMin : Bounds.UnsignedMin), IsSigned),
          numberFor(APInt(64, IsSigned ? Bounds.SignedMax : Bounds.UnsignedMax), IsSigned)};
}

IntegerReading::Number IntegerReading::readDivision(Term Word) {
  bool IsSigned = Word.op() == Op::SDiv || Word.op() == Op::SRem;
  if (!Word[1].isConstant() || numberFor(Word[1].bits(), IsSigned) <= 0)
    return unknown(Word);
  Rational Divisor = numberFor(Word[1].bits(), IsSigned);
  auto [Value, Min, Max] = wrapped(Word[0], IsSigned);
  bool IsQuotient = Word.op() == Op::UDiv || Word.op() == Op::SDiv;
  auto *Divide = IsQuotient ? mkDiv : mkMod;
  Term Result = Divide(Value, integer(Divisor));
  if (Min < 0)
    Result =
        mkIte(mkLess(Value, integer(0)), mkNeg(Divide(mkNeg(Value), integer(Divisor))), Result);
  if (IsQuotient)
    return {Result, (Min / Divisor).floor(), (Max / Divisor).ceiling()};
  return {Result, Min < 0 ? 1 - Divisor : 0, Divisor - 1};
}

IntegerReading::Number IntegerReading::readWord(Term Word) {
  auto Linear = [](const Number &A, const Rational &Factor, const Number &B) -> Number {
    Rational Low = A.Min * Factor, High = A.Max * Factor;
    return {mkAdd(mkMul(A.Value, integer(Factor)), B.Value), std::min(Low, High) + B.Min,
            std::max(Low, High) + B.Max};
  };
  auto Exactly = [](const Rational &Value) { return Number{integer(Value), Value, Value}; };
  auto Operand = [&](unsigned Position) { return Readings.at(Word[Position]); };
  switch (Word.op()) {
  case Op::Constant:
    return Exactly(numberFor(Word.bits(), Word.width() > 1));
  case Op::Ite:
    return {mkIte(Operand(0).Value, Operand(1).Value, Operand(2).Value),
            std::min(Operand(1).Min, Operand(2).Min), std::max(Operand(1).Max, Operand(2).Max)};
  case Op::Add:
    return Linear(Operand(0), 1, Operand(1));
  case Op::Mul:
    return Word[1].isConstant() ? Linear(Operand(0), Operand(1).Min, Exactly(0)) : unknown(Word);
  case Op::Neg:
  case Op::BitNot:
    return Linear(Operand(0), -1, Exactly(Word.op() == Op::Neg ? 0 : -1));
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor: {
    if (Word.width() != 1)
      return unknown(Word);
    Term Sum = mkAdd(wrapped(Word[0], false).Value, wrapped(Word[1], false).Value);
    Term IsSet = Word.op() == Op::BitXor ? mkEqual(Sum, integer(1))
                                         : mkLess(integer(Word.op() == Op::BitAnd ? 1 : 0), Sum);
    return {mkIte(IsSet, integer(1), integer(0)), 0, 1};
  }
  case Op::UDiv:
  case Op::URem:
  case Op::SDiv:
  case Op::SRem:
    return readDivision(Word);
  case Op::Concat:
    return Linear(Operand(0), Rational::powerOfTwo(Word[1].width()), wrapped(Word[1], false));
  case Op::Extract: {
    Rational Unit = Rational::powerOfTwo(Word.parameter());
    return {mkDiv(Operand(0).Value, integer(Unit)), (Operand(0).Min / Unit).floor(),
            (Operand(0).Max / Unit).floor()};
  }
  case Op::ZeroExtend:
  case Op::SignExtend:
    return wrapped(Word[0], Word.op() == Op::SignExtend);
  default:
    return unknown(Word);
  }
}

/// Null if the test is not linear.
Term IntegerReading::readTest(Term Test) const {
  bool IsSigned = Test.op() == Op::Equal ? isSigned(Test[0]) : voteOf(Test.op()) > 0;
  if (Test.op() == Op::Equal && Test[1].isConstant())
    IsSigned = Readings.at(Test[0]).Min < 0 && IsSigned;
  if (Test.op() > Op::SSubOverflows)
    return {};
  Term A = wrapped(Test[0], IsSigned).Value, B = wrapped(Test[1], IsSigned).Value;
  if (!isOverflowTest(Test.op()))
    return Test.op() == Op::Equal ? mkEqual(A, B) : mkLess(A, B);
  Term Exact = Test.op() == Op::SAddOverflows ? mkAdd(A, B) : mkSub(A, B);
  Rational Base = baseOf(Test[0].width(), true);
  return mkOr(mkLess(Exact, integer(Base)), mkLessEqual(integer(-Base), Exact));
}

Term IntegerReading::readOther(Term T) {
  if (T.operands().empty())
    return T;
  if (T[0].sort().isBits()) {
    if (Term Test = readTest(T))
      return Test;
  } else if (!T[0].sort().isArray()) {
    SmallVector<Term, 3> Operands;
    for (Term Operand : T.operands())
      Operands.push_back(Readings.at(Operand).Value);
    return rebuild(T, Operands);
  }
  IsExact = false;
  return mkVariable(T.sort());
}

void IntegerReading::visit(Term Root) {
  walk(
      Root, [&](Term T) { return T.sort().isArray() || Readings.contains(T); },
      [&](Term T) {
        Number Result = T.sort().isBits() ? readWord(T) : Number{readOther(T)};
        Readings[T] = std::move(Result);
      });
}

Term IntegerReading::readAs(Term Value, Term Variable) {
  if (Value.sort().isArray())
    return {};
  visit(Value);
  return Value.sort().isBits() ? wrapped(Value, isSigned(Variable)).Value
                               : Readings.at(Value).Value;
}

Term IntegerReading::readWithBounds(Term Formula) {
  Term Result = read(Formula);
  for (Term Variable : freeVariables(Result))
    Result = mkAnd(Result, boundsOf(Variable));
  return Result;
}

Term IntegerReading::boundsOf(Term Name) const {
  Term Word = Origins.lookup(Name);
  if (!Word)
    return mkTrue();
  const Number &Read = Readings.at(Word);
  return mkAnd(mkLessEqual(integer(Read.Min), Name), mkLessEqual(Name, integer(Read.Max)));
}

Term IntegerReading::valueOfSort(Term Value, Sort Type) {
  if (!Type.isBits())
    return Value;
  Rational Unsigned = numberOf(Value).modulo(Rational::powerOfTwo(Type.width()));
  return mkBits(APInt(Type.width(), Unsigned.toMpq().get_str(), 10));
}

/// At least the absolute value of \p T and of each of its parts.
Rational IntegerReading::magnitudeOf(Term T) const {
  if (T.isConstant())
    return numberOf(T).abs();
  if (T.isVariable())
    return std::max(-Readings.at(Origins.at(T)).Min, Readings.at(Origins.at(T)).Max);
  Rational A = magnitudeOf(T[0]), B = magnitudeOf(T[1]);
  return T.op() == Op::Mul ? A * B : A + B;
}

Term IntegerReading::asWord(Term T, unsigned Width) const {
  if (T.isConstant())
    return valueOfSort(T, Sort::bits(Width));
  if (T.isVariable())
    return (isSigned(Origins.at(T)) ? mkSignExtend : mkZeroExtend)(Origins.at(T), Width);
  Term A = asWord(T[0], Width), B = asWord(T[1], Width);
  if (T.op() == Op::Add || T.op() == Op::Mul)
    return mkApply(T.op(), A.sort(), {A, B});
  if (B.bits().isPowerOf2())
    return T.op() == Op::Div ? mkAShr(A, mkBits(Width, B.bits().logBase2()))
                             : mkBitAnd(A, mkBits(B.bits() - 1));
  Term RoundedUp = mkSlt(mkSRem(A, B), mkBits(Width, 0));
  Term Result = T.op() == Op::Div ? mkSDiv(A, B) : mkSRem(A, B);
  return mkIte(RoundedUp, mkAdd(Result, T.op() == Op::Div ? mkNeg(mkBits(Width, 1)) : B), Result);
}

Term IntegerReading::writeBack(Term Formula) {
  auto Write = [&](Term T) {
    if (T.operands().empty())
      return T;
    if (T[0].sort().isBool()) {
      SmallVector<Term, 3> Operands;
      for (Term Operand : T.operands())
        Operands.push_back(Written[Operand]);
      return rebuild(T, Operands);
    }
    if (none_of(freeVariables(T), [&](Term Variable) { return Origins.contains(Variable); }))
      return T;
    // With no negative coefficient, each side is built as a program would build it.
    LinearSum Left = LinearSum::difference(T[0], T[1]), Right = {{}, -Left.Constant};
    for (const auto &[Atom, Coefficient] : Left.Summands)
      if (Coefficient < 0)
        Right.Summands.push_back({Atom, -Coefficient});
    Left.add(Right);
    Term A = Left.toTerm(Sort::integer()), B = Right.toTerm(Sort::integer());
    mpq_class Largest = std::max(magnitudeOf(A), magnitudeOf(B)).toMpq();
    unsigned Width = mpz_sizeinbase(Largest.get_num_mpz_t(), 2) + 1;
    return (T.op() == Op::Equal ? mkEqual : mkSle)(asWord(A, Width), asWord(B, Width));
  };
  walk(
      Formula, [&](Term T) { return !T.sort().isBool() || Written.contains(T); },
      [&](Term T) {
        Term Result = Write(T);
        Written[T] = Result;
      });
  return Written[Formula];
}

} // namespace vouch
