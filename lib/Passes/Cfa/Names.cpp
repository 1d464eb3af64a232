#include "Names.h"
#include "vouch/Passes/BuildCfa.h"
#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace vouch {

const DIVariable *declarationOf(const Value &Object) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&Object)) {
    SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
    Global->getDebugInfo(Descriptions);
    return Descriptions.empty() ? nullptr : Descriptions.front()->getVariable();
  }
  TinyPtrVector<DbgVariableRecord *> Records = findDVRDeclares(const_cast<Value *>(&Object));
  return Records.empty() ? nullptr : Records.front()->getVariable();
}

StringRef sourceNameOf(const Value &V) {
  if (V.hasName())
    return V.getName();
  // A phi node has no record of its own.
  SmallVector<const Value *> Candidates = {&V};
  if (const auto *Phi = dyn_cast<PHINode>(&V))
    append_range(Candidates, reverse(Phi->incoming_values()));
  for (const Value *Each : Candidates) {
    SmallVector<DbgVariableRecord *, 1> Records;
    if (!isa<Constant>(Each))
      findDbgValues(const_cast<Value *>(Each), Records);
    if (!Records.empty())
      return Records.back()->getVariable()->getName();
  }
  return "";
}

} // namespace vouch
