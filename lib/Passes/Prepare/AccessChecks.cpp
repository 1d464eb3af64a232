// Puts a check before every access to memory that is not plainly valid.
#include "Bounds.h"
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace vouch::prepare {

Value *baseOf(Value *Pointer) {
  while (auto *Element = dyn_cast<GEPOperator>(Pointer))
    Pointer = Element->getPointerOperand();
  return Pointer;
}

Value *emitInBounds(Builder &B, Value *Pointer, Value *Size, uint64_t ObjectSize) {
  unsigned Width = B.sizeType()->getBitWidth();
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(Width, 0);
  for (; auto *Element = dyn_cast<GEPOperator>(Pointer); Pointer = Element->getPointerOperand())
    Element->collectOffset(B.layout(), Width, Indices, Fixed);
  auto *Bytes = dyn_cast<ConstantInt>(Size);
  if (Bytes && Bytes->getValue().ugt(ObjectSize))
    return B.getFalse();

  // A field of one element of an array: comparing the index spares the solver a product.
  if (Bytes && Indices.size() == 1) {
    auto &[Index, Stride] = Indices.front();
    uint64_t Last = ObjectSize - Bytes->getZExtValue();
    if (Stride.isStrictlyPositive() && Fixed.ult(Stride) && Fixed.ule(Last))
      return B.CreateICmpULT(B.CreateSExtOrTrunc(Index, B.sizeType()),
                             B.getInt((Last - Fixed).udiv(Stride) + 1));
  }
  Value *Offset = B.getInt(Fixed);
  for (auto &[Index, Stride] : Indices)
    Offset = B.CreateAdd(B.CreateMul(B.CreateSExtOrTrunc(Index, B.sizeType()), B.getInt(Stride)),
                         Offset);
  Value *Fits = B.CreateICmpULE(Offset, B.CreateSub(B.size(ObjectSize), Size));
  return Bytes ? Fits : B.CreateAnd(Fits, B.CreateICmpULE(Size, B.size(ObjectSize)));
}

namespace {

/// The size of \p Base, if it is an object that is live wherever its name is used.
std::optional<uint64_t> sizeOfNamedObject(const Value *Base, const DataLayout &Layout) {
  if (const auto *Global = dyn_cast<GlobalVariable>(Base))
    return Layout.getTypeAllocSize(Global->getValueType());
  if (const auto *Parameter = dyn_cast<Argument>(Base); Parameter && Parameter->hasByValAttr())
    return Layout.getTypeAllocSize(Parameter->getParamByValType());
  if (const auto *Local = dyn_cast<AllocaInst>(Base))
    return Local->getAllocationSize(Layout);
  return std::nullopt;
}

void checkAccess(Builder &B, Value *Pointer, Value *Size, bool IsWrite) {
  Size = B.CreateZExtOrTrunc(Size, B.sizeType());
  auto *Bytes = dyn_cast<ConstantInt>(Size);
  if (Bytes && Bytes->isZero())
    return;
  Value *Base = baseOf(Pointer);
  std::optional<uint64_t> ObjectSize = sizeOfNamedObject(Base, B.layout());
  const auto *Global = dyn_cast<GlobalVariable>(Base);
  if (IsWrite && Global && Global->isConstant())
    ObjectSize.reset();
  Value *IsValid = ObjectSize ? emitInBounds(B, Pointer, Size, *ObjectSize) : nullptr;
  // A certain fault asks the primitive too, so that a report can say what is wrong with the
  // pointer.
  if (!IsValid || IsValid == B.getFalse())
    IsValid = emitPrimitive(B, IsWrite ? Primitive::Writable : Primitive::Readable, B.getInt1Ty(),
                            {Pointer, Size});
  if (IsValid == B.getTrue())
    return;
  if (!Bytes)
    IsValid = B.CreateOr(B.CreateIsNull(Size), IsValid);
  std::string Message = ObjectSize ? "out-of-bounds " : "invalid ";
  Message += IsWrite ? "write" : "read";
  if (Bytes)
    Message += " of " + utostr(Bytes->getZExtValue()) + (Bytes->isOne() ? " byte" : " bytes");
  B.check(IsValid, CheckKind::Deref, Message);
}

bool isAccessed(const Value &Pointer) {
  return any_of(Pointer.users(), [&](const User *U) {
    return getLoadStorePointerOperand(U) == &Pointer || isa<MemIntrinsic>(U) ||
           (isa<GEPOperator>(U) && isAccessed(*U));
  });
}

/// An index whose product with the element size wraps around could land inside the object. In a
/// 32-bit address space an object may fill more than half, so offsets may use the sign bit.
void checkIndices(Builder &B, GetElementPtrInst &Element) {
  if (!Element.isInBounds() || isModel(*Element.getFunction()) ||
      (B.Options.Competition && !isAccessed(Element)))
    return;
  unsigned Width = B.sizeType()->getBitWidth();
  bool IsSource = Element.getFunction()->hasFnAttribute(SourceAttribute);
  Type *Outer = nullptr;
  for (auto Step = gep_type_begin(Element); Step != gep_type_end(Element); ++Step) {
    const auto *Array = dyn_cast_or_null<ArrayType>(std::exchange(Outer, Step.getIndexedType()));
    // Clang has checked an index into an array of known size against that size.
    if (Step.isStruct() || (Array && Array->getNumElements() > 1 && IsSource))
      continue;
    uint64_t Stride = Step.getSequentialElementStride(B.layout());
    Value *Index = Step.getOperand();
    if (Stride <= 1 || ComputeMaxSignificantBits(Index, B.layout()) + Log2_64_Ceil(Stride) <= Width)
      continue;
    APInt Below = APInt::getSignedMinValue(Width).udiv(Stride);
    APInt Above = Width == 32 ? APInt::getMaxValue(Width).udiv(Stride) : Below;
    Value *Shifted = B.CreateAdd(B.CreateSExtOrTrunc(Index, B.sizeType()), B.getInt(Below));
    B.check(B.CreateICmpULT(Shifted, B.getInt(Below.uadd_sat(Above))), CheckKind::Deref,
            "array index is so large that its offset wraps around");
  }
}

void checkInstruction(Instruction &I, const PrepareOptions &Options) {
  if (!isa<LoadInst, StoreInst, CallInst, GetElementPtrInst>(I) ||
      I.hasMetadata(LLVMContext::MD_nosanitize))
    return;
  Builder B(&I, Options);
  if (Value *Pointer = getLoadStorePointerOperand(&I)) {
    checkAccess(B, Pointer, B.size(B.layout().getTypeStoreSize(getLoadStoreType(&I))),
                isa<StoreInst>(I));
  } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Bulk))
      checkAccess(B, Copy->getRawSource(), Copy->getLength(), false);
    checkAccess(B, Bulk->getRawDest(), Bulk->getLength(), true);
  } else if (auto *Call = dyn_cast<CallInst>(&I)) {
    for (unsigned Index = 0; Index < Call->arg_size(); ++Index)
      if (Type *Copied = Call->getParamByValType(Index))
        checkAccess(B, Call->getArgOperand(Index), B.size(B.layout().getTypeAllocSize(Copied)),
                    false);
  } else {
    checkIndices(B, cast<GetElementPtrInst>(I));
  }
}

} // namespace

void checkAccesses(Module &M, const PrepareOptions &Options) {
  if (Options.enabled(CheckKind::Deref))
    for (Instruction *I : collect<Instruction>(M))
      checkInstruction(*I, Options);
}

} // namespace vouch::prepare
