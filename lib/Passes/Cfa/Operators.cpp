#include "Operators.h"

using namespace llvm;

namespace vouch {

Sort sortOf(Type *T, const DataLayout &Layout) {
  if (auto *Array = dyn_cast<TargetExtType>(T))
    return Sort::array(Sort::bits(Array->getTypeParameter(0)->getIntegerBitWidth()),
                       Sort::bits(Array->getTypeParameter(1)->getIntegerBitWidth()));
  return T->isIntegerTy(1) ? Sort::boolean() : Sort::bits(Layout.getTypeSizeInBits(T));
}

Term fitTo(Term Bits, Sort Type) {
  if (Bits.sort() == Type)
    return Bits;
  return Type.isBool() ? mkBitToBool(mkExtract(Bits, 0, 1))
                       : mkZeroExtend(asBits(Bits), Type.width());
}

Term applyBinary(unsigned Opcode, Term A, Term B) {
  if (A.sort().isBool()) {
    switch (Opcode) {
    case Instruction::And:
      return mkAnd(A, B);
    case Instruction::Or:
      return mkOr(A, B);
    case Instruction::Xor:
      return mkXor(A, B);
    default:
      return mkBitToBool(applyBinary(Opcode, asBits(A), asBits(B)));
    }
  }
  switch (Opcode) {
  case Instruction::Add:
    return mkAdd(A, B);
  case Instruction::Sub:
    return mkSub(A, B);
  case Instruction::Mul:
    return mkMul(A, B);
  case Instruction::UDiv:
    return mkUDiv(A, B);
  case Instruction::SDiv:
    return mkSDiv(A, B);
  case Instruction::URem:
    return mkURem(A, B);
  case Instruction::SRem:
    return mkSRem(A, B);
  case Instruction::Shl:
    return mkShl(A, B);
  case Instruction::LShr:
    return mkLShr(A, B);
  case Instruction::AShr:
    return mkAShr(A, B);
  case Instruction::And:
    return mkBitAnd(A, B);
  case Instruction::Or:
    return mkBitOr(A, B);
  case Instruction::Xor:
    return mkBitXor(A, B);
  case Instruction::FAdd:
    return mkFAdd(A, B);
  case Instruction::FSub:
    return mkFSub(A, B);
  case Instruction::FMul:
    return mkFMul(A, B);
  case Instruction::FDiv:
    return mkFDiv(A, B);
  default:
    reportFatalInternalError(Twine("not prepared IR: ") + Instruction::getOpcodeName(Opcode));
  }
}

Term applyCast(unsigned Opcode, Term A, Sort To) {
  unsigned Width = To.isBool() ? 1 : To.width();
  switch (Opcode) {
  case Instruction::SExt:
    return mkSignExtend(asBits(A), Width);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return mkFConvert(A, Width);
  case Instruction::SIToFP:
    return mkSignedToFloat(asBits(A), Width);
  case Instruction::UIToFP:
    return mkUnsignedToFloat(asBits(A), Width);
  case Instruction::FPToSI:
    return fitTo(mkFloatToSigned(A, Width), To);
  case Instruction::FPToUI:
    return fitTo(mkFloatToUnsigned(A, Width), To);
  default:
    return fitTo(A, To);
  }
}

static Term compareFloats(CmpInst::Predicate Predicate, Term A, Term B) {
  switch (Predicate) {
  case CmpInst::FCMP_FALSE:
    return mkFalse();
  case CmpInst::FCMP_OEQ:
    return mkFEqual(A, B);
  case CmpInst::FCMP_OLT:
    return mkFLess(A, B);
  case CmpInst::FCMP_OGT:
    return mkFLess(B, A);
  case CmpInst::FCMP_OLE:
    return mkOr(mkFLess(A, B), mkFEqual(A, B));
  case CmpInst::FCMP_OGE:
    return mkOr(mkFLess(B, A), mkFEqual(A, B));
  case CmpInst::FCMP_ONE:
    return mkOr(mkFLess(A, B), mkFLess(B, A));
  case CmpInst::FCMP_ORD:
    return mkNot(mkOr(mkFIsNaN(A), mkFIsNaN(B)));
  default:
    return mkNot(compareFloats(CmpInst::getInversePredicate(Predicate), A, B));
  }
}

Term applyComparison(CmpInst::Predicate Predicate, Term A, Term B) {
  if (CmpInst::isFPPredicate(Predicate))
    return compareFloats(Predicate, A, B);
  switch (Predicate) {
  case CmpInst::ICMP_EQ:
    return mkEqual(A, B);
  case CmpInst::ICMP_ULT:
    return mkUlt(asBits(A), asBits(B));
  case CmpInst::ICMP_UGT:
    return mkUlt(asBits(B), asBits(A));
  case CmpInst::ICMP_SLT:
    return mkSlt(asBits(A), asBits(B));
  case CmpInst::ICMP_SGT:
    return mkSlt(asBits(B), asBits(A));
  default:
    return mkNot(applyComparison(CmpInst::getInversePredicate(Predicate), A, B));
  }
}

SmallVector<Term, 2> applyIntrinsic(const IntrinsicInst &Call, ArrayRef<Term> Arguments) {
  Term A = asBits(Arguments[0]), B = Arguments.size() > 1 ? asBits(Arguments[1]) : Term();
  auto Checked = [&](Term Result, Term Overflows) -> SmallVector<Term, 2> {
    return {fitTo(Result, Arguments[0].sort()), Overflows};
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::sadd_with_overflow:
    return Checked(mkAdd(A, B), mkSAddOverflows(A, B));
  case Intrinsic::ssub_with_overflow:
    return Checked(mkSub(A, B), mkSSubOverflows(A, B));
  case Intrinsic::smul_with_overflow:
    return Checked(mkMul(A, B), mkSMulOverflows(A, B));
  case Intrinsic::uadd_with_overflow:
    return Checked(mkAdd(A, B), mkUlt(mkBitNot(B), A));
  case Intrinsic::usub_with_overflow:
    return Checked(mkSub(A, B), mkUlt(A, B));
  case Intrinsic::umul_with_overflow:
    return Checked(mkMul(A, B), mkUMulOverflows(A, B));
  case Intrinsic::fabs:
    return {mkFAbs(A)};
  case Intrinsic::copysign:
    return {mkConcat(mkExtract(B, B.width() - 1, 1), mkExtract(A, 0, A.width() - 1))};
  case Intrinsic::sqrt:
    return {mkFSqrt(A)};
  case Intrinsic::fma:
    return {mkFFma(A, B, Arguments[2])};
  case Intrinsic::floor:
    return {mkFRoundToIntegral(A, RoundingMode::TowardNegative)};
  case Intrinsic::ceil:
    return {mkFRoundToIntegral(A, RoundingMode::TowardPositive)};
  case Intrinsic::trunc:
    return {mkFRoundToIntegral(A, RoundingMode::TowardZero)};
  case Intrinsic::round:
    return {mkFRoundToIntegral(A, RoundingMode::NearestTiesToAway)};
  case Intrinsic::roundeven:
    return {mkFRoundToIntegral(A, RoundingMode::NearestTiesToEven)};
  default:
    reportFatalInternalError("not prepared IR: " + Call.getCalledFunction()->getName());
  }
}

} // namespace vouch
