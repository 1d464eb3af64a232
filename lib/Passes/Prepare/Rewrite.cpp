#include "Rewrite.h"

using namespace llvm;

namespace vouch::prepare {

void Builder::check(Value *Holds, CheckKind Kind, const Twine &Message) {
  if (Options.enabled(Kind) && Holds != getTrue())
    setCheck(*emitPrimitive(*this, Primitive::Check, getVoidTy(), Holds), Kind, Message.str());
}

void Builder::unsupported(const Twine &Message) {
  check(getFalse(), CheckKind::Unsupported, Message);
}

void Builder::checkLeaks(bool FramesAreLive) {
  if (!Options.enabled(CheckKind::Leak))
    return;
  if (!tracksPointers(Options)) {
    check(CreateNot(emitPrimitive(*this, Primitive::Allocated, getInt1Ty())), CheckKind::Leak,
          "memory is still allocated when the program ends");
    return;
  }
  Value *Lost = emitPrimitive(*this, Primitive::Lost, getInt1Ty(), getInt1(FramesAreLive));
  check(CreateNot(Lost), CheckKind::Leak, "allocated memory is no longer reachable");
}

void Builder::assume(Value *Holds) {
  if (Holds != getTrue())
    emitPrimitive(*this, Primitive::Assume, getVoidTy(), Holds);
}

void Builder::release(Value *Pointer) {
  emitPrimitive(*this, Primitive::Release, getVoidTy(), Pointer);
}

CallInst *Builder::stack(Value *Size, Align Alignment) {
  CallInst *Object = emitPrimitive(*this, Primitive::Stack, getPtrTy(), {Size, getFalse()});
  Object->addRetAttr(Attribute::getWithAlignment(Context, Alignment));
  return Object;
}

Value *Builder::arbitrary(Type *T, StringRef Label) {
  if (T->isVoidTy())
    return nullptr;
  if (T->isAggregateType()) {
    Value *Whole = Constant::getNullValue(T);
    for (unsigned I = 0; Type *Part = ExtractValueInst::getIndexedType(T, I); ++I)
      Whole = CreateInsertValue(Whole, arbitrary(Part, Label), I);
    return Whole;
  }
  CallInst *Call = emitPrimitive(*this, Primitive::Nondet, T);
  if (!Label.empty())
    setLabel(*Call, Label);
  return Call;
}

AllocaInst *Builder::variable(Type *T) {
  return new AllocaInst(T, 0, "", GetInsertBlock()->getParent()->getEntryBlock().begin());
}

bool isConvertible(Type *From, Type *To) {
  return From == To || (From->isIntOrPtrTy() && To->isIntOrPtrTy());
}

Value *Builder::convert(Value *V, Type *T) {
  if (!isConvertible(V->getType(), T))
    return nullptr;
  if (V->getType() == T)
    return V;
  if (V->getType()->isPointerTy())
    return CreateZExtOrTrunc(CreatePtrToInt(V, sizeType()), T);
  if (T->isPointerTy())
    return CreateIntToPtr(CreateZExtOrTrunc(V, sizeType()), T);
  return CreateZExtOrTrunc(V, T);
}

BasicBlock *Builder::block() {
  BasicBlock *Current = GetInsertBlock();
  return BasicBlock::Create(Context, "", Current->getParent(), Current->getNextNode());
}

void replace(Instruction &I, Value *With) {
  if (!I.getType()->isVoidTy())
    I.replaceAllUsesWith(With ? With : Constant::getNullValue(I.getType()));
  I.eraseFromParent();
}

void replaceUnsupported(Instruction &I, const Twine &Message, const PrepareOptions &Options) {
  Builder(&I, Options).unsupported(Message);
  replace(I, nullptr);
}

BasicBlock *splitBefore(Instruction &I) {
  // The debug records before an instruction describe the code that precedes it.
  Instruction *Keeper = new FreezeInst(ConstantInt::getTrue(I.getContext()), "", I.getIterator());
  BasicBlock *Tail = I.getParent();
  BasicBlock *Head = BasicBlock::Create(I.getContext(), "", Tail->getParent(), Tail);
  Head->splice(Head->end(), Tail, Tail->begin(), I.getIterator());
  Keeper->eraseFromParent();
  Tail->replaceUsesWithIf(Head, [](Use &U) { return isa<Instruction>(U.getUser()); });
  if (BlockAddress *Address = BlockAddress::lookup(Tail)) {
    Address->replaceAllUsesWith(BlockAddress::get(Head));
    Address->destroyConstant();
  }
  return Head;
}

Function *retype(Function &F, FunctionType *Type) {
  Function *New = Function::Create(Type, F.getLinkage());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->takeName(&F);
  New->setAttributes(F.getAttributes());
  New->copyMetadata(&F, 0);
  New->splice(New->end(), &F);
  F.replaceAllUsesWith(New);
  return New;
}

Function *createModel(Module &M, const Twine &Name, FunctionType *Type) {
  Function *F = Function::Create(Type, GlobalValue::InternalLinkage, Name, M);
  F->addFnAttr(ModelAttribute);
  BasicBlock::Create(M.getContext(), "", F);
  return F;
}

bool isModel(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return F.hasFnAttribute(ModelAttribute) || (Source && isModelFile(Source->getFilename()));
}

std::vector<Function *> definitions(Module &M) {
  std::vector<Function *> Found;
  for (Function &F : M)
    if (!F.isDeclaration())
      Found.push_back(&F);
  return Found;
}

} // namespace vouch::prepare
