#include "Regions.h"
#include "Repetition.h"
#include "vouch/Passes/BuildCfa.h"
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace vouch {

/// An access through a pointer that is not constant costs a case for each separate object, and an
/// access at an offset that is not constant costs one for each scalar.
static constexpr size_t MaxSeparateObjects = 12;
static constexpr uint64_t MaxScalarCells = 32;
/// A longer copy or fill stays one operation.
static constexpr uint64_t MaxExpandedCells = 128;
static constexpr Align DefaultAlignment = Align::Constant<16>();

struct Regions::Access {
  enum class Type : uint8_t { Load, Store, Copy, Fill };
  Type Kind;
  int64_t Position;
  /// Absent if not constant.
  std::optional<uint64_t> Size;
  /// The value is a pointer, or may be made of one.
  bool MovesPointer = false;
};

SmallVector<int64_t, 4> MemoryObject::cellsOf(const Field &F) const {
  SmallVector<int64_t, 4> Offsets;
  auto Stride = static_cast<int64_t>(In->Stride);
  int64_t First = F.Start - Position;
  if (Stride) {
    for (int64_t At = mod(First, Stride); static_cast<uint64_t>(At) < *Size; At += Stride)
      Offsets.push_back(At);
  } else if (First >= 0 && (!Size || static_cast<uint64_t>(First) < *Size)) {
    Offsets.push_back(First);
  }
  return Offsets;
}

void Region::forEachCell(int64_t Position, uint64_t Size,
                         function_ref<void(const Field &, int64_t)> Visit) const {
  if (Fields.empty() || Size == 0)
    return;
  // Positions are wide here, so that no sum wraps.
  __int128 From = Stride ? mod(Position, static_cast<int64_t>(Stride)) : Position;
  __int128 Period = -static_cast<__int128>(Stride);
  do {
    auto Next =
        partition_point(Fields, [&](const Field &F) { return Period + F.Start + F.Size <= From; });
    for (; Next != Fields.end(); ++Next) {
      if (Period + Next->Start >= From + Size)
        return;
      Visit(*Next, static_cast<int64_t>(Period + Next->Start - From));
    }
    Period += Stride;
  } while (Stride);
}

bool Region::hasFewCells(std::optional<uint64_t> Size) const {
  return !Stride || Fields.empty() ||
         (Size && (*Size <= Stride || *Size / Stride <= MaxExpandedCells / Fields.size()));
}

static std::optional<uint64_t> constantSize(const Value *Size) {
  const auto *Constant = dyn_cast<ConstantInt>(Size);
  return Constant ? std::optional(Constant->getZExtValue()) : std::nullopt;
}

Regions::Regions(const Module &M) : Layout(M.getDataLayout()), Graph(M) {
  All.emplace_back();
  if (Graph.nodeCount() == 0 && M.global_empty())
    return;
  AccessesAreChecked = any_of(M, [](const Function &F) {
    Primitive Which = primitiveOf(F);
    return (Which == Primitive::Readable || Which == Primitive::Writable) && !F.use_empty();
  });
  findObjects(M);
  std::vector<std::vector<Access>> Accesses = findAccesses(M);
  for (Region &R : drop_begin(All)) {
    cutFields(R, Accesses[R.Number]);
    chooseHomes(R, Accesses[R.Number]);
  }
}

Place Regions::placeOf(const Value *V) const {
  std::optional<PointsTo::Cell> Target = Graph.cellOf(V);
  const Region *In = Target ? ByNode.lookup(Target->Node) : nullptr;
  return In ? Place{In, Target->Position} : Place{&All.front(), 0};
}

Region &Regions::regionOf(uint32_t Node) {
  Region *&Known = ByNode[Node];
  if (!Known)
    Known = &All.emplace_back(Region{.Number = static_cast<unsigned>(All.size()),
                                     .Stride = Graph.strideOf(Node),
                                     .IsReachedFromInteger = Graph.isReachedFromInteger(Node)});
  return *Known;
}

void Regions::addObject(const Value &Origin, MemoryObject Object) {
  std::optional<PointsTo::Cell> Start = Graph.cellOf(&Origin);
  if (!Start)
    return;
  Region &In = regionOf(Start->Node);
  Object.Origin = &Origin;
  Object.In = &In;
  Object.Position = Start->Position;
  Object.Number = Objects.size() + 1;
  In.Objects.push_back(&Objects.emplace_back(Object));
  In.HasVariableSizes |= !Object.Size;
  In.IsShared |= Object.isGlobal() && !Object.IsConstant;
  ByOrigin[&Origin] = &Objects.back();
}

void Regions::findObjects(const Module &M) {
  for (const GlobalVariable &Global : M.globals())
    addObject(Global, {.Size = Layout.getTypeAllocSize(Global.getValueType()),
                       .Alignment = Global.getPointerAlignment(Layout),
                       .IsConstant = Global.isConstant()});
  Repetition Runs(M);
  for (const Function &F : M) {
    addObject(F, {.Size = 0, .IsConstant = true});
    for (const Instruction &I : instructions(F)) {
      Primitive Which = primitiveOf(I);
      if (Which != Primitive::Heap && Which != Primitive::Stack)
        continue;
      const auto &Call = cast<CallInst>(I);
      bool IsHeap = Which == Primitive::Heap;
      bool IsSingle =
          Runs.runsAtMostOnce(I) || (!IsHeap && Runs.canReuseObject(Call, AccessesAreChecked));
      addObject(I, {.Size = constantSize(Call.getArgOperand(0)),
                    .Alignment = Call.getRetAlign().value_or(DefaultAlignment),
                    .IsHeap = IsHeap,
                    .IsRepeated = !IsSingle});
    }
  }
}

std::vector<std::vector<Regions::Access>> Regions::findAccesses(const Module &M) {
  std::vector<std::vector<Access>> Found(All.size());
  auto Add = [&](const Value *Pointer, Access New) {
    Place At = placeOf(Pointer);
    New.Position += At.Position;
    Found[At.In->Number].push_back(New);
  };
  auto AddScalar = [&](Access::Type Kind, const Value *Pointer, int64_t Offset,
                       const Value &Moved) {
    Add(Pointer,
        {Kind, Offset, Layout.getTypeStoreSize(Moved.getType()), Graph.cellOf(&Moved).has_value()});
    All[placeOf(&Moved).In->Number].IsShared = true;
  };
  for (const MemoryObject &Object : Objects) {
    // No cell may straddle the start of an object.
    Add(Object.Origin, {Access::Type::Fill, 0, 0});
    if (const auto *Global = dyn_cast<GlobalVariable>(Object.Origin))
      forEachInitialised(*Global->getInitializer(), Layout, 0,
                         [&](const Constant &Part, uint64_t Offset) {
                           if (isa<UndefValue>(Part))
                             Add(Global, {Access::Type::Fill, static_cast<int64_t>(Offset),
                                          Layout.getTypeStoreSize(Part.getType())});
                           else if (Graph.cellOf(&Part))
                             AddScalar(Access::Type::Store, Global, Offset, Part);
                         });
  }
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      if (const auto *Load = dyn_cast<LoadInst>(&I))
        AddScalar(Access::Type::Load, Load->getPointerOperand(), 0, I);
      else if (const auto *Store = dyn_cast<StoreInst>(&I))
        AddScalar(Access::Type::Store, Store->getPointerOperand(), 0, *Store->getValueOperand());
      else if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I))
        Add(Bulk->getRawDest(), {isa<MemSetInst>(I) ? Access::Type::Fill : Access::Type::Copy, 0,
                                 constantSize(Bulk->getLength())});
      else if (primitiveOf(I) == Primitive::Havoc)
        Add(I.getOperand(0), {Access::Type::Fill, 0, constantSize(I.getOperand(1))});
    }
  return Found;
}

void Regions::cutFields(Region &R, ArrayRef<Access> Accesses) const {
  auto Stride = static_cast<int64_t>(R.Stride);
  std::vector<int64_t> Cuts;
  for (const Access &A : Accesses)
    for (int64_t Cut : {A.Position, static_cast<int64_t>(A.Position + A.Size.value_or(0))})
      Cuts.push_back(Stride ? mod(Cut, Stride) : Cut);
  sort(Cuts);
  Cuts.erase(llvm::unique(Cuts), Cuts.end());
  if (Stride)
    Cuts.push_back(Cuts.front() + Stride);
  // A longer piece lies within no load.
  constexpr uint64_t LongestField = 1 << 20;
  for (auto [From, To] : zip(Cuts, drop_begin(Cuts)))
    if (uint64_t Size = static_cast<uint64_t>(To) - From; Size <= LongestField)
      R.Fields.push_back({.Start = From,
                          .Size = static_cast<unsigned>(Size),
                          .Number = static_cast<unsigned>(R.Fields.size()),
                          .HoldsOffsets = Size == Layout.getPointerSize()});

  // Whether a block is lost depends on the pointers that are stored, read or not.
  BitVector Needed(R.Fields.size());
  for (const Access &A : Accesses)
    if (A.Kind == Access::Type::Load || A.MovesPointer)
      R.forEachCell(A.Position, *A.Size, [&](const Field &Cell, int64_t) {
        Field &F = R.Fields[Cell.Number];
        Needed.set(F.Number);
        F.HasObjects |= A.MovesPointer && A.Kind == Access::Type::Store;
        F.HoldsOffsets &= !A.MovesPointer || *A.Size == F.Size;
      });
  erase_if(R.Fields, [&](const Field &F) { return !Needed[F.Number]; });
}

void Regions::chooseHomes(Region &R, ArrayRef<Access> Accesses) {
  auto OwnHome = [&](const MemoryObject &Object) {
    bool IsSmall = !R.Stride || R.Fields.empty() ||
                   (Object.Size && divideCeil(*Object.Size, R.Stride) <=
                                       std::max<uint64_t>(1, MaxScalarCells / R.Fields.size()));
    return Object.IsRepeated ? MemoryObject::Home::Shared
           : IsSmall         ? MemoryObject::Home::Scalars
                             : MemoryObject::Home::Arrays;
  };
  bool Separable = size_t(count_if(R.Objects, [](auto *Object) { return !Object->IsRepeated; })) <=
                   MaxSeparateObjects;
  // A long copy between arrays needs both ends in the same one.
  if (R.Objects.size() > 1 && any_of(Accesses, [&](const Access &A) {
        return A.Kind == Access::Type::Copy && !R.hasFewCells(A.Size);
      }))
    Separable &= all_of(
        R.Objects, [&](auto *Object) { return OwnHome(*Object) == MemoryObject::Home::Scalars; });

  SmallVector<std::optional<uint64_t>> SharedSizes;
  for (MemoryObject *Object : R.Objects) {
    if (Separable)
      Object->Place = OwnHome(*Object);
    if (Object->Place == MemoryObject::Home::Shared)
      SharedSizes.push_back(Object->Size);
    else
      R.Separate.push_back(Object);
  }
  if (!SharedSizes.empty() && all_equal(SharedSizes))
    R.SharedSize = SharedSizes.front();
}

void Regions::print(raw_ostream &Out) const {
  constexpr StringLiteral HomeNames[] = {"scalars", "arrays", "shared arrays"};
  for (const Region &R : drop_begin(All)) {
    Out << "region " << R.Number << ", stride " << R.Stride << '\n';
    for (const Field &F : R.Fields)
      Out << "  field at " << F.Start << ", " << F.Size << (F.Size == 1 ? " byte" : " bytes")
          << (!F.HasObjects    ? ""
              : F.HoldsOffsets ? ", pointers"
                               : ", pieces of pointers")
          << '\n';
    for (const MemoryObject *Object : R.Objects) {
      Out << (Object->IsRepeated ? "  objects " : "  object ");
      Object->Origin->printAsOperand(Out, /*PrintType=*/false);
      Out << " at " << Object->Position << " in " << HomeNames[static_cast<unsigned>(Object->Place)]
          << '\n';
    }
  }
}

PreservedAnalyses PrintRegionsPass::run(Module &M, ModuleAnalysisManager &) {
  Regions(M).print(outs());
  return PreservedAnalyses::all();
}

} // namespace vouch
