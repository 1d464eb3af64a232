#include "Narrate.h"
#include "SourceNames.h"
#include "vouch/Passes/LibraryCalls.h"
#include "vouch/Passes/Prepare.h"

using namespace llvm;

namespace vouch::replay {
namespace {

/// A report has the first and the last half of these. A harness has them all.
constexpr size_t ReportedInputs = 2000;
constexpr size_t ReportedCallers = 8;

StringRef functionAt(const DILocation *Where) {
  return Where ? Where->getScope()->getSubprogram()->getName() : "";
}

std::string bytes(uint64_t Count) { return formatv("{0} byte{1}", Count, Count == 1 ? "" : "s"); }

bool isNondetFunction(StringRef Name) {
  return Name.starts_with("__VERIFIER_nondet_") || Name.starts_with("nondet_");
}

/// The source variable that \p Result is assigned to, if any.
const DILocalVariable *variableOf(const Instruction &Result) {
  SmallVector<DbgVariableRecord *> Records;
  findDbgValues(const_cast<Instruction *>(&Result), Records);
  auto *First = min_element(Records, [](DbgVariableRecord *A, DbgVariableRecord *B) {
    return A->getDebugLoc().getLine() < B->getDebugLoc().getLine();
  });
  return Records.empty() ? nullptr : (*First)->getVariable();
}

class Narrator {
public:
  Narrator(const Story &Told, const Memory &Store) : Told(Told), Store(Store) {}

  Violation run() {
    Result.Failed = failedCheck(Told);
    CheckKind Kind = Result.Failed.Kind;
    if (Kind == CheckKind::Deadlock || Kind == CheckKind::Race)
      explainStopped(Kind);
    else if (Told.Query && (Kind == CheckKind::Deref || Kind == CheckKind::Free))
      explainPointer(*Told.Query);
    else if (Told.Test)
      explainTest(Kind);
    if (Told.Leaked && Kind == CheckKind::Leak)
      note(Store[Told.Leaked].Created,
           subject(Store[Told.Leaked]) + " is allocated here, and never freed");
    explainCallers();
    explainWriters();
    for (auto [Index, Input] : enumerate(Told.Inputs))
      if ((Index < ReportedInputs / 2 || Told.Inputs.size() - Index <= ReportedInputs / 2) &&
          (Input.Where || kindOf(Input, Store) != InputKind::Call))
        Result.Inputs.push_back(inputLine(Input));
    if (Told.Inputs.size() > ReportedInputs || Told.ForgottenInputs != 0)
      note(nullptr, formatv("of {0} inputs, only {1} of the first and the last are listed",
                            Told.Inputs.size() + Told.ForgottenInputs, Result.Inputs.size()));
    for (const Folder<Moment>::Entry &Each : Told.Recent)
      Result.Steps.push_back(Each.isFold() ? TraceLine{.Text = Each.Hidden.describe()}
                                           : stepLine(Each.Shown));
    Result.OmittedSteps = Told.Forgotten;
    return std::move(Result);
  }

private:
  void note(const DILocation *Where, std::string Text) {
    Result.Notes.push_back({positionOf(Where), std::move(Text)});
  }

  static TraceLine line(const Moment &When, std::string Name, std::string Text) {
    return {positionOf(When.Where), functionAt(When.Where).str(), std::move(Name), std::move(Text)};
  }

  static std::string mention(const Object &Given) {
    std::string Name = nameOf(Given);
    return Name.starts_with('"') ? Name : "'" + Name + "'";
  }

  static std::string subject(const Object &Given) {
    return formatv("{0} ({1})", mention(Given), bytes(Given.Size));
  }

  std::string threadName(uint64_t Index) const {
    StringRef Routine = Told.Threads[Index].second;
    if (Index == 0)
      return "the main thread";
    return Routine.empty() ? formatv("thread {0}", Index).str()
                           : formatv("thread {0} ({1})", Index, Routine).str();
  }

  /// What a blocked thread waits for. A join names a thread by its handle.
  std::string awaited(const Datum &Address) const {
    for (auto [Index, Thread] : enumerate(Told.Threads))
      if (!Address.Object && Address.Bits == Thread.first + 1)
        return threadName(Index) + " to end";
    std::string Name = formatPointer(Store, Address, nullptr);
    return "'" + Name.substr(Name.starts_with('&')) + "'";
  }

  /// Names who waits for what in a deadlock, or the other access of a race.
  void explainStopped(CheckKind Kind) {
    for (const Moment &Each : Told.Stopped) {
      StringRef Access = labelOf(Each.Step->instruction());
      if (Kind == CheckKind::Deadlock)
        note(Each.Where, threadName(Each.Length) + " waits for " + awaited(Each.Address));
      else if (!Access.empty())
        note(Each.Where, formatv("{0} is about to {1} {2}", threadName(Each.Length), Access,
                                 awaited(Each.Address)));
    }
    if (Kind == CheckKind::Race)
      note(Told.Last.Where,
           threadName(Told.Running) + " accesses it here, and nothing orders the two");
  }

  /// What is wrong with a pointer that may not be used or freed.
  std::string faultOf(const FailedQuery &Query) const {
    const Object &Target = Store[Query.Pointer.Object];
    int64_t Offset = Query.Pointer.Bits.getSExtValue();
    constexpr int64_t NullPageBytes = 4096;
    if (Target.Kind == Storage::None)
      return Offset == 0 ? "the pointer is null"
             : Offset > 0 && Offset < NullPageBytes
                 ? formatv("the pointer is null, plus {0}", bytes(Offset)).str()
                 : "the pointer " + formatPointer(Store, Query.Pointer, nullptr) +
                       " points to no object";
    if (Target.Kind == Storage::Function)
      return "the pointer points to the function " + mention(Target);
    if (!Target.IsLive)
      return subject(Target) +
             (Target.Kind == Storage::Heap ? " has been freed" : " is out of scope");
    if (Query.Which == Primitive::Freeable)
      return Target.Kind == Storage::Heap
                 ? formatv("the pointer is at offset {0} of {1}, not at its start", Offset,
                           subject(Target))
                       .str()
                 : subject(Target) + " is not on the heap";
    if (Store.isReadable(Query.Pointer, Query.Length))
      return subject(Target) + " is read-only";
    return formatv("the {0} of {1} at offset {2} is outside {3}",
                   Query.Which == Primitive::Writable ? "write" : "read", bytes(Query.Length),
                   Offset, subject(Target));
  }

  void explainPointer(const FailedQuery &Query) {
    note(Told.Last.Where, faultOf(Query));
    const Object &Target = Store[Query.Pointer.Object];
    std::string Name = mention(Target);
    if (Target.Kind == Storage::Heap && Target.Released)
      note(Target.Released, Name + " is freed here");
    if (!Target.Variable && Target.Created)
      note(Target.Created, Name + " is allocated here");
    if (const DIVariable *Declared = Target.Variable; isUsersVariable(Target))
      Result.Notes.push_back(
          {{Declared->getFilename().str(), Declared->getLine()}, Name + " is declared here"});
  }

  /// Gives the numbers behind a failed check on arithmetic or on an index.
  void explainTest(CheckKind Kind) {
    std::string Left = toString(Told.Tested[0], 10, true),
                Right = toString(Told.Tested[1], 10, true);
    if (const auto *Checked = dyn_cast<WithOverflowInst>(Told.Test->Source)) {
      char Sign = Checked->getBinaryOp() == Instruction::Add   ? '+'
                  : Checked->getBinaryOp() == Instruction::Sub ? '-'
                                                               : '*';
      if (Kind == CheckKind::Overflow)
        note(Told.Last.Where, formatv("{0} {1} {2} does not fit in {3} bits", Left, Sign, Right,
                                      Told.Tested[0].getBitWidth()));
      return;
    }
    CmpInst::Predicate Relation = cast<ICmpInst>(Told.Test->Source)->getPredicate();
    if (Relation != CmpInst::ICMP_ULT && Relation != CmpInst::ICMP_ULE)
      return;
    if (StringRef(Result.Failed.Message).starts_with(IndexMessage))
      note(Told.Last.Where,
           formatv("the index is {0}, and the array has {1} elements", Left, Right));
  }

  /// The calls in progress, innermost first, whether or not they were inlined.
  void explainCallers() {
    std::vector<const DILocation *> Chain;
    auto AddChain = [&](const DILocation *Where) {
      for (; Where; Where = userLocation(Where->getInlinedAt()))
        Chain.push_back(Where);
    };
    // Inside a library model, the last call is the position of the fault itself.
    if (Told.Last.Step->Where)
      AddChain(Told.Last.Where);
    for (const DILocation *Caller : reverse(Told.Callers))
      AddChain(Caller);
    for (size_t Index = 1; Index < Chain.size(); ++Index) {
      if (Index > ReportedCallers)
        return note(nullptr, formatv("{0} more calls are in progress", Chain.size() - Index));
      note(Chain[Index], "'" + functionAt(Chain[Index - 1]).str() + "' is called here");
    }
  }

  /// Names each function without a body whose writes the execution reads.
  void explainWriters() {
    std::vector<std::string> Unmentioned =
        bodylessFunctions(*Told.Last.Step->instruction().getModule());
    for (const Moment &Input : Told.Inputs) {
      const Instruction *Writer =
          isa<LoadInst>(Input.Step->Source) ? Store.source(Input.Source).Writer : nullptr;
      if (!Writer || !is_contained(Unmentioned, labelOf(*Writer)))
        continue;
      erase(Unmentioned, labelOf(*Writer));
      note(userLocation(Writer->getDebugLoc()),
           formatv("'{0}' has no body, and the trace has it write to {1}; if it only returns a "
                   "value, pass --pure {0}",
                   labelOf(*Writer), placeAt(Store, Input.Address, Input.Length).Text));
    }
  }

  TraceLine inputLine(const Moment &Input) const {
    const Instruction &Source = Input.Step->instruction();
    InputKind Kind = kindOf(Input, Store);
    std::string Remark = Kind == InputKind::Uninitialised ? " /* uninitialised */" : "";
    if (isa<LoadInst>(Source)) {
      if (Kind == InputKind::Call)
        Remark = " /* written by " + labelOf(*Store.source(Input.Source).Writer).str() + "() */";
      Place From = placeAt(Store, Input.Address, Input.Length);
      return line(Input, From.Text,
                  formatValue(Store, Input.Value, *Source.getType(), From) + Remark);
    }
    StringRef Label = labelOf(Source);
    std::string Name = Label.str();
    if (Kind == InputKind::Call)
      Name = modelOf(Source).empty() ? Name + "()" : "a choice in " + Name + "()";
    // The name of a `nondet` function says its type.
    if (StringRef Type = Label.rsplit("nondet_").second;
        Source.getType()->isIntegerTy() && (Type.starts_with('u') || Type.starts_with("size")))
      return line(Input, Name, toString(Input.Value.Bits, 10, false));
    const DILocalVariable *Variable = variableOf(Source);
    Place Holder{.Type = Variable ? Variable->getType() : nullptr};
    TraceLine Line =
        line(Input, Name, formatValue(Store, Input.Value, *Source.getType(), Holder) + Remark);
    if (!Input.Where && Variable && Kind == InputKind::Parameter) {
      Line.Position = {Variable->getFilename().str(), Variable->getLine()};
      Line.Function = Variable->getScope()->getSubprogram()->getName();
    }
    return Line;
  }

  TraceLine stepLine(const Moment &When) const {
    const Operation &Step = *When.Step;
    if (Step.Record) {
      const DILocalVariable *Variable = Step.Record->getVariable();
      return line(When, Variable->getName().str(),
                  formatValue(Store, When.Value, *Step.Record->getVariableLocationOp(0)->getType(),
                              {.Type = Variable->getType()}));
    }
    const Instruction &Source = Step.instruction();
    if (Step.Which == Primitive::Yield)
      return line(When, "", "switch to " + threadName(When.Length));
    if (const auto *Call = dyn_cast<CallInst>(&Source);
        Call && isThreadBody(*Call->getCalledFunction()))
      return line(When, "", "creates " + threadName(When.Length));
    if (Step.Which == Primitive::Observe)
      return line(When, labelOf(Source).str(),
                  formatValue(Store, When.Value, *Source.getOperand(0)->getType(), {}));
    if (Step.Which == Primitive::Heap)
      return line(When, "", "allocates " + subject(Store[When.Address.Object]));
    if (Step.Which == Primitive::Release)
      return line(When, "", "frees " + mention(Store[When.Address.Object]));
    Place Target = placeAt(Store, When.Address, When.Length);
    if (isInLockModel(Source))
      return line(When, "",
                  formatv("{0}() changes {1}", libraryFunctionAt(Source.getDebugLoc()),
                          mention(Store[When.Address.Object])));
    if (isa<StoreInst>(Source))
      return line(When, Target.Text,
                  formatValue(Store, When.Value, *Source.getOperand(0)->getType(), Target));
    if (Step.Which == Primitive::Havoc)
      return line(When, "", formatv("{0}() may write to {1}", labelOf(Source), Target.Text));
    if (isa<MemSetInst>(Source))
      return line(
          When, "",
          formatv("fills {0} with the byte {1}", Target.Text, When.Value.Bits.getZExtValue()));
    if (!isNamed(Store[When.Value.Object]))
      return line(When, "", "initialises " + Target.Text);
    return line(
        When, "",
        formatv("copies {0} to {1}", placeAt(Store, When.Value, When.Length).Text, Target.Text));
  }

  const Story &Told;
  const Memory &Store;
  Violation Result;
};

} // namespace

InputKind kindOf(const Moment &Input, const Memory &Store) {
  const Instruction &Source = Input.Step->instruction();
  if (isa<LoadInst>(Source)) {
    const ArbitrarySource &From = Store.source(Input.Source);
    const Object &Holder = Store[From.Start.Object];
    if (From.Writer)
      return InputKind::Call;
    bool IsGiven = Holder.Kind == Storage::Stack ? !Holder.Alias.empty()
                                                 : isa_and_nonnull<GlobalVariable>(Holder.Origin);
    return IsGiven ? InputKind::External : InputKind::Uninitialised;
  }
  const DILocation *Location = Source.getDebugLoc();
  if (functionAt(Location) == StartFunction)
    return InputKind::Parameter;
  StringRef Label = labelOf(Source);
  bool IsCall = isNondetFunction(Label) || !modelOf(Source).empty() ||
                is_contained(bodylessFunctions(*Source.getModule()), Label);
  return IsCall ? InputKind::Call : InputKind::Uninitialised;
}

Check failedCheck(const Story &Told) {
  Check Failed = checkOf(Told.Last.Step->instruction());
  if (Told.Last.Where) {
    Failed.Position = positionOf(Told.Last.Where);
    Failed.Scope = functionAt(Told.Last.Where);
  }
  return Failed;
}

Violation narrate(const Story &Told, const Memory &Store) { return Narrator(Told, Store).run(); }

} // namespace vouch::replay
