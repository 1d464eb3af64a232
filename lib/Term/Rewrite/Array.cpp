// Arrays. While indices are constants or small trees of them, an array stays one chain of stores at
// constant indices, also across merged paths, and no read of it reaches a solver.
#include "Rewrite.h"
#include "StoreIndex.h"

using namespace llvm;

namespace vouch {
namespace {

/// How many stores and splices a read passes by an argument that is not mere constant folding.
constexpr unsigned MaximumSkips = 64;
/// How many choices between arrays a read at a constant index may enter.
constexpr unsigned MaximumChoices = 16;
/// How many stores two arrays may be apart, for a choice between them to become stores.
constexpr unsigned MaximumMergedStores = 256;
/// A store at an index with at most this many cases becomes one store for each.
constexpr unsigned MaximumStoreCases = 8;
/// A splice of at most this many elements at constant indices becomes stores.
constexpr unsigned MaximumSplicedStores = 64;
/// How many lambdas may be in the course of being read, each from the body of the last.
constexpr unsigned MaximumLambdaDepth = 32;

struct Read {
  Term Array, Index;
};

/// Moves \p At past the stores and splices that provably do not write its element, and into the
/// source of the splices that do.
void descend(Read &At) {
  for (unsigned Skips = 0; Skips < MaximumSkips;) {
    if (At.Index.isConstant())
      At.Array = skipConstantStores(At.Array, At.Index);
    Term Array = At.Array;
    if (Array.op() == Op::Store && mkEqual(Array[1], At.Index).isFalse()) {
      At.Array = Array[0];
      ++Skips;
      continue;
    }
    if (Array.op() != Op::Splice)
      return;
    Term Offset = mkSub(At.Index, Array[1]);
    Term IsInside = mkUlt(Offset, Array[2]);
    if (!IsInside.isConstant())
      return;
    At = IsInside.isTrue() ? Read{Array[3], mkAdd(Array[4], Offset)} : Read{Array[0], At.Index};
    if (!Offset.isConstant() || !Array[2].isConstant())
      ++Skips;
  }
}

/// The element that \p At reads, if the operator of its array gives it outright.
Rewrite readDirectly(const Read &At) {
  static unsigned LambdaDepth = 0;
  auto [Array, Index] = At;
  if (Array.op() == Op::Store && mkEqual(Array[1], Index).isTrue())
    return {Rule::SelectStored, Array[2]};
  if (Array.op() == Op::ConstantArray)
    return {Rule::SelectConstantArray, Array[0]};
  if (Array.op() != Op::Lambda || LambdaDepth == MaximumLambdaDepth)
    return {};
  ++LambdaDepth;
  Term Element = instantiate(Array, Index);
  --LambdaDepth;
  return {Rule::SelectLambda, Element};
}

Term plainSelect(const Read &At) {
  return intern({Op::Select, At.Array.sort().element(), {At.Array, At.Index}});
}

/// The element that \p At reads, if each way through at most \p Choices choices ends in an element
/// or an array variable.
Term readThroughChoices(Read At, unsigned &Choices) {
  descend(At);
  if (Rewrite Step = readDirectly(At))
    return Step.Result;
  if (At.Array.isVariable())
    return plainSelect(At);
  if (At.Array.op() != Op::Ite || Choices == 0)
    return {};
  --Choices;
  Term Then = readThroughChoices({At.Array[1], At.Index}, Choices);
  Term Else = Then ? readThroughChoices({At.Array[2], At.Index}, Choices) : Term();
  return Else ? mkIte(At.Array[0], Then, Else) : Term();
}

Rewrite rewriteSelect(Term Array, Term Index) {
  Read At = {Array, Index};
  descend(At);
  if (Rewrite Step = readDirectly(At))
    return Step;
  if (leafCount(At.Index) > 1) {
    Term Then = mkSelect(At.Array, At.Index[1]);
    return {Rule::SelectAtCases, mkIte(At.Index[0], Then, mkSelect(At.Array, At.Index[2]))};
  }
  if (unsigned Choices = MaximumChoices; At.Array.op() == Op::Ite && At.Index.isConstant())
    if (Term Element = readThroughChoices(At, Choices))
      return {Rule::SelectThroughChoices, Element};
  return {Rule::SelectSkipsWrites, At.Array == Array ? Term() : plainSelect(At)};
}

void collectLeaves(Term Tree, SmallSetVector<Term, 8> &Leaves) {
  if (Tree.isConstant()) {
    Leaves.insert(Tree);
    return;
  }
  collectLeaves(Tree[1], Leaves);
  collectLeaves(Tree[2], Leaves);
}

Rewrite rewriteStore(Term Array, Term Index, Term Element) {
  if (Array.op() == Op::Store && Array[1] == Index)
    return {Rule::StoreOverwrites, mkStore(Array[0], Index, Element)};
  if ((Element.op() == Op::Select && Element[0] == Array && Element[1] == Index) ||
      (Array.op() == Op::ConstantArray && Array[0] == Element))
    return {Rule::StoreChangesNothing, Array};
  if (leafCount(Index) < 2 || leafCount(Index) > MaximumStoreCases)
    return {};
  SmallSetVector<Term, 8> Targets;
  collectLeaves(Index, Targets);
  Term Result = Array;
  for (Term Target : Targets) {
    Term IsTarget = mkEqual(Index, Target);
    Result = mkStore(Result, Target, mkIte(IsTarget, Element, mkSelect(Array, Target)));
  }
  return {Rule::StoreAtCases, Result};
}

Rewrite rewriteSplice(Term Old, Term Start, Term Count, Term Source, Term SourceStart) {
  if (isZero(Count) || (Old == Source && (Start == SourceStart || Old.op() == Op::ConstantArray)))
    return {Rule::SpliceChangesNothing, Old};
  if (!Start.isConstant() || !Count.isConstant() || Count.bits().ugt(MaximumSplicedStores))
    return {};
  Term Result = Old;
  for (uint64_t Position = 0; Position < Count.bits().getZExtValue(); ++Position) {
    Term Offset = mkBits(Count.width(), Position);
    Result = mkStore(Result, mkAdd(Start, Offset), mkSelect(Source, mkAdd(SourceStart, Offset)));
  }
  return {Rule::SpliceAsStores, Result};
}

Rewrite rewriteLambda(Term Index, Term Body) {
  if (!isOpen(Body))
    return {Rule::LambdaIgnoresIndex, mkConstantArray(Index.sort(), Body)};
  if (Body.op() == Op::Select && Body[1] == Index && !isOpen(Body[0]))
    return {Rule::LambdaOfSelect, Body[0]};
  return {};
}

} // namespace

Rewrite rewriteArray(const Application &A) {
  switch (A.Operator) {
  case Op::Select:
    return rewriteSelect(A[0], A[1]);
  case Op::Store:
    return rewriteStore(A[0], A[1], A[2]);
  case Op::Splice:
    return rewriteSplice(A[0], A[1], A[2], A[3], A[4]);
  case Op::Lambda:
    return rewriteLambda(A[0], A[1]);
  default:
    return {};
  }
}

Rewrite rewriteArrayIte(Term Condition, Term Then, Term Else) {
  // An array is newer than those it was made from, so stepping down from the newer of the two finds
  // their common origin.
  SmallSetVector<Term, 16> Written;
  Term Origin = Then, Other = Else;
  for (unsigned Steps = 0; Origin != Other; ++Steps) {
    if (Origin.id() < Other.id())
      std::swap(Origin, Other);
    if (!isConstantStore(Origin) || Steps == MaximumMergedStores)
      return {};
    Written.insert(Origin[1]);
    Origin = Origin[0];
  }
  Term Result = Origin;
  for (Term Index : reverse(Written)) {
    Term Chosen = mkSelect(Then, Index);
    Result = mkStore(Result, Index, mkIte(Condition, Chosen, mkSelect(Else, Index)));
  }
  return {Rule::IteOfStores, Result};
}

} // namespace vouch
