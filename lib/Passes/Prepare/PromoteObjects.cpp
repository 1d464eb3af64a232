// After inlining, many pointers name their stack object directly. This decides the checks on such
// pointers, and promotes the objects that turn out to be plain variables.
//
// In SSA form a direct use always means the latest object from its `stack` call. So whether the
// object is live is one Boolean variable, which promotion reduces to a constant in most cases.
#include "Bounds.h"
#include "Initialise.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

struct DirectUses {
  SmallVector<CallInst *> Queries;
  SmallVector<CallInst *> Releases;
  /// The object may be released through a pointer that does not name it directly.
  bool HasHiddenRelease = false;
};

bool mayReachRelease(Value &Merged, SmallPtrSetImpl<Value *> &Seen) {
  return Seen.insert(&Merged).second && any_of(Merged.users(), [&](User *U) {
           return isa<PHINode>(U) ? mayReachRelease(*U, Seen)
                                  : primitiveOf(*cast<Instruction>(U)) == Primitive::Release;
         });
}

void findUses(Value &Pointer, DirectUses &Found) {
  for (User *U : Pointer.users()) {
    Primitive Which = primitiveOf(*cast<Instruction>(U));
    SmallPtrSet<Value *, 8> Seen;
    if (isa<GetElementPtrInst>(U))
      findUses(*U, Found);
    else if (isa<PHINode>(U))
      Found.HasHiddenRelease |= mayReachRelease(*U, Seen);
    else if (Which == Primitive::Release)
      Found.Releases.push_back(cast<CallInst>(U));
    else if (is_contained({Primitive::Readable, Primitive::Writable, Primitive::Remaining}, Which))
      Found.Queries.push_back(cast<CallInst>(U));
  }
}

void answerQueries(CallInst &Object, uint64_t Size, ScalarPromotion &Promotion,
                   const DominatorTree &Dominators, const PrepareOptions &Options) {
  DirectUses Uses;
  findUses(Object, Uses);
  if (Uses.HasHiddenRelease || Uses.Queries.empty())
    return;
  Builder B(&Object, Options);
  AllocaInst *IsLive = B.variable(B.getInt1Ty());
  Promotion.add(*IsLive);
  B.CreateStore(B.getTrue(), IsLive);
  for (CallInst *Release : Uses.Releases)
    new StoreInst(B.getFalse(), IsLive, Release->getIterator());
  // A query that is bound to fail stays, so that a report can say what is wrong with the pointer.
  for (CallInst *Query : Uses.Queries) {
    if (any_of(Uses.Releases,
               [&](CallInst *Release) { return Dominators.dominates(Release, Query); }))
      continue;
    B.SetInsertPoint(Query);
    Value *Pointer = Query->getArgOperand(0);
    Value *Live = B.CreateLoad(B.getInt1Ty(), IsLive);
    if (primitiveOf(*Query) != Primitive::Remaining) {
      if (Value *Fits = emitInBounds(B, Pointer, Query->getArgOperand(1), Size);
          Fits != B.getFalse())
        replace(*Query, B.CreateAnd(Live, Fits));
    } else if (Pointer == &Object) {
      replace(*Query, B.CreateSelect(Live, B.size(Size), B.size(0)));
    }
  }
}

/// The type of \p Object, if it is only ever loaded and stored as a whole.
Type *scalarTypeOf(CallInst &Object, uint64_t Size) {
  Type *Only = nullptr;
  for (Use &U : Object.uses()) {
    auto *By = cast<Instruction>(U.getUser());
    if (primitiveOf(*By) == Primitive::Release)
      continue;
    bool IsAccess = isa<LoadInst>(By) || (isa<StoreInst>(By) && U.getOperandNo() == 1);
    if (!IsAccess || (Only && Only != getLoadStoreType(By)))
      return nullptr;
    Only = getLoadStoreType(By);
  }
  return Only && Object.getDataLayout().getTypeAllocSize(Only) == Size ? Only : nullptr;
}

void promoteScalar(CallInst &Object, Type *T, ScalarPromotion &Promotion,
                   const PrepareOptions &Options) {
  for (User *U : make_early_inc_range(Object.users()))
    if (auto *Release = dyn_cast<CallInst>(U))
      Release->eraseFromParent();
  AllocaInst *Variable = Builder(&Object, Options).variable(T);
  Object.replaceAllUsesWith(Variable);
  Promotion.add(*Variable);
  Promotion.forget(*Variable, Object);
  Object.eraseFromParent();
}

} // namespace

void promoteObjects(Module &M, const PrepareOptions &Options) {
  for (Function *F : definitions(M)) {
    ScalarPromotion Promotion(*F, Options);
    std::vector<CallInst *> Objects = collect<CallInst>(*F);
    erase_if(Objects, [](CallInst *Call) {
      return primitiveOf(*Call) != Primitive::Stack || !isa<ConstantInt>(Call->getArgOperand(0)) ||
             Call->getArgOperand(1) != ConstantInt::getFalse(Call->getContext());
    });
    if (Objects.empty())
      continue;
    DominatorTree Dominators(*F);
    for (CallInst *Object : Objects) {
      uint64_t Size = cast<ConstantInt>(Object->getArgOperand(0))->getZExtValue();
      answerQueries(*Object, Size, Promotion, Dominators, Options);
      Type *T = scalarTypeOf(*Object, Size);
      // A pointer in memory is a root for the leak check for exactly as long as C says.
      if (T && !(T->isPointerTy() && tracksPointers(Options)))
        promoteScalar(*Object, T, Promotion, Options);
    }
    Promotion.run();
  }
}

} // namespace vouch::prepare
