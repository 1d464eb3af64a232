// Turns each indirect call into a choice among the functions whose address is taken.
#include "Rewrite.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

/// Whether old C code could mean to make \p Call to \p Target. Integers and pointers of one size
/// stand in for each other, a result that is not used may have any type, and a function with the
/// right result may ignore further arguments.
bool fits(const CallInst &Call, const Function &Target) {
  if (Call.getFunctionType() == Target.getFunctionType())
    return true;
  const DataLayout &Layout = Target.getDataLayout();
  auto Agree = [&](Type *From, Type *To) {
    return isConvertible(From, To) &&
           Layout.getTypeSizeInBits(From) == Layout.getTypeSizeInBits(To);
  };
  if (!Call.use_empty() && !Agree(Target.getReturnType(), Call.getType()))
    return false;
  // A declaration without a prototype says nothing about its parameters.
  if (Target.isDeclaration() && Target.isVarArg() && Target.arg_empty())
    return true;
  bool IgnoresRest =
      Call.arg_size() > Target.arg_size() && Call.getType() == Target.getReturnType();
  return (IgnoresRest || Call.arg_size() == Target.arg_size()) &&
         all_of(Target.args(), [&](const Argument &A) {
           return Agree(Call.getArgOperand(A.getArgNo())->getType(), A.getType());
         });
}

bool isAddressTaken(Function &F) {
  F.removeDeadConstantUsers();
  return any_of(F.uses(), [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return !Call || !Call->isCallee(&U);
  });
}

/// `i1 (ptr)`: whether the pointer is none of \p Targets.
Function *createIsNoFunction(Module &M, ArrayRef<Function *> Targets,
                             const PrepareOptions &Options) {
  LLVMContext &Context = M.getContext();
  Function *Test = createModel(
      M, "__vouch_is_no_function",
      FunctionType::get(Type::getInt1Ty(Context), PointerType::getUnqual(Context), false));
  Builder B(&Test->front(), Options);
  Value *IsNone = B.getTrue();
  for (Function *Target : Targets)
    IsNone = B.CreateAnd(B.CreateICmpNE(Test->getArg(0), Target), IsNone);
  B.CreateRet(IsNone);
  return Test;
}

void lower(CallInst &Call, ArrayRef<Function *> Targets, Function &IsNoFunction,
           const PrepareOptions &Options) {
  Value *Pointer = Call.getCalledOperand();
  Builder B(splitBefore(Call), Options);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  PHINode *Result =
      Call.use_empty() ? nullptr : PHINode::Create(Call.getType(), 0, "", Call.getIterator());
  bool AllFit = true;
  for (Function *Target : Targets) {
    if (!fits(Call, *Target)) {
      AllFit = false;
      continue;
    }
    BasicBlock *Otherwise = B.block();
    BasicBlock *Match = B.block();
    B.CreateCondBr(B.CreateICmpEQ(Pointer, Target), Match, Otherwise);
    B.SetInsertPoint(Match);
    auto *Direct = B.Insert(cast<CallInst>(Call.clone()));
    Direct->setCalledOperand(Target);
    B.CreateBr(Call.getParent());
    if (Result)
      Result->addIncoming(Direct, Match);
    B.SetInsertPoint(Otherwise);
  }
  if (Options.enabled(CheckKind::Deref)) {
    Value *IsFunction = AllFit ? B.getFalse() : B.CreateNot(B.CreateCall(&IsNoFunction, Pointer));
    B.check(IsFunction, CheckKind::Deref, "call through a pointer to no function");
  }
  if (!AllFit || !Options.enabled(CheckKind::Deref))
    B.unsupported("a call through a pointer to no function of a fitting type");
  B.CreateUnreachable();
  if (Result && Result->getNumIncomingValues() == 0)
    std::exchange(Result, nullptr)->eraseFromParent();
  replace(Call, Result);
}

} // namespace

void lowerIndirectCalls(Module &M, const PrepareOptions &Options) {
  std::vector<Function *> Targets;
  for (Function &F : M)
    if (isAddressTaken(F))
      Targets.push_back(&F);
  if (M.empty())
    return;
  Function *IsNoFunction = createIsNoFunction(M, Targets, Options);
  for (CallInst *Call : collect<CallInst>(M))
    if (!calleeOf(*Call) && !Call->isInlineAsm())
      lower(*Call, Targets, *IsNoFunction, Options);
}

} // namespace vouch::prepare
