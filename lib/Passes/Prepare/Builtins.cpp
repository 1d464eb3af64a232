// Expands the intrinsics, atomics and inline assembly that prepared IR does not have.
#include "Rewrite.h"
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// Reverses the order of the groups of \p Group bits in \p X.
Value *reverseGroups(Builder &B, Value *X, unsigned Group) {
  unsigned Width = X->getType()->getIntegerBitWidth();
  Value *Result = Constant::getNullValue(X->getType());
  for (unsigned At = 0; At < Width; At += Group) {
    Value *Part = B.CreateAnd(B.CreateLShr(X, At), APInt::getLowBitsSet(Width, Group));
    Result = B.CreateOr(B.CreateShl(Part, Width - Group - At), Result);
  }
  return Result;
}

Value *countOnes(Builder &B, Value *X) {
  Value *Count = B.CreateAnd(X, 1);
  for (unsigned At = 1; At < X->getType()->getIntegerBitWidth(); ++At)
    Count = B.CreateAdd(Count, B.CreateAnd(B.CreateLShr(X, At), 1));
  return Count;
}

Value *countZeros(Builder &B, Value *X, bool Leading) {
  unsigned Width = X->getType()->getIntegerBitWidth();
  Value *Count = B.getIntN(Width, Width);
  for (unsigned Zeros = Width; Zeros-- > 0;) {
    Value *Bit = B.CreateAnd(X, APInt::getOneBitSet(Width, Leading ? Width - 1 - Zeros : Zeros));
    Count = B.CreateSelect(B.CreateIsNotNull(Bit), B.getIntN(Width, Zeros), Count);
  }
  return Count;
}

Value *funnelShift(Builder &B, IntrinsicInst &Call) {
  Type *T = Call.getType();
  unsigned Width = T->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Width);
  Value *Both = B.CreateOr(B.CreateShl(B.CreateZExt(Call.getArgOperand(0), Wide), Width),
                           B.CreateZExt(Call.getArgOperand(1), Wide));
  Value *Count = B.CreateZExt(B.CreateURem(Call.getArgOperand(2), B.getIntN(Width, Width)), Wide);
  if (Call.getIntrinsicID() == Intrinsic::fshl)
    return B.CreateTrunc(B.CreateLShr(B.CreateShl(Both, Count), Width), T);
  return B.CreateTrunc(B.CreateLShr(Both, Count), T);
}

Value *saturate(Builder &B, SaturatingInst &Call) {
  unsigned Width = Call.getType()->getIntegerBitWidth();
  bool IsSum = Call.getBinaryOp() == Instruction::Add;
  Intrinsic::ID Exact =
      Call.isSigned() ? (IsSum ? Intrinsic::sadd_with_overflow : Intrinsic::ssub_with_overflow)
                      : (IsSum ? Intrinsic::uadd_with_overflow : Intrinsic::usub_with_overflow);
  Value *Limit = Call.isSigned() ? B.CreateSelect(B.CreateIsNeg(Call.getLHS()),
                                                  B.getInt(APInt::getSignedMinValue(Width)),
                                                  B.getInt(APInt::getSignedMaxValue(Width)))
                                 : B.getInt(IsSum ? APInt::getMaxValue(Width) : APInt(Width, 0));
  Value *Pair = B.CreateBinaryIntrinsic(Exact, Call.getLHS(), Call.getRHS());
  Value *Overflows = B.CreateExtractValue(Pair, 1);
  return B.CreateSelect(Overflows, Limit, B.CreateExtractValue(Pair, 0));
}

Value *isInClass(Builder &B, Value *X, FPClassTest Classes) {
  Type *T = X->getType();
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Zero = ConstantFP::getZero(T);
  Value *Infinity = ConstantFP::getInfinity(T);
  Value *Normal = ConstantFP::get(T, APFloat::getSmallestNormalized(T->getFltSemantics()));
  Value *Result = Classes & fcNan ? B.CreateFCmpUNO(X, X) : B.getFalse();
  auto Include = [&](FPClassTest Class, auto MakeTest) {
    if (!(Classes & Class))
      return;
    Value *Test = MakeTest();
    if ((Classes & Class) != Class) {
      Value *Sign = B.CreateCopySign(ConstantFP::get(T, 1.0), X);
      Test = B.CreateAnd(Test, Classes & Class & fcNegative ? B.CreateFCmpOLT(Sign, Zero)
                                                            : B.CreateFCmpOGT(Sign, Zero));
    }
    Result = B.CreateOr(Test, Result);
  };
  auto Between = [&](CmpInst::Predicate Above, Value *Low, Value *High) {
    Value *IsAbove = B.CreateFCmp(Above, Size, Low);
    return B.CreateAnd(IsAbove, B.CreateFCmpOLT(Size, High));
  };
  Include(fcInf, [&] { return B.CreateFCmpOEQ(Size, Infinity); });
  Include(fcNormal, [&] { return Between(CmpInst::FCMP_OGE, Normal, Infinity); });
  Include(fcSubnormal, [&] { return Between(CmpInst::FCMP_OGT, Zero, Normal); });
  Include(fcZero, [&] { return B.CreateFCmpOEQ(X, Zero); });
  return Result;
}

/// The value of an intrinsic that is a function of its operands, or null.
Value *expandValue(Builder &B, IntrinsicInst &Call) {
  Value *X = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&Call))
    return B.CreateSelect(B.CreateICmp(Extreme->getPredicate(), X, Extreme->getRHS()), X,
                          Extreme->getRHS());
  if (auto *Saturating = dyn_cast<SaturatingInst>(&Call))
    return saturate(B, *Saturating);
  if (auto *Order = dyn_cast<CmpIntrinsic>(&Call)) {
    Value *Greater = B.CreateICmp(Order->getGTPredicate(), X, Order->getRHS());
    Value *Less = B.CreateICmp(Order->getLTPredicate(), X, Order->getRHS());
    return B.CreateSelect(Less, Constant::getAllOnesValue(Call.getType()),
                          B.CreateZExt(Greater, Call.getType()));
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
  case Intrinsic::annotation:
  case Intrinsic::ptr_annotation:
  case Intrinsic::canonicalize:
  case Intrinsic::arithmetic_fence:
    return X;
  case Intrinsic::is_constant:
    return B.getInt1(isa<ConstantData>(X));
  case Intrinsic::objectsize:
    return Call.getArgOperand(1) == B.getTrue() ? Constant::getNullValue(Call.getType())
                                                : Constant::getAllOnesValue(Call.getType());
  case Intrinsic::get_rounding:
    return B.getInt32(static_cast<uint32_t>(RoundingMode::NearestTiesToEven));
  case Intrinsic::abs: {
    Value *Negated = B.CreateNeg(X);
    return B.CreateSelect(B.CreateIsNeg(X), Negated, X);
  }
  case Intrinsic::bswap:
    return reverseGroups(B, X, 8);
  case Intrinsic::bitreverse:
    return reverseGroups(B, X, 1);
  case Intrinsic::ctpop:
    return countOnes(B, X);
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    return countZeros(B, X, Call.getIntrinsicID() == Intrinsic::ctlz);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(B, Call);
  case Intrinsic::ptrmask: {
    Value *Address = B.CreatePtrToInt(X, Call.getArgOperand(1)->getType());
    return B.CreatePtrAdd(X, B.CreateSub(B.CreateAnd(Address, Call.getArgOperand(1)), Address));
  }
  case Intrinsic::fmuladd:
    return B.CreateFAdd(B.CreateFMul(X, Call.getArgOperand(1)), Call.getArgOperand(2));
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
    return B.CreateUnaryIntrinsic(Intrinsic::roundeven, X);
  case Intrinsic::fptosi_sat:
    return B.CreateFPToSI(X, Call.getType());
  case Intrinsic::fptoui_sat:
    return B.CreateFPToUI(X, Call.getType());
  case Intrinsic::is_fpclass:
    return isInClass(
        B, X, static_cast<FPClassTest>(cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue()));
  default:
    return nullptr;
  }
}

void lowerIntrinsic(IntrinsicInst &Call, const PrepareOptions &Options) {
  if (isa<WithOverflowInst>(Call) || Call.isLifetimeStartOrEnd())
    return;
  Builder B(&Call, Options);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::memcpy:
  case Intrinsic::memmove:
  case Intrinsic::memset:
  case Intrinsic::fabs:
  case Intrinsic::copysign:
  case Intrinsic::sqrt:
  case Intrinsic::fma:
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::round:
  case Intrinsic::roundeven:
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    return;
  case Intrinsic::memcpy_inline:
    B.CreateMemCpy(Call.getArgOperand(0), {}, Call.getArgOperand(1), {}, Call.getArgOperand(2));
    break;
  case Intrinsic::memset_inline:
    B.CreateMemSet(Call.getArgOperand(0), Call.getArgOperand(1), Call.getArgOperand(2), {});
    break;
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
    if (!Options.Competition)
      B.check(B.getFalse(), CheckKind::Assertion, "a trap is reached");
    B.assume(B.getFalse());
    break;
  case Intrinsic::assume:
    if (!Options.Competition)
      B.check(Call.getArgOperand(0), CheckKind::Assertion, "a compiler assumption does not hold");
    break;
  case Intrinsic::prefetch:
  case Intrinsic::donothing:
  case Intrinsic::sideeffect:
  case Intrinsic::fake_use:
  case Intrinsic::var_annotation:
  case Intrinsic::invariant_start:
  case Intrinsic::invariant_end:
  case Intrinsic::experimental_noalias_scope_decl:
    break;
  default:
    if (Value *Result = expandValue(B, Call))
      return replace(Call, Result);
    StringRef Name = Call.getCalledFunction()->getName();
    if (!is_contained({"llvm.x86.sse2.pause", "llvm.x86.sse2.mfence", "llvm.x86.sse2.lfence",
                       "llvm.x86.sse.sfence"},
                      Name))
      B.unsupported("the builtin '" + Name + "', which has no model");
  }
  replace(Call, nullptr);
}

/// Whether the assembly only orders memory or waits.
bool isHarmless(StringRef Text) {
  static const Regex Harmless("^([[:space:];]|#[^\n]*|/\\*[^*]*\\*/|nop|rep|pause|[lms]fence|"
                              "lock[[:space:];]*(add|or)[lq]? +\\$\\$0, *-?[0-9]*\\(%[er]sp\\))*$");
  return Text.empty() || Harmless.match(Text);
}

/// An output of harmless assembly keeps the value of the input tied to it, if there is one.
void lowerAssembly(CallInst &Call, const PrepareOptions &Options) {
  const auto *Assembly = cast<InlineAsm>(Call.getCalledOperand());
  if (!isHarmless(Assembly->getAsmString()))
    return replaceUnsupported(Call, "inline assembly, which has no model", Options);
  InlineAsm::ConstraintInfoVector Constraints = Assembly->ParseConstraints();
  Builder B(&Call, Options);
  Type *T = Call.getType();
  Value *Result = T->isStructTy() ? Constant::getNullValue(T) : nullptr;
  unsigned Index = 0;
  for (const InlineAsm::ConstraintInfo &Output : Constraints) {
    if (Output.Type != InlineAsm::isOutput || Output.isIndirect)
      continue;
    Type *Part = T->isStructTy() ? T->getStructElementType(Index) : T;
    Value *Kept = nullptr;
    if (Output.hasMatchingInput()) {
      auto Before = ArrayRef(Constraints).take_front(Output.MatchingInput);
      Kept =
          B.convert(Call.getArgOperand(count_if(Before, [](auto &C) { return C.hasArg(); })), Part);
    }
    if (!Kept)
      Kept = B.arbitrary(Part, "assembly output");
    Result = T->isStructTy() ? B.CreateInsertValue(Result, Kept, Index++) : Kept;
  }
  replace(Call, Result);
}

/// Threads switch only at yields, so an atomic operation is its loads and stores. The weak form of
/// compare-and-swap never fails spuriously, as on x86.
void lowerInstruction(Instruction &I, const PrepareOptions &Options) {
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
    lowerIntrinsic(*Intrinsic, Options);
  } else if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm()) {
    lowerAssembly(*Call, Options);
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    lowerAtomicRMWInst(Update);
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    lowerAtomicCmpXchgInst(Exchange);
  } else if (isa<FenceInst>(I)) {
    I.eraseFromParent();
  } else if (isa<VAArgInst>(I) || I.getOpcode() == Instruction::FRem) {
    replaceUnsupported(I, Twine("the instruction '") + I.getOpcodeName() + "'", Options);
  } else if (I.isSpecialTerminator()) {
    Builder B(&I, Options);
    B.unsupported(isa<CallBrInst>(I) ? "inline assembly that jumps" : "exception handling");
    for (BasicBlock *Successor : successors(&I))
      Successor->removePredecessor(I.getParent(), true);
    B.CreateUnreachable();
    replace(I, nullptr);
  }
}

} // namespace

void lowerBuiltins(Module &M, const PrepareOptions &Options) {
  for (Instruction *I : collect<Instruction>(M))
    lowerInstruction(*I, Options);
}

} // namespace vouch::prepare
