#include "CExpression.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {
namespace {

using Result = CPrinter::Result;

constexpr size_t LongestText = 400;
constexpr unsigned IntBits = 32;

Binding tighter(Binding Level) { return static_cast<Binding>(static_cast<unsigned>(Level) + 1); }

bool isStandard(unsigned Width) { return isPowerOf2_32(Width) && Width >= 8 && Width <= 128; }

/// The narrowest type that has \p Width bits or more.
std::string typeName(unsigned Width, bool IsSigned) {
  if (Width <= 8)
    return IsSigned ? "signed char" : "unsigned char";
  if (Width > 16 && Width <= 32)
    return IsSigned ? "int" : "unsigned";
  return (IsSigned ? "" : "unsigned ") + std::string(Width <= 16   ? "short"
                                                     : Width <= 64 ? "long long"
                                                                   : "__int128");
}

CExpression converted(const CExpression &Value, unsigned Width, bool IsSigned) {
  return {"(" + typeName(Width, IsSigned) + ")" + Value.within(Binding::Unary), Binding::Unary,
          IsSigned};
}

Result binary(const Result &Left, StringRef Symbol, const Result &Right, Binding Level) {
  if (!Left || !Right)
    return std::nullopt;
  // Few readers know how shifts and bitwise operators bind, so their operands get brackets.
  bool IsBitwise = Level == Binding::Shift || (Level >= Binding::BitOr && Level <= Binding::BitAnd);
  Binding Needed = IsBitwise ? Binding::Unary : Level == Binding::Equality ? Binding::Shift : Level;
  return CExpression{Left->within(Needed) + " " + Symbol.str() + " " +
                         Right->within(Level <= Binding::And || IsBitwise
                                           ? Needed
                                           : std::max(Needed, tighter(Level))),
                     Level, Left->IsSigned};
}

Result literal(const APInt &Value, bool IsSigned) {
  if (IsSigned ? !Value.isSignedIntN(64) : !Value.isIntN(64))
    return std::nullopt;
  bool IsNegative = IsSigned && Value.isNegative();
  if (IsNegative && Value.getBitWidth() >= IntBits && Value.isMinSignedValue())
    return CExpression{toString(Value + 1, 10, true) + " - 1", Binding::Sum, true};
  return CExpression{toString(Value, 10, IsSigned) +
                         (IsSigned || Value.isIntN(IntBits - 1) ? "" : "u"),
                     IsNegative ? Binding::Unary : Binding::Primary, IsSigned};
}

/// Cuts \p Value, which C has computed in a type of \p Computed bits, down to \p Width.
Result truncated(const Result &Value, unsigned Computed, unsigned Width, bool IsSigned) {
  if (!Value || Width == Computed)
    return Value;
  if (isStandard(Width))
    return converted(*Value, Width, IsSigned);
  Result Masked = binary(Value, "&", literal(APInt::getAllOnes(Width), false), Binding::BitAnd);
  if (Masked)
    Masked->IsSigned = false;
  return Masked;
}

unsigned computedWidth(unsigned Width) { return std::max<unsigned>(IntBits, PowerOf2Ceil(Width)); }

} // namespace

Result CPrinter::print(Term T) {
  if (auto Found = Known.find(T); Found != Known.end())
    return Found->second;
  Result Printed = translate(T);
  if (Printed && (Printed->Text.size() > LongestText || (T.sort().isBits() && T.width() > 128)))
    Printed.reset();
  return Known[T] = Printed;
}

bool CPrinter::prefersSigned(Term T) {
  for (Term Operand : T.operands())
    if (Result Printed = print(Operand);
        Printed && Operand.sort().isBits() && !Operand.isConstant())
      return Printed->IsSigned;
  return T.sort().isBits() && isStandard(T.width());
}

Result CPrinter::as(Term T, bool IsSigned) {
  if (T.isConstant())
    return literal(T.bits(), IsSigned);
  Result Printed = print(T);
  if (!Printed || Printed->IsSigned == IsSigned)
    return Printed;
  return isStandard(T.width()) ? converted(*Printed, T.width(), IsSigned) : Result();
}

Result CPrinter::arithmetic(Term T, Term Left, StringRef Symbol, Term Right, Binding Level,
                            bool IsSigned) {
  Result First = as(Left, IsSigned);
  unsigned Computed = computedWidth(T.width());
  // A literal or a masked value may have a narrower type than the operation needs.
  if (First && (Left.isConstant() || !isStandard(T.width())) && (Computed > IntBits || !IsSigned))
    First = converted(*First, Computed, IsSigned);
  return truncated(binary(First, Symbol, as(Right, IsSigned), Level), Computed, T.width(),
                   IsSigned);
}

Result CPrinter::sum(Term T) {
  for (auto [Kept, Other] : {std::pair(T[0], T[1]), std::pair(T[1], T[0])}) {
    Term Factor = Other.op() == Op::Mul ? Other[1] : Other;
    if (Other.op() == Op::Neg || (Factor.isConstant() && Factor.bits().isNegative()))
      return arithmetic(T, Kept, "-", mkNeg(Other), Binding::Sum, prefersSigned(T));
  }
  return arithmetic(T, T[0], "+", T[1], Binding::Sum, prefersSigned(T));
}

Result CPrinter::comparison(Term T, bool IsNegated) {
  Term Left = T[0], Right = T[1];
  if (Left.sort().isBool())
    return binary(print(Left), IsNegated ? "!=" : "==", print(Right), Binding::Equality);
  if (!Left.sort().isBits())
    return std::nullopt;
  bool IsSigned = T.op() == Op::Equal ? prefersSigned(T) : T.op() == Op::Slt;
  if (T.op() == Op::Equal)
    return binary(as(Left, IsSigned), IsNegated ? "!=" : "==", as(Right, IsSigned),
                  Binding::Equality);
  if (Left.isConstant())
    return binary(as(Right, IsSigned), IsNegated ? "<=" : ">", as(Left, IsSigned),
                  Binding::Relation);
  return binary(as(Left, IsSigned), IsNegated ? ">=" : "<", as(Right, IsSigned), Binding::Relation);
}

Result CPrinter::negation(Term T) {
  if (T.op() == Op::And)
    return binary(print(mkNot(T[0])), "||", print(mkNot(T[1])), Binding::Or);
  if (T.op() == Op::Equal || T.op() == Op::Ult || T.op() == Op::Slt)
    return comparison(T, true);
  Result Inner = print(T);
  return Inner ? CExpression{"!" + Inner->within(Binding::Unary), Binding::Unary} : Result();
}

Result CPrinter::resize(Term T) {
  bool IsSigned = T.op() == Op::SignExtend;
  if (T.op() == Op::Extract) {
    Result Whole = print(T[0]);
    if (T.parameter())
      Whole = binary(Whole, ">>", literal(APInt(32, T.parameter()), false), Binding::Shift);
    return truncated(Whole, 0, T.width(), Whole && Whole->IsSigned);
  }
  Result Widened = as(T[0], IsSigned);
  if (!Widened || (IsSigned && !isStandard(T.width())))
    return std::nullopt;
  Widened = converted(*Widened, T.width(), IsSigned);
  if (T.op() != Op::Concat)
    return Widened;
  Widened = binary(Widened, "<<", literal(APInt(32, T[1].width()), false), Binding::Shift);
  return T[1] == mkZero(T[1].sort()) ? Widened
                                     : binary(Widened, "|", as(T[1], false), Binding::BitOr);
}

Result CPrinter::translate(Term T) {
  if (T.isVariable() || T.op() == Op::Select)
    return NameOf(T);
  if (!T.sort().isBool() && !T.sort().isBits())
    return std::nullopt;
  auto Operation = [&](StringRef Symbol, Binding Level, bool IsSigned) {
    return arithmetic(T, T[0], Symbol, T[1], Level, IsSigned);
  };
  // C leaves division by zero and long shifts undefined, so only constants are safe to print.
  bool IsByConstant =
      T.sort().isBits() && T.operands().size() == 2 && T[1].isConstant() && !T[1].bits().isZero();
  switch (T.op()) {
  case Op::Constant:
    return T.sort().isBool() ? CExpression{T.isTrue() ? "1" : "0"} : literal(T.bits(), false);
  case Op::Not:
    return negation(T[0]);
  case Op::And:
    return binary(print(T[0]), "&&", print(T[1]), Binding::And);
  case Op::Equal:
  case Op::Ult:
  case Op::Slt:
    return comparison(T, false);
  case Op::Ite: {
    bool IsSigned = prefersSigned(T);
    auto Branch = [&](Term Value) {
      return T.sort().isBool() ? print(Value) : as(Value, IsSigned);
    };
    Result Test = print(T[0]), Then = Branch(T[1]), Else = Branch(T[2]);
    if (!Test || !Then || !Else)
      return std::nullopt;
    CExpression Choice{Test->within(Binding::Or) + " ? " + Then->within(Binding::Or) + " : " +
                           Else->Text,
                       Binding::Conditional, IsSigned};
    bool NeedsType = T.sort().isBits() && T[1].isConstant() && T[2].isConstant() &&
                     (T.width() > IntBits || !IsSigned);
    return NeedsType ? converted(Choice, T.width(), IsSigned) : Choice;
  }
  case Op::Add:
    return sum(T);
  case Op::Neg:
    return arithmetic(T, mkZero(T.sort()), "-", T[0], Binding::Sum, prefersSigned(T));
  case Op::BitNot:
    return arithmetic(T, T[0], "^", mkBits(APInt::getAllOnes(T.width())), Binding::BitXor,
                      prefersSigned(T));
  case Op::Mul:
    return Operation("*", Binding::Product, prefersSigned(T));
  case Op::BitAnd:
    return Operation("&", Binding::BitAnd, prefersSigned(T));
  case Op::BitOr:
    return Operation("|", Binding::BitOr, prefersSigned(T));
  case Op::BitXor:
    return Operation("^", Binding::BitXor, prefersSigned(T));
  case Op::UDiv:
  case Op::SDiv:
    return IsByConstant ? Operation("/", Binding::Product, T.op() == Op::SDiv) : Result();
  case Op::URem:
  case Op::SRem:
    return IsByConstant ? Operation("%", Binding::Product, T.op() == Op::SRem) : Result();
  case Op::AShr:
    return IsByConstant && T[1].bits().ult(T.width()) ? Operation(">>", Binding::Shift, true)
                                                      : Result();
  case Op::Extract:
  case Op::ZeroExtend:
  case Op::SignExtend:
  case Op::Concat:
    return resize(T);
  default:
    return std::nullopt;
  }
}

} // namespace vouch
