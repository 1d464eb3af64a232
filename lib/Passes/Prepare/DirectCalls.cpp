// Makes every call match its callee's type.
//
// A variadic function gets one more parameter: an object that holds the extra arguments, laid out
// as the x86 stack would hold them. Reading past the last argument is then an invalid access.
#include "Rewrite.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

/// The fields of x86-64's `va_list`, by offset. The first two say how much of the register save
/// area is used up; from `NoRegisters` on, `va_arg` reads from the overflow area.
constexpr unsigned OverflowAreaOffset = 8;
constexpr unsigned ListBytes = 24;
constexpr unsigned NoRegisters = 176;

bool hasRegisterArea(const DataLayout &Layout) { return Layout.getPointerSize() == 8; }

void lowerListOperation(IntrinsicInst &Call, Value *Area, const PrepareOptions &Options) {
  Builder B(&Call, Options);
  Value *List = Call.getArgOperand(0);
  auto Cursor = [&](Value *Of) {
    return hasRegisterArea(B.layout()) ? B.CreatePtrAdd(Of, B.size(OverflowAreaOffset)) : Of;
  };
  if (Call.getIntrinsicID() != Intrinsic::vaend) {
    if (hasRegisterArea(B.layout())) {
      B.CreateStore(B.getInt32(NoRegisters), List);
      B.CreateStore(B.getInt32(NoRegisters), B.CreatePtrAdd(List, B.size(4)));
      B.CreateStore(B.null(), B.CreatePtrAdd(List, B.size(ListBytes - 8)));
    }
    Value *Next = Call.getIntrinsicID() == Intrinsic::vacopy
                      ? B.CreateLoad(B.getPtrTy(), Cursor(Call.getArgOperand(1)))
                      : Area;
    B.CreateStore(Next ? Next : B.null(), Cursor(List));
  }
  Call.eraseFromParent();
}

Function *addAreaParameter(Function &F) {
  SmallVector<Type *> Parameters(F.getFunctionType()->params());
  Parameters.push_back(PointerType::getUnqual(F.getContext()));
  Function *New = retype(F, FunctionType::get(F.getReturnType(), Parameters, false));
  for (auto [Old, Replacement] : zip_first(F.args(), New->args()))
    Old.replaceAllUsesWith(&Replacement);
  F.eraseFromParent();
  return New;
}

/// A new object with the arguments of \p Call from \p First on.
Value *packArguments(Builder &B, CallInst &Call, unsigned First) {
  const DataLayout &Layout = B.layout();
  const Align Slot(Layout.getPointerSize());
  SmallVector<uint64_t> Offsets;
  uint64_t End = 0;
  for (unsigned I = First; I < Call.arg_size(); ++I) {
    Type *Copied = Call.getParamByValType(I);
    Type *T = Copied ? Copied : Call.getArgOperand(I)->getType();
    Align Wanted = Copied                    ? Call.getParamAlign(I).valueOrOne()
                   : hasRegisterArea(Layout) ? Layout.getABITypeAlign(T)
                                             : Slot;
    Offsets.push_back(alignTo(End, std::max(Slot, Wanted)));
    End = alignTo(Offsets.back() + Layout.getTypeAllocSize(T), Slot);
  }
  Value *Area = B.stack(B.size(End), Align(16));
  for (auto [Index, Offset] : enumerate(Offsets)) {
    Value *Target = B.CreatePtrAdd(Area, B.size(Offset));
    Value *Argument = Call.getArgOperand(First + Index);
    if (Type *Copied = Call.getParamByValType(First + Index))
      B.CreateMemCpy(Target, Slot, Argument, Slot, B.size(Layout.getTypeAllocSize(Copied)));
    else
      B.CreateStore(Argument, Target)->setNoSanitizeMetadata();
  }
  return Area;
}

/// Old code calls without a prototype. What the caller does not pass, or the callee does not
/// return, is whatever the register held.
void adapt(CallInst &Call, Function &Callee, bool IsVariadic, const PrepareOptions &Options) {
  unsigned Fixed = Callee.arg_size() - IsVariadic;
  bool Fits = Call.use_empty() || Callee.getReturnType()->isVoidTy() ||
              isConvertible(Callee.getReturnType(), Call.getType());
  for (unsigned I = 0; I < std::min(Fixed, Call.arg_size()); ++I)
    Fits &= isConvertible(Call.getArgOperand(I)->getType(), Callee.getArg(I)->getType());
  if (!Fits)
    return replaceUnsupported(
        Call, "a call of '" + Callee.getName() + "' with types other than its definition's",
        Options);
  Builder B(&Call, Options);
  SmallVector<Value *> Arguments;
  for (unsigned I = 0; I < Fixed; ++I) {
    Type *T = Callee.getArg(I)->getType();
    Arguments.push_back(I < Call.arg_size() ? B.convert(Call.getArgOperand(I), T)
                                            : B.arbitrary(T, "missing argument"));
  }
  if (IsVariadic)
    Arguments.push_back(packArguments(B, Call, Fixed));
  Value *Result = B.CreateCall(&Callee, Arguments);
  if (IsVariadic)
    B.release(Arguments.back());
  if (Call.use_empty())
    Result = nullptr;
  else if (Result->getType()->isVoidTy())
    Result = B.arbitrary(Call.getType(), "missing result");
  else
    Result = B.convert(Result, Call.getType());
  replace(Call, Result);
}

} // namespace

/// Clang expands `va_arg` into a test for an argument in a register. No argument ever is, so the
/// test is decided here, before linking can merge the list's type with one of the user's.
void readVarargsFromMemory(Module &M, const PrepareOptions &) {
  for (LoadInst *Load : collect<LoadInst>(M)) {
    auto *Field = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
    auto *List = Field ? dyn_cast<StructType>(Field->getSourceElementType()) : nullptr;
    if (List && List->hasName() && List->getName().starts_with("struct.__va_list_tag") &&
        Load->getType()->isIntegerTy(32))
      replace(*Load, ConstantInt::get(Load->getType(), NoRegisters));
  }
}

void lowerDirectCalls(Module &M, const PrepareOptions &Options) {
  SmallPtrSet<Function *, 8> Variadic;
  for (Function *F : definitions(M))
    if (F->isVarArg())
      Variadic.insert(addAreaParameter(*F));
  for (CallInst *Call : collect<CallInst>(M)) {
    Function *Callee = calleeOf(*Call);
    Function *Caller = Call->getFunction();
    Value *Area = Variadic.contains(Caller) ? Caller->getArg(Caller->arg_size() - 1) : nullptr;
    if (isa<VAStartInst, VACopyInst, VAEndInst>(Call))
      lowerListOperation(*cast<IntrinsicInst>(Call), Area, Options);
    else if (Callee && Callee->getName() == "__vouch_extra_arguments")
      replace(*Call, Area);
    else if (Callee && !Callee->isDeclaration() &&
             (Variadic.contains(Callee) || Call->getFunctionType() != Callee->getFunctionType()))
      adapt(*Call, *Callee, Variadic.contains(Callee), Options);
  }
}

} // namespace vouch::prepare
