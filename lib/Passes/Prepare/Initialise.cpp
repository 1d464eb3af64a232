#include "Initialise.h"

using namespace llvm;

namespace vouch::prepare {

void ScalarPromotion::forget(AllocaInst &Variable, Instruction &Before) {
  Builder B(&Before, Options);
  StringRef Name = "uninitialised value";
  for (const DbgVariableRecord *Declaration : findDVRDeclares(&Variable)) {
    Name = Declaration->getVariable()->getName();
    B.SetCurrentDebugLocation(Declaration->getDebugLoc());
  }
  Values.push_back(cast<Instruction>(B.arbitrary(Variable.getAllocatedType(), Name)));
  B.CreateStore(Values.back(), &Variable);
}

/// Leaves a record of each assignment, with its line, for traces and for the leak check.
static void describeAssignments(AllocaInst &Variable, DbgVariableRecord &Declaration) {
  DILocation *Declared = Declaration.getDebugLoc();
  for (User *U : Variable.users()) {
    auto *Store = dyn_cast<StoreInst>(U);
    if (!Store)
      continue;
    const DILocation *At = userLocation(Store->getDebugLoc());
    DILocation *Where = At ? DILocation::get(Store->getContext(), At->getLine(), At->getColumn(),
                                             Declared->getScope(), Declared->getInlinedAt())
                           : Declared;
    Store->getParent()->insertDbgRecordAfter(
        DbgVariableRecord::createDbgVariableRecord(Store->getValueOperand(),
                                                   Declaration.getVariable(),
                                                   Declaration.getExpression(), Where),
        Store);
  }
}

void ScalarPromotion::run() {
  for (AllocaInst *Variable : Variables)
    for (DbgVariableRecord *Declaration : findDVRDeclares(Variable)) {
      describeAssignments(*Variable, *Declaration);
      Declaration->eraseFromParent();
    }
  promote(F, Variables);
  for (Instruction *Value : Values) {
    if (!Value->use_empty())
      continue;
    SmallVector<DbgVariableRecord *> Records;
    findDbgUsers(Value, Records);
    for (DbgVariableRecord *Record : Records)
      Record->eraseFromParent();
    Value->eraseFromParent();
  }
}

/// A variable is arbitrary from the function's start, for a jump may pass over its declaration,
/// and again each time the declaration is reached.
void initialiseScalars(Module &M, const PrepareOptions &Options) {
  for (Function *F : definitions(M)) {
    ScalarPromotion Promotion(*F, Options);
    for (AllocaInst *Variable : collect<AllocaInst>(*F)) {
      Promotion.add(*Variable);
      bool IsDeclaredAtEntry = false;
      for (DbgVariableRecord *Declaration : findDVRDeclares(Variable)) {
        if (Declaration->getVariable()->isParameter() || Declaration->getVariable()->isArtificial())
          continue;
        Promotion.forget(*Variable, *Declaration->getMarker()->MarkedInstr);
        IsDeclaredAtEntry |= Declaration->getParent()->isEntryBlock();
      }
      if (!IsDeclaredAtEntry)
        Promotion.forget(*Variable, *Variable->getNextNode());
    }
    Promotion.run();
  }
}

} // namespace vouch::prepare
