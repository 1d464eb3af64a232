#include "Bodyless.h"
#include <llvm/BinaryFormat/Dwarf.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// An object with more pointers than this in its members is not written one by one.
constexpr size_t MaxPointerMembers = 256;

struct Unqualified {
  const DIType *Type;
  bool IsConst = false;
};

Unqualified unqualify(const DIType *Type) {
  Unqualified Result{Type};
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Result.Type)) {
    if (Derived->getTag() == dwarf::DW_TAG_pointer_type)
      break;
    Result.IsConst |= Derived->getTag() == dwarf::DW_TAG_const_type;
    Result.Type = Derived->getBaseType();
  }
  return Result;
}

/// What a pointer type points to. The type is null for `void`.
std::optional<Unqualified> pointeeOf(const DIType *Type) {
  if (const auto *Pointer = dyn_cast_or_null<DIDerivedType>(unqualify(Type).Type))
    return unqualify(Pointer->getBaseType());
  return std::nullopt;
}

uint64_t bytesOf(const DIType *Type) { return Type ? Type->getSizeInBits() / 8 : 0; }

struct PointerMember {
  uint64_t Offset;
  const DIType *Pointee;
};

/// The pointers to non-const within an object of \p Type that lies at \p Offset.
void findPointers(const DIType *Type, uint64_t Offset, SmallVectorImpl<PointerMember> &Found) {
  if (std::optional<Unqualified> Pointee = pointeeOf(Type)) {
    if (!Pointee->IsConst)
      Found.push_back({Offset, Pointee->Type});
    return;
  }
  const auto *Composite = dyn_cast_or_null<DICompositeType>(unqualify(Type).Type);
  if (!Composite)
    return;
  if (Composite->getTag() == dwarf::DW_TAG_array_type) {
    uint64_t Stride = bytesOf(unqualify(Composite->getBaseType()).Type);
    for (uint64_t At = 0; Stride && At < bytesOf(Composite); At += Stride) {
      size_t Before = Found.size();
      findPointers(Composite->getBaseType(), Offset + At, Found);
      if (Found.size() == Before || Found.size() > MaxPointerMembers)
        break;
    }
    return;
  }
  for (const DINode *Element : Composite->getElements())
    if (const auto *Member = dyn_cast<DIDerivedType>(Element))
      findPointers(Member->getBaseType(), Offset + Member->getOffsetInBits() / 8, Found);
}

/// The declared type of each argument of \p Call that is known. Passing a struct may split it into
/// several arguments, after which positions no longer correspond.
SmallVector<const DIType *> argumentTypes(const CallInst &Call, const Function &Declared) {
  SmallVector<const DIType *> Types;
  const DISubprogram *Source = Declared.getSubprogram();
  if (Source && Source->getType()) {
    if (Call.hasStructRetAttr())
      Types.push_back(nullptr);
    for (const DIType *Type : drop_begin(Source->getType()->getTypeArray()))
      if (Type)
        Types.push_back(Type);
    if (Types.size() != Declared.arg_size())
      Types.clear();
  }
  Types.resize(Call.arg_size());
  return Types;
}

} // namespace

void BodylessFunction::emitWrites(Builder &B, CallInst &Call) {
  for (auto [Index, Type] : enumerate(argumentTypes(Call, Declared))) {
    Value *Argument = Call.getArgOperand(Index);
    if (!Argument->getType()->isPointerTy() || isa<ConstantPointerNull>(Argument) ||
        Call.paramHasAttr(Index, Attribute::StructRet))
      continue;
    if (Call.isByValArgument(Index)) {
      SmallVector<PointerMember> Members;
      findPointers(Type, 0, Members);
      for (auto [Offset, Pointee] : Members)
        writeTarget(B, B.CreateLoad(B.getPtrTy(), B.CreatePtrAdd(Argument, B.size(Offset))),
                    Pointee);
      continue;
    }
    Unqualified Pointee = pointeeOf(Type).value_or(Unqualified{});
    if (!Pointee.Type)
      refuseFunction(B, Argument);
    if (!Pointee.IsConst && !Call.onlyReadsMemory(Index))
      writeTarget(B, Argument, Pointee.Type);
  }
  if (!GlobalsWriter)
    defineGlobalsWriter();
  B.CreateCall(GlobalsWriter);
}

/// It has no checks to attribute, so unlike a model it is inlined only within the size budget.
void BodylessFunction::defineGlobalsWriter() {
  GlobalsWriter = createModel(*Declared.getParent(), "__vouch_globals_of." + Declared.getName(),
                              FunctionType::get(Type::getVoidTy(Declared.getContext()), false));
  GlobalsWriter->removeFnAttr(ModelAttribute);
  Builder B(&GlobalsWriter->front(), Options);
  B.SetInsertPoint(B.CreateRetVoid());
  for (GlobalVariable &Global : B.module().globals()) {
    // The C library's own variables, such as `stdin`, are not the user's to change.
    if (Global.hasLocalLinkage() || Global.isConstant() ||
        is_contained({"stdin", "stdout", "stderr"}, Global.getName()))
      continue;
    SmallVector<DIGlobalVariableExpression *, 1> Sources;
    Global.getDebugInfo(Sources);
    const DIType *Type = Sources.empty() ? nullptr : Sources.front()->getVariable()->getType();
    SmallVector<PointerMember> Members;
    findPointers(Type, 0, Members);
    if (Members.empty())
      havoc(B, &Global, B.size(B.layout().getTypeAllocSize(Global.getValueType())));
    else
      writeTarget(B, &Global, unqualify(Type).Type);
  }
}

void BodylessFunction::writeTarget(Builder &B, Value *Pointer, const DIType *Pointee) {
  if (isa_and_nonnull<DISubroutineType>(Pointee))
    refuseFunction(B, Pointer);
  else
    B.CreateCall(writerOf(Pointee), Pointer);
}

void BodylessFunction::havoc(Builder &B, Value *Pointer, Value *Size) {
  setLabel(*emitPrimitive(B, Primitive::Havoc, B.getVoidTy(), {Pointer, Size}), Declared.getName());
}

void BodylessFunction::refuseFunction(Builder &B, Value *Pointer) {
  if (Function *IsNoFunction = B.module().getFunction("__vouch_is_no_function"))
    B.check(B.CreateCall(IsNoFunction, Pointer), CheckKind::Unsupported,
            "handing a function pointer to '" + Declared.getName() + "', which has no body");
}

/// `void (ptr)`: overwrites the elements from the pointer to the end of its object, and what they
/// point to. An element is overwritten before its old pointers are followed, so cycles end.
Function *BodylessFunction::writerOf(const DIType *Element) {
  SmallVector<PointerMember> Members;
  findPointers(Element, 0, Members);
  if (Members.empty())
    Element = nullptr;
  if (Function *Known = Writers.lookup(Element))
    return Known;
  LLVMContext &Context = Declared.getContext();
  Function *Writer = createModel(
      *Declared.getParent(), "__vouch_writes_of." + Declared.getName(),
      FunctionType::get(Type::getVoidTy(Context), PointerType::getUnqual(Context), false));
  Writers[Element] = Writer;
  Builder B(&Writer->front(), Options);
  BasicBlock *Done = B.block(), *Rest = B.block(), *Head = B.block();
  Builder(Done, Options).CreateRetVoid();
  Value *Size = emitPrimitive(B, Primitive::Remaining, B.sizeType(), Writer->getArg(0));
  Value *IsWritable =
      emitPrimitive(B, Primitive::Writable, B.getInt1Ty(), {Writer->getArg(0), B.size(1)});
  B.CreateCondBr(IsWritable, Head, Done);

  B.SetInsertPoint(Head);
  PHINode *Offset = B.CreatePHI(B.sizeType(), 2);
  Offset->addIncoming(B.size(0), &Writer->front());
  Value *At = B.CreatePtrAdd(Writer->getArg(0), Offset);
  Value *Left = B.CreateSub(Size, Offset);
  if (Element) {
    BasicBlock *Body = B.block();
    Value *Stride = B.size(bytesOf(Element));
    B.CreateCondBr(B.CreateICmpUGE(Left, Stride), Body, Rest);
    B.SetInsertPoint(Body);
    if (Members.size() > MaxPointerMembers)
      B.unsupported("handing so many pointers to '" + Declared.getName() + "', which has no body");
    SmallVector<LoadInst *> Old;
    for (const PointerMember &Member : Members) {
      Old.push_back(B.CreateLoad(B.getPtrTy(), B.CreatePtrAdd(At, B.size(Member.Offset))));
      Old.back()->setNoSanitizeMetadata();
    }
    havoc(B, At, Stride);
    for (auto [Pointer, Member] : zip_equal(Old, Members))
      writeTarget(B, Pointer, Member.Pointee);
    Offset->addIncoming(B.CreateAdd(Offset, Stride), Body);
    B.CreateBr(Head);
  } else {
    B.CreateBr(Rest);
  }
  B.SetInsertPoint(Rest);
  havoc(B, At, Left);
  B.CreateBr(Done);
  return Writer;
}

} // namespace vouch::prepare
