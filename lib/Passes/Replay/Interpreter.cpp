#include "Interpreter.h"
#include "Arithmetic.h"
#include "Leap.h"
#include "SourceNames.h"
#include "vouch/Passes/Harness.h"
#include "vouch/Passes/LibraryCalls.h"

using namespace llvm;

namespace vouch::replay {
namespace {

/// What matters in a schedule is spread over all of it, so more of its steps are kept.
constexpr size_t SequentialMoments = 30, ThreadedMoments = 200, RememberedInputs = 4096;
constexpr uint64_t DefaultAlignment = 16;
/// The operations between attempts to leap. They grow by an eighth after each that fails.
constexpr uint64_t FirstStretch = 4096, StretchGrowth = 8;

struct Frame {
  const Routine *Running;
  /// The index of the next operation, and of the frame's first slot.
  uint32_t Next = 0;
  size_t Base = 0;
  /// The user's call that led here.
  const DILocation *Caller = nullptr;
  /// What the source variables point to, by variable and inlined call. Only for `lost`.
  std::map<std::pair<const DILocalVariable *, const DILocation *>, ObjectId> Variables;
};

/// A thread that is not running. Its next operation follows a yield.
struct Suspended {
  std::vector<Frame> Frames;
  std::vector<Datum> Values;
};

class Interpreter {
public:
  Interpreter(Code &Program, Memory &Store, Choices &Chosen, bool KeepsAllInputs,
              function_ref<bool(const Instruction &)> IsAwaited)
      : Program(Program), Store(Store), Chosen(Chosen), KeepsAllInputs(KeepsAllInputs),
        IsAwaited(IsAwaited) {}

  Story run(const Function &Start, uint64_t StepLimit) {
    TracksVariables = any_of(*Start.getParent(),
                             [](const Function &F) { return primitiveOf(F) == Primitive::Lost; });
    if (isThreaded(*Start.getParent()))
      Moments = Folder<Moment>(ThreadedMoments);
    enter(Start, nullptr);
    for (uint64_t Stretch = FirstStretch; !IsOver;) {
      uint64_t Left = std::min(Stretch, StepLimit);
      for (StepLimit -= Left; Left != 0 && !IsOver; perform())
        runQuickly(--Left);
      if (!IsOver && StepLimit == 0)
        end(Story::End::Endless);
      if (!IsOver)
        Stretch = tryLeap(StepLimit) ? FirstStretch : Stretch + (Stretch / StretchGrowth);
    }
    Told.Recent = Moments.finish();
    Told.Forgotten = Moments.omitted();
    return std::move(Told);
  }

private:
  bool tryLeap(uint64_t &StepLimit) {
    // A harness needs each input of a loop that reads some.
    if (KeepsAllInputs && std::exchange(InputsAtLeap, Told.Inputs.size()) != Told.Inputs.size())
      return false;
    const Frame &Top = Frames.back();
    Leap Made = leap(*Top.Running, Top.Next, MutableArrayRef(Values).drop_front(Top.Base), Program,
                     Chosen, StepLimit);
    Told.ForgottenInputs += Made.Turns * Made.Inputs;
    StepLimit -= Made.Turns * Made.Operations;
    Moments.repeat(Made.Lines, Made.Turns);
    return Made.Turns != 0;
  }

  /// Runs branches and plain arithmetic, and leaves `Step` at the first operation that is neither.
  void runQuickly(uint64_t &StepLimit) {
    Frame &Top = Frames.back();
    Datum *Own = Values.data() + Top.Base;
    auto Read = [&](Slot From) -> const Datum & {
      return From.IsConstant ? Program.constant(From.Index) : Own[From.Index];
    };
    const Operation *First = Top.Running->Operations.data(), *Next = First + Top.Next;
    uint64_t Left = StepLimit;
    for (; Left > 0; --Left, ++Next) {
      if (Next->Opcode == Instruction::Br) {
        const Jump &Edge =
            Next->Jumps[Next->Jumps.size() > 1 && Read(Next->Operands[0]).Bits.isZero()];
        if (!Edge.Phis.empty())
          jump(Edge);
        Next = First + Edge.Target - 1;
      } else if (Next->Opcode == Operation::Describe) {
        Step = Next;
        describe();
      } else if (Instruction::isBinaryOp(Next->Opcode) || Next->Opcode == Instruction::ICmp) {
        std::optional<uint64_t> Bits =
            computeQuickly(*Next, Read(Next->Operands[0]), Read(Next->Operands[1]));
        if (!Bits)
          break;
        Own[Next->Results[0].Index] = {APInt(Next->Width, *Bits, false, true)};
      } else {
        break;
      }
    }
    StepLimit = Left;
    Step = Next;
    Top.Next = Next - First + 1;
  }

  const Datum &read(Slot From) const {
    return From.IsConstant ? Program.constant(From.Index) : Values[Frames.back().Base + From.Index];
  }
  const Datum &operand(unsigned Index) const { return read(Step->Operands[Index]); }
  bool flag(unsigned Index) const { return !operand(Index).Bits.isZero(); }
  uint64_t length(unsigned Index) const { return operand(Index).Bits.getLimitedValue(); }
  Datum &result(unsigned Index = 0) {
    return Values[Frames.back().Base + Step->Results[Index].Index];
  }
  const DILocation *where() const { return Step->Where ? Step->Where : Frames.back().Caller; }

  bool isInMarkedCall() const { return !Told.Calls.empty() && !Told.Calls.back().HasReturned; }

  /// Moves happen in two phases, because a phi node may read what another one writes.
  void gather(ArrayRef<Slot> From) {
    InTransit.clear();
    for (Slot Each : From)
      InTransit.push_back(read(Each));
  }

  void scatter(ArrayRef<Slot> To) {
    for (auto [Each, Value] : zip_equal(To, InTransit))
      Values[Frames.back().Base + Each.Index] = std::move(Value);
  }

  void noteInput(Moment Read) {
    if (!KeepsAllInputs && Told.Inputs.size() == 3 * RememberedInputs) {
      Told.Inputs.erase(Told.Inputs.begin() + RememberedInputs,
                        Told.Inputs.end() - RememberedInputs);
      Told.ForgottenInputs += RememberedInputs;
    }
    Told.Inputs.push_back(std::move(Read));
  }

  APInt choose() {
    std::optional<APInt> Next = Chosen.take(Step->Site);
    return Next ? Next->zextOrTrunc(Step->Width) : APInt::getZero(Step->Width);
  }

  void end(Story::End How) {
    IsOver = true;
    Told.Ending = How;
    Told.Last = {Step, where()};
    for (const Frame &Each : Frames)
      if (Each.Caller && (Told.Callers.empty() || Told.Callers.back() != Each.Caller))
        Told.Callers.push_back(Each.Caller);
  }

  /// The operation of the running function that computes \p Result, unless it is a phi node's.
  const Operation *definitionOf(Slot Result) const {
    for (const Operation &Each : Frames.back().Running->Operations)
      if (is_contained(Each.Results, Result))
        return &Each;
    return nullptr;
  }

  void failCheck() {
    end(Story::End::FailedCheck);
    const Operation *Test = definitionOf(Step->Operands.front());
    while (Test && Test->Opcode == Instruction::Xor && Test->Operands.back().IsConstant)
      Test = definitionOf(Test->Operands.front());
    if (Test && isa<ICmpInst, WithOverflowInst>(Test->Source)) {
      Told.Test = Test;
      for (Slot Each : Test->Operands)
        Told.Tested.push_back(read(Each).Bits);
    }
    if (!Told.Query && !StringRef(checkOf(Step->instruction()).Message).starts_with(IndexMessage))
      queryGuardedAccess();
  }

  /// A check on a known object asks no primitive, but the access that it guards comes next.
  void queryGuardedAccess() {
    Slots Pending;
    const Operation *Next = Step;
    for (; !isa_and_nonnull<LoadInst, StoreInst, MemIntrinsic>(Next->Source) &&
           Next->Which != Primitive::Havoc;
         ++Next) {
      if (Next->Source && Next->instruction().isTerminator())
        return;
      Pending.append(Next->Results);
    }
    auto Ask = [&](Primitive Which, unsigned Index, uint64_t Length) {
      if (!Told.Query && !is_contained(Pending, Next->Operands[Index]) &&
          !Store.isReadable(read(Next->Operands[Index]), Length))
        Told.Query = FailedQuery{Which, read(Next->Operands[Index]), Length};
    };
    if (isa<LoadInst>(Next->Source))
      return Ask(Primitive::Readable, 0, divideCeil(Next->Width, 8));
    if (const auto *Write = dyn_cast<StoreInst>(Next->Source))
      return Ask(Primitive::Writable, 1,
                 Write->getDataLayout().getTypeStoreSize(Write->getAccessType()));
    Slot Size = Next->Operands[Next->Which == Primitive::Havoc ? 1 : 2];
    if (is_contained(Pending, Size))
      return;
    uint64_t Length = read(Size).Bits.getLimitedValue();
    if (isa<MemTransferInst>(Next->Source))
      Ask(Primitive::Readable, 1, Length);
    Ask(Primitive::Writable, 0, Length);
  }

  void remember(const Datum &Value, const Datum &Address = {}, uint64_t Length = 0) {
    Moments.add(Step, {Step, where(), Value, Address, Length});
  }

  void perform() {
    switch (Step->Opcode) {
    case Operation::Describe:
      return describe();
    case Instruction::Br:
      return jump(Step->Jumps[Step->Jumps.size() > 1 && !flag(0)]);
    case Instruction::Switch:
      return jump(Step->Jumps[chooseCase()]);
    case Instruction::Ret:
      return leave();
    case Instruction::Unreachable:
      return end(Story::End::Finished);
    case Instruction::Select: {
      size_t Count = Step->Results.size();
      gather(ArrayRef(Step->Operands).slice(flag(0) ? 1 : 1 + Count, Count));
      return scatter(Step->Results);
    }
    case Instruction::Load:
      return load();
    case Instruction::Store:
      return store();
    case Instruction::Call:
      return call();
    case Instruction::PtrToInt:
      if (std::optional<APInt> Address = Chosen.take(Step->Site); Address && operand(0).Object)
        Store.suggestAddress(operand(0).Object, Address->getLimitedValue());
      [[fallthrough]];
    default:
      calculate();
    }
  }

  void calculate() {
    result() =
        compute(*Step, [&](unsigned Index) -> const Datum & { return operand(Index); }, Store);
  }

  unsigned chooseCase() const {
    for (const auto &Case : cast<SwitchInst>(Step->Source)->cases())
      if (Case.getCaseValue()->getValue() == operand(0).Bits)
        return Case.getSuccessorIndex();
    return 0;
  }

  void jump(const Jump &Edge) {
    if (Edge.IsSequential) {
      for (auto [Phi, Value] : zip(Edge.Phis, Edge.Values))
        Values[Frames.back().Base + Phi.Index] = read(Value);
    } else {
      gather(Edge.Values);
      scatter(Edge.Phis);
    }
    Frames.back().Next = Edge.Target;
  }

  /// The arguments are in transit.
  void enter(const Function &Callee, const DILocation *Caller) {
    const Routine &Body = Program.routineOf(Callee);
    size_t Base = Values.size();
    Values.resize(Base + Body.SlotCount);
    llvm::move(InTransit, Values.begin() + Base);
    Frames.push_back({.Running = &Body, .Base = Base, .Caller = Caller});
  }

  void leave() {
    if (Frames.size() == 1)
      return takeTurn(/*HasEnded=*/true);
    gather(Step->Operands);
    Values.resize(Frames.back().Base);
    Frames.pop_back();
    scatter(currentOf(Frames.back()).Results);
  }

  void exchangeWith(Suspended &Other) {
    std::swap(Frames, Other.Frames);
    std::swap(Values, Other.Values);
  }

  /// The arguments are in transit. The new thread waits at the yield that it begins with.
  void spawn(const Function &Body) {
    StringRef Routine = Body.getName().drop_front(ThreadPrefix.size()).split('.').first;
    Told.Threads.emplace_back(InTransit.front().Bits.getZExtValue(), Routine);
    remember({}, {}, Told.Threads.size() - 1);
    Others.resize(Told.Threads.size());
    exchangeWith(Others.back());
    enter(Body, nullptr);
    for (Frame &First = Frames.back();
         First.Running->Operations[First.Next++].Which != Primitive::Yield;)
      continue;
    exchangeWith(Others.back());
  }

  void takeTurn(bool HasEnded) {
    std::optional<uint32_t> Number = Chosen.takeThread();
    auto Next = static_cast<uint32_t>(
        find_if(Told.Threads, [&](const auto &Each) { return Each.first == Number; }) -
        Told.Threads.begin());
    if (Next == Told.Running && !HasEnded)
      return;
    if (Next >= Others.size() || Others[Next].Frames.empty())
      return end(Story::End::Finished);
    if (HasEnded)
      Frames.clear();
    exchangeWith(Others[std::exchange(Told.Running, Next)]);
    exchangeWith(Others[Next]);
    // The yield that a thread begins with has no position of its own.
    const std::vector<Operation> &Body = Frames.back().Running->Operations;
    Step = &currentOf(Frames.back());
    const Operation *Placed =
        std::find_if(Step, Body.data() + Body.size() - 1, [](auto &Each) { return Each.Where; });
    Moments.add(Step, {.Step = Step, .Where = Placed->Where, .Length = Next});
  }

  /// The trace says which accesses include the watched byte, but they must really share one.
  bool isWatched() {
    uint64_t From = operand(0).Bits.getZExtValue(), To = SaturatingAdd(From, length(1));
    if (choose().isZero() || !operand(0).Object)
      return false;
    Bytes Common = Watched.value_or(Bytes{operand(0).Object, From, To});
    Common = {Common.Object, std::max(Common.From, From), std::min(Common.To, To)};
    if (Common.Object != operand(0).Object || Common.From >= Common.To)
      return false;
    Watched = Common;
    return true;
  }

  static const Operation &currentOf(const Frame &Active) {
    return Active.Running->Operations[Active.Next - 1];
  }

  /// Whether the user's code holds a pointer to the start of an object that has no type yet.
  bool isUntyped(const Datum &Value) const {
    return Step->IsUsers && Value.IsOffset && Value.Bits.isZero() && !hasType(Store[Value.Object]);
  }

  void describe() {
    const DILocalVariable *Variable = Step->Record->getVariable();
    const Datum &Value = operand(0);
    if (Step->Record->isDbgDeclare()) {
      if (Store[Value.Object].Kind == Storage::Stack && Step->IsUsers)
        Store[Value.Object].Variable = Variable;
      return;
    }
    if (TracksVariables)
      Frames.back().Variables[{Variable, Step->Record->getDebugLoc().getInlinedAt()}] =
          Value.Object;
    if (!Step->IsUsers)
      return;
    if (isUntyped(Value))
      learnType(Store, Value, {Variable->getName().str(), Variable->getType()});
    remember(Value);
  }

  void load() {
    uint64_t Length = divideCeil(Step->Width, 8);
    Loaded Got = Store.load(operand(0), Length, Step->Source->getType()->isPointerTy(), choose());
    Got.Value.Bits = Got.Value.Bits.trunc(Step->Width);
    if (Got.FirstReadOf)
      noteInput({Step, where(), Got.Value, operand(0), Length, *Got.FirstReadOf});
    if (isUntyped(Got.Value))
      learnType(Store, Got.Value, placeAt(Store, operand(0), Length));
    result() = std::move(Got.Value);
  }

  void store() {
    const Datum &Value = operand(0), &Address = operand(1);
    uint64_t Length = divideCeil(Value.Bits.getBitWidth(), 8);
    Store.write(Address, {.Length = Length, .Value = Value});
    if (isUntyped(Value))
      learnType(Store, Value, placeAt(Store, Address, Length));
    noteWrite(Address, Length, Value);
  }

  void noteWrite(const Datum &Address, uint64_t Length, const Datum &Value) {
    if (const Object &Target = Store[Address.Object];
        Step->IsUsers ? isNamed(Target) : where() && isUsersVariable(Target))
      remember(Value, Address, Length);
    if (!isInMarkedCall() || !Store.isReadable(Address, Length))
      return;
    Datum Next = Address;
    for (const Run &Part : Store[Address.Object].Bytes.read(Address.Bits.getZExtValue(), Length)) {
      Told.Calls.back().Writes.push_back({Next, Part});
      Next.Bits += Part.Length;
    }
  }

  void call() {
    if (Step->Which != Primitive::None)
      return primitive();
    const auto *Call = cast<CallInst>(Step->Source);
    if (!Call->getCalledFunction()->isIntrinsic()) {
      gather(Step->Operands);
      if (isThreadBody(*Call->getCalledFunction()))
        return spawn(*Call->getCalledFunction());
      enter(*Call->getCalledFunction(), where());
    } else if (const auto *Checked = dyn_cast<WithOverflowInst>(Call)) {
      std::tie(result(0), result(1)) = computeWithOverflow(*Checked, operand(0), operand(1));
    } else if (isa<MemIntrinsic>(Call)) {
      if (isa<MemSetInst>(Call))
        Store.write(operand(0),
                    {.Kind = Run::Type::Repeated, .Length = length(2), .Value = operand(1)});
      else
        Store.copy(operand(0), operand(1), length(2));
      noteWrite(operand(0), length(2), operand(1));
    } else {
      calculate();
    }
  }

  void primitive() {
    switch (Step->Which) {
    case Primitive::Nondet:
      result() = {choose()};
      if (Told.Threads.size() > 1 && labelOf(Step->instruction()) == ScheduleLabel)
        return;
      return noteInput(
          {.Step = Step, .Where = where(), .Value = result(), .IsInMarkedCall = isInMarkedCall()});
    case Primitive::Assume:
      if (!flag(0))
        end(Story::End::FailedAssumption);
      return;
    case Primitive::Check:
    case Primitive::Monitor:
      if (!flag(0) && (Step->Which == Primitive::Check || IsAwaited(Step->instruction())))
        return failCheck();
      return Told.Query.reset();
    case Primitive::Yield:
      return takeTurn(/*HasEnded=*/false);
    case Primitive::Self:
      result() = {APInt(Step->Width, Told.Threads[Told.Running].first)};
      return;
    case Primitive::NewThread:
      result() = {choose()};
      return;
    case Primitive::Blocked:
      return Told.Stopped.push_back({Step, where(), {}, operand(0), Told.Running});
    case Primitive::Recur:
      return;
    case Primitive::Observe:
      return observe();
    case Primitive::Heap:
    case Primitive::Stack:
      return allocate();
    case Primitive::Release:
      if (Store[operand(0).Object].Kind == Storage::Heap)
        remember({}, operand(0));
      return Store.release(operand(0).Object, where());
    case Primitive::Remaining:
      result() = {APInt(Step->Width, Store.remaining(operand(0)).value_or(0))};
      return;
    case Primitive::Havoc:
      Store.havoc(operand(0), length(1), &Step->instruction());
      return noteWrite(operand(0), length(1), {});
    default:
      result() = {APInt(1, test())};
    }
  }

  bool test() {
    switch (Step->Which) {
    case Primitive::Readable:
    case Primitive::Writable:
      return query(Store.isReadable(operand(0), length(1)) &&
                       (Step->Which == Primitive::Readable ||
                        Store[operand(0).Object].Kind != Storage::Constant),
                   length(1));
    case Primitive::Freeable: {
      const Object &Target = Store[operand(0).Object];
      return query(Target.Kind == Storage::Heap && Target.IsLive && operand(0).Bits.isZero(), 0);
    }
    case Primitive::Watched:
      return isWatched();
    case Primitive::Allocated:
      return (Told.Leaked = Store.hasLiveHeap() ? Store.firstLiveHeap() : 0);
    case Primitive::Lost:
      Told.HasTestedLoss = true;
      return (Told.Leaked = Store.hasLiveHeap() ? findLost(flag(0)) : 0);
    default:
      reportFatalInternalError("replay cannot run the arrays of a circuit");
    }
  }

  bool query(bool Holds, uint64_t Length) {
    if (!Holds)
      Told.Query = FailedQuery{Step->Which, operand(0), Length};
    return Holds;
  }

  /// The frames of the other threads are live until the program ends.
  ObjectId findLost(bool FramesAreLive) {
    std::vector<ObjectId> Roots = rootsIf(FramesAreLive);
    for (Suspended &Other : Others) {
      FramesAreLive |= !Other.Frames.empty();
      exchangeWith(Other);
      append_range(Roots, rootsIf(true));
      exchangeWith(Other);
    }
    return Store.findLost(Roots, FramesAreLive);
  }

  /// What the variables of the calls in progress point to. Where there are no debug records to
  /// say so, any value may be a variable's.
  std::vector<ObjectId> rootsIf(bool FramesAreLive) const {
    std::vector<ObjectId> Roots;
    for (const Frame &Each : FramesAreLive ? ArrayRef(Frames) : ArrayRef<Frame>()) {
      const Instruction &Current = currentOf(Each).instruction();
      if (!Current.getDebugLoc())
        for (const Datum &Value : ArrayRef(Values).slice(Each.Base, Each.Running->SlotCount))
          Roots.push_back(Value.Object);
      for (const DILocation *At = Current.getDebugLoc(); At; At = At->getInlinedAt())
        for (const auto &[Variable, Target] : Each.Variables)
          if (Variable.second == At->getInlinedAt())
            Roots.push_back(Target);
    }
    return Roots;
  }

  void allocate() {
    bool IsHeap = Step->Which == Primitive::Heap;
    MaybeAlign Alignment = cast<CallInst>(Step->Source)->getRetAlign();
    result() = Store.pointerTo(
        Store.create({.Kind = IsHeap ? Storage::Heap : Storage::Stack,
                      .Size = length(0),
                      .Alignment = Alignment ? Alignment->value() : DefaultAlignment,
                      .Origin = Step->Source,
                      .Created = where()},
                     flag(1)));
    if (IsHeap)
      remember({}, result(), length(0));
    else if (isInMarkedCall())
      noteWrite(result(), length(0), {});
  }

  void observe() {
    StringRef Label = labelOf(Step->instruction());
    Moment Seen{Step, where(), operand(0)};
    if (Label.consume_front(CallMark))
      Told.Calls.push_back({Label});
    else if (!isInMarkedCall())
      remember(operand(0));
    else if (Label.starts_with(ArgumentMark))
      Told.Calls.back().Arguments.push_back(Seen);
    else if (Label.starts_with(ResultMark))
      Told.Calls.back().Results.push_back(Seen);
    else
      Told.Calls.back().HasReturned = true;
  }

  Code &Program;
  Memory &Store;
  Choices &Chosen;
  bool KeepsAllInputs;
  function_ref<bool(const Instruction &)> IsAwaited;
  std::vector<Frame> Frames;
  std::vector<Datum> Values;
  /// As in `Story::Threads`. The entries of the running thread and of ended ones are empty.
  std::vector<Suspended> Others;
  struct Bytes {
    ObjectId Object;
    uint64_t From, To;
  };
  std::optional<Bytes> Watched;
  SmallVector<Datum, 8> InTransit;
  const Operation *Step = nullptr;
  bool TracksVariables = false;
  bool IsOver = false;
  Story Told;
  size_t InputsAtLeap = 0;
  Folder<Moment> Moments{SequentialMoments};
};

} // namespace

Story interpret(const Function &Start, Code &Program, Memory &Store, Choices &Chosen,
                uint64_t StepLimit, bool KeepsAllInputs,
                function_ref<bool(const Instruction &)> IsAwaited) {
  return Interpreter(Program, Store, Chosen, KeepsAllInputs, IsAwaited).run(Start, StepLimit);
}

} // namespace vouch::replay
