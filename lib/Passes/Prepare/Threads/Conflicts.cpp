#include "Conflicts.h"
#include "../../Cfa/Regions.h"
#include "../../Cfa/Repetition.h"
#include "../Bounds.h"
#include "vouch/Passes/LibraryCalls.h"
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// All that the test for a conflict asks of an access.
struct Footprint {
  /// It concerns whether the object is live, and not its bytes.
  bool IsLife = false;
  bool Writes = false, IsAtomic = false;
  /// It is the program's own, and so could be one end of a race.
  bool CanRace = false;
  int64_t Position = 0;
  /// Zero if not known.
  uint64_t Size = 0;
  /// The global that it lies in and the offset there, as far as they are known.
  const GlobalVariable *Global = nullptr;
  std::optional<int64_t> Offset;
  /// The function of the one thread that makes it, or null if several may.
  const Function *Owner = nullptr;
  Lockset Held;

  auto key() const {
    return std::tie(IsLife, Writes, IsAtomic, CanRace, Position, Size, Global, Offset, Owner, Held);
  }
  bool operator<(const Footprint &Other) const { return key() < Other.key(); }
};

struct Finding {
  /// In the order of the program.
  size_t Number = 0;
  bool HasConflict = false;
  RaceRole Role;
};

bool overlap(const Footprint &A, const Footprint &B, uint64_t Stride) {
  if (A.IsLife != B.IsLife || (A.Global && B.Global && A.Global != B.Global))
    return false;
  if (A.IsLife || !A.Size || !B.Size)
    return true;
  bool IsExact = A.Offset && B.Offset;
  auto Within = [&](int64_t Distance, uint64_t Size) {
    return static_cast<uint64_t>(Stride && !IsExact ? mod(Distance, static_cast<int64_t>(Stride))
                                                    : Distance) < Size;
  };
  int64_t Distance = IsExact ? *B.Offset - *A.Offset : B.Position - A.Position;
  return Within(Distance, A.Size) || Within(-Distance, B.Size);
}

/// The library's own state, and what it keeps in locks, is synchronised by the library.
bool belongsToProgram(const Instruction &I, const GlobalVariable *Global) {
  if (Global && Global->getName().starts_with("__vouch_"))
    return false;
  const DILocation *Where = I.getDebugLoc();
  if (!Where || !isModelFile(Where->getFilename()))
    return true;
  return !isInLockModel(I) && (!Global || Global->hasMetadata(LLVMContext::MD_dbg));
}

class ConflictFinder {
public:
  ConflictFinder(Module &M, const Contexts &Known)
      : Data(M.getDataLayout()), Layout(M), Runs(M), ByRegion(Layout.regions().size()),
        IsPassed(Layout.regions().size()) {
    Known.forEach([&](Instruction &I, const Context &Before) { noteSharing(I, Before); });
    Known.forEach([&](Instruction &I, const Context &Before) {
      if (Before.IsConcurrent)
        noteAccesses(I, Before);
    });
  }

  Conflicts run() && {
    for (auto [In, Footprints] : zip(Layout.regions(), ByRegion))
      for (auto First = Footprints.begin(); First != Footprints.end(); ++First)
        for (auto Second = First; Second != Footprints.end(); ++Second)
          compare(*First, *Second, In.Stride);
    for (auto &[Access, Found] : Accesses) {
      if (Found->HasConflict)
        Result.Visible[Access.At] |= Access.Writes;
      Access.Role = Found->Role;
      if (Access.Role.Waits || Access.Role.checks())
        Result.Racing.push_back(Access);
    }
    return std::move(Result);
  }

private:
  using Entry = std::pair<const Footprint, Finding>;

  static void compare(Entry &First, Entry &Second, uint64_t Stride) {
    const Footprint &A = First.first, &B = Second.first;
    if (!(A.Writes || B.Writes) || (A.Owner && A.Owner == B.Owner) || !overlap(A, B, Stride) ||
        any_of(A.Held, [&](const Mutex &Each) { return is_contained(B.Held, Each); }))
      return;
    First.second.HasConflict = Second.second.HasConflict = true;
    if (!A.CanRace || !B.CanRace || (A.IsAtomic && B.IsAtomic))
      return;
    // An atomic access cannot wait. One that holds no mutex keeps no other thread from going on.
    auto Reluctance = [](const Entry &Each) {
      return std::tuple(Each.first.IsAtomic, Each.first.Held.size(), Each.second.Number);
    };
    Entry *Waiting = &First, *Checking = &Second;
    if (Reluctance(Second) < Reluctance(First))
      std::swap(Waiting, Checking);
    Waiting->second.Role.Waits = true;
    RaceRole &Role = Checking->second.Role;
    (Waiting->first.Writes ? Role.ChecksWrites : Role.ChecksReads) = true;
  }

  /// A mutex excludes only if no thread frees it without holding it.
  void noteSharing(Instruction &I, const Context &Before) {
    if (const Function *Callee = procedureOf(I); Callee && isThreadBody(*Callee))
      for (const Value *Argument : cast<CallInst>(I).args())
        IsPassed.set(Layout.placeOf(Argument).In->Number);
    if (isa<LoadInst>(I) && Before.isOpen() && !I.use_empty() && isInLockModel(I))
      for (const MemoryObject *Object : Layout.placeOf(I.getOperand(0)).In->Objects)
        Inspected.insert(Object->Origin);
    Primitive Which = primitiveOf(I);
    if (Which != Primitive::Unlocking && Which != Primitive::LockReset)
      return;
    Mutex Named = fixedAddressOf(*I.getOperand(0), Data);
    if (Which == Primitive::Unlocking ? is_contained(Before.Held, Named) : !Before.IsConcurrent)
      return;
    for (const MemoryObject *Object : Layout.placeOf(I.getOperand(0)).In->Objects)
      if (!Named.first || Named.first == Object->Origin)
        Untrusted.insert(Object->Origin);
  }

  const Function *ownerOf(const Function &F) {
    auto [Known, IsNew] = Owners.try_emplace(&F, nullptr);
    if (IsNew && (F.getName() == StartFunction ||
                  (isThreadBody(F) && Runs.runsAtMostOnce(F.front().front()))))
      Known->second = &F;
    return Known->second;
  }

  /// A null \p Size stands for the life of the object.
  void add(Instruction &I, const Context &Before, Value *Pointer, Value *Size, bool Writes) {
    Place At = Layout.placeOf(Pointer);
    const auto *Global = dyn_cast<GlobalVariable>(baseOf(Pointer));
    if (At.In->Objects.empty() || !(At.In->IsShared || IsPassed[At.In->Number]) ||
        (Global && (Global->isConstant() || Global->getName().starts_with(CopiesPrefix))))
      return;
    const auto *Bytes = dyn_cast_or_null<ConstantInt>(Size);
    Footprint New = {.IsLife = !Size,
                     .Writes = Writes,
                     .IsAtomic = Before.Depth > 0,
                     .CanRace = Size && belongsToProgram(I, Global),
                     .Position = At.Position,
                     .Size = Bytes ? Bytes->getZExtValue() : 0,
                     .Global = Global,
                     .Owner = ownerOf(*I.getFunction()),
                     .Held = Before.Held};
    if (auto [Base, Offset] = fixedAddressOf(*Pointer, Data); Base)
      New.Offset = Offset;
    erase_if(New.Held, [&](const Mutex &Each) { return Untrusted.contains(Each.first); });
    auto Known = ByRegion[At.In->Number].try_emplace(New, Accesses.size()).first;
    Accesses.push_back({{&I, Pointer, Size, Writes, At.In->Number}, &Known->second});
  }

  void noteAccesses(Instruction &I, const Context &Before) {
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      return add(I, Before, Pointer,
                 ConstantInt::get(Data.getIntPtrType(I.getContext()),
                                  Data.getTypeStoreSize(getLoadStoreType(&I))),
                 isa<StoreInst>(I));
    if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      if (auto *Copy = dyn_cast<MemTransferInst>(Bulk))
        add(I, Before, Copy->getRawSource(), Copy->getLength(), false);
      return add(I, Before, Bulk->getRawDest(), Bulk->getLength(), true);
    }
    switch (Primitive Which = primitiveOf(I)) {
    case Primitive::Havoc:
      return add(I, Before, I.getOperand(0), I.getOperand(1), true);
    case Primitive::Release:
    case Primitive::Readable:
    case Primitive::Writable:
    case Primitive::Freeable:
    case Primitive::Remaining:
      return add(I, Before, I.getOperand(0), nullptr, Which == Primitive::Release);
    case Primitive::Locked:
    case Primitive::Unlocking:
      if (const Value *Global = fixedAddressOf(*I.getOperand(0), Data).first;
          Global && !Untrusted.contains(Global) && !Inspected.contains(Global))
        Result.Movers.insert(&I);
      return;
    case Primitive::Lost:
    case Primitive::Allocated:
      Result.Visible[&I] = false;
      return;
    default:
      return;
    }
  }

  const DataLayout &Data;
  Regions Layout;
  Repetition Runs;
  std::vector<std::map<Footprint, Finding>> ByRegion;
  /// The regions that the argument of a thread points into.
  BitVector IsPassed;
  /// The objects with a mutex that may not exclude, or whose state is read without waiting.
  DenseSet<const Value *> Untrusted, Inspected;
  DenseMap<const Function *, const Function *> Owners;
  std::vector<std::pair<Conflicts::RaceCandidate, const Finding *>> Accesses;
  Conflicts Result;
};

} // namespace

Conflicts findConflicts(Module &M, const Contexts &Known) { return ConflictFinder(M, Known).run(); }

} // namespace vouch::prepare
