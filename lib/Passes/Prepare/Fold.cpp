#include "Fold.h"
#include <llvm/Analysis/ConstantFolding.h>

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace vouch::prepare {
namespace {

/// LLVM folds an undefined operation to poison, and its NaNs need not be the target's.
bool isDefinite(const Constant *C) {
  if (const auto *Float = dyn_cast<ConstantFP>(C))
    return !Float->isNaN();
  if (isa<ConstantStruct>(C))
    return all_of(C->operands(), [](const Value *V) { return isDefinite(cast<Constant>(V)); });
  if (const auto *Element = dyn_cast<GEPOperator>(C))
    return isDefinite(cast<Constant>(Element->getPointerOperand()));
  return isa<ConstantInt, ConstantPointerNull, ConstantAggregateZero, GlobalValue>(C);
}

struct Address {
  Value *Base;
  APInt Offset;
};

Address addressOf(Value *Pointer, const DataLayout &Layout) {
  APInt Offset(Layout.getPointerSizeInBits(), 0);
  for (; auto *Element = dyn_cast<GEPOperator>(Pointer); Pointer = Element->getPointerOperand()) {
    APInt Step(Offset.getBitWidth(), 0);
    if (!Element->accumulateConstantOffset(Layout, Step))
      break;
    Offset += Step;
  }
  return {Pointer, Offset};
}

bool liesWithin(const GlobalVariable &Global, const APInt &Offset, uint64_t Size) {
  uint64_t Whole = Global.getDataLayout().getTypeAllocSize(Global.getValueType());
  return Size <= Whole && Offset.ule(Whole - Size);
}

bool isObject(const Value *V) {
  const auto *Call = dyn_cast<Instruction>(V);
  return isa<GlobalObject>(V) ||
         (Call && is_contained({Primitive::Heap, Primitive::Stack}, primitiveOf(*Call)));
}

Value *foldPointerComparison(ICmpInst &Compare, const DataLayout &Layout) {
  Address Left = addressOf(Compare.getOperand(0), Layout);
  Address Right = addressOf(Compare.getOperand(1), Layout);
  auto IsStart = [](const Address &A) {
    return A.Offset.isZero() && (isObject(A.Base) || isa<ConstantPointerNull>(A.Base));
  };
  bool AreEqual = Left.Base == Right.Base && Left.Offset == Right.Offset;
  if (!Compare.isEquality() || !(Left.Base == Right.Base || (IsStart(Left) && IsStart(Right))))
    return nullptr;
  // An object may get the address of a dead one.
  if (Left.Base != Right.Base && isa<Instruction>(Left.Base) && isa<Instruction>(Right.Base))
    return nullptr;
  return ConstantInt::getBool(Compare.getType(), AreEqual == Compare.isTrueWhenEqual());
}

Value *foldLoad(LoadInst &Load, const DataLayout &Layout) {
  auto [Base, Offset] = addressOf(Load.getPointerOperand(), Layout);
  auto *Global = dyn_cast<GlobalVariable>(Base);
  if (!Global || !Global->isConstant() || !Global->hasInitializer() ||
      !liesWithin(*Global, Offset, Layout.getTypeStoreSize(Load.getType())))
    return nullptr;
  Constant *Loaded =
      ConstantFoldLoadFromConst(Global->getInitializer(), Load.getType(), Offset, Layout);
  return Loaded && isDefinite(Loaded) ? Loaded : nullptr;
}

Value *foldQuery(CallInst &Call, const DataLayout &Layout) {
  Primitive Which = primitiveOf(Call);
  if (Which != Primitive::Readable && Which != Primitive::Writable)
    return nullptr;
  auto [Base, Offset] = addressOf(Call.getArgOperand(0), Layout);
  const auto *Global = dyn_cast<GlobalVariable>(Base);
  const auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  // A query that fails stays, so that a report can say what is wrong with the pointer.
  bool Holds = Global && Size && liesWithin(*Global, Offset, Size->getZExtValue()) &&
               (Which == Primitive::Readable || !Global->isConstant());
  return Holds ? ConstantInt::getTrue(Call.getType()) : nullptr;
}

Value *foldPhi(PHINode &Phi) {
  Value *Only = nullptr;
  for (Value *Incoming : Phi.incoming_values()) {
    if (Incoming == &Phi || Incoming == Only)
      continue;
    if (Only)
      return nullptr;
    Only = Incoming;
  }
  return Only;
}

Value *foldIdentity(Instruction &I) {
  Value *X, *Y;
  if (auto *Operation = dyn_cast<BinaryOperator>(&I); Operation && I.getType()->isIntegerTy()) {
    unsigned Opcode = I.getOpcode();
    for (unsigned Side = !Operation->isCommutative(); Side < 2; ++Side) {
      if (!isa<ConstantInt>(I.getOperand(Side)))
        continue;
      if (I.getOperand(Side) == ConstantExpr::getBinOpIdentity(Opcode, I.getType(), true))
        return I.getOperand(1 - Side);
      if (I.getOperand(Side) == ConstantExpr::getBinOpAbsorber(Opcode, I.getType()))
        return I.getOperand(Side);
    }
    return match(&I, m_Not(m_Not(m_Value(X)))) ? X : nullptr;
  }
  if (match(&I, m_Select(m_One(), m_Value(X), m_Value(Y))) ||
      match(&I, m_Select(m_Zero(), m_Value(Y), m_Value(X))) ||
      match(&I, m_Select(m_Value(), m_Value(X), m_Deferred(X))))
    return X;
  if ((match(&I, m_Trunc(m_ZExtOrSExt(m_Value(X)))) ||
       match(&I, m_SpecificICmp(ICmpInst::ICMP_NE, m_ZExtOrSExt(m_Value(X)), m_Zero()))) &&
      X->getType() == I.getType())
    return X;
  if (auto *Element = dyn_cast<GetElementPtrInst>(&I); Element && Element->hasAllZeroIndices())
    return Element->getPointerOperand();
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I); Extract && Extract->getNumIndices() == 1)
    for (X = I.getOperand(0); auto *Insert = dyn_cast<InsertValueInst>(X);
         X = Insert->getOperand(0))
      if (Insert->getIndices().front() == Extract->getIndices().front())
        return Insert->getNumIndices() == 1 ? Insert->getInsertedValueOperand() : nullptr;
  return nullptr;
}

Value *foldConstants(Instruction &I, const DataLayout &Layout) {
  SmallVector<Constant *, 4> Operands;
  for (Value *Operand : I.operands()) {
    auto *C = dyn_cast<Constant>(Operand);
    if (!C)
      return nullptr;
    Operands.push_back(C);
  }
  Constant *Result;
  if (auto *Element = dyn_cast<GetElementPtrInst>(&I))
    Result = ConstantExpr::getGetElementPtr(Element->getSourceElementType(), Operands.front(),
                                            ArrayRef(Operands).drop_front());
  else
    Result = ConstantFoldInstOperands(&I, Operands, Layout, nullptr, false);
  return Result && isDefinite(Result) ? Result : nullptr;
}

} // namespace

Value *fold(Instruction &I, const DataLayout &Layout) {
  if (I.getType()->isVoidTy() || isa<AllocaInst>(I))
    return nullptr;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return foldPhi(*Phi);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return foldLoad(*Load, Layout);
  if (auto *Call = dyn_cast<CallInst>(&I); Call && !isa<WithOverflowInst>(Call))
    return foldQuery(*Call, Layout);
  if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPointerTy())
    return foldPointerComparison(cast<ICmpInst>(I), Layout);
  if (Value *Same = foldIdentity(I))
    return Same;
  return foldConstants(I, Layout);
}

bool hasNoEffect(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || Call->arg_size() != 1 || !isa<Constant>(Call->getArgOperand(0)))
    return false;
  Primitive Which = primitiveOf(I);
  return Which == Primitive::Release ||
         ((Which == Primitive::Check || Which == Primitive::Assume) && !alwaysStops(I));
}

bool alwaysStops(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->arg_size() == 1 && match(Call->getArgOperand(0), m_ZeroInt()) &&
         is_contained({Primitive::Check, Primitive::Assume}, primitiveOf(I));
}

Value *conditionOf(Instruction &Terminator) {
  if (auto *Choice = dyn_cast<SwitchInst>(&Terminator))
    return Choice->getCondition();
  auto *Branch = dyn_cast<BranchInst>(&Terminator);
  return Branch && Branch->isConditional() ? Branch->getCondition() : nullptr;
}

BasicBlock *successorFor(Instruction &Terminator, Value *Condition) {
  auto *Known = dyn_cast_or_null<ConstantInt>(Condition);
  if (!Known)
    return nullptr;
  if (auto *Choice = dyn_cast<SwitchInst>(&Terminator))
    return Choice->findCaseValue(Known)->getCaseSuccessor();
  return Terminator.getSuccessor(Known->isZero());
}

} // namespace vouch::prepare
