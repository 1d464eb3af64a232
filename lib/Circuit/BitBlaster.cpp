#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Circuit/Arithmetic.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Range.h"

namespace vouch {

/// Replaces the leading bits that the range of \p T settles by constants or by copies of the sign.
/// The gates behind them then never reach a solver.
static void fixLeadingBits(Term T, Word &Bits) {
  if (!T.sort().isBits() || T.width() > 64)
    return;
  Range Bounds = rangeOf(T);
  auto MagnitudeBits = [](int64_t Value) {
    return static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(Value < 0 ? ~Value : Value)));
  };
  unsigned Sign = std::max(MagnitudeBits(Bounds.SignedMin), MagnitudeBits(Bounds.SignedMax));
  for (unsigned I = Sign + 1; I < Bits.size(); ++I)
    Bits[I] = Bits[Sign];
  for (unsigned I = std::bit_width(Bounds.UnsignedMin ^ Bounds.UnsignedMax); I < Bits.size(); ++I)
    Bits[I] = Literal::constant((Bounds.UnsignedMin >> I & 1) != 0);
}

Term BitBlaster::prepare(Term T) { return isFloatOperator(T.op()) ? lowerFloat(T) : T; }

void BitBlaster::record(Term T, WordRef Bits, bool IsExact) {
  assert(Bits.size() == bitCount(T.sort()));
  Entries.try_emplace(T, Entry{Bits.copy(Storage).data(), IsExact});
}

void BitBlaster::bind(Term T, WordRef Bits) {
  assert(!isBlasted(T));
  record(T, Bits, true);
}

void BitBlaster::finish(Term T, Term Prepared) {
  if (Prepared && Prepared != T) {
    Replacements[T] = Prepared;
    Entries.try_emplace(T, Entry(Entries.at(Prepared)));
    return;
  }
  Word Bits = Prepared ? apply(T) : Graph.addInputs(bitCount(T.sort()));
  if (!Prepared || T.isVariable())
    noteInputs(T, Bits);
  fixLeadingBits(T, Bits);
  record(T, Bits, Prepared && llvm::all_of(T.operands(), [&](Term A) { return isExact(A); }));
}

WordRef BitBlaster::blast(Term Root) {
  struct Visit {
    Term T, Prepared;
    unsigned Next = 0;
  };
  llvm::SmallVector<Visit, 32> Stack;
  auto Enter = [&](Term T) {
    if (!isBlasted(T))
      Stack.push_back({T, T.operands().empty() ? T : prepare(T)});
  };
  Enter(Root);
  while (!Stack.empty()) {
    auto &[T, Prepared, Next] = Stack.back();
    if (Prepared == T && Next < T.operands().size()) {
      Enter(T[Next++]);
    } else if (Prepared && Prepared != T && Next++ == 0) {
      Enter(Prepared);
    } else {
      finish(T, Prepared);
      Stack.pop_back();
    }
  }
  return bits(Root);
}

Word BitBlaster::blastOperator(Term T) {
  for (Term Operand : T.operands())
    (void)blast(Operand);
  return apply(T);
}

Word BitBlaster::apply(Term T) {
  using namespace circuit;
  WordRef A = T.operands().empty() ? WordRef() : bits(T[0]);
  WordRef B = T.operands().size() < 2 ? WordRef() : bits(T[1]);
  auto Bitwise = [&](Literal (Aig::*Make)(Literal, Literal)) {
    Word Result;
    for (auto [X, Y] : llvm::zip_equal(A, B))
      Result.push_back((Graph.*Make)(X, Y));
    return Result;
  };
  switch (T.op()) {
  case Op::Variable:
    return Graph.addInputs(bitCount(T.sort()));
  case Op::Constant:
    return T.sort().isBool() ? Word{Literal::constant(T.isTrue())} : constant(T.bits());
  case Op::Not:
  case Op::BitNot:
    return invert(A);
  case Op::And:
  case Op::BitAnd:
    return Bitwise(&Aig::makeAnd);
  case Op::BitOr:
    return Bitwise(&Aig::makeOr);
  case Op::BitXor:
    return Bitwise(&Aig::makeXor);
  case Op::Ite:
    return choose(Graph, A.front(), B, bits(T[2]));
  case Op::Equal:
    return {circuit::equal(Graph, A, B)};
  case Op::Add:
    if (T[1].op() == Op::Neg && !replacement(T[1]))
      return subtract(Graph, A, bits(T[1][0]));
    if (T[0].op() == Op::Neg && !replacement(T[0]))
      return subtract(Graph, B, bits(T[0][0]));
    return add(Graph, A, B);
  case Op::Mul:
    return multiply(Graph, A, B);
  case Op::Neg:
    return negate(Graph, A);
  case Op::UDiv:
    return divideUnsigned(Graph, A, B).Quotient;
  case Op::URem:
    return divideUnsigned(Graph, A, B).Remainder;
  case Op::SDiv:
    return divideSigned(Graph, A, B).Quotient;
  case Op::SRem:
    return divideSigned(Graph, A, B).Remainder;
  case Op::Shl:
    return shiftLeft(Graph, A, B);
  case Op::LShr:
    return shiftRight(Graph, A, B, Literal::constant(false));
  case Op::AShr:
    return shiftRight(Graph, A, B, A.back());
  case Op::Ult:
    return {unsignedLess(Graph, A, B)};
  case Op::Slt:
    return {signedLess(Graph, A, B)};
  case Op::Concat: {
    Word Result(B);
    llvm::append_range(Result, A);
    return Result;
  }
  case Op::Extract:
    return Word(A.slice(T.parameter(), T.width()));
  case Op::ZeroExtend:
    return zeroExtend(A, T.width());
  case Op::SignExtend:
    return signExtend(A, T.width());
  case Op::SAddOverflows:
    return {signedAddOverflows(Graph, A, B)};
  case Op::SSubOverflows:
    return {signedSubtractOverflows(Graph, A, B)};
  case Op::SMulOverflows:
    return {signedMultiplyOverflows(Graph, A, B)};
  case Op::UMulOverflows:
    return {unsignedMultiplyOverflows(Graph, A, B)};
  default:
    llvm::reportFatalInternalError("an operator without a circuit was bit-blasted");
  }
}

} // namespace vouch
