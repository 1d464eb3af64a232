// Removes whatever lets LLVM, or a reader of the IR, treat an operation as undefined: flags,
// attributes, metadata, `undef`, `poison` and `freeze`. Also splits accesses to whole structs and
// turns constant expressions, other than addresses, into instructions.
#include "Rewrite.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

bool isAddress(const Constant *C) {
  if (const auto *Element = dyn_cast<GEPOperator>(C))
    return Element->hasAllConstantIndices() && isAddress(cast<Constant>(Element->getOperand(0)));
  return isa<GlobalValue, ConstantPointerNull>(C);
}

bool isPlain(const Constant *C) {
  if (isa<ConstantAggregate>(C))
    return all_of(C->operands(), [](const Value *V) { return isPlain(cast<Constant>(V)); });
  return isa<ConstantExpr>(C) ? isAddress(C) : !isa<UndefValue>(C);
}

void expandOperands(Instruction &I, const PrepareOptions &Options);

Value *expand(Constant *C, Instruction &Before, const PrepareOptions &Options) {
  if (isPlain(C))
    return C;
  Builder B(&Before, Options);
  if (isa<UndefValue>(C))
    return B.arbitrary(C->getType(), "undefined value");
  if (auto *Expression = dyn_cast<ConstantExpr>(C)) {
    Instruction *Step = B.Insert(Expression->getAsInstruction());
    Step->dropPoisonGeneratingFlags();
    expandOperands(*Step, Options);
    return Step;
  }
  Value *Whole = Constant::getNullValue(C->getType());
  for (Use &Part : C->operands())
    Whole = B.CreateInsertValue(Whole, expand(cast<Constant>(Part), Before, Options),
                                Part.getOperandNo());
  return Whole;
}

void expandOperands(Instruction &I, const PrepareOptions &Options) {
  for (Use &Operand : I.operands()) {
    auto *C = dyn_cast<Constant>(Operand);
    if (!C || isPlain(C))
      continue;
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      BasicBlock *From = Phi->getIncomingBlock(Operand);
      Phi->setIncomingValueForBlock(From, expand(C, *From->getTerminator(), Options));
    } else if (isa<InsertValueInst>(I) && Operand.getOperandNo() == 0 && isa<PoisonValue>(C)) {
      Operand.set(Constant::getNullValue(C->getType()));
    } else {
      Operand.set(expand(C, I, Options));
    }
  }
}

Value *loadParts(Builder &B, Type *T, Value *Pointer) {
  if (!T->isAggregateType())
    return B.CreateLoad(T, Pointer);
  Value *Whole = Constant::getNullValue(T);
  for (unsigned I = 0; Type *Part = ExtractValueInst::getIndexedType(T, I); ++I)
    Whole =
        B.CreateInsertValue(Whole, loadParts(B, Part, B.CreateConstGEP2_32(T, Pointer, 0, I)), I);
  return Whole;
}

void storeParts(Builder &B, Value *Whole, Value *Pointer) {
  Type *T = Whole->getType();
  if (!T->isAggregateType())
    B.CreateStore(Whole, Pointer);
  for (unsigned I = 0; ExtractValueInst::getIndexedType(T, I); ++I) {
    Value *Part = B.CreateExtractValue(Whole, I);
    storeParts(B, Part, B.CreateConstGEP2_32(T, Pointer, 0, I));
  }
}

void makeInstructionTotal(Instruction &I, const PrepareOptions &Options) {
  I.dropPoisonGeneratingFlags();
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(FastMathFlags());
  expandOperands(I, Options);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    Call->setTailCallKind(CallInst::TCK_None);
    if (primitiveOf(*Call) != Primitive::None) {
      MaybeAlign Alignment = Call->getRetAlign();
      Call->setAttributes({});
      if (Alignment)
        Call->addRetAttr(Attribute::getWithAlignment(I.getContext(), *Alignment));
      return;
    }
    Call->setAttributes({});
  }
  if (I.hasMetadataOtherThanDebugLoc())
    I.eraseMetadataIf([](unsigned Kind, MDNode *) { return Kind != LLVMContext::MD_dbg; });
  if (isa<FreezeInst>(I) || (isa<BitCastInst>(I) && I.getType() == I.getOperand(0)->getType()))
    return replace(I, I.getOperand(0));
  if (!isa<LoadInst, StoreInst>(I) || !getLoadStoreType(&I)->isAggregateType())
    return;
  Builder B(&I, Options);
  if (isa<LoadInst>(I))
    return replace(I, loadParts(B, I.getType(), I.getOperand(0)));
  storeParts(B, I.getOperand(0), I.getOperand(1));
  I.eraseFromParent();
}

} // namespace

void makeTotal(Module &M, const PrepareOptions &Options) {
  for (Instruction *I : collect<Instruction>(M))
    makeInstructionTotal(*I, Options);
  for (Function &F : M) {
    if (F.isIntrinsic())
      continue;
    Attribute Model = F.getFnAttribute(ModelAttribute);
    F.setAttributes({});
    if (Model.isValid())
      F.addFnAttr(Model);
  }
  for (GlobalVariable &Global : M.globals()) {
    Global.setThreadLocal(false);
    if (Global.hasCommonLinkage())
      Global.setLinkage(GlobalValue::ExternalLinkage);
  }
}

} // namespace vouch::prepare
