// The last step of preparation: names the library function behind each model's checks and inputs,
// and leaves no declarations but primitives and intrinsics.
#include "Rewrite.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

/// The function of the library that the user called to get to \p Location, if any.
StringRef libraryFunctionAt(const DILocation *Location) {
  StringRef Name;
  for (; Location && isModelFile(Location->getFilename()); Location = Location->getInlinedAt())
    if (const DISubprogram *Model = Location->getScope()->getSubprogram(); !Model->isArtificial())
      Name = Model->getName();
  // The passes call `__vouch_printf_string` and the like in place of `printf`.
  return Name.consume_front("__vouch_") ? Name.split('_').first : Name;
}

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

} // namespace

void finish(Module &M, const PrepareOptions &Options) {
  prune(M, Options);
  // The declaration says that memory is tracked, even in a program that never ends.
  if (tracksPointers(Options))
    M.getOrInsertFunction("__vouch_lost", Type::getInt1Ty(M.getContext()),
                          Type::getInt1Ty(M.getContext()));
  for (CallInst *Call : collect<CallInst>(M))
    attribute(*Call);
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
