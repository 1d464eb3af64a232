#include "vouch/Model/Instances.h"
#include "vouch/Model/Value.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/SetVector.h>

namespace vouch {

static constexpr size_t MaxInstances = 8;

static std::vector<Term> offsetsRead(llvm::ArrayRef<Term> Roots) {
  llvm::SetVector<Term> Offsets;
  for (Term T : topologicalOrder(Roots))
    if (T.op() == Op::Select && T[1].sort().isBits())
      Offsets.insert(Index::split(T[1]).Offset);
  return {Offsets.begin(), Offsets.end()};
}

/// \p Sum / \p Divisor in \p Width bits, if each of its summands shows the division to be exact.
static Term divide(Term Sum, const llvm::APInt &Divisor, unsigned Width) {
  if (Divisor.isOne() || Divisor.isAllOnes())
    return mkSignExtend(Divisor.isOne() ? Sum : mkNeg(Sum), Width);
  if (Sum.isConstant())
    return Sum.bits().srem(Divisor).isZero() ? mkBits(Sum.bits().sdiv(Divisor).sextOrTrunc(Width))
                                             : Term();
  if (Sum.op() == Op::Neg)
    return divide(Sum[0], -Divisor, Width);
  if (Sum.op() != Op::Add && Sum.op() != Op::Mul)
    return {};
  Term Right = divide(Sum[1], Divisor, Width);
  Term Left = Sum.op() == Op::Add ? divide(Sum[0], Divisor, Width) : mkSignExtend(Sum[0], Width);
  return !Left || !Right ? Term() : Sum.op() == Op::Add ? mkAdd(Left, Right) : mkMul(Left, Right);
}

Instantiator::Instantiator(llvm::ArrayRef<Term> Indices, llvm::ArrayRef<Term> Context)
    : Indices(Indices) {
  if (!Indices.empty())
    Reads = offsetsRead(Context);
}

Term Instantiator::operator()(Term Fact) const {
  Term All = Fact;
  for (Term Bound : Indices) {
    auto With = [&](Term In, Term Value) { return Substitution({{Bound, Value}})(In); };
    llvm::SetVector<Term> Values;
    for (Term Pattern : offsetsRead({Fact})) {
      // Read the pattern as Start + Stride * index. A wrong guess only gives a useless instance.
      Term Start = With(Pattern, mkZero(Bound.sort()));
      Term Stride = mkSub(With(Pattern, mkBits(Bound.width(), 1)), Start);
      if (!Stride.isConstant() || Stride.bits().isZero())
        continue;
      for (Term Read : Reads)
        if (Read.sort() == Pattern.sort() && Read != Pattern && Values.size() < MaxInstances)
          if (Term Value = divide(mkSub(Read, Start), Stride.bits(), Bound.width()))
            Values.insert(Value);
    }
    for (Term Value : Values)
      All = mkAnd(All, With(Fact, Value));
  }
  return All;
}

} // namespace vouch
