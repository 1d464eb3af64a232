// The way from an application to a term: fold, order the operands, rewrite, intern.
//
// Rules call builders, so rewriting recurses. One call from outside has a fixed allowance of depth
// and of steps; past it, applications are only folded and interned. That bounds both the stack and
// the cost of every builder, whatever the rules do.
#include "../Fold.h"
#include "Rewrite.h"
#include "vouch/Term/Lower.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr unsigned MaximumDepth = 96;
constexpr unsigned MaximumSteps = 4096;
unsigned CurrentDepth = 0;
unsigned CurrentSteps = 0;

std::function<void(Rule, const Application &, Term)> *CurrentObserver = nullptr;

/// A lossy memory of recent results, for applications of at most three operands.
struct CacheKey {
  uint32_t Operands[3];
  uint32_t Type, Parameter;
  Op Operator;
  bool operator==(const CacheKey &) const = default;
};
struct CacheEntry {
  CacheKey Key;
  Term Result;
};
constexpr unsigned CacheBits = 12;
CacheEntry Cache[1 << CacheBits];

CacheKey keyOf(const Application &A) {
  CacheKey Key = {{}, A.Type.code(), A.Parameter, A.Operator};
  for (unsigned Index = 0; Index < A.Operands.size(); ++Index)
    Key.Operands[Index] = A[Index].id();
  return Key;
}

CacheEntry &entryFor(const CacheKey &Key) {
  uint32_t Hash = static_cast<uint32_t>(Key.Operator) + Key.Type * 64 + Key.Parameter * 0x10001;
  for (uint32_t Id : Key.Operands)
    Hash = (Hash * 31 + Id) * 0x9E3779B1U;
  return Cache[Hash >> (32 - CacheBits)];
}

bool isCommutative(Op Operator) {
  switch (Operator) {
  case Op::And:
  case Op::Equal:
  case Op::Add:
  case Op::Mul:
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
  case Op::SAddOverflows:
  case Op::SMulOverflows:
  case Op::UMulOverflows:
  case Op::FAdd:
  case Op::FMul:
  case Op::FEqual:
    return true;
  default:
    return false;
  }
}

Rewrite rewriteWords(const Application &A) {
  switch (A.Operator) {
  case Op::Equal:
    return rewriteWordEquality(A[0], A[1]);
  case Op::Add:
  case Op::Mul:
  case Op::Neg:
    return rewriteSum(A);
  case Op::BitNot:
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
    return rewriteBitwise(A);
  case Op::UDiv:
  case Op::URem:
  case Op::SDiv:
  case Op::SRem:
    return rewriteDivision(A);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return rewriteShift(A);
  case Op::Ult:
  case Op::Slt:
    return rewriteOrder(A);
  case Op::Concat:
    return rewriteConcat(A[0], A[1]);
  case Op::Extract:
    return rewriteExtract(A[0], A.Parameter, A.width());
  case Op::ZeroExtend:
  case Op::SignExtend:
    return rewriteExtend(A);
  default:
    return isOverflowTest(A.Operator) ? rewriteOverflowTest(A) : rewriteFloat(A);
  }
}

Rewrite rewriteDeeply(const Application &A) {
  if (A.Operator == Op::And)
    return rewriteAnd(A[0], A[1]);
  if (A.Operator == Op::Ite)
    return rewriteIte(A[0], A[1], A[2]);
  if (A.Operator >= Op::Select)
    return rewriteArray(A);
  Sort Type = A[0].sort();
  if (Type.isBool())
    return rewriteEquivalence(A[0], A[1]);
  if (Type.isArray())
    return {};
  if (A.Type.isBool())
    if (std::optional<bool> Value = decideByRange(A))
      return {Rule::DecidedByRange, mkBool(*Value)};
  if (Rewrite Step = rewriteOverCases(A))
    return Step;
  return Type.isBits() ? rewriteWords(A) : rewriteNumbers(A);
}

/// The rules that call no builder. They apply whatever the allowance.
Rewrite rewriteAtOnce(const Application &A) {
  switch (A.Operator) {
  case Op::Not:
    return rewriteNot(A[0]);
  case Op::And:
    if (A[1].isConstant())
      return {Rule::AndConstant, A[1].isTrue() ? A[0] : A[1]};
    return {};
  case Op::Ite:
    if (A[0].isConstant())
      return {Rule::IteDecided, A[0].isTrue() ? A[1] : A[2]};
    return {Rule::IteSameBranches, A[1] == A[2] ? A[1] : Term()};
  case Op::Equal:
    return {Rule::EqualToItself, A[0] == A[1] ? mkTrue() : Term()};
  case Op::Extract:
  case Op::ZeroExtend:
  case Op::SignExtend:
    return {Rule::ResizeToSameWidth, A.Type == A[0].sort() ? A[0] : Term()};
  default:
    return {};
  }
}

Term finish(const Application &A, Rewrite Step) {
  if (!Step) {
    Step = {Rule::OnlyValueInRange, intern(A)};
    if (!Step.Result.isConstant())
      return Step.Result;
  }
  assert(Step.Result.sort() == A.Type);
  if (CurrentObserver)
    (*CurrentObserver)(Step.Name, A, Step.Result);
  return Step.Result;
}

bool hasAllowance() { return CurrentDepth < MaximumDepth && CurrentSteps < MaximumSteps; }

Term applyOrdered(const Application &A) {
  if (Rewrite Step = rewriteAtOnce(A); Step || A.Operator == Op::Not)
    return finish(A, Step);
  if (CurrentDepth == 0)
    CurrentSteps = 0;
  // Sums of numbers are always put in normal form, which takes no recursion.
  if (!hasAllowance())
    return finish(A, A.Type.isArithmetic() && A.Operator >= Op::Add && A.Operator <= Op::Neg
                         ? rewriteNumbers(A)
                         : Rewrite());

  bool IsCached = A.Operator != Op::And && A.Operands.size() <= 3 && !CurrentObserver;
  CacheKey Key = IsCached ? keyOf(A) : CacheKey();
  CacheEntry *Entry = IsCached ? &entryFor(Key) : nullptr;
  if (Entry && Entry->Key == Key)
    return Entry->Result;

  ++CurrentSteps;
  ++CurrentDepth;
  Rewrite Step = rewriteDeeply(A);
  --CurrentDepth;
  Term Result = finish(A, Step);
  if (Entry && hasAllowance())
    *Entry = {Key, Result};
  return Result;
}

} // namespace

FreshAllowance::FreshAllowance() : Depth(std::exchange(CurrentDepth, 0)), Steps(CurrentSteps) {}

FreshAllowance::~FreshAllowance() {
  CurrentDepth = Depth;
  CurrentSteps = Steps;
}

void observeRewrites(std::function<void(Rule, const Application &, Term)> Observer) {
  static std::function<void(Rule, const Application &, Term)> Kept;
  Kept = std::move(Observer);
  CurrentObserver = Kept ? &Kept : nullptr;
}

Term mkApply(Op Operator, Sort Type, ArrayRef<Term> Operands, unsigned Parameter) {
  Application A = {Operator, Type, Operands, Parameter};
  if (!Type.isArray() && all_of(Operands, [](Term T) { return T.isConstant(); }))
    return finish(A, {Rule::FoldConstants, foldConstants(A)});
  if (Operator == Op::Lambda && !isOpen(A[0]))
    return mkLambda(A[0], A[1]);
  if (isCommutative(Operator) && !A[1].isConstant() && (A[0].isConstant() || A[0].id() > A[1].id()))
    return applyOrdered({Operator, Type, {A[1], A[0]}, Parameter});
  return applyOrdered(A);
}

} // namespace vouch
