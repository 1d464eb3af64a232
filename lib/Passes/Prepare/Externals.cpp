// Gives a meaning to what the program uses and does not define: the verifier's own functions, the
// hooks of the library models, library functions without a model, and the user's bodyless
// functions and extern globals. Calls of error functions are marked here, before any inlining.
#include "Bodyless.h"
#include "Hooks.h"
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace vouch {

static constexpr StringLiteral BodylessMetadata = "vouch.bodyless";

std::vector<std::string> bodylessFunctions(const Module &M) {
  std::vector<std::string> Names;
  if (const NamedMDNode *List = M.getNamedMetadata(BodylessMetadata))
    for (const MDNode *Entry : List->operands())
      Names.push_back(cast<MDString>(Entry->getOperand(0))->getString().str());
  sort(Names);
  return Names;
}

namespace prepare {

/// Preprocessed files and IR do not say which declarations came from a system header, so the
/// system's own library is asked. The compiler's support functions, such as `__muldc3`, count too.
bool isLibraryFunction(StringRef Name) {
  static const Regex Support(
      "^__(atomic_|sync_|builtin_|ubsan_|asan_|CPROVER_|(mul|div)[sdxt]c3$)");
  return findInSystemLibrary(Name) || Support.match(Name);
}

namespace {

enum class Role : uint8_t {
  Other,
  /// Stays for a later pass.
  Later,
  Nothing,
  Nondet,
  NondetMemory,
  /// An input of a library model, which `vouch-finish` labels.
  ModelInput,
  Assume,
  Assert,
  AssertFail,
  Error,
  ModelRequire,
  ModelEnabled,
  ModelMallocMayFail,
  ModelCompetition,
  ThreadCreation,
};

Role roleOf(StringRef Name) {
  return StringSwitch<Role>(Name)
      .Cases({"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"}, Role::Later)
      .Cases({"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"}, Role::Later)
      .Cases({"__vouch_constant_length", "__vouch_extra_arguments"}, Role::Later)
      .Cases({"__vouch_system_math", "__vouch_approximate"}, Role::Later)
      .Cases({"__VERIFIER_atomic_begin", "__VERIFIER_atomic_end", "__vouch_nothing"}, Role::Nothing)
      .Cases({"__VERIFIER_nondet_memory", "__vouch_arbitrary_bytes"}, Role::NondetMemory)
      .StartsWith("__VERIFIER_nondet_", Role::Nondet)
      .StartsWith("nondet_", Role::Nondet)
      .StartsWith("__vouch_any_", Role::ModelInput)
      .Cases({"__VERIFIER_assume", "__CPROVER_assume"}, Role::Assume)
      .Cases({"__VERIFIER_assert", "__CPROVER_assert", "assert"}, Role::Assert)
      .Cases({"__assert_fail", "__assert", "__assert_perror_fail"}, Role::AssertFail)
      .Cases({"reach_error", "__VERIFIER_error"}, Role::Error)
      .Case("__vouch_require", Role::ModelRequire)
      .Case("__vouch_enabled", Role::ModelEnabled)
      .Case("__vouch_malloc_may_fail", Role::ModelMallocMayFail)
      .Case("__vouch_competition", Role::ModelCompetition)
      .Cases({"pthread_create", "thrd_create"}, Role::ThreadCreation)
      .Default(Role::Other);
}

StringRef stringArgument(const CallInst &Call, unsigned Index) {
  StringRef Text;
  if (Index < Call.arg_size())
    getConstantStringInfo(Call.getArgOperand(Index), Text);
  return Text;
}

CheckKind kindArgument(const CallInst &Call, unsigned Index) {
  return static_cast<CheckKind>(cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

Value *truthOf(Builder &B, Value *V) {
  if (V->getType()->isFloatingPointTy())
    return B.CreateFCmpUNE(V, Constant::getNullValue(V->getType()));
  return V->getType()->isIntegerTy(1) ? V : B.CreateIsNotNull(V);
}

class ExternalLowering {
public:
  ExternalLowering(Module &M, const PrepareOptions &Options) : M(M), Options(Options) {}

  void run() {
    defineGlobals();
    for (CallInst *Call : collect<CallInst>(M)) {
      Function *Callee = calleeOf(*Call);
      if (!Callee || Callee->isIntrinsic())
        continue;
      Builder B(Call, Options);
      if (isErrorFunction(Callee->getName())) {
        B.check(B.getFalse(), CheckKind::Assertion, Callee->getName() + "() is reached");
        replace(*Call, nullptr);
      } else if (Callee->isDeclaration() && primitiveOf(*Callee) == Primitive::None &&
                 roleOf(Callee->getName()) != Role::Later) {
        replace(*Call, lower(B, *Call, *Callee));
      }
    }
  }

private:
  bool isErrorFunction(StringRef Name) const {
    if (Options.Competition)
      return is_contained(Options.Competition->ErrorFunctions, Name);
    return Options.enabled(CheckKind::Assertion) && roleOf(Name) == Role::Error;
  }

  /// An extern global holds arbitrary bytes, if its size is known.
  void defineGlobals() {
    for (GlobalVariable &Global : M.globals()) {
      if (Global.hasInitializer())
        continue;
      Type *T = Global.getValueType();
      if (!T->isSized() || M.getDataLayout().getTypeAllocSize(T) == 0) {
        refuseUses(Global, Global);
        T = Type::getInt8Ty(M.getContext());
      }
      // Arbitrary bytes would be a false alarm here: the library makes it point to strings.
      if (Global.getName() == "environ" || Global.getName() == "__environ")
        refuseUses(Global, Global);
      // Code may declare a variable `const` only to keep other files from writing it.
      if (any_of(Global.users(), [&](User *U) {
            return getLoadStorePointerOperand(U) == &Global && isa<StoreInst>(U);
          }))
        Global.setConstant(false);
      Global.setLinkage(GlobalValue::ExternalLinkage);
      Global.replaceInitializer(UndefValue::get(T));
    }
  }

  void refuseUses(Constant &Used, const GlobalVariable &Global) {
    for (Use &U : Used.uses()) {
      auto *At = dyn_cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast_or_null<PHINode>(At))
        At = Phi->getIncomingBlock(U)->getTerminator();
      if (At)
        Builder(At, Options)
            .unsupported("'" + Global.getName() + "', whose contents are not known");
      else if (!isa<GlobalValue>(U.getUser()) || Visited.insert(U.getUser()).second)
        refuseUses(*cast<Constant>(U.getUser()), Global);
    }
  }

  /// Emits what \p Call does, and returns its result if it has one.
  Value *lower(Builder &B, CallInst &Call, Function &Callee) {
    StringRef Name = Callee.getName();
    Role What = roleOf(Name);
    bool NeedsOperand = What == Role::Assume || What == Role::Assert || What == Role::NondetMemory;
    if (NeedsOperand && (Call.arg_empty() || (What == Role::NondetMemory && Call.arg_size() < 2)))
      What = Role::Other;
    switch (What) {
    case Role::Later:
    case Role::Nothing:
      return nullptr;
    case Role::Nondet:
      return arbitraryResult(B, Call, Name);
    case Role::ModelInput:
      return B.arbitrary(Call.getType(), "");
    case Role::NondetMemory:
      havoc(B, Call.getArgOperand(0), Call.getArgOperand(1), Name);
      return nullptr;
    case Role::Assume:
      B.assume(truthOf(B, Call.getArgOperand(0)));
      return nullptr;
    case Role::Assert:
      assertion(B, truthOf(B, Call.getArgOperand(0)), stringArgument(Call, 1));
      return nullptr;
    case Role::AssertFail:
      assertion(B, B.getFalse(), stringArgument(Call, 0));
      return nullptr;
    case Role::Error:
      abortProgram(B);
      return nullptr;
    case Role::ModelRequire:
      B.check(Call.getArgOperand(0), kindArgument(Call, 1), stringArgument(Call, 2));
      return nullptr;
    case Role::ModelEnabled:
      return B.getInt1(Options.enabled(kindArgument(Call, 0)));
    case Role::ModelMallocMayFail:
      return B.getInt1(Options.MallocMayFail);
    case Role::ModelCompetition:
      return B.getInt1(Options.Competition.has_value());
    case Role::ThreadCreation:
      B.unsupported("the creation of a thread by an indirect or ill-typed call");
      return nullptr;
    case Role::Other:
      return lowerOther(B, Call, Callee);
    }
    llvm_unreachable("all roles are handled");
  }

  /// Where assertions are not checked, one that fails aborts.
  void assertion(Builder &B, Value *Holds, StringRef Text) {
    if (!Options.Competition && Options.enabled(CheckKind::Assertion))
      B.check(Holds, CheckKind::Assertion,
              Text.empty() ? "assertion fails" : "assertion '" + Text.str() + "' fails");
    else if (Holds == B.getFalse())
      abortProgram(B);
    else if (Options.Competition && Options.enabled(CheckKind::Assertion))
      B.check(Holds, CheckKind::Unsupported, "a failing assertion function that has no body");
    else
      B.assume(Holds);
  }

  static void abortProgram(Builder &B) {
    B.checkLeaks(true);
    B.assume(B.getFalse());
  }

  static void havoc(Builder &B, Value *Pointer, Value *Size, StringRef Label) {
    Value *Operands[] = {B.convert(Pointer, B.getPtrTy()), B.convert(Size, B.sizeType())};
    if (is_contained(Operands, nullptr))
      return B.unsupported("a call of '" + Label + "' with other than a pointer and a size");
    if (B.Options.enabled(CheckKind::Deref))
      B.check(B.CreateOr(B.CreateIsNull(Operands[1]),
                         emitPrimitive(B, Primitive::Writable, B.getInt1Ty(), Operands)),
              CheckKind::Deref, "invalid write");
    CallInst *Write = emitPrimitive(B, Primitive::Havoc, B.getVoidTy(), Operands);
    if (!isModel(*Write->getFunction()))
      setLabel(*Write, Label);
  }

  static Value *arbitraryResult(Builder &B, CallInst &Call, StringRef Name) {
    if (Call.hasStructRetAttr())
      havoc(B, Call.getArgOperand(0),
            B.size(B.layout().getTypeAllocSize(Call.getParamStructRetType(0))), Name);
    return B.arbitrary(Call.getType(), Name);
  }

  Value *lowerOther(Builder &B, CallInst &Call, Function &Callee) {
    StringRef Name = Callee.getName();
    bool IsPure = is_contained(Options.PureFunctions, Name);
    if (!IsPure && !Callee.hasFnAttribute(OwnFunctionAttribute) && isLibraryFunction(Name)) {
      B.unsupported("the library function '" + Name + "', which has no model");
      return nullptr;
    }
    auto [Entry, IsNew] = Bodyless.try_emplace(&Callee, Callee, Options);
    if (IsNew)
      M.getOrInsertNamedMetadata(BodylessMetadata)
          ->addOperand(MDNode::get(M.getContext(), MDString::get(M.getContext(), Name)));
    if (!IsPure && !Options.Competition && !Call.onlyReadsMemory())
      Entry->second.emitWrites(B, Call);
    return arbitraryResult(B, Call, Name);
  }

  Module &M;
  const PrepareOptions &Options;
  DenseMap<Function *, BodylessFunction> Bodyless;
  SmallPtrSet<const User *, 4> Visited;
};

} // namespace

ProofRole roleInProof(StringRef Callee, const PrepareOptions &Options) {
  if (Options.Competition && is_contained(Options.Competition->ErrorFunctions, Callee))
    return ProofRole::Failure;
  switch (roleOf(Callee)) {
  case Role::Assume:
    return ProofRole::Assumption;
  case Role::Assert:
    return ProofRole::Assertion;
  case Role::AssertFail:
  case Role::Error:
    return ProofRole::Failure;
  default:
    return ProofRole::None;
  }
}

void lowerExternals(Module &M, const PrepareOptions &Options) {
  ExternalLowering(M, Options).run();
}

} // namespace prepare
} // namespace vouch
