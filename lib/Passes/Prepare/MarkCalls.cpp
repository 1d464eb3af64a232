// Keeps what a harness needs and what later steps would lose: the calls that it stands in for,
// and the names that it has to define. See Harness.h.
#include "Rewrite.h"
#include "vouch/Passes/Harness.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

/// The functions of the C library through which a program gets its input.
bool readsInput(StringRef Name) {
  if (!Name.consume_front("__isoc99_"))
    Name.consume_front("__isoc23_");
  return is_contained({"getchar",       "getc",   "fgetc",  "fgets",  "gets",  "fread",
                       "scanf",         "fscanf", "feof",   "ferror", "read",  "recv",
                       "getenv",        "rand",   "random", "time",   "clock", "gettimeofday",
                       "clock_gettime", "getpid", "isatty"},
                      Name);
}

/// A model's `FILE` is not the native library's, so a harness must not repeat writes to it.
bool isStream(const CallInst &Call, StringRef Name, size_t Index) {
  if (Name.ends_with("fscanf"))
    return Index == 0;
  return Index + 1 == Call.arg_size() &&
         is_contained({"getc", "fgetc", "fgets", "fread", "feof", "ferror"}, Name);
}

bool isUsers(const GlobalObject &Declared) {
  const auto *F = dyn_cast<Function>(&Declared);
  if (F && F->isIntrinsic())
    return false;
  // These come from a library too, but one that only exists when it is linked.
  if (Declared.getName().starts_with("__vouch_") ||
      is_contained({"atexit", "at_quick_exit"}, Declared.getName()))
    return false;
  return (F && F->hasFnAttribute(OwnFunctionAttribute)) || !isLibraryFunction(Declared.getName());
}

void mark(Builder &B, StringRef Kind, StringRef Name, Value *Shown) {
  Type *T = Shown->getType();
  if (T->isStructTy()) {
    for (unsigned Index = 0; Index < T->getStructNumElements(); ++Index)
      mark(B, Kind, Name, B.CreateExtractValue(Shown, Index));
    return;
  }
  // Two floats that share a register travel like a double.
  if (T->isVectorTy())
    Shown = T->getPrimitiveSizeInBits() == 64
                ? B.CreateBitCast(Shown, B.getDoubleTy())
                : ConstantFP::getZero(Type::getFP128Ty(B.getContext()));
  setLabel(*emitPrimitive(B, Primitive::Observe, B.getVoidTy(), Shown), (Kind + Name).str());
}

void markCall(CallInst &Call, StringRef Name, const PrepareOptions &Options) {
  Builder B(&Call, Options);
  mark(B, CallMark, Name, B.getTrue());
  for (auto [Index, Argument] : enumerate(Call.args()))
    if (!Call.isByValArgument(Index))
      mark(B, ArgumentMark, Name, isStream(Call, Name, Index) ? B.null() : Argument.get());
  B.SetInsertPoint(Call.getParent(), std::next(Call.getIterator()));
  if (!Call.getType()->isVoidTy())
    mark(B, ResultMark, Name, &Call);
  mark(B, ReturnMark, Name, B.getTrue());
}

void record(Module &M, StringRef List, ArrayRef<StringRef> Words) {
  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *> Operands(
      map_range(Words, [&](StringRef Word) { return MDString::get(Context, Word); }));
  M.getOrInsertNamedMetadata(List)->addOperand(MDNode::get(Context, Operands));
}

} // namespace

void markCalls(Module &M, const PrepareOptions &Options) {
  if (!Options.MarksCalls)
    return;
  record(M, EntryMetadata,
         M.getNamedValue(Options.Entry)->hasLocalLinkage() ? StringRef() : Options.Entry);
  if (M.getFunction("main"))
    record(M, EntryMetadata, StringRef("main"));

  M.getOrInsertNamedMetadata(UndefinedMetadata);
  for (GlobalVariable &Global : M.globals())
    if (Type *T = Global.getValueType(); Global.isDeclaration() && isUsers(Global)) {
      uint64_t Size = T->isSized() ? M.getDataLayout().getTypeAllocSize(T).getFixedValue() : 0;
      record(M, UndefinedMetadata, {Global.getName(), std::to_string(std::max<uint64_t>(Size, 1))});
    }
  DenseSet<const Function *> Replaced;
  for (Function &F : M) {
    if (!F.isDeclaration())
      continue;
    if (isUsers(F))
      record(M, UndefinedMetadata, F.getName());
    if (isUsers(F) ? verifierDefinitionOf(F.getName()).empty() : readsInput(F.getName()))
      Replaced.insert(&F);
  }
  for (CallInst *Call : collect<CallInst>(M))
    if (const Function *Callee = calleeOf(*Call); Replaced.contains(Callee))
      markCall(*Call, Callee->getName(), Options);
}

} // namespace vouch::prepare
