// Extraction, concatenation and extension. A slice moves into an operator only where it then
// vanishes, so that the bytes of a word stay slices of it and join up again.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

/// How far `slicesFreely` looks.
constexpr unsigned LookAhead = 3;

bool isShiftedLeft(Term T) { return hasConstant(T, Op::Mul) && T[1].bits().isPowerOf2(); }

/// Whether these bits of \p T can be had without a new `Extract`.
bool slicesFreely(Term T, unsigned Low, unsigned Width, unsigned Depth = LookAhead) {
  if (leafCount(T) != 0 || T.width() == Width)
    return true;
  if (Depth == 0)
    return false;
  auto Both = [&](Term A, Term B) {
    return slicesFreely(A, Low, Width, Depth - 1) && slicesFreely(B, Low, Width, Depth - 1);
  };
  switch (T.op()) {
  case Op::ZeroExtend:
    return (Low == 0 && Width >= T[0].width()) || Low >= T[0].width();
  case Op::SignExtend:
    return Low == 0 && Width >= T[0].width();
  case Op::Concat:
    if (Low >= T[1].width())
      return slicesFreely(T[0], Low - T[1].width(), Width, Depth - 1);
    return Low + Width <= T[1].width() && slicesFreely(T[1], Low, Width, Depth - 1);
  case Op::Ite:
    return Both(T[1], T[2]);
  case Op::BitNot:
    return slicesFreely(T[0], Low, Width, Depth - 1);
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
    return Both(T[0], T[1]);
  case Op::Neg:
    return Low == 0 && slicesFreely(T[0], Low, Width, Depth - 1);
  case Op::Add:
  case Op::Mul:
    return Low == 0 && Both(T[0], T[1]);
  default:
    return false;
  }
}

/// The operator of \p A over slices of its bit-vector operands.
Term sliceOperands(Term A, unsigned Low, unsigned Width) {
  SmallVector<Term, 3> Operands;
  for (Term Operand : A.operands())
    Operands.push_back(Operand.sort().isBits() ? mkExtract(Operand, Low, Width) : Operand);
  return mkApply(A.op(), Sort::bits(Width), Operands);
}

/// Bits of the concatenation of \p High and \p Rest.
Term sliceParts(Term High, Term Rest, unsigned Low, unsigned Width) {
  unsigned Split = Rest.width();
  if (Low >= Split)
    return mkExtract(High, Low - Split, Width);
  if (Low + Width <= Split)
    return mkExtract(Rest, Low, Width);
  Term Upper = mkExtract(High, 0, Low + Width - Split);
  return mkConcat(Upper, mkExtract(Rest, Low, Split - Low));
}

/// One term for \p High followed by \p Low, if they are neighbouring slices of it.
Term joinSlices(Term High, Term Low) {
  unsigned Width = High.width() + Low.width();
  if (High.op() == Op::Extract && High.parameter() >= Low.width()) {
    unsigned Start = High.parameter() - Low.width();
    if (mkExtract(High[0], Start, Low.width()) == Low)
      return mkExtract(High[0], Start, Width);
  }
  if (Low.op() == Op::Extract && Low.parameter() + Width <= Low[0].width() &&
      mkExtract(Low[0], Low.parameter() + Low.width(), High.width()) == High)
    return mkExtract(Low[0], Low.parameter(), Width);
  return {};
}

/// Whether every bit of \p High is the sign of \p Low.
bool repeatsSign(Term High, Term Low) {
  return High.op() == Op::SignExtend && High[0].width() == 1 &&
         High[0] == mkExtract(Low, Low.width() - 1, 1);
}

} // namespace

Rewrite rewriteExtract(Term A, unsigned Low, unsigned Width) {
  if (Low + Width <= lowZeros(A))
    return {Rule::ExtractZeros, mkBits(Width, 0)};
  switch (A.op()) {
  case Op::Extract:
    return {Rule::ExtractExtract, mkExtract(A[0], A.parameter() + Low, Width)};
  case Op::Concat:
    return {Rule::ExtractConcat, sliceParts(A[0], A[1], Low, Width)};
  case Op::ZeroExtend:
    return {Rule::ExtractZeroExtend,
            sliceParts(mkBits(A.width() - A[0].width(), 0), A[0], Low, Width)};
  case Op::SignExtend: {
    unsigned Start = std::min(Low, A[0].width() - 1);
    return {Rule::ExtractSignExtend,
            mkSignExtend(mkExtract(A[0], Start, std::min(Width, A[0].width() - Start)), Width)};
  }
  default:
    break;
  }
  if (slicesFreely(A, Low, Width))
    return {Rule::ExtractIntoOperands, sliceOperands(A, Low, Width)};
  if (Low == 0)
    return {};
  // The rest undoes the scaling of an index to a byte offset.
  if (hasConstant(A, Op::Mul) && lowZeros(A[1]) >= Low)
    return {Rule::ExtractMultiple, mkMul(mkExtract(A[0], 0, Width), mkExtract(A[1], Low, Width))};
  if (isShiftedLeft(A))
    return {Rule::ExtractShifted, mkExtract(A[0], Low - lowZeros(A[1]), Width)};
  if ((A.op() == Op::Add || A.op() == Op::Neg) && lowZeros(A) >= Low)
    return {Rule::ExtractAlignedSum, sliceOperands(A, Low, Width)};
  return {};
}

Rewrite rewriteConcat(Term High, Term Low) {
  unsigned Width = High.width() + Low.width();
  if (Term Joined = joinSlices(High, Low))
    return {Rule::ConcatSlices, Joined};
  if (isZero(High))
    return {Rule::ConcatZero, mkZeroExtend(Low, Width)};
  if (repeatsSign(High, Low))
    return {Rule::ConcatSign, mkSignExtend(Low, Width)};
  if (isExtension(High))
    return {Rule::ConcatExtension, mkApply(High.op(), Sort::bits(Width), mkConcat(High[0], Low))};
  if (Low.op() == Op::Concat)
    if (Term Joined = High.isConstant() && Low[0].isConstant() ? mkConcat(High, Low[0])
                                                               : joinSlices(High, Low[0]))
      return {Rule::ConcatJoinsInner, mkConcat(Joined, Low[1])};
  if (High.op() == Op::Concat)
    if (Term Joined = High[1].isConstant() && Low.isConstant() ? mkConcat(High[1], Low)
                                                               : joinSlices(High[1], Low))
      return {Rule::ConcatJoinsInner, mkConcat(High[0], Joined)};
  if (High.op() == Op::Ite && Low.op() == Op::Ite && High[0] == Low[0]) {
    Term Then = mkConcat(High[1], Low[1]);
    Term Else = mkConcat(High[2], Low[2]);
    auto IsWhole = [](Term T) { return T.op() != Op::Concat; };
    auto IsJoined = [&](Term T) { return IsWhole(T) && leafCount(T) == 0 && !isExtension(T); };
    if ((IsWhole(Then) && IsWhole(Else)) || IsJoined(Then) || IsJoined(Else))
      return {Rule::ConcatChoices, mkIte(High[0], Then, Else)};
  }
  return {};
}

Rewrite rewriteExtend(const Application &T) {
  Term A = T[0];
  bool IsSigned = T.Operator == Op::SignExtend;
  if (A.op() == T.Operator || A.op() == Op::ZeroExtend)
    return {Rule::ExtendExtension, mkApply(A.op(), T.Type, A[0])};
  if (A.op() == Op::Extract && A.parameter() == 0 && A[0].width() <= T.width() &&
      (IsSigned ? significantBits(A[0]) : activeBits(A[0])) <= A.width())
    return {Rule::ExtendLosslessSlice, mkApply(T.Operator, T.Type, A[0])};
  if (IsSigned && isNonNegative(A))
    return {Rule::ExtendNonNegative, mkZeroExtend(A, T.width())};
  return {};
}

} // namespace vouch
