// The start and the ends of a program: constructors, the entry's arguments, exit handlers,
// destructors, and the check for leaks.
#include "Rewrite.h"
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DIBuilder.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// Removes the list called \p Name, and returns its functions by rising priority.
SmallVector<Function *> takeStructors(Module &M, StringRef Name) {
  GlobalVariable *List = M.getNamedGlobal(Name);
  if (!List)
    return {};
  SmallVector<std::pair<uint64_t, Function *>> Entries;
  for (Value *Operand : List->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    if (auto *F = dyn_cast<Function>(Entry->getAggregateElement(1)))
      Entries.emplace_back(Entry->getAggregateElement(0U)->getUniqueInteger().getZExtValue(), F);
  }
  List->eraseFromParent();
  stable_sort(Entries, less_first());
  return to_vector(make_second_range(Entries));
}

/// A program that never ends can still lose memory, so each loop with no way out checks too.
void checkLeaksInEndlessLoops(Function &F, const PrepareOptions &Options) {
  df_iterator_default_set<BasicBlock *> CanEnd;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      for (BasicBlock *Before : inverse_depth_first_ext(&Block, CanEnd))
        (void)Before;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  for (const BasicBlock *From : make_first_range(BackEdges)) {
    auto *Latch = const_cast<BasicBlock *>(From);
    const auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
    // Clang gives `do ... while (1)` a conditional branch on a constant.
    bool IsForced = Branch && Branch->isConditional() && isa<Constant>(Branch->getCondition());
    if (IsForced || !CanEnd.contains(Latch)) {
      Builder B(Latch->getTerminator(), Options);
      B.checkLeaks(true);
    }
  }
}

/// How many leading elements of the vector \p V the code can read, if that is plain to see.
std::optional<uint64_t> elementsRead(const Value &V, const DataLayout &Layout) {
  uint64_t Count = 0;
  for (const User *U : V.users()) {
    APInt Offset(Layout.getPointerSizeInBits(), 0);
    const auto *Element = dyn_cast<GEPOperator>(U);
    const auto *Spill = dyn_cast<StoreInst>(U);
    if (isa<LoadInst>(U)) {
      Count = std::max<uint64_t>(Count, 1);
    } else if (Element && Element->accumulateConstantOffset(Layout, Offset) && Offset.isIntN(16) &&
               all_of(U->users(), IsaPred<LoadInst>)) {
      Count = std::max(Count, Offset.getZExtValue() / Layout.getPointerSize() + 1);
    } else if (Spill && isa<AllocaInst>(Spill->getPointerOperand())) {
      for (const User *Reload : Spill->getPointerOperand()->users()) {
        std::optional<uint64_t> More = Reload == Spill ? std::optional<uint64_t>(0)
                                       : isa<LoadInst>(Reload) && isa<Argument>(V)
                                           ? elementsRead(*Reload, Layout)
                                           : std::nullopt;
        if (!More)
          return std::nullopt;
        Count = std::max(Count, *More);
      }
    } else {
      return std::nullopt;
    }
  }
  return Count;
}

class StartBuilder {
public:
  StartBuilder(Module &M, const PrepareOptions &Options) : M(M), Options(Options) {}

  void run() {
    Function *Entry = M.getFunction(Options.Entry);
    if (!Entry || M.getFunction(StartFunction))
      return;
    if (tracksPointers(Options))
      for (Function *F : definitions(M))
        if (!isModel(*F))
          checkLeaksInEndlessLoops(*F, Options);
    Destructors = takeStructors(M, "llvm.global_dtors");
    defineStart(*Entry);
    defineEnd("exit", true);
    for (StringRef Name : {"abort", "_Exit", "_exit", "quick_exit"})
      defineEnd(Name, false);
    Debug.finalize();
  }

private:
  Function *createFunction(StringRef Name, FunctionType *Type) {
    Function *F = createModel(M, Name, Type);
    F->setSubprogram(Debug.createFunction(Unit, Name, "", Unit->getFile(), 1,
                                          Debug.createSubroutineType({}), 1, DINode::FlagArtificial,
                                          DISubprogram::SPFlagDefinition));
    return F;
  }

  DILocation *locationIn(Function &F) {
    return DILocation::get(M.getContext(), 1, 0, F.getSubprogram());
  }

  void defineStart(Function &Entry) {
    Function *Start =
        createFunction(StartFunction, FunctionType::get(Type::getVoidTy(M.getContext()), false));
    Start->setLinkage(GlobalValue::ExternalLinkage);
    Builder B(&Start->front(), Options);
    B.SetCurrentDebugLocation(locationIn(*Start));
    for (Function *Constructor : takeStructors(M, "llvm.global_ctors"))
      callWithoutArguments(B, *Constructor);
    SmallVector<Value *> Arguments;
    for (Argument &Parameter : Entry.args())
      Arguments.push_back(makeArgument(B, Parameter, Arguments));
    B.CreateCall(&Entry, Arguments);
    runExitCode(B);
    locateAtEnd(B, Entry);
    B.checkLeaks(false);
    B.CreateRetVoid();
  }

  static void callWithoutArguments(Builder &B, Function &F) {
    B.CreateCall(FunctionType::get(B.getVoidTy(), false), &F);
  }

  void runExitCode(Builder &B) {
    if (Function *Handlers = M.getFunction("__vouch_exit_handlers"))
      B.CreateCall(Handlers);
    for (Function *Destructor : reverse(Destructors))
      callWithoutArguments(B, *Destructor);
  }

  /// Attributes what follows to the place where \p Entry returns.
  void locateAtEnd(Builder &B, Function &Entry) {
    DILocation *Caller = locationIn(*B.GetInsertBlock()->getParent());
    for (ReturnInst *Return : collect<ReturnInst>(Entry))
      if (const DILocation *End = Return->getDebugLoc())
        B.SetCurrentDebugLocation(DILocation::get(M.getContext(), End->getLine(), End->getColumn(),
                                                  Entry.getSubprogram(), Caller));
  }

  Value *makeArgument(Builder &B, Argument &Parameter, ArrayRef<Value *> Earlier) {
    Function &Entry = *Parameter.getParent();
    Type *T = Parameter.getType();
    bool IsMain = Entry.getName() == "main" && Entry.getArg(0)->getType()->isIntegerTy(32);
    if (!T->isPointerTy()) {
      if (IsMain && Earlier.empty())
        return makeCount(B, "argc", 1);
      return B.arbitrary(T, nameOf(Parameter));
    }
    if (Type *Copied = Parameter.getPointeeInMemoryValueType())
      return B.stack(B.size(B.layout().getTypeAllocSize(Copied)), Align(16));
    std::optional<uint64_t> Read = elementsRead(Parameter, B.layout());
    if (Read == 0)
      return B.null();
    Function *MakeVector = M.getFunction("__vouch_argv");
    if (!IsMain || !MakeVector) {
      B.unsupported("the pointer parameter '" + nameOf(Parameter) + "' of the entry function");
      return B.null();
    }
    Value *Count = Earlier.size() == 1 ? Earlier.front() : makeCount(B, "environment size", 0);
    return B.CreateCall(MakeVector, {Count, B.getInt32(Read.value_or(INT32_MAX))});
  }

  static Value *makeCount(Builder &B, StringRef Label, unsigned Least) {
    Value *Count = B.arbitrary(B.getInt32Ty(), Label);
    B.assume(B.CreateICmpSGE(Count, B.getInt32(Least)));
    return Count;
  }

  static std::string nameOf(Argument &Parameter) {
    for (User *U : Parameter.users())
      if (auto *Spill = dyn_cast<StoreInst>(U))
        for (const DbgVariableRecord *Record : findDVRDeclares(Spill->getPointerOperand()))
          return Record->getVariable()->getName().str();
    return "argument " + std::to_string(Parameter.getArgNo() + 1);
  }

  void defineEnd(StringRef Name, bool RunsExitCode) {
    Function *Declared = M.getFunction(Name);
    if (!Declared || !Declared->isDeclaration())
      return;
    Function *End = createFunction(Name, Declared->getFunctionType());
    End->takeName(Declared);
    Declared->replaceAllUsesWith(End);
    Declared->eraseFromParent();
    Builder B(&End->front(), Options);
    B.SetCurrentDebugLocation(locationIn(*End));
    if (RunsExitCode)
      runExitCode(B);
    B.checkLeaks(true);
    B.CreateUnreachable();
  }

  Module &M;
  const PrepareOptions &Options;
  DIBuilder Debug{M};
  DICompileUnit *Unit =
      Debug.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C11),
                              Debug.createFile("<vouch>/start", ""), "vouch", false, "", 0);
  SmallVector<Function *> Destructors;
};

} // namespace

void addStart(Module &M, const PrepareOptions &Options) {
  if (!M.getModuleFlag("Debug Info Version"))
    M.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  StartBuilder(M, Options).run();
}

} // namespace vouch::prepare
