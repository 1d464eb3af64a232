#include "Translator.h"
#include "Operators.h"
#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace vouch {

/// Pointers into one object are ordered as if it began at this address. A pointer that has
/// stepped a little before the object is then less than those inside, as on a real machine.
static constexpr uint64_t NominalBase = 4096;
/// The byte on which an execution looks for a race.
static constexpr Slot WatchedObject = {Slot::Plane::Watched, 0},
                      WatchedOffset = {Slot::Plane::Watched, 1};

Translator::Translator(const Module &M, const SiteMap &Sites, Cfa &Automaton, Block &Current,
                       std::function<Scalars(const Value *)> ValueOf)
    : Data(M.getDataLayout()), PointerBits(Data.getPointerSizeInBits()), Sites(Sites),
      Automaton(Automaton), Current(Current), ValueOf(std::move(ValueOf)), Layout(M),
      Lives(Layout, Current, PointerBits), Contents(Layout, Lives, Current, PointerBits),
      Held(Current) {}

void Translator::noteVariables(const Instruction &I) {
  Held.update(I, [&](const Value *Pointer) { return scalarOf(Pointer).object(); });
}

void Translator::initialiseMemory(const Module &M) {
  Held.initialise(M);
  Lives.initialise();
  Contents.declare();
  if (M.getFunction("__vouch_watched"))
    for (auto [Part, Width] :
         {std::pair(WatchedObject, ObjectBits), {WatchedOffset, PointerBits}}) {
      Current.declare(Part, Sort::bits(Width), [] { return "watched"; });
      Current.set(Part, Current.input(Sort::bits(Width), "watched"));
    }
  for (const MemoryObject &Object : Layout.objects()) {
    const auto *Global = dyn_cast<GlobalVariable>(Object.Origin);
    if (!Global || Object.In->Fields.empty())
      continue;
    Term Name = Objects::nameOf(Object);
    Contents.clear(Object, Name, mkTrue());
    forEachInitialised(
        *Global->getInitializer(), Data, 0, [&](const Constant &Part, uint64_t Offset) {
          Place At = {Object.In, Object.Position + static_cast<int64_t>(Offset)};
          Scalar Pointer = {mkBits(PointerBits, Offset), Name};
          if (isa<UndefValue>(Part))
            Contents.fill(At, Pointer, Term(),
                          mkBits(PointerBits, Data.getTypeStoreSize(Part.getType())));
          else
            store(At, Pointer, &Part);
        });
  }
  Contents.freezeConstants();
}

Scalars Translator::valuesOf(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  return C ? translateConstant(*C) : ValueOf(V);
}

Scalars Translator::translateConstant(const Constant &C) {
  if (const auto *Integer = dyn_cast<ConstantInt>(&C))
    return {{Integer->getBitWidth() == 1 ? mkBool(Integer->isOne()) : mkBits(Integer->getValue())}};
  if (const auto *Float = dyn_cast<ConstantFP>(&C))
    return {{mkBits(Float->getValue().bitcastToAPInt())}};
  if (isa<GlobalObject>(C))
    return {{mkBits(PointerBits, 0), Objects::nameOf(Layout.objectOf(&C))}};
  if (const auto *Alias = dyn_cast<GlobalAlias>(&C))
    return translateConstant(*Alias->getAliasee());
  if (isa<ConstantExpr>(C))
    return translate(C);
  if (!C.getType()->isAggregateType())
    return {{mkZero(sortOf(C.getType(), Data))}};
  Scalars Parts;
  for (unsigned I = 0; const Constant *Part = C.getAggregateElement(I); ++I)
    Parts.append(translateConstant(*Part));
  return Parts;
}

void Translator::record(Event::Type Kind, const Instruction &At, Term Value, bool IsShared) {
  const DILocation *Where = userLocation(At.getDebugLoc());
  auto [Position, IsNew] = PositionIds.try_emplace(Where, Automaton.Positions.size());
  if (IsNew)
    Automaton.Positions.push_back(positionOf(Where));
  Current.location().Events.push_back(
      {Kind, IsShared, Sites.lookup(&At), Position->second, Current.State.reached(), Value});
}

/// The pointers whose addresses \p Comparison compares, if it can be read as comparing them.
static std::optional<std::pair<const Value *, const Value *>>
comparedPointers(const CmpInst &Comparison, const DataLayout &Data) {
  auto PointerOf = [&](const Value *V) -> const Value * {
    if (V->getType()->isPointerTy())
      return V;
    const auto *Integer = dyn_cast<ConstantInt>(V);
    if (Integer && Integer->isZero() && Comparison.isEquality())
      return ConstantPointerNull::get(PointerType::getUnqual(V->getContext()));
    return addressedPointer(V, Data);
  };
  const Value *A = PointerOf(Comparison.getOperand(0)), *B = PointerOf(Comparison.getOperand(1));
  if (!A || !B || (Comparison.isSigned() && A != Comparison.getOperand(0)))
    return std::nullopt;
  return std::pair(A, B);
}

Scalars Translator::translate(const User &U) {
  auto Operand = [&](unsigned Index) { return valuesOf(U.getOperand(Index)); };
  switch (unsigned Opcode = Operator::getOpcode(&U)) {
  case Instruction::GetElementPtr:
    return {translateAddress(cast<GEPOperator>(U))};
  case Instruction::Load:
    return {translateLoad(cast<LoadInst>(U))};
  case Instruction::Store:
    store(Layout.placeOf(U.getOperand(1)), scalarOf(U.getOperand(1)), U.getOperand(0));
    record(Event::Type::Assign, cast<Instruction>(U), bitsOf(U.getOperand(0)),
           isShared(U.getOperand(1)));
    return {};
  case Instruction::Call:
    return translateCall(cast<CallInst>(U));
  case Instruction::ICmp:
  case Instruction::FCmp:
    return {{translateComparison(cast<CmpInst>(U))}};
  case Instruction::FNeg:
    return {{mkFNeg(bitsOf(U.getOperand(0)))}};
  case Instruction::Select: {
    Term Condition = bitsOf(U.getOperand(0));
    Scalars Chosen = Operand(1);
    for (auto [Then, Else] : zip(Chosen, Operand(2)))
      Then = {mkIte(Condition, Then.Bits, Else.Bits),
              Then.Object || Else.Object ? mkIte(Condition, Then.object(), Else.object()) : Term()};
    return Chosen;
  }
  case Instruction::InsertValue: {
    Scalars Whole = Operand(0);
    copy(Operand(1), Whole.begin() + leafIndex(U.getType(), cast<InsertValueInst>(U).getIndices()));
    return Whole;
  }
  case Instruction::ExtractValue: {
    unsigned First = leafIndex(U.getOperand(0)->getType(), cast<ExtractValueInst>(U).getIndices());
    return Scalars(ArrayRef(Operand(0)).slice(First, leavesOf(U.getType()).size()));
  }
  case Instruction::PtrToInt:
    return {translatePointerToInteger(U)};
  case Instruction::IntToPtr: {
    Scalar Address = scalarOf(U.getOperand(0));
    return {{mkSub(fitTo(Address.Bits, Sort::bits(PointerBits)), Lives.baseOf(Address.object())),
             Address.Object}};
  }
  default:
    if (!Instruction::isCast(Opcode))
      return {translateArithmetic(U)};
    Scalar From = scalarOf(U.getOperand(0));
    return {{applyCast(Opcode, From.Bits, sortOf(U.getType(), Data)),
             pointsTo().cellOf(&U) ? From.Object : Term()}};
  }
}

Scalar Translator::translateAddress(const GEPOperator &Address) {
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Offset(PointerBits, 0);
  Address.collectOffset(Data, PointerBits, Scaled, Offset);
  Scalar Pointer = scalarOf(Address.getPointerOperand());
  for (const auto &[Index, Scale] : Scaled) {
    Scalar Step = scalarOf(Index);
    Pointer.Bits =
        mkAdd(Pointer.Bits, mkMul(mkSignExtend(asBits(Step.Bits), PointerBits), mkBits(Scale)));
    if (Step.Object && isa<ConstantData>(Address.getPointerOperand()) && !Pointer.Object)
      Pointer = {mkSub(Pointer.Bits, Lives.baseOf(Step.Object)), Step.Object};
  }
  return {mkAdd(Pointer.Bits, mkBits(Offset)), Pointer.Object};
}

Scalar Translator::translatePointerToInteger(const User &U) {
  const auto *Cast = dyn_cast<Instruction>(&U);
  Scalar Pointer = scalarOf(U.getOperand(0));
  if (Cast)
    record(Event::Type::Allocate, *Cast, Lives.baseOf(Pointer.object()));
  // A cast whose users all look through it leaves the address unexposed.
  if (Cast && all_of(U.users(), [&](const User *By) {
        const auto *Comparison = dyn_cast<ICmpInst>(By);
        return Comparison ? comparedPointers(*Comparison, Data).has_value()
                          : isPointerDifference(By, Data);
      }))
    return {mkZero(sortOf(U.getType(), Data))};
  return {fitTo(Lives.expose(regionOf(U.getOperand(0)), Pointer), sortOf(U.getType(), Data)),
          Pointer.Object};
}

/// The addresses of two pointers, for use \p When they point into different objects.
std::pair<Term, Term> Translator::addressesApart(const Value *A, const Value *B, Term When) {
  Scalar First = scalarOf(A), Second = scalarOf(B);
  if (When.isFalse())
    return {First.Bits, Second.Bits};
  Lives.separate(regionOf(A), First.object(), regionOf(B), Second.object());
  Term FirstAddress = Lives.expose(regionOf(A), First, When);
  return {FirstAddress, Lives.expose(regionOf(B), Second, When)};
}

Scalar Translator::translateArithmetic(const User &U) {
  if (isPointerDifference(&U, Data)) {
    const Value *A = addressedPointer(U.getOperand(0), Data),
                *B = addressedPointer(U.getOperand(1), Data);
    Term Apart = mkDistinct(scalarOf(A).object(), scalarOf(B).object());
    auto [First, Second] = addressesApart(A, B, Apart);
    return {mkIte(Apart, mkSub(First, Second), mkSub(bitsOf(A), bitsOf(B)))};
  }
  unsigned Opcode = Operator::getOpcode(&U);
  if (!Instruction::isBinaryOp(Opcode))
    reportFatalInternalError(Twine("not prepared IR: ") + Instruction::getOpcodeName(Opcode));
  Scalar A = scalarOf(U.getOperand(0)), B = scalarOf(U.getOperand(1));
  Scalar Result = {applyBinary(Opcode, A.Bits, B.Bits)};
  if ((!A.Object && !B.Object) || !pointsTo().cellOf(&U))
    return Result;
  // Names cancel as their addresses do, so `p ^ q ^ q` and `q + (p - q)` point where `p` does.
  Term First = A.object(), Second = B.object();
  if (Opcode == Instruction::Xor || Opcode == Instruction::Sub)
    Result.Object = applyBinary(Opcode, First, Second);
  else if (Opcode == Instruction::Add)
    Result.Object = mkIte(mkEqual(First, Second), First, mkAdd(First, Second));
  else
    Result.Object = mkIte(mkEqual(First, mkBits(ObjectBits, 0)), Second, First);
  return Result;
}

/// Whether two pointers into different objects might have one address. That is so if one was made
/// from an integer. As integers it is also so if one is past its object's end or life.
Term Translator::mayCoincide(const Value *A, const Value *B, bool AsIntegers) {
  auto IsForged = [&](const Value *V) {
    std::optional<PointsTo::Cell> Target = pointsTo().cellOf(V);
    return Target && pointsTo().isReachedFromInteger(Target->Node);
  };
  Term Either = mkFalse(), Zero = mkBits(PointerBits, 0);
  for (const Value *V : {A, B}) {
    Scalar Pointer = scalarOf(V);
    if (!Pointer.Object && Pointer.Bits.isConstant())
      return mkFalse();
    Term Stray = IsForged(A) || IsForged(B) ? mkDistinct(Pointer.Bits, Zero) : mkFalse();
    Term Outside = AsIntegers ? mkNot(Lives.isInside(regionOf(V), Pointer)) : mkFalse();
    Either = mkOr(Either, mkIte(mkEqual(Pointer.object(), mkBits(ObjectBits, 0)), Stray, Outside));
  }
  return Either;
}

Term Translator::comparePointers(CmpInst::Predicate Predicate, const Value *A, const Value *B,
                                 bool AsIntegers) {
  Scalar First = scalarOf(A), Second = scalarOf(B);
  Term None = mkBits(ObjectBits, 0), Together = mkEqual(First.object(), Second.object());
  if (ICmpInst::isEquality(Predicate)) {
    Term ByAddress = mkAnd(mkNot(Together), mayCoincide(A, B, AsIntegers));
    auto [FirstAddress, SecondAddress] = addressesApart(A, B, ByAddress);
    Term Equal = mkOr(mkAnd(Together, mkEqual(First.Bits, Second.Bits)),
                      mkAnd(ByAddress, mkEqual(FirstAddress, SecondAddress)));
    return Predicate == CmpInst::ICMP_EQ ? Equal : mkNot(Equal);
  }
  Term Within = applyComparison(ICmpInst::getSignedPredicate(Predicate), First.Bits, Second.Bits);
  if (Term Base = mkBits(PointerBits, NominalBase); regionOf(A).HasVariableSizes)
    Within = applyComparison(Predicate, mkAdd(First.Bits, Base), mkAdd(Second.Bits, Base));
  Term InOneObject = mkAnd(Together, mkDistinct(First.object(), None));
  auto [FirstAddress, SecondAddress] = addressesApart(A, B, mkNot(InOneObject));
  return mkIte(InOneObject, Within, applyComparison(Predicate, FirstAddress, SecondAddress));
}

Term Translator::translateComparison(const CmpInst &Comparison) {
  if (auto Pointers = comparedPointers(Comparison, Data))
    return comparePointers(Comparison.getPredicate(), Pointers->first, Pointers->second,
                           Comparison.getOperand(0)->getType()->isIntegerTy());
  const Value *Left = Comparison.getOperand(0), *Right = Comparison.getOperand(1);
  Scalar A = scalarOf(Left), B = scalarOf(Right);
  if (A.Object && B.Object && A.Bits.width() >= PointerBits)
    Lives.separate(regionOf(Left), A.Object, regionOf(Right), B.Object);
  return applyComparison(Comparison.getPredicate(), A.Bits, B.Bits);
}

Memory::Shape Translator::shapeOf(Type *T) const {
  return {static_cast<unsigned>(Data.getTypeStoreSize(T)), T->isPointerTy()};
}

bool Translator::isShared(const Value *Pointer) const { return regionOf(Pointer).IsShared; }

Scalar Translator::translateLoad(const LoadInst &Load) {
  const Value *From = Load.getPointerOperand();
  Scalar Pointer = scalarOf(From);
  Memory::Shape As = shapeOf(Load.getType());
  Scalar Loaded = Contents.load(Layout.placeOf(From), Pointer, As);
  if (!Layout.areAccessesChecked()) {
    // Reading through a pointer to no object is undefined, and may give anything.
    Term Invalid = mkEqual(Pointer.object(), mkBits(ObjectBits, 0));
    if (APInt Member(PointerBits, 0); As.IsPointer) {
      // Where a test has ruled out the null link, leaving it out keeps the links after it known.
      From->stripAndAccumulateConstantOffsets(Data, Member, /*AllowNonInbounds=*/true);
      Term IsNull =
          mkAnd(Invalid, mkEqual(mkSub(Pointer.Bits, mkBits(Member)), mkBits(PointerBits, 0)));
      if (Current.State.plainlyExcludes(IsNull))
        Invalid = mkAnd(Invalid, mkDistinct(Pointer.Bits, mkBits(Member)));
    }
    if (!Invalid.isFalse()) {
      Loaded.Bits = mkIte(Invalid, Current.input(Loaded.Bits.sort(), "invalid"), Loaded.Bits);
      if (Loaded.Object)
        Loaded.Object = mkIte(Invalid, mkBits(ObjectBits, 0), Loaded.Object);
    }
  }
  if (!As.IsPointer && Loaded.Object && pointsTo().cellOf(&Load))
    Lives.expose(regionOf(&Load), {mkBits(PointerBits, 0), Loaded.Object});
  Loaded.Bits = fitTo(Loaded.Bits, sortOf(Load.getType(), Data));
  record(Event::Type::Read, Load, Loaded.Bits, isShared(From));
  return Loaded;
}

void Translator::store(Place At, Scalar Pointer, const Value *Stored) {
  Memory::Shape As = shapeOf(Stored->getType());
  Scalar New = scalarOf(Stored);
  New.Bits = fitTo(New.Bits, Sort::bits(8 * As.Bytes));
  Contents.store(At, Pointer, As, New, regionOf(Stored));
}

Scalars Translator::translateCall(const CallInst &Call) {
  if (Primitive Which = primitiveOf(Call); Which != Primitive::None)
    return translatePrimitive(Which, Call);
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Call)) {
    Place At = Layout.placeOf(Bulk->getRawDest());
    Scalar To = scalarOf(Bulk->getRawDest()), From = scalarOf(Call.getArgOperand(1));
    if (isa<MemSetInst>(Call))
      Contents.fill(At, To, From.Bits, sizeOf(Bulk->getLength()));
    else
      Contents.copy(At, To, From, sizeOf(Bulk->getLength()));
    return {};
  }
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
  if (!Intrinsic)
    reportFatalInternalError("not prepared IR: a call of " + Call.getCalledOperand()->getName());
  SmallVector<Term, 3> Arguments;
  for (const Value *Argument : Call.args())
    Arguments.push_back(bitsOf(Argument));
  Scalars Results;
  for (Term Result : applyIntrinsic(*Intrinsic, Arguments))
    Results.push_back({Result});
  return Results;
}

CheckId Translator::checkIdOf(const Instruction &Call) {
  auto [Known, IsNew] = CheckIds.try_emplace(checkOf(Call), Automaton.Checks.size());
  if (IsNew)
    Automaton.Checks.push_back(Known->first);
  return Known->second;
}

Term Translator::translateLost(const CallInst &Call) {
  Term Block = Current.input(Sort::bits(ObjectBits), "lost");
  bool Frames = bitsOf(Call.getArgOperand(0)).isTrue();
  // Threads that run one function would share its roots.
  bool HasRoots =
      Frames && (!Automaton.IsThreaded || Call.getFunction()->getName() == StartFunction);
  SmallVector<Term> Roots = HasRoots ? Held.heldAt(Call) : SmallVector<Term>();
  return mkAnd(Lives.isLiveOnHeap(Block), mkNot(Contents.isReachable(Block, Roots, Frames)));
}

Term Translator::isWatched(Scalar Pointer, Term Size) {
  return mkAnd({mkEqual(Pointer.object(), Current.get(WatchedObject)),
                mkDistinct(Pointer.object(), mkBits(ObjectBits, 0)),
                mkUlt(mkSub(Current.get(WatchedOffset), Pointer.Bits), Size)});
}

Scalars Translator::translatePrimitive(Primitive Which, const CallInst &Call) {
  const Value *First = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  auto Argument = [&](unsigned Index) { return bitsOf(Call.getArgOperand(Index)); };
  auto Size = [&] { return sizeOf(Call.getArgOperand(1)); };
  switch (Which) {
  case Primitive::Nondet: {
    Term Chosen = Current.input(sortOf(Call.getType(), Data),
                                Call.hasName() ? Call.getName() : labelOf(Call));
    record(Event::Type::Input, Call, Chosen);
    return {{Chosen}};
  }
  case Primitive::Assume:
    Current.assume(Argument(0));
    return {};
  case Primitive::Check:
  case Primitive::Monitor: {
    CheckId Id = checkIdOf(Call);
    if (Term Fails = mkAnd(Current.State.reached(), mkNot(Argument(0))); !Fails.isFalse())
      Current.location().Failures.push_back({Id, Fails});
    if (Which == Primitive::Check)
      Current.assume(Argument(0));
    return {};
  }
  case Primitive::Recur:
    Current.location().Recurrences.push_back(
        {checkIdOf(Call), mkAnd(Current.State.reached(), Argument(0))});
    return {};
  case Primitive::Observe:
    record(Event::Type::Assign, Call, Argument(0));
    return {};
  case Primitive::Heap:
  case Primitive::Stack: {
    const MemoryObject &Object = Layout.objectOf(&Call);
    Term Name = Lives.create(Object, sizeOf(First));
    Contents.clear(Object, Name, Argument(1));
    return {{mkBits(PointerBits, 0), Name}};
  }
  case Primitive::Release:
    Lives.release(regionOf(First), scalarOf(First).object());
    return {};
  case Primitive::Readable:
  case Primitive::Writable:
    return {{Lives.isAccessible(regionOf(First), scalarOf(First), Size(),
                                Which == Primitive::Writable)}};
  case Primitive::Freeable:
    return {{Lives.isFreeable(regionOf(First), scalarOf(First))}};
  case Primitive::Remaining:
    return {
        {fitTo(Lives.remaining(regionOf(First), scalarOf(First)), sortOf(Call.getType(), Data))}};
  case Primitive::Havoc:
    Contents.fill(Layout.placeOf(First), scalarOf(First), Term(), Size());
    return {};
  case Primitive::Allocated:
    return {{Lives.isLiveOnHeap(Current.input(Sort::bits(ObjectBits), "allocated"))}};
  case Primitive::Lost:
    return {{translateLost(Call)}};
  case Primitive::Self:
    return {{Current.threadInput(Input::Names::OwnThread)}};
  case Primitive::NewThread:
  case Primitive::Watched: {
    Term Answer = Which == Primitive::Watched ? isWatched(scalarOf(First), Size())
                                              : Current.threadInput(Input::Names::NewThread);
    record(Event::Type::Input, Call, Answer);
    return {{Answer}};
  }
  case Primitive::Blocked:
    return {};
  case Primitive::Read:
    return {{fitTo(mkSelect(Argument(0), asBits(Argument(1))), sortOf(Call.getType(), Data))}};
  case Primitive::Write:
    return {{mkStore(Argument(0), asBits(Argument(1)), asBits(Argument(2)))}};
  case Primitive::Fill:
    return {{mkConstantArray(sortOf(Call.getType(), Data).index(), asBits(Argument(0)))}};
  case Primitive::Same:
    return {{mkEqual(Argument(0), Argument(1))}};
  default:
    break;
  }
  llvm_unreachable("not a primitive");
}

} // namespace vouch
