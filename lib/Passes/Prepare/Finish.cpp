// The last step of preparation: names the library function behind each model's checks and inputs,
// guards against inexact models, and leaves no declarations but primitives and intrinsics.
#include "Rewrite.h"
#include "vouch/Passes/LibraryCalls.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

void attribute(CallInst &Call) {
  StringRef Name = libraryFunctionAt(Call.getDebugLoc());
  if (Name.empty())
    return;
  Primitive Which = primitiveOf(Call);
  if (Which == Primitive::Check) {
    Check Failure = checkOf(Call);
    setCheck(Call, Failure.Kind, Failure.Message + " in " + Name.str() + "()");
  } else if ((Which == Primitive::Nondet || Which == Primitive::Havoc) && labelOf(Call).empty()) {
    setLabel(Call, Name);
  }
}

/// Once a model has over-approximated, the execution may not be a real one. A check that fails
/// after that point is `Unsupported`, so the approximation serves proofs and causes no false alarm.
void guardApproximations(Module &M, const PrepareOptions &Options) {
  Function *Hook = M.getFunction("__vouch_approximate");
  if (!Hook)
    return;
  auto *IsExact =
      new GlobalVariable(M, Type::getInt8Ty(M.getContext()), false, GlobalValue::InternalLinkage,
                         ConstantInt::get(Type::getInt8Ty(M.getContext()), 1), "__vouch_exact");
  std::set<std::string> Names;
  for (User *U : make_early_inc_range(Hook->users())) {
    auto *Call = cast<CallInst>(U);
    Names.insert(libraryFunctionAt(Call->getDebugLoc()).str() + "()");
    Builder B(Call, Options);
    B.CreateStore(B.getInt8(0), IsExact);
    Call->eraseFromParent();
  }
  Hook->eraseFromParent();
  for (CallInst *Call : collect<CallInst>(M)) {
    if (primitiveOf(*Call) != Primitive::Check)
      continue;
    Check Failure = checkOf(*Call);
    if (Failure.Kind == CheckKind::Unsupported)
      continue;
    Builder B(Call, Options);
    B.check(
        B.CreateOr(Call->getArgOperand(0), B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), IsExact))),
        CheckKind::Unsupported,
        "a fault that may be due to the inexact model of " + join(Names, " or ") + ": " +
            Failure.Message);
  }
}

} // namespace

void finish(Module &M, const PrepareOptions &Options) {
  prune(M, Options);
  // The declaration says that memory is tracked, even in a program that never ends.
  if (tracksPointers(Options))
    M.getOrInsertFunction("__vouch_lost", Type::getInt1Ty(M.getContext()),
                          Type::getInt1Ty(M.getContext()));
  for (CallInst *Call : collect<CallInst>(M))
    attribute(*Call);
  guardApproximations(M, Options);
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration() || F.isIntrinsic() || primitiveOf(F) != Primitive::None)
      continue;
    // Only its address is left, and no call goes through a pointer any more.
    Function *Address =
        createModel(M, "", FunctionType::get(Type::getVoidTy(M.getContext()), false));
    Builder(&Address->front(), Options).CreateUnreachable();
    for (User *U : make_early_inc_range(F.users()))
      if (auto *Call = dyn_cast<CallInst>(U); Call && calleeOf(*Call) == &F)
        replaceUnsupported(*Call, "a call of '" + F.getName() + "' with these arguments", Options);
    Address->takeName(&F);
    F.replaceAllUsesWith(Address);
    F.eraseFromParent();
  }
}

} // namespace vouch::prepare
