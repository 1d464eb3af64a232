// Replaces each vector by the integer that has its bytes.
//
// Most vectors come from the ABI, which passes two floats as `<2 x float>`. LLVM's scalarizer
// first reduces real vector arithmetic to moving elements in and out.
#include "Rewrite.h"
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

bool hasVector(Type *T) { return T->isVectorTy() || any_of(T->subtypes(), hasVector); }

bool usesVector(const Instruction &I) {
  return hasVector(I.getType()) ||
         any_of(I.operands(), [](const Value *V) { return hasVector(V->getType()); });
}

class VectorLowering {
public:
  VectorLowering(Module &M, const PrepareOptions &Options)
      : M(M), Layout(M.getDataLayout()), Options(Options) {}

  void run() {
    for (GlobalVariable &Global : M.globals())
      if (Global.hasInitializer() && hasVector(Global.getValueType()))
        flattenInitialiser(Global);
    for (Function &F : make_early_inc_range(M)) {
      if (any_of(instructions(F), usesVector)) {
        scalarize(F);
        lowerBody(F);
      }
      if (!F.isIntrinsic() && hasVector(F.getFunctionType()))
        lowerSignature(F);
    }
  }

private:
  Type *lowered(Type *T) const {
    if (!hasVector(T))
      return T;
    if (T->isVectorTy())
      return IntegerType::get(T->getContext(), Layout.getTypeSizeInBits(T));
    SmallVector<Type *> Parts(map_range(T->subtypes(), [&](Type *P) { return lowered(P); }));
    if (auto *Signature = dyn_cast<FunctionType>(T))
      return FunctionType::get(Parts.front(), ArrayRef(Parts).drop_front(), Signature->isVarArg());
    if (T->isArrayTy())
      return ArrayType::get(Parts.front(), T->getArrayNumElements());
    return StructType::get(T->getContext(), Parts);
  }

  void flattenInitialiser(GlobalVariable &Global) const {
    Type *Byte = Type::getInt8Ty(M.getContext());
    SmallVector<Constant *> Bytes;
    for (uint64_t I = 0; I < Layout.getTypeAllocSize(Global.getValueType()); ++I)
      Bytes.push_back(ConstantFoldLoadFromConst(Global.getInitializer(), Byte,
                                                APInt(Layout.getPointerSizeInBits(), I), Layout));
    if (!is_contained(Bytes, nullptr))
      Global.replaceInitializer(ConstantArray::get(ArrayType::get(Byte, Bytes.size()), Bytes));
  }

  static void scalarize(Function &F) {
    FunctionAnalysisManager Analyses;
    Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    Analyses.registerPass([] { return DominatorTreeAnalysis(); });
    Analyses.registerPass([] { return TargetIRAnalysis(); });
    ScalarizerPass().run(F, Analyses);
  }

  /// Types change in place, so elements are moved by code that already has the new types, and the
  /// old types are read before any of them changes.
  void lowerBody(Function &F) {
    std::vector<Instruction *> Users = collect<Instruction>(F);
    erase_if(Users, [](Instruction *I) { return !usesVector(*I); });
    for (Argument &Parameter : F.args())
      Parameter.mutateType(lowered(Parameter.getType()));
    for (Instruction *I : Users) {
      I->mutateType(lowered(I->getType()));
      for (Use &Operand : I->operands())
        if (auto *C = dyn_cast<Constant>(Operand); C && hasVector(C->getType()))
          Operand.set(lowerConstant(C));
    }
    for (Instruction *I : Users) {
      auto *Call = dyn_cast<CallInst>(I);
      if (isa<InsertElementInst, ExtractElementInst>(I))
        lowerElementAccess(*I);
      else if (Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm())
        Call->mutateFunctionType(cast<FunctionType>(lowered(Call->getFunctionType())));
      else if (!isa<LoadInst, StoreInst, ReturnInst, PHINode, BitCastInst, FreezeInst,
                    ExtractValueInst, InsertValueInst>(I))
        replaceUnsupported(*I, "an operation on vectors", Options);
    }
  }

  Constant *lowerConstant(Constant *C) const {
    Type *T = lowered(C->getType());
    if (auto *Struct = dyn_cast<ConstantStruct>(C)) {
      SmallVector<Constant *> Parts;
      for (Value *Part : Struct->operands())
        Parts.push_back(lowerConstant(cast<Constant>(Part)));
      return ConstantStruct::get(cast<StructType>(T), Parts);
    }
    Constant *Bits = isa<UndefValue>(C) ? nullptr : ConstantFoldLoadFromConst(C, T, Layout);
    return Bits ? Bits : Constant::getNullValue(T);
  }

  void lowerElementAccess(Instruction &I) const {
    Builder B(&I, Options);
    bool IsInsert = isa<InsertElementInst>(I);
    Value *Whole = I.getOperand(0);
    Type *Element = IsInsert ? I.getOperand(1)->getType() : I.getType();
    Type *T = Whole->getType();
    unsigned Width = Layout.getTypeSizeInBits(Element);
    Value *Shift = B.CreateMul(B.CreateZExtOrTrunc(I.getOperand(IsInsert ? 2 : 1), T),
                               ConstantInt::get(T, Width));
    if (!IsInsert)
      return replace(
          I, B.CreateBitOrPointerCast(B.CreateTrunc(B.CreateLShr(Whole, Shift), B.getIntNTy(Width)),
                                      Element));
    Value *Mask = B.getInt(APInt::getLowBitsSet(T->getIntegerBitWidth(), Width));
    Value *Bits = B.CreateZExt(B.CreateBitOrPointerCast(I.getOperand(1), B.getIntNTy(Width)), T);
    Value *Others = B.CreateAnd(Whole, B.CreateNot(B.CreateShl(Mask, Shift)));
    replace(I, B.CreateOr(Others, B.CreateShl(Bits, Shift)));
  }

  void lowerSignature(Function &F) const {
    Function *New = retype(F, cast<FunctionType>(lowered(F.getFunctionType())));
    for (auto [Old, Replacement] : zip_equal(F.args(), New->args())) {
      Old.mutateType(Replacement.getType());
      Old.replaceAllUsesWith(&Replacement);
    }
    F.eraseFromParent();
  }

  Module &M;
  const DataLayout &Layout;
  const PrepareOptions &Options;
};

} // namespace

void lowerVectors(Module &M, const PrepareOptions &Options) { VectorLowering(M, Options).run(); }

} // namespace vouch::prepare
