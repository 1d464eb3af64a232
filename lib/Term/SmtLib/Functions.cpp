#include "Functions.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {
namespace {

enum class Domain : uint8_t { Bool, Bits, Numbers, Int, Real, Any };
/// How a binary function takes more operands.
enum class Arity : uint8_t { Two, LeftAssociative, RightAssociative, Chain, Pairwise };

struct Unary {
  StringLiteral Name;
  Domain Takes;
  Term (*Apply)(Term);
};

struct Binary {
  StringLiteral Name;
  Domain Takes;
  Arity Form;
  Term (*Apply)(Term, Term);
};

template <Term (*Function)(Term, Term)> Term swapped(Term A, Term B) { return Function(B, A); }
template <Term (*Function)(Term, Term)> Term inverted(Term A, Term B) {
  return mkBitNot(Function(A, B));
}

/// The remainder that has the sign of the divisor.
Term signedModulus(Term A, Term B) {
  Term Rest = mkSRem(A, B), Zero = mkZero(A.sort());
  Term Adjusts = mkAnd(mkDistinct(Rest, Zero), mkXor(mkSlt(Rest, Zero), mkSlt(B, Zero)));
  return mkIte(Adjusts, mkAdd(Rest, B), Rest);
}

constexpr Unary UnaryFunctions[] = {
    {"not", Domain::Bool, mkNot},
    {"-", Domain::Numbers, mkNeg},
    {"abs", Domain::Numbers,
     [](Term A) { return mkIte(mkLess(A, mkZero(A.sort())), mkNeg(A), A); }},
    {"to_real", Domain::Numbers, mkToReal},
    {"to_int", Domain::Numbers, mkToInt},
    {"is_int", Domain::Real, [](Term A) { return mkEqual(A, mkToReal(mkToInt(A))); }},
    {"bvnot", Domain::Bits, mkBitNot},
    {"bvneg", Domain::Bits, mkNeg}};

constexpr Binary BinaryFunctions[] = {
    {"and", Domain::Bool, Arity::LeftAssociative, mkAnd},
    {"or", Domain::Bool, Arity::LeftAssociative, mkOr},
    {"xor", Domain::Bool, Arity::LeftAssociative, mkXor},
    {"=>", Domain::Bool, Arity::RightAssociative, mkImplies},
    {"=", Domain::Any, Arity::Chain, mkEqual},
    {"distinct", Domain::Any, Arity::Pairwise, mkDistinct},
    {"+", Domain::Numbers, Arity::LeftAssociative, mkAdd},
    {"-", Domain::Numbers, Arity::LeftAssociative, mkSub},
    {"*", Domain::Numbers, Arity::LeftAssociative, mkMul},
    {"/", Domain::Real, Arity::LeftAssociative, mkDiv},
    {"div", Domain::Int, Arity::LeftAssociative, mkDiv},
    {"mod", Domain::Int, Arity::Two, mkMod},
    {"<=", Domain::Numbers, Arity::Chain, mkLessEqual},
    {"<", Domain::Numbers, Arity::Chain, mkLess},
    {">=", Domain::Numbers, Arity::Chain, swapped<mkLessEqual>},
    {">", Domain::Numbers, Arity::Chain, swapped<mkLess>},
    {"bvadd", Domain::Bits, Arity::LeftAssociative, mkAdd},
    {"bvsub", Domain::Bits, Arity::LeftAssociative, mkSub},
    {"bvmul", Domain::Bits, Arity::LeftAssociative, mkMul},
    {"bvand", Domain::Bits, Arity::LeftAssociative, mkBitAnd},
    {"bvor", Domain::Bits, Arity::LeftAssociative, mkBitOr},
    {"bvxor", Domain::Bits, Arity::LeftAssociative, mkBitXor},
    {"bvnand", Domain::Bits, Arity::Two, inverted<mkBitAnd>},
    {"bvnor", Domain::Bits, Arity::Two, inverted<mkBitOr>},
    {"bvxnor", Domain::Bits, Arity::Two, inverted<mkBitXor>},
    {"bvcomp", Domain::Bits, Arity::Two, [](Term A, Term B) { return mkBoolToBit(mkEqual(A, B)); }},
    {"bvudiv", Domain::Bits, Arity::Two, mkUDiv},
    {"bvurem", Domain::Bits, Arity::Two, mkURem},
    {"bvsdiv", Domain::Bits, Arity::Two, mkSDiv},
    {"bvsrem", Domain::Bits, Arity::Two, mkSRem},
    {"bvsmod", Domain::Bits, Arity::Two, signedModulus},
    {"bvshl", Domain::Bits, Arity::Two, mkShl},
    {"bvlshr", Domain::Bits, Arity::Two, mkLShr},
    {"bvashr", Domain::Bits, Arity::Two, mkAShr},
    {"bvult", Domain::Bits, Arity::Two, mkUlt},
    {"bvule", Domain::Bits, Arity::Two, mkUle},
    {"bvugt", Domain::Bits, Arity::Two, swapped<mkUlt>},
    {"bvuge", Domain::Bits, Arity::Two, swapped<mkUle>},
    {"bvslt", Domain::Bits, Arity::Two, mkSlt},
    {"bvsle", Domain::Bits, Arity::Two, mkSle},
    {"bvsgt", Domain::Bits, Arity::Two, swapped<mkSlt>},
    {"bvsge", Domain::Bits, Arity::Two, swapped<mkSle>},
    {"bvsaddo", Domain::Bits, Arity::Two, mkSAddOverflows},
    {"bvssubo", Domain::Bits, Arity::Two, mkSSubOverflows},
    {"bvsmulo", Domain::Bits, Arity::Two, mkSMulOverflows},
    {"bvumulo", Domain::Bits, Arity::Two, mkUMulOverflows}};

/// Brings \p Operands to one sort in \p Takes, if that can be done.
bool unify(MutableArrayRef<Term> Operands, Domain Takes) {
  bool HasReal = any_of(Operands, [](Term T) { return T.sort() == Sort::real(); });
  Sort Type = HasReal || Takes == Domain::Real ? Sort::real() : Operands[0].sort();
  for (Term &Operand : Operands)
    if (!(Operand = coerce(Operand, Type)))
      return false;
  switch (Takes) {
  case Domain::Bool:
    return Type.isBool();
  case Domain::Bits:
    return Type.isBits();
  case Domain::Numbers:
    return Type.isArithmetic();
  case Domain::Int:
    return Type == Sort::integer();
  default:
    return true;
  }
}

Term applyBinary(const Binary &Function, MutableArrayRef<Term> Operands) {
  size_t Least = Function.Form == Arity::LeftAssociative ? 1 : 2;
  if (Operands.size() < Least || (Function.Form == Arity::Two && Operands.size() != 2) ||
      !unify(Operands, Function.Takes))
    return {};
  if (Function.Form == Arity::Chain || Function.Form == Arity::Pairwise) {
    Term All = mkTrue();
    for (size_t Right = 1; Right < Operands.size(); ++Right)
      for (size_t Left = Function.Form == Arity::Chain ? Right - 1 : 0; Left < Right; ++Left)
        All = mkAnd(All, Function.Apply(Operands[Left], Operands[Right]));
    return All;
  }
  bool FromRight = Function.Form == Arity::RightAssociative;
  if (FromRight)
    std::ranges::reverse(Operands);
  Term Result = Operands[0];
  for (Term Next : Operands.drop_front())
    Result = FromRight ? Function.Apply(Next, Result) : Function.Apply(Result, Next);
  return Result;
}

Term applyArrayFunction(bool IsStore, ArrayRef<Term> Operands) {
  if (Operands.size() != (IsStore ? 3 : 2) || !Operands[0].sort().isArray())
    return {};
  Term Index = coerce(Operands[1], Operands[0].sort().index());
  if (!Index || !IsStore)
    return Index ? mkSelect(Operands[0], Index) : Term();
  Term Element = coerce(Operands[2], Operands[0].sort().element());
  return Element ? mkStore(Operands[0], Index, Element) : Term();
}

} // namespace

Term coerce(Term Value, Sort Type) {
  if (Value.sort() == Sort::integer() && Type == Sort::real())
    return mkToReal(Value);
  return Value.sort() == Type ? Value : Term();
}

std::optional<Term> applyTheoryFunction(StringRef Name, MutableArrayRef<Term> Operands) {
  if (Operands.empty() && (Name == "and" || Name == "or"))
    return mkBool(Name == "and");
  const auto *One = std::ranges::find(UnaryFunctions, Name, &Unary::Name);
  bool IsUnary = One != std::end(UnaryFunctions);
  if (IsUnary && Operands.size() == 1)
    return unify(Operands, One->Takes) ? One->Apply(Operands[0]) : Term();
  if (const auto *Two = std::ranges::find(BinaryFunctions, Name, &Binary::Name);
      Two != std::end(BinaryFunctions))
    return applyBinary(*Two, Operands);
  if (Name == "ite") {
    bool Fits = Operands.size() == 3 && Operands[0].sort().isBool() &&
                unify(Operands.drop_front(), Domain::Any);
    return Fits ? mkIte(Operands[0], Operands[1], Operands[2]) : Term();
  }
  if (Name == "concat") {
    Term Whole;
    for (Term Part : Operands) {
      if (!Part.sort().isBits())
        return Term();
      Whole = Whole ? mkConcat(Whole, Part) : Part;
    }
    return Whole;
  }
  if (Name == "select" || Name == "store")
    return applyArrayFunction(Name == "store", Operands);
  return IsUnary ? std::optional(Term()) : std::nullopt;
}

} // namespace vouch
