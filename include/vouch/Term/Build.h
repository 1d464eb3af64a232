// Builders for terms. Each one rewrites, so the result's operator may be any; with constant
// operands the result is a constant.
#pragma once
#include "vouch/Term/Term.h"
#include <llvm/ADT/FloatingPointMode.h>
#include <llvm/ADT/Twine.h>

namespace vouch {

/// A new variable, distinct from every other whatever its name.
Term mkVariable(Sort Type, const llvm::Twine &Name = "");
Term mkBool(bool Value);
inline Term mkTrue() { return mkBool(true); }
inline Term mkFalse() { return mkBool(false); }
Term mkBits(const llvm::APInt &Value);
/// \p Value is truncated to \p Width.
Term mkBits(unsigned Width, uint64_t Value);
Term mkNumber(Sort Type, const mpq_class &Value);
/// False, zero, or an array of those.
Term mkZero(Sort Type);

/// Applies any operator that has operands.
Term mkApply(Op Operator, Sort Type, llvm::ArrayRef<Term> Operands, unsigned Parameter = 0);
/// \p Original's operator over other operands.
inline Term rebuild(Term Original, llvm::ArrayRef<Term> Operands) {
  return mkApply(Original.op(), Original.sort(), Operands, Original.parameter());
}

Term mkNot(Term A);
Term mkAnd(Term A, Term B);
Term mkAnd(llvm::ArrayRef<Term> Conjuncts);
Term mkOr(Term A, Term B);
Term mkOr(llvm::ArrayRef<Term> Disjuncts);
Term mkXor(Term A, Term B);
Term mkImplies(Term A, Term B);
Term mkIte(Term Condition, Term Then, Term Else);
Term mkEqual(Term A, Term B);
Term mkDistinct(Term A, Term B);

Term mkAdd(Term A, Term B);
Term mkSub(Term A, Term B);
Term mkMul(Term A, Term B);
Term mkNeg(Term A);

Term mkBitNot(Term A);
Term mkBitAnd(Term A, Term B);
Term mkBitOr(Term A, Term B);
Term mkBitXor(Term A, Term B);
Term mkUDiv(Term A, Term B);
Term mkURem(Term A, Term B);
Term mkSDiv(Term A, Term B);
Term mkSRem(Term A, Term B);
Term mkShl(Term A, Term Amount);
Term mkLShr(Term A, Term Amount);
Term mkAShr(Term A, Term Amount);
Term mkUlt(Term A, Term B);
Term mkUle(Term A, Term B);
Term mkSlt(Term A, Term B);
Term mkSle(Term A, Term B);
Term mkConcat(Term High, Term Low);
/// \p Width bits of \p A, from bit \p Low up.
Term mkExtract(Term A, unsigned Low, unsigned Width);
/// These two truncate when \p Width is less than \p A's.
Term mkZeroExtend(Term A, unsigned Width);
Term mkSignExtend(Term A, unsigned Width);
Term mkSAddOverflows(Term A, Term B);
Term mkSSubOverflows(Term A, Term B);
Term mkSMulOverflows(Term A, Term B);
Term mkUMulOverflows(Term A, Term B);
/// Between Bool and bit-vectors of width 1.
Term mkBoolToBit(Term A);
Term mkBitToBool(Term A);

Term mkLessEqual(Term A, Term B);
Term mkLess(Term A, Term B);
Term mkDiv(Term A, Term B);
Term mkMod(Term A, Term B);
Term mkToReal(Term A);
Term mkToInt(Term A);

Term mkFNeg(Term A);
Term mkFAbs(Term A);
Term mkFAdd(Term A, Term B);
Term mkFSub(Term A, Term B);
Term mkFMul(Term A, Term B);
Term mkFDiv(Term A, Term B);
Term mkFSqrt(Term A);
Term mkFFma(Term A, Term B, Term Addend);
Term mkFRoundToIntegral(Term A, llvm::RoundingMode Mode);
Term mkFLess(Term A, Term B);
Term mkFEqual(Term A, Term B);
Term mkFIsNaN(Term A);
Term mkFConvert(Term A, unsigned Width);
Term mkSignedToFloat(Term A, unsigned Width);
Term mkUnsignedToFloat(Term A, unsigned Width);
Term mkFloatToSigned(Term A, unsigned Width);
Term mkFloatToUnsigned(Term A, unsigned Width);

Term mkSelect(Term Array, Term Index);
Term mkStore(Term Array, Term Index, Term Element);
Term mkConstantArray(Sort Index, Term Element);
Term mkSplice(Term Old, Term Start, Term Count, Term Source, Term SourceStart);
Term mkLambda(Term Index, Term Body);

} // namespace vouch
