// Floats. Few identities survive NaN and signed zeros, so these rules mostly take back the
// widening that C applies before it compares or converts.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

bool isWidened(Term T) { return T.op() == Op::FConvert && T[0].width() < T.width(); }

/// The float of \p Width bits that has exactly the value of \p T, if one is at hand.
Term narrowed(Term T, unsigned Width) {
  if (isWidened(T) && T[0].width() == Width)
    return T[0];
  if (T.isConstant())
    if (Term Narrow = mkFConvert(T, Width); mkFConvert(Narrow, T.width()) == T)
      return Narrow;
  return {};
}

bool isFromInteger(Term T) { return T.op() == Op::SignedToFloat || T.op() == Op::UnsignedToFloat; }

} // namespace

Rewrite rewriteFloat(const Application &A) {
  bool TakesFloats = A.Operator != Op::SignedToFloat && A.Operator != Op::UnsignedToFloat;
  if (!TakesFloats) {
    Term Integer = A[0];
    if (Integer.op() == Op::ZeroExtend)
      return {Rule::FloatOfExtension, mkUnsignedToFloat(Integer[0], A.width())};
    if (Integer.op() == Op::SignExtend && A.Operator == Op::SignedToFloat)
      return {Rule::FloatOfExtension, mkSignedToFloat(Integer[0], A.width())};
    return {};
  }
  if (A.Type.isBool()) {
    if (A[0] == A[1] && (A.Operator == Op::FLess || isFromInteger(A[0])))
      return {Rule::FloatAgainstItself, mkBool(A.Operator == Op::FEqual)};
    for (Term Operand : A.Operands)
      if (isWidened(Operand)) {
        Term Left = narrowed(A[0], Operand[0].width()), Right = narrowed(A[1], Operand[0].width());
        if (Left && Right)
          return {Rule::FloatCompareNarrowly, mkApply(A.Operator, A.Type, {Left, Right})};
      }
    return {};
  }
  if (A.Operator >= Op::FConvert && isWidened(A[0]))
    return {Rule::FloatConvertWidened, mkApply(A.Operator, A.Type, A[0][0])};
  return {};
}

} // namespace vouch
