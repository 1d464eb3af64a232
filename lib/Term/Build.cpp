// The builders check sorts, and express what has no operator of its own.
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {
namespace {

/// An operator whose operands and result have one sort.
Term closed(Op Operator, Term A, Term B) {
  assert(A.sort() == B.sort());
  return mkApply(Operator, A.sort(), {A, B});
}

Term test(Op Operator, Term A, Term B) {
  assert(A.sort() == B.sort());
  return mkApply(Operator, Sort::boolean(), {A, B});
}

Term resize(Op Extension, Term A, unsigned Width) {
  assert(A.sort().isBits());
  return Width <= A.width() ? mkExtract(A, 0, Width) : mkApply(Extension, Sort::bits(Width), A);
}

} // namespace

Term mkZero(Sort Type) {
  if (Type.isArray())
    return mkConstantArray(Type.index(), mkZero(Type.element()));
  if (Type.isArithmetic())
    return mkNumber(Type, 0);
  return Type.isBool() ? mkFalse() : mkBits(Type.width(), 0);
}

Term mkNot(Term A) {
  assert(A.sort().isBool());
  return mkApply(Op::Not, Sort::boolean(), A);
}

Term mkAnd(Term A, Term B) {
  assert(A.sort().isBool());
  return closed(Op::And, A, B);
}

Term mkAnd(ArrayRef<Term> Conjuncts) {
  Term Result = mkTrue();
  for (Term Conjunct : Conjuncts)
    Result = mkAnd(Result, Conjunct);
  return Result;
}

Term mkOr(Term A, Term B) { return mkNot(mkAnd(mkNot(A), mkNot(B))); }

Term mkOr(ArrayRef<Term> Disjuncts) {
  Term None = mkTrue();
  for (Term Disjunct : Disjuncts)
    None = mkAnd(None, mkNot(Disjunct));
  return mkNot(None);
}

Term mkXor(Term A, Term B) { return mkDistinct(A, B); }
Term mkImplies(Term A, Term B) { return mkNot(mkAnd(A, mkNot(B))); }

Term mkIte(Term Condition, Term Then, Term Else) {
  assert(Condition.sort().isBool() && Then.sort() == Else.sort());
  return mkApply(Op::Ite, Then.sort(), {Condition, Then, Else});
}

Term mkEqual(Term A, Term B) { return test(Op::Equal, A, B); }
Term mkDistinct(Term A, Term B) { return mkNot(mkEqual(A, B)); }

Term mkAdd(Term A, Term B) { return closed(Op::Add, A, B); }
Term mkSub(Term A, Term B) { return mkAdd(A, mkNeg(B)); }
Term mkMul(Term A, Term B) { return closed(Op::Mul, A, B); }
Term mkNeg(Term A) { return mkApply(Op::Neg, A.sort(), A); }

Term mkBitNot(Term A) { return mkApply(Op::BitNot, A.sort(), A); }
Term mkBitAnd(Term A, Term B) { return closed(Op::BitAnd, A, B); }
Term mkBitOr(Term A, Term B) { return closed(Op::BitOr, A, B); }
Term mkBitXor(Term A, Term B) { return closed(Op::BitXor, A, B); }
Term mkUDiv(Term A, Term B) { return closed(Op::UDiv, A, B); }
Term mkURem(Term A, Term B) { return closed(Op::URem, A, B); }
Term mkSDiv(Term A, Term B) { return closed(Op::SDiv, A, B); }
Term mkSRem(Term A, Term B) { return closed(Op::SRem, A, B); }
Term mkShl(Term A, Term Amount) { return closed(Op::Shl, A, Amount); }
Term mkLShr(Term A, Term Amount) { return closed(Op::LShr, A, Amount); }
Term mkAShr(Term A, Term Amount) { return closed(Op::AShr, A, Amount); }
Term mkUlt(Term A, Term B) { return test(Op::Ult, A, B); }
Term mkUle(Term A, Term B) { return mkNot(mkUlt(B, A)); }
Term mkSlt(Term A, Term B) { return test(Op::Slt, A, B); }
Term mkSle(Term A, Term B) { return mkNot(mkSlt(B, A)); }

Term mkConcat(Term High, Term Low) {
  assert(High.sort().isBits() && Low.sort().isBits());
  return mkApply(Op::Concat, Sort::bits(High.width() + Low.width()), {High, Low});
}

Term mkExtract(Term A, unsigned Low, unsigned Width) {
  assert(A.sort().isBits() && Width != 0 && Low + Width <= A.width());
  return mkApply(Op::Extract, Sort::bits(Width), A, Low);
}

Term mkZeroExtend(Term A, unsigned Width) { return resize(Op::ZeroExtend, A, Width); }
Term mkSignExtend(Term A, unsigned Width) { return resize(Op::SignExtend, A, Width); }
Term mkSAddOverflows(Term A, Term B) { return test(Op::SAddOverflows, A, B); }
Term mkSSubOverflows(Term A, Term B) { return test(Op::SSubOverflows, A, B); }
Term mkSMulOverflows(Term A, Term B) { return test(Op::SMulOverflows, A, B); }
Term mkUMulOverflows(Term A, Term B) { return test(Op::UMulOverflows, A, B); }
Term mkBoolToBit(Term A) { return mkIte(A, mkBits(1, 1), mkBits(1, 0)); }
Term mkBitToBool(Term A) { return mkEqual(A, mkBits(1, 1)); }

Term mkLessEqual(Term A, Term B) { return test(Op::LessEqual, A, B); }
Term mkLess(Term A, Term B) { return mkNot(mkLessEqual(B, A)); }
Term mkDiv(Term A, Term B) { return closed(Op::Div, A, B); }
Term mkMod(Term A, Term B) { return closed(Op::Mod, A, B); }

Term mkToReal(Term A) {
  return A.sort() == Sort::real() ? A : mkApply(Op::ToReal, Sort::real(), A);
}

Term mkToInt(Term A) {
  return A.sort() == Sort::integer() ? A : mkApply(Op::ToInt, Sort::integer(), A);
}

Term mkFNeg(Term A) { return mkBitXor(A, mkBits(APInt::getSignMask(A.width()))); }
Term mkFAbs(Term A) { return mkZeroExtend(mkExtract(A, 0, A.width() - 1), A.width()); }
Term mkFAdd(Term A, Term B) { return closed(Op::FAdd, A, B); }
Term mkFSub(Term A, Term B) { return mkFAdd(A, mkFNeg(B)); }
Term mkFMul(Term A, Term B) { return closed(Op::FMul, A, B); }
Term mkFDiv(Term A, Term B) { return closed(Op::FDiv, A, B); }
Term mkFSqrt(Term A) { return mkApply(Op::FSqrt, A.sort(), A); }

Term mkFFma(Term A, Term B, Term Addend) {
  assert(A.sort() == B.sort() && A.sort() == Addend.sort());
  return mkApply(Op::FFma, A.sort(), {A, B, Addend});
}

Term mkFRoundToIntegral(Term A, RoundingMode Mode) {
  return mkApply(Op::FRoundToIntegral, A.sort(), A, static_cast<unsigned>(Mode));
}

Term mkFLess(Term A, Term B) { return test(Op::FLess, A, B); }
Term mkFEqual(Term A, Term B) { return test(Op::FEqual, A, B); }
Term mkFIsNaN(Term A) { return mkNot(mkFEqual(A, A)); }
Term mkFConvert(Term A, unsigned Width) { return mkApply(Op::FConvert, Sort::bits(Width), A); }

Term mkSignedToFloat(Term A, unsigned Width) {
  return mkApply(Op::SignedToFloat, Sort::bits(Width), A);
}

Term mkUnsignedToFloat(Term A, unsigned Width) {
  return mkApply(Op::UnsignedToFloat, Sort::bits(Width), A);
}

Term mkFloatToSigned(Term A, unsigned Width) {
  return mkApply(Op::FloatToSigned, Sort::bits(Width), A);
}

Term mkFloatToUnsigned(Term A, unsigned Width) {
  return mkApply(Op::FloatToUnsigned, Sort::bits(Width), A);
}

Term mkSelect(Term Array, Term Index) {
  assert(Array.sort().index() == Index.sort());
  return mkApply(Op::Select, Array.sort().element(), {Array, Index});
}

Term mkStore(Term Array, Term Index, Term Element) {
  assert(Array.sort().index() == Index.sort() && Array.sort().element() == Element.sort());
  return mkApply(Op::Store, Array.sort(), {Array, Index, Element});
}

Term mkConstantArray(Sort Index, Term Element) {
  return mkApply(Op::ConstantArray, Sort::array(Index, Element.sort()), Element);
}

Term mkSplice(Term Old, Term Start, Term Count, Term Source, Term SourceStart) {
  assert(Old.sort() == Source.sort() && Start.sort() == Old.sort().index() &&
         Start.sort().isBits() && Count.sort() == Start.sort() &&
         SourceStart.sort() == Start.sort());
  return mkApply(Op::Splice, Old.sort(), {Old, Start, Count, Source, SourceStart});
}

} // namespace vouch
