#include "PointsTo.h"
#include "vouch/Passes/Intrinsics.h"
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <numeric>

using namespace llvm;

namespace vouch {

/// No scalar is wider, in bytes.
static constexpr int64_t WidestLink = 16;
/// A function's results are filed under the function, after the leaf that is its address.
static constexpr unsigned FirstResultLeaf = 1;

SmallVector<Type *, 2> leavesOf(Type *T) {
  if (!T->isAggregateType())
    return T->isVoidTy() ? SmallVector<Type *, 2>() : SmallVector<Type *, 2>{T};
  SmallVector<Type *, 2> Leaves;
  for (unsigned I = 0; Type *Part = ExtractValueInst::getIndexedType(T, I); ++I)
    Leaves.append(leavesOf(Part));
  return Leaves;
}

unsigned leafIndex(Type *Aggregate, ArrayRef<unsigned> Indices) {
  unsigned Before = 0;
  for (unsigned Index : Indices) {
    for (unsigned I = 0; I < Index; ++I)
      Before += leavesOf(ExtractValueInst::getIndexedType(Aggregate, I)).size();
    Aggregate = ExtractValueInst::getIndexedType(Aggregate, Index);
  }
  return Before;
}

void forEachInitialised(const Constant &Value, const DataLayout &Layout, uint64_t Offset,
                        function_ref<void(const Constant &, uint64_t)> Visit) {
  Type *T = Value.getType();
  if (Value.isNullValue())
    return;
  if (isa<UndefValue>(Value) || !(T->isAggregateType() || T->isVectorTy()))
    return Visit(Value, Offset);
  auto *Struct = dyn_cast<StructType>(T);
  for (unsigned I = 0; const Constant *Part = Value.getAggregateElement(I); ++I) {
    uint64_t Start = Struct ? Layout.getStructLayout(Struct)->getElementOffset(I)
                            : I * Layout.getTypeAllocSize(Part->getType());
    forEachInitialised(*Part, Layout, Offset + Start, Visit);
  }
}

const Value *addressedPointer(const Value *V, const DataLayout &Layout) {
  const auto *Cast = dyn_cast<PtrToIntOperator>(V);
  bool IsWhole = Cast && V->getType()->getIntegerBitWidth() == Layout.getPointerSizeInBits();
  return IsWhole ? Cast->getPointerOperand() : nullptr;
}

static bool becomesPointer(const Value *V, unsigned Steps) {
  return any_of(V->users(), [&](const User *U) {
    return isa<IntToPtrInst>(U) ||
           (Steps && isa<BinaryOperator>(U) && becomesPointer(U, Steps - 1));
  });
}

bool isPointerDifference(const Value *V, const DataLayout &Layout) {
  const auto *Difference = dyn_cast<SubOperator>(V);
  return Difference && addressedPointer(Difference->getOperand(0), Layout) &&
         addressedPointer(Difference->getOperand(1), Layout) && !becomesPointer(V, 2);
}

PointsTo::PointsTo(const Module &M) : Layout(M.getDataLayout()) {
  for (const GlobalVariable &Global : M.globals())
    if (Global.hasInitializer())
      forEachInitialised(
          *Global.getInitializer(), Layout, 0, [&](const Constant &Part, uint64_t Offset) {
            Cell Start = pointerCell(&Global);
            visitStore({Start.Node, Start.Position + static_cast<int64_t>(Offset)}, Part);
          });
  // Pointers settle first, since a node's stride decides what an integer loaded from it can be.
  do {
    Changed = false;
    for (const Function &F : M)
      for (const Instruction &I : instructions(F))
        visit(I);
    if (!Nodes.empty())
      raise(FollowIntegerLoads);
    for (uint32_t N = 0; N < Nodes.size(); ++N)
      if (!Nodes[N].Forward && Nodes[N].Blurred && Nodes[N].FromInteger)
        addStride({N, 0}, 1);
    settle();
  } while (Changed);
}

std::optional<PointsTo::Cell> PointsTo::cellOf(const Value *V, unsigned Leaf) const {
  auto Found = Facts.find({V, Leaf});
  return Found == Facts.end() ? std::nullopt : std::optional(find(Found->second.Target));
}

std::optional<PointsTo::Cell> PointsTo::resultCell(const Function &F, unsigned Leaf) const {
  return cellOf(&F, FirstResultLeaf + Leaf);
}

static int64_t reduce(int64_t Position, uint64_t Stride) {
  return Stride ? mod(Position, static_cast<int64_t>(Stride)) : Position;
}

static int64_t wrappingSum(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) + static_cast<uint64_t>(B));
}

PointsTo::Cell PointsTo::find(Cell C) const {
  while (std::optional<Cell> &Up = Nodes[C.Node].Forward) {
    if (const std::optional<Cell> &Above = Nodes[Up->Node].Forward)
      Up = Cell{Above->Node, wrappingSum(Up->Position, Above->Position)};
    C = {Up->Node, wrappingSum(C.Position, Up->Position)};
  }
  return {C.Node, reduce(C.Position, Nodes[C.Node].Stride)};
}

PointsTo::Cell PointsTo::freshCell() {
  Nodes.emplace_back();
  return {static_cast<uint32_t>(Nodes.size() - 1), 0};
}

void PointsTo::raise(bool &Flag) {
  Changed |= !Flag;
  Flag = true;
}

void PointsTo::addLink(uint32_t In, int64_t Position, const Link &New) {
  auto [At, IsNew] = Nodes[In].Links.try_emplace(reduce(Position, Nodes[In].Stride), New);
  Link &Known = At->second;
  Changed |= IsNew || New.Size > Known.Size;
  Known.Size = std::max(Known.Size, New.Size);
  if (New.HoldsAddress)
    raise(Known.HoldsAddress);
  if (!IsNew)
    Pending.emplace_back(Known.Target, New.Target);
}

void PointsTo::addStride(Cell In, uint64_t Stride) {
  uint32_t Root = find(In).Node;
  Stride = std::gcd(Stride, Nodes[Root].Stride);
  if (Stride == Nodes[Root].Stride)
    return;
  Changed = true;
  Nodes[Root].Stride = Stride;
  for (const auto &[Position, Moved] : std::exchange(Nodes[Root].Links, {}))
    addLink(Root, Position, Moved);
}

void PointsTo::unify(Cell A, Cell B) {
  Pending.emplace_back(A, B);
  settle();
}

void PointsTo::settle() {
  while (!Pending.empty()) {
    Cell A = find(Pending.back().first), B = find(Pending.back().second);
    Pending.pop_back();
    if (Nodes[A.Node].Links.size() < Nodes[B.Node].Links.size())
      std::swap(A, B);
    int64_t Shift = wrappingSum(A.Position, -static_cast<uint64_t>(B.Position));
    if (A.Node == B.Node) {
      addStride(A, AbsoluteValue(Shift));
      continue;
    }
    Changed = true;
    Node Merged = std::exchange(Nodes[B.Node], {.Forward = Cell{A.Node, Shift}});
    Nodes[A.Node].Blurred |= Merged.Blurred;
    Nodes[A.Node].FromInteger |= Merged.FromInteger;
    addStride(A, Merged.Stride);
    for (const auto &[Position, Moved] : Merged.Links)
      addLink(A.Node, wrappingSum(Position, Shift), Moved);
  }
}

std::optional<PointsTo::Fact> PointsTo::factOf(const Value *V, unsigned Leaf) {
  if (isa<ConstantData>(V))
    return std::nullopt;
  if (const auto *Aggregate = dyn_cast<ConstantAggregate>(V)) {
    if (SeenConstants.insert(Aggregate).second)
      for (const Use &Part : Aggregate->operands())
        flowAll(Part, V, leafIndex(V->getType(), Part.getOperandNo()));
  } else if (const auto *Alias = dyn_cast<GlobalAlias>(V)) {
    flowAll(Alias->getAliasee(), V);
  } else if (const auto *Expression = dyn_cast<ConstantExpr>(V)) {
    if (SeenConstants.insert(Expression).second)
      visit(*Expression);
  }
  if (V->getType()->isPointerTy() && !Facts.contains({V, Leaf}))
    Facts[{V, Leaf}] = {freshCell()};
  auto Found = Facts.find({V, Leaf});
  return Found == Facts.end() ? std::nullopt : std::optional(Found->second);
}

PointsTo::Cell PointsTo::pointerCell(const Value *V) {
  std::optional<Fact> Known = factOf(V);
  return find(Known ? Known->Target : freshCell());
}

void PointsTo::flow(std::optional<Fact> From, Subject To) {
  if (!From)
    return;
  auto [At, IsNew] = Facts.try_emplace(To, *From);
  Changed |= IsNew;
  if (From->IsAddress)
    raise(At->second.IsAddress);
  unify(At->second.Target, From->Target);
}

void PointsTo::flowAll(const Value *From, const Value *To, unsigned FirstLeaf) {
  for (unsigned Leaf = 0, Count = leavesOf(From->getType()).size(); Leaf < Count; ++Leaf)
    flow(factOf(From, Leaf), {To, FirstLeaf + Leaf});
}

void PointsTo::visit(const User &U) {
  // A single bit carries no pointer, and a circuit has millions of these.
  if (isa<BinaryOperator>(U) && U.getType()->isIntegerTy(1))
    return;
  switch (unsigned Opcode = Operator::getOpcode(&U)) {
  case Instruction::GetElementPtr:
    return visitAddress(cast<GEPOperator>(U));
  case Instruction::Load:
    return visitLoad(cast<LoadInst>(U));
  case Instruction::Store:
    if (!isa<ConstantData>(U.getOperand(1)))
      visitStore(pointerCell(U.getOperand(1)), *U.getOperand(0));
    return;
  case Instruction::Call:
    return visitCall(cast<CallInst>(U));
  case Instruction::Ret:
    if (U.getNumOperands())
      flowAll(U.getOperand(0), cast<Instruction>(U).getFunction(), FirstResultLeaf);
    return;
  case Instruction::PHI:
  case Instruction::Select:
    for (const Value *Choice : drop_begin(U.operands(), Opcode == Instruction::Select))
      flowAll(Choice, &U);
    return;
  case Instruction::InsertValue:
    flowAll(U.getOperand(0), &U);
    return flowAll(U.getOperand(1), &U,
                   leafIndex(U.getType(), cast<InsertValueInst>(U).getIndices()));
  case Instruction::ExtractValue: {
    unsigned First = leafIndex(U.getOperand(0)->getType(), cast<ExtractValueInst>(U).getIndices());
    for (unsigned Leaf = 0, Count = leavesOf(U.getType()).size(); Leaf < Count; ++Leaf)
      flow(factOf(U.getOperand(0), First + Leaf), {&U, Leaf});
    return;
  }
  case Instruction::IntToPtr:
    if (std::optional<Fact> Address = factOf(U.getOperand(0)))
      flow(Fact{Address->Target}, {&U, 0});
    if (!isa<ConstantInt>(U.getOperand(0))) {
      uint32_t Target = pointerCell(&U).Node;
      raise(Nodes[Target].FromInteger);
    }
    return;
  case Instruction::PtrToInt:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::BitCast:
  case Instruction::AddrSpaceCast:
    if (!U.getType()->isIntegerTy(1))
      flowAll(U.getOperand(0), &U);
    return;
  default:
    if (Instruction::isBinaryOp(Opcode) && U.getType()->isIntegerTy())
      return visitArithmetic(U);
    for (const Value *Operand : U.operands())
      if (isa<Constant>(Operand))
        factOf(Operand);
  }
}

void PointsTo::visitAddress(const GEPOperator &Address) {
  unsigned Width = Layout.getPointerSizeInBits();
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Offset(Width, 0);
  Address.collectOffset(Layout, Width, Scaled, Offset);
  if (isa<ConstantData>(Address.getPointerOperand())) {
    // An integer added to the null pointer is a cast.
    for (const auto &[Index, Scale] : Scaled)
      if (std::optional<Fact> Integer = factOf(Index)) {
        flow(Fact{Integer->Target}, {&Address, 0});
        addStride(Integer->Target, 1);
      }
    return;
  }
  Cell Base = pointerCell(Address.getPointerOperand());
  for (const auto &[Index, Scale] : Scaled) {
    factOf(Index);
    addStride(Base, Scale.abs().getZExtValue());
  }
  flow(Fact{{Base.Node, wrappingSum(Base.Position, Offset.getSExtValue())}}, {&Address, 0});
}

void PointsTo::visitArithmetic(const User &U) {
  unsigned Opcode = Operator::getOpcode(&U);
  for (const Use &Operand : U.operands()) {
    std::optional<Fact> From = factOf(Operand);
    if (!From || !From->IsAddress || isPointerDifference(&U, Layout))
      continue;
    const auto *Step = dyn_cast<ConstantInt>(U.getOperand(1));
    if (Step && Step->getBitWidth() == Layout.getPointerSizeInBits() &&
        (Opcode == Instruction::Add || Opcode == Instruction::Sub)) {
      APInt Distance = Opcode == Instruction::Add ? Step->getValue() : -Step->getValue();
      From->Target.Position = wrappingSum(From->Target.Position, Distance.getSExtValue());
    } else {
      raise(Nodes[find(From->Target).Node].Blurred);
    }
    flow(From, {&U, 0});
  }
}

void PointsTo::visitCall(const CallInst &Call) {
  for (const Value *Argument : Call.args())
    factOf(Argument);
  factOf(&Call);
  const Function *Callee = Call.getCalledFunction();
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
    if (!isa<ConstantData>(Copy->getRawDest()) && !isa<ConstantData>(Copy->getRawSource()))
      unify(pointerCell(Copy->getRawDest()), pointerCell(Copy->getRawSource()));
  } else if (Callee && !Callee->isDeclaration()) {
    for (auto [Argument, Parameter] : zip(Call.args(), Callee->args()))
      flowAll(Argument, &Parameter);
    for (unsigned Leaf = 0, Count = leavesOf(Call.getType()).size(); Leaf < Count; ++Leaf)
      if (auto Result = Facts.find({Callee, FirstResultLeaf + Leaf}); Result != Facts.end())
        flow(Result->second, {&Call, Leaf});
  }
}

void PointsTo::visitLoad(const LoadInst &Load) {
  if (isa<ConstantData>(Load.getPointerOperand()))
    return;
  Cell From = pointerCell(Load.getPointerOperand());
  int64_t Size = Layout.getTypeStoreSize(Load.getType());
  bool IsPointer = Load.getType()->isPointerTy();
  if (IsPointer) {
    Cell Target = pointerCell(&Load);
    addLink(From.Node, From.Position, {Target, static_cast<uint64_t>(Size)});
    settle();
    From = find(From);
  } else if (!FollowIntegerLoads) {
    return;
  }

  const Node &Source = Nodes[From.Node];
  if (Source.Links.empty())
    return;
  bool IsUnion = Source.Stride == 0 || Source.Stride > Layout.getPointerSize();
  SmallVector<Link, 4> Overlapping;
  for (int64_t Distance = 1 - WidestLink; Distance < Size; ++Distance) {
    auto Found = Source.Links.find(reduce(wrappingSum(From.Position, Distance), Source.Stride));
    if (Found != Source.Links.end() && Distance + static_cast<int64_t>(Found->second.Size) > 0)
      Overlapping.push_back(Found->second);
  }
  for (const Link &Held : Overlapping) {
    flow(Fact{Held.Target, IsPointer || IsUnion || Held.HoldsAddress}, {&Load, 0});
    if (IsPointer && Held.HoldsAddress)
      raise(Nodes[find(Held.Target).Node].FromInteger);
  }
}

void PointsTo::visitStore(Cell At, const Value &Stored) {
  std::optional<Fact> Held = factOf(&Stored);
  if (!Held)
    return;
  At = find(At);
  uint64_t Size = Layout.getTypeStoreSize(Stored.getType());
  bool HoldsAddress = Held->IsAddress && !Stored.getType()->isPointerTy();
  for (uint64_t Done = 0; Done < Size; Done += WidestLink)
    addLink(At.Node, wrappingSum(At.Position, Done),
            {Held->Target, std::min<uint64_t>(Size - Done, WidestLink), HoldsAddress});
  settle();
}

} // namespace vouch
