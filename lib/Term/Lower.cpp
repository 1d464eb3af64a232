#include "vouch/Term/Lower.h"
#include "Rewrite/Rewrite.h"
#include "Transform.h"

namespace vouch {

Term lowerOverflowTest(Term T) {
  unsigned Width = T[0].width();
  if (T.op() == Op::UMulOverflows) {
    Term Product = mkMul(mkZeroExtend(T[0], 2 * Width), mkZeroExtend(T[1], 2 * Width));
    return mkDistinct(mkExtract(Product, Width, Width), mkBits(Width, 0));
  }
  unsigned Wide = T.op() == Op::SMulOverflows ? 2 * Width : Width + 1;
  Term A = mkSignExtend(T[0], Wide), B = mkSignExtend(T[1], Wide);
  Term Exact = T.op() == Op::SMulOverflows   ? mkMul(A, B)
               : T.op() == Op::SAddOverflows ? mkAdd(A, B)
                                             : mkSub(A, B);
  return mkDistinct(Exact, mkSignExtend(mkExtract(Exact, 0, Width), Wide));
}

Term lowerSelect(Term Array, Term Index) {
  switch (Array.op()) {
  case Op::Ite: {
    Term Then = mkSelect(Array[1], Index);
    return mkIte(Array[0], Then, mkSelect(Array[2], Index));
  }
  case Op::Store: {
    Term IsWritten = mkEqual(Array[1], Index);
    return mkIte(IsWritten, Array[2], mkSelect(Array[0], Index));
  }
  case Op::Splice: {
    Term Offset = mkSub(Index, Array[1]);
    Term IsInside = mkUlt(Offset, Array[2]);
    Term Copied = mkSelect(Array[3], mkAdd(Array[4], Offset));
    return mkIte(IsInside, Copied, mkSelect(Array[0], Index));
  }
  case Op::Lambda:
    return instantiate(Array, Index);
  default:
    assert(Array.op() == Op::ConstantArray);
    return Array[0];
  }
}

Term lowerToStandard(Term T, TermMap &Results) {
  auto Lower = [](Term Node) {
    if (isFloatOperator(Node.op()))
      return lowerFloat(Node);
    if (isOverflowTest(Node.op()))
      return lowerOverflowTest(Node);
    if ((Node.op() != Op::Div && Node.op() != Op::Mod) || Node[1].isConstant())
      return Node;
    Term Zero = mkZero(Node.sort());
    return mkIte(mkEqual(Node[1], Zero), Node.op() == Op::Div ? Zero : Node[0], Node);
  };
  return transform(T, Results, [](Term Node) { return Node.isVariable() ? Node : Term(); }, Lower);
}

} // namespace vouch
