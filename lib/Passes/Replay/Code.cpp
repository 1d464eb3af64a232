#include "Code.h"
#include "Arithmetic.h"
#include "vouch/Passes/BuildCfa.h"
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace vouch::replay {

static unsigned scalarCount(Type *T) {
  if (!T->isAggregateType())
    return T->isVoidTy() ? 0 : 1;
  unsigned Count = 0;
  for (Type *Part : T->subtypes())
    Count += scalarCount(Part);
  return T->isArrayTy() ? Count * T->getArrayNumElements() : Count;
}

/// The number of scalars in \p T before the member at \p Indices.
static unsigned scalarsBefore(Type *T, ArrayRef<unsigned> Indices) {
  unsigned Count = 0;
  for (unsigned Index : Indices) {
    for (unsigned Earlier = 0; Earlier < Index; ++Earlier)
      Count += scalarCount(ExtractValueInst::getIndexedType(T, Earlier));
    T = ExtractValueInst::getIndexedType(T, Index);
  }
  return Count;
}

class Code::Decoder {
public:
  Decoder(Code &Owner, Routine &Result) : Owner(Owner), Result(Result) {}

  void decode(const Function &F) {
    for (const Argument &Parameter : F.args())
      slotsOf(&Parameter);
    DenseMap<const BasicBlock *, uint32_t> Starts;
    for (const BasicBlock &Block : F) {
      Starts[&Block] = Result.Operations.size();
      for (const Instruction &I : Block) {
        for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
          decode(Record);
        if (!isa<PHINode, ExtractValueInst, InsertValueInst>(I))
          decode(I);
      }
    }
    for (Operation &Each : Result.Operations)
      for (auto [Index, Edge] : enumerate(Each.Jumps))
        Edge.Target = Starts[Each.instruction().getSuccessor(Index)];
  }

private:
  Slots slotsOf(const Value *Given) {
    if (const auto *Fixed = dyn_cast<Constant>(Given))
      return Owner.slotsOf(*Fixed);
    if (auto Known = Assigned.find(Given); Known != Assigned.end())
      return Known->second;
    Slots Parts = assignSlots(Given);
    return Assigned[Given] = Parts;
  }

  /// Taking a struct apart or putting it together only gives its slots new names.
  Slots assignSlots(const Value *Given) {
    unsigned Count = scalarCount(Given->getType());
    if (const auto *Extract = dyn_cast<ExtractValueInst>(Given)) {
      const Value *Whole = Extract->getAggregateOperand();
      return Slots(ArrayRef<Slot>(slotsOf(Whole))
                       .slice(scalarsBefore(Whole->getType(), Extract->getIndices()), Count));
    }
    if (const auto *Insert = dyn_cast<InsertValueInst>(Given)) {
      Slots Parts = slotsOf(Insert->getAggregateOperand());
      copy(slotsOf(Insert->getInsertedValueOperand()),
           Parts.begin() + scalarsBefore(Insert->getType(), Insert->getIndices()));
      return Parts;
    }
    Slots Parts;
    while (Parts.size() < Count)
      Parts.push_back({Result.SlotCount++});
    return Parts;
  }

  void decode(const DbgVariableRecord &Record) {
    if (Record.hasArgList() || Record.isKillLocation())
      return;
    const Value *Held = Record.getVariableLocationOp(0);
    if (Held->getType()->isAggregateType())
      return;
    add({.Record = &Record, .Operands = slotsOf(Held)}, Record.getDebugLoc());
    // The arbitrary value that a variable starts with is no assignment.
    const DILocalVariable *Variable = Record.getVariable();
    const auto *Definition = dyn_cast<Instruction>(Held);
    if (Record.getExpression()->getNumElements() || Variable->isArtificial() ||
        Variable->getName().empty() ||
        (Definition && !Variable->isParameter() && labelOf(*Definition) == Variable->getName()))
      Result.Operations.back().IsUsers = false;
  }

  void decode(const Instruction &I) {
    Operation Decoded = Owner.decodeScalar(I, [&](const Value *Given) { return slotsOf(Given); });
    Decoded.Which = primitiveOf(I);
    Decoded.Site = Owner.Sites.lookup(&I);
    Decoded.Results = slotsOf(&I);
    if (I.isTerminator())
      for (const BasicBlock *Target : successors(&I)) {
        Jump &Edge = Decoded.Jumps.emplace_back();
        for (const PHINode &Phi : Target->phis()) {
          Edge.Phis.append(slotsOf(&Phi));
          Edge.Values.append(slotsOf(Phi.getIncomingValueForBlock(I.getParent())));
        }
        Edge.IsSequential = true;
        for (auto [Position, Value] : enumerate(Edge.Values))
          Edge.IsSequential &= !is_contained(ArrayRef(Edge.Phis).take_front(Position), Value);
      }
    add(std::move(Decoded), I.getDebugLoc());
  }

  void add(Operation Decoded, const DILocation *Location) {
    Decoded.Where = userLocation(Location);
    Decoded.IsUsers = Location && Decoded.Where == Location && Location->getLine();
    Result.Operations.push_back(std::move(Decoded));
  }

  Code &Owner;
  Routine &Result;
  DenseMap<const Value *, Slots> Assigned;
};

Code::Code(const Module &M, const SiteMap &Sites, Memory &Store)
    : Data(M.getDataLayout()), Sites(Sites), Store(Store) {
  for (const Function &F : M)
    Globals[&F] = Store.create({.Kind = Storage::Function, .Origin = &F}, true);
  for (const GlobalVariable &Global : M.globals()) {

    Globals[&Global] = Store.create(
        {.Kind = Global.isConstant() ? Storage::Constant : Storage::Global,
         .Size = Data.getTypeAllocSize(Global.getValueType()),
         .Alignment =
             Global.getAlign().value_or(Data.getABITypeAlign(Global.getValueType())).value(),
         .Origin = &Global,
         .Variable = declarationOf(Global)},
        true);
  }
  for (const GlobalVariable &Global : M.globals())
    if (Global.hasInitializer())
      initialise(Globals[&Global], 0, *Global.getInitializer());
}

void Code::initialise(ObjectId Id, uint64_t Offset, const Constant &Value) {
  Type *T = Value.getType();
  uint64_t Length = Data.getTypeStoreSize(T);
  if (Value.isNullValue())
    return;
  if (isa<UndefValue>(Value)) {
    Store.havoc(Store.pointerTo(Id, Offset), Length, nullptr);
  } else if (!T->isAggregateType()) {
    Store.write(Store.pointerTo(Id, Offset), {.Length = Length, .Value = evaluate(Value)});
  } else {
    auto *Struct = dyn_cast<StructType>(T);
    for (unsigned Index = 0; const Constant *Part = Value.getAggregateElement(Index); ++Index) {
      uint64_t Start = Struct ? Data.getStructLayout(Struct)->getElementOffset(Index)
                              : Data.getTypeAllocSize(Part->getType()) * Index;
      initialise(Id, Offset + Start, *Part);
    }
  }
}

unsigned Code::widthOf(Type *Scalar) const {
  return Scalar->isSingleValueType() ? Data.getTypeSizeInBits(Scalar).getFixedValue() : 0;
}

Operation Code::decodeScalar(const User &Source, function_ref<Slots(const Value *)> SlotsOf) {
  Operation Decoded{.Opcode = Operator::getOpcode(&Source),
                    .Source = &Source,
                    .Width = widthOf(Source.getType())};
  if (const auto *Address = dyn_cast<GEPOperator>(&Source)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(Decoded.Width, 0);
    Address->collectOffset(Data, Decoded.Width, Indices, Offset);
    Decoded.Operands = SlotsOf(Address->getPointerOperand());
    for (const auto &[Index, Factor] : Indices) {
      Decoded.Operands.append(SlotsOf(Index));
      Decoded.Factors.push_back(Factor);
    }
    Decoded.Factors.push_back(Offset);
    return Decoded;
  }
  const auto *Call = dyn_cast<CallInst>(&Source);
  for (const Value *Operand : Call ? Call->args() : Source.operands())
    if (!isa<BasicBlock>(Operand))
      Decoded.Operands.append(SlotsOf(Operand));
  return Decoded;
}

Datum Code::evaluate(const Constant &Scalar) {
  if (const auto *Integer = dyn_cast<ConstantInt>(&Scalar))
    return {Integer->getValue()};
  if (const auto *Float = dyn_cast<ConstantFP>(&Scalar))
    return {Float->getValue().bitcastToAPInt()};
  if (const auto *Alias = dyn_cast<GlobalAlias>(&Scalar))
    return evaluate(*Alias->getAliasee());
  if (isa<GlobalObject>(Scalar))
    return Store.pointerTo(Globals.lookup(&Scalar));
  if (!isa<ConstantExpr>(Scalar))
    return {APInt::getZero(widthOf(Scalar.getType()))};
  Operation Decoded =
      decodeScalar(Scalar, [&](const Value *Given) { return slotsOf(*cast<Constant>(Given)); });
  return compute(
      Decoded,
      [&](unsigned Index) -> const Datum & { return Constants[Decoded.Operands[Index].Index]; },
      Store);
}

Slots Code::slotsOf(const Constant &Given) {
  if (auto Known = ConstantSlots.find(&Given); Known != ConstantSlots.end())
    return Known->second;
  Slots Parts;
  if (Given.getType()->isAggregateType()) {
    for (unsigned Index = 0; const Constant *Part = Given.getAggregateElement(Index); ++Index)
      Parts.append(slotsOf(*Part));
  } else {
    Constants.push_back(evaluate(Given));
    Parts.push_back({static_cast<uint32_t>(Constants.size() - 1), true});
  }
  return ConstantSlots[&Given] = Parts;
}

const Routine &Code::routineOf(const Function &F) {
  std::unique_ptr<Routine> &Decoded = Routines[&F];
  if (!Decoded) {
    Decoded = std::make_unique<Routine>();
    Decoder(*this, *Decoded).decode(F);
  }
  return *Decoded;
}

} // namespace vouch::replay
