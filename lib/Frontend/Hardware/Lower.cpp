#include "Lower.h"
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/NoFolder.h>

using namespace llvm;

namespace vouch::hardware {
namespace {

class Lowering {
public:
  Lowering(const Netlist &Circuit, StringRef Path, LLVMContext &Context)
      : Circuit(Circuit), Context(Context), Builder(Context) {
    Result.Module = std::make_unique<Module>(Path, Context);
    Start = Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                             Function::ExternalLinkage, StartFunction, *Result.Module);
  }

  Lowered run() {
    BasicBlock *Entry = BasicBlock::Create(Context, "reset", Start);
    BasicBlock *Loop = BasicBlock::Create(Context, "cycle", Start);
    Builder.SetInsertPoint(Entry);
    std::vector<Value *> Initial = emitInitialValues();
    Builder.CreateBr(Loop);

    Builder.SetInsertPoint(Loop);
    Values.assign(2 * Circuit.size(), nullptr);
    std::vector<PHINode *> Phis;
    for (auto [Each, First] : zip(Circuit.Registers, Initial)) {
      Phis.push_back(Builder.CreatePHI(First->getType(), 2, Each.Name));
      Phis.back()->addIncoming(First, Entry);
      slot(Each.Value) = Phis.back();
      Result.Variables[Phis.back()->getName()] = Each.Value;
    }
    for (auto [Index, Each] : enumerate(Circuit.Inputs)) {
      slot(Each.Value) = emitNondet(Each.Value, Each.Name, Index);
      Result.Variables[slot(Each.Value)->getName()] = Each.Value;
    }
    emitLogic();
    for (auto [Each, Phi] : zip(Circuit.Registers, Phis))
      Phi->addIncoming(valueOf(Each.Next), Loop);
    for (Signal Constraint : Circuit.Constraints)
      emitPrimitive(Builder, Primitive::Assume, Builder.getVoidTy(), {valueOf(Constraint)});
    emitProperties();
    Builder.CreateBr(Loop);
    nameWires();
    return std::move(Result);
  }

private:
  Value *&slot(Signal S) { return Values[2 * size_t{S.node()} + S.isInverted()]; }

  Type *typeOf(Shape Of) {
    Type *Word = Builder.getIntNTy(Of.Width);
    if (!Of.isArray())
      return Word;
    return TargetExtType::get(Context, "vouch.array", {Builder.getIntNTy(Of.IndexWidth), Word});
  }

  Value *valueOf(Signal S) {
    Value *&Known = slot(S);
    if (Known)
      return Known;
    if (Value *Opposite = slot(~S); Opposite && !isa<Constant>(Opposite))
      return Known = Builder.CreateNot(Opposite);
    // In the entry block a register may be a constant too. Any other operand precedes its use.
    std::optional<APInt> Fixed = Circuit.constantOf(S);
    return Known = Builder.getInt(Fixed ? *Fixed : ~cast<ConstantInt>(slot(~S))->getValue());
  }

  Value *emitNondet(Signal For, const Twine &Name, size_t Site) {
    CallInst *Call = emitPrimitive(Builder, Primitive::Nondet, typeOf(Circuit.shapeOf(For)));
    Call->setName(Name);
    setLabel(*Call, Name.str());
    Result.Sites[Call] = Site;
    return Call;
  }

  std::vector<Value *> emitInitialValues() {
    Values.assign(2 * Circuit.size(), nullptr);
    std::optional<std::vector<NodeId>> Order = Circuit.initialOrder();
    for (NodeId Id : *Order) {
      const Node &Of = Circuit[Id];
      if (Of.Kind != Gate::State) {
        emitNode(Id);
        continue;
      }
      const Register &Each = Circuit.Registers[Of.Parameter];
      size_t Site = Circuit.Inputs.size() + Of.Parameter;
      slot(Each.Value) = Each.startsArbitrary() ? emitNondet(Each.Value, Each.Name + ".init", Site)
                                                : valueOf(Each.Initial);
    }
    std::vector<Value *> Initial;
    for (const Register &Each : Circuit.Registers)
      Initial.push_back(slot(Each.Value));
    return Initial;
  }

  /// Leaves out the gates that feed no register, output, constraint or property.
  void emitLogic() {
    std::vector<Signal> Roots = Circuit.conditions();
    for (const Register &Each : Circuit.Registers)
      Roots.push_back(Each.Next);

    for (const Wire &Each : Circuit.Wires)
      if (Each.Kind == Wire::Role::Output)
        Roots.push_back(Each.Value);
    BitVector Needed(Circuit.size());
    for (Signal Root : Roots)
      Needed.set(Root.node());
    for (NodeId Id = Circuit.size(); Id-- > 0;)
      for (Signal Operand : Circuit[Id].Operands)
        if (Operand && Needed.test(Id))
          Needed.set(Operand.node());
    for (NodeId Id : Needed.set_bits())
      emitNode(Id);
  }

  void emitNode(NodeId Id) {
    const Node &Of = Circuit[Id];
    if (!Of.Operands[0])
      return;
    SmallVector<Value *, 3> Operands;
    for (Signal Operand : Of.Operands)
      if (Operand)
        Operands.push_back(valueOf(Operand));
    slot(Signal::of(Id)) = emitGate(Of, Operands);
  }

  Value *emitOverflow(Intrinsic::ID Which, Value *A, Value *B) {
    return Builder.CreateExtractValue(Builder.CreateIntrinsic(Which, {A->getType()}, {A, B}), 1);
  }

  Value *emitGate(const Node &Of, ArrayRef<Value *> Operands) {
    Value *A = Operands.front(), *B = Operands.back();
    switch (Of.Kind) {
    case Gate::And:
      return Builder.CreateBinOp(Instruction::And, A, B);
    case Gate::Or:
      return Builder.CreateBinOp(Instruction::Or, A, B);
    case Gate::Xor:
      return Builder.CreateXor(A, B);
    case Gate::Add:
      return Builder.CreateAdd(A, B);
    case Gate::Sub:
      return Builder.CreateSub(A, B);
    case Gate::Mul:
      return Builder.CreateMul(A, B);
    case Gate::UDiv:
      return Builder.CreateUDiv(A, B);
    case Gate::URem:
      return Builder.CreateURem(A, B);
    case Gate::SDiv:
      return Builder.CreateSDiv(A, B);
    case Gate::SRem:
      return Builder.CreateSRem(A, B);
    case Gate::Shl:
      return Builder.CreateShl(A, B);
    case Gate::LShr:
      return Builder.CreateLShr(A, B);
    case Gate::AShr:
      return Builder.CreateAShr(A, B);
    case Gate::Equal:
      if (A->getType()->isIntegerTy())
        return Builder.CreateICmpEQ(A, B);
      return emitPrimitive(Builder, Primitive::Same, Builder.getInt1Ty(), Operands);
    case Gate::Ult:
      return Builder.CreateICmpULT(A, B);
    case Gate::Slt:
      return Builder.CreateICmpSLT(A, B);
    case Gate::SAddOverflows:
      return emitOverflow(Intrinsic::sadd_with_overflow, A, B);
    case Gate::SSubOverflows:
      return emitOverflow(Intrinsic::ssub_with_overflow, A, B);
    case Gate::SMulOverflows:
      return emitOverflow(Intrinsic::smul_with_overflow, A, B);
    case Gate::UMulOverflows:
      return emitOverflow(Intrinsic::umul_with_overflow, A, B);
    case Gate::Concat: {
      Type *Word = typeOf(Of.Type);
      Value *High = Builder.CreateShl(Builder.CreateZExt(A, Word), Circuit.widthOf(Of.Operands[1]));
      return Builder.CreateOr(High, Builder.CreateZExt(B, Word));
    }
    case Gate::Slice:
      return Builder.CreateTrunc(Of.Parameter ? Builder.CreateLShr(A, Of.Parameter) : A,
                                 typeOf(Of.Type));
    case Gate::ZeroExtend:
      return Builder.CreateZExt(A, typeOf(Of.Type));
    case Gate::SignExtend:
      return Builder.CreateSExt(A, typeOf(Of.Type));
    case Gate::Ite:
      return Builder.CreateSelect(A, Operands[1], Operands[2]);
    case Gate::Read:
      return emitPrimitive(Builder, Primitive::Read, typeOf(Of.Type), Operands);
    case Gate::Write:
      return emitPrimitive(Builder, Primitive::Write, typeOf(Of.Type), Operands);
    case Gate::Fill:
      return emitPrimitive(Builder, Primitive::Fill, typeOf(Of.Type), Operands);
    case Gate::Constant:
    case Gate::Input:
    case Gate::State:
      break;
    }
    llvm_unreachable("the gate has no operands");
  }

  /// In the debug information each property is a function of its own, inlined into the loop.
  void emitProperties() {
    Module &M = *Result.Module;
    M.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
    DIBuilder Debug(M);
    Debug.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C),
                            Debug.createFile(M.getName(), ""), "vouch", false, "", 0);
    DISubroutineType *Signature = Debug.createSubroutineType(Debug.getOrCreateTypeArray({}));
    auto ScopeOf = [&](StringRef Name, StringRef Path, unsigned Line) {
      DIFile *File = Debug.createFile(Path, "");
      return Debug.createFunction(File, Name, "", File, Line, Signature, Line, DINode::FlagZero,
                                  DISubprogram::SPFlagDefinition);
    };
    Start->setSubprogram(ScopeOf(StartFunction, M.getName(), 0));
    DILocation *Loop = DILocation::get(Context, 0, 0, Start->getSubprogram());

    for (const Property &Each : Circuit.Properties) {
      const auto &[File, Line, Column] = Each.Position;
      DILocation *Where =
          DILocation::get(Context, Line, Column, ScopeOf(Each.Name, File, Line), Loop);
      auto Emit = [&](Primitive Which, Signal Operand) {
        CallInst *Call = emitPrimitive(Builder, Which, Builder.getVoidTy(), {valueOf(Operand)});
        Call->setDebugLoc(Where);
        setCheck(*Call, Each.Kind, Each.Message);
      };
      if (Each.Kind != CheckKind::Liveness) {
        Emit(Primitive::Monitor, ~Each.Conditions.front());
        continue;
      }
      for (Signal Condition : concat<const Signal>(Each.Conditions, Circuit.Fairness))
        Emit(Primitive::Recur, Condition);
      if (Each.Conditions.empty() && Circuit.Fairness.empty())
        Emit(Primitive::Recur, Signal::boolean(true));
    }
    Debug.finalize();
  }

  void nameWires() {
    for (const Wire &Each : Circuit.Wires)
      if (auto *Computed = dyn_cast_or_null<Instruction>(slot(Each.Value));
          Computed && !Computed->hasName())
        Computed->setName(Each.Name);
  }

  const Netlist &Circuit;
  LLVMContext &Context;
  /// LLVM's folder would turn a division by zero or a long shift into poison.
  IRBuilder<NoFolder> Builder;
  Lowered Result;
  Function *Start;
  /// For each node of the current block, its value and then its complement.
  std::vector<Value *> Values;
};

} // namespace

Lowered lower(const Netlist &Circuit, StringRef Path, LLVMContext &Context) {
  return Lowering(Circuit, Path, Context).run();
}

} // namespace vouch::hardware
