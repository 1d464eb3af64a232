// Turns each call that creates a thread into a spawn of a body of its own, which calls the start
// routine and then ends the thread. Where the call names the routine, so does the body.
#include "Threads.h"
#include <llvm/IR/DIBuilder.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

bool callsLibrary(const CallInst &Call, StringRef Name) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->isDeclaration() && Callee->getName() == Name;
}

class SpawnLowering {
public:
  SpawnLowering(Module &M, const PrepareOptions &Options) : M(M), Options(Options) {}

  void run() {
    for (CallInst *Call : collect<CallInst>(M)) {
      if (callsLibrary(*Call, "pthread_create") && Call->arg_size() == 4) {
        lower(*Call, PointerType::getUnqual(M.getContext()));
      } else if (callsLibrary(*Call, "thrd_create") && Call->arg_size() == 3) {
        lower(*Call, Type::getInt32Ty(M.getContext()));
      } else if (callsLibrary(*Call, "pthread_exit") || callsLibrary(*Call, "thrd_exit")) {
        Builder B(Call, Options);
        runDestructors(B);
      }
    }
    Debug.finalize();
  }

private:
  void callModel(Builder &B, StringRef Name, ArrayRef<Value *> Arguments = {}) {
    SmallVector<Type *> Types(map_range(Arguments, [](Value *V) { return V->getType(); }));
    B.CreateCall(M.getOrInsertFunction(Name, FunctionType::get(B.getVoidTy(), Types, false)),
                 Arguments);
  }

  void runDestructors(Builder &B) {
    if (M.getFunction("pthread_key_create") || M.getFunction("tss_create"))
      callModel(B, "__vouch_thread_destructors");
  }

  /// `void (i32 number, ptr routine, ptr argument)`
  Function *createBody(Function *Routine, Type *Result) {
    LLVMContext &Context = M.getContext();
    Type *Pointer = PointerType::getUnqual(Context);
    Function *Body =
        createModel(M, ThreadPrefix + (Routine ? Routine->getName() : ""),
                    FunctionType::get(Type::getVoidTy(Context),
                                      {Type::getInt32Ty(Context), Pointer, Pointer}, false));
    Body->setSubprogram(Debug.createFunction(
        Unit, Body->getName(), "", Unit->getFile(), 1, Debug.createSubroutineType({}), 1,
        DINode::FlagArtificial, DISubprogram::SPFlagDefinition));
    Builder B(&Body->front(), Options);
    B.SetCurrentDebugLocation(DILocation::get(Context, 1, 0, Body->getSubprogram()));
    Value *Returned =
        B.CreateCall(FunctionType::get(Routine ? Routine->getReturnType() : Result, Pointer, false),
                     Routine ? static_cast<Value *>(Routine) : Body->getArg(1), Body->getArg(2));
    Returned = B.convert(Returned, Pointer);
    runDestructors(B);
    callModel(B, "__vouch_thread_finished", Returned ? Returned : B.null());
    B.CreateRetVoid();
    return Body;
  }

  void lower(CallInst &Call, Type *Result) {
    Builder B(&Call, Options);
    auto Argument = [&](unsigned Index) {
      return B.convert(Call.getArgOperand(Index), B.getPtrTy());
    };
    Value *Handle = Argument(0), *Start = Argument(Call.arg_size() - 2),
          *Given = Argument(Call.arg_size() - 1);
    if (!Handle || !Start || !Given)
      return;
    auto *Routine = dyn_cast<Function>(Start);
    emitMarker(B, Primitive::AtomicBegin);
    Value *Number = emitPrimitive(B, Primitive::NewThread, B.getInt32Ty());
    callModel(B, "__vouch_thread_created", {Handle, Number});
    B.CreateCall(createBody(Routine, Result), {Number, Routine ? B.null() : Start, Given});
    emitMarker(B, Primitive::AtomicEnd);
    replace(Call, nullptr);
  }

  Module &M;
  const PrepareOptions &Options;
  DIBuilder Debug{M};
  DICompileUnit *Unit =
      Debug.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C11),
                              Debug.createFile("<vouch>/thread", ""), "vouch", false, "", 0);
};

} // namespace

void lowerSpawns(Module &M, const PrepareOptions &Options) {
  if (any_of(std::array{"pthread_create", "thrd_create", "pthread_exit", "thrd_exit"},
             [&](StringRef Name) { return M.getFunction(Name); }))
    SpawnLowering(M, Options).run();
}

} // namespace vouch::prepare
