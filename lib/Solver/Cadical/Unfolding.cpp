#include "Unfolding.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"

namespace vouch {

Term isSpliced(Term Splice, Term Index) { return mkUlt(mkSub(Index, Splice[1]), Splice[2]); }

Term sourceIndex(Term Splice, Term Index) { return mkAdd(mkSub(Index, Splice[1]), Splice[4]); }

ReadUnfolder::Split ReadUnfolder::split(Read Whole) {
  auto [Array, Index] = Whole;
  auto Just = [&](Term Element) { return Split{Whole, mkTrue(), {{}, Element}, {{}, Element}}; };
  for (; Array.op() == Op::Store; Array = Array[0]) {
    if (Index.isConstant() && Array[1].isConstant() && Index != Array[1])
      continue;
    Term Hit = mkEqual(Index, Array[1]);
    if (Hit.isTrue())
      return Just(Array[2]);
    if (!Hit.isFalse())
      return {Whole, Hit, {{}, Array[2]}, {Array[0], Index}};
  }
  switch (Array.op()) {
  case Op::Ite:
    return {Whole, Array[0], {Array[1], Index}, {Array[2], Index}};
  case Op::Splice: {
    Term Inside = isSpliced(Array, Index);
    Read Source = {Array[3], sourceIndex(Array, Index)}, Old = {Array[0], Index};
    return {Whole, Inside, Inside.isFalse() ? Old : Source, Inside.isTrue() ? Source : Old};
  }
  case Op::ConstantArray:
    return Just(Array[0]);
  case Op::Lambda:
    return Just(lowerSelect(Array, Index));
  default:
    return Just(mkSelect(Array, Index));
  }
}

Term ReadUnfolder::unfold(Term Array, Term Index, size_t &Allowance) {
  std::vector<Split> Stack;
  auto Enter = [&](Read Part) {
    if (known(Part))
      return false;
    Stack.push_back(split(Part));
    // A choice between two arrays mostly vanishes, as both hold the same element.
    if (Part.first.op() != Op::Ite && !Stack.back().Condition.isConstant())
      --Allowance;
    return true;
  };
  if (Allowance == 0)
    return {};
  Enter({Array, Index});
  while (!Stack.empty()) {
    if (Allowance == 0)
      return {};
    Split Top = Stack.back();
    if (Enter(Top.Then) || Enter(Top.Else))
      continue;
    Term Then = known(Top.Then), Else = known(Top.Else);
    if (Top.Whole.first.op() == Op::Ite && Then != Else)
      --Allowance;
    Elements[Top.Whole] = mkIte(Top.Condition, Then, Else);
    Stack.pop_back();
  }
  return known({Array, Index});
}

} // namespace vouch
