#include "Variables.h"
#include "vouch/Passes/Intrinsics.h"
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace vouch {

SmallVector<const Value *> pointersInVariables(const Instruction &At) {
  // A frame is a subprogram, and the call that it was inlined at.
  SmallDenseSet<std::pair<const DISubprogram *, const DILocation *>> Active;
  for (const DILocation *Frame = At.getDebugLoc(); Frame; Frame = Frame->getInlinedAt())
    Active.insert({Frame->getScope()->getSubprogram(), Frame->getInlinedAt()});

  // Null marks a variable that is assigned more than once.
  MapVector<DebugVariable, const DbgVariableRecord *> Assigned;
  for (const Instruction &I : instructions(At.getFunction()))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      const DILocation *InlinedAt = Record.getDebugLoc().getInlinedAt();
      if (!Record.isDbgValue() ||
          !Active.contains({Record.getVariable()->getScope()->getSubprogram(), InlinedAt}))
        continue;
      const auto *Defined = dyn_cast_or_null<Instruction>(Record.getValue());
      if (Defined && primitiveOf(*Defined) == Primitive::Nondet)
        continue;
      if (auto [Known, IsNew] = Assigned.try_emplace(DebugVariable(&Record), &Record); !IsNew)
        Known->second = nullptr;
    }

  DominatorTree Dominators(const_cast<Function &>(*At.getFunction()));
  SmallVector<const Value *> Pointers;
  for (const auto &[Variable, Record] : Assigned) {
    const Value *Held = Record ? Record->getValue() : nullptr;
    if (isa_and_nonnull<Instruction, Argument>(Held) && Held->getType()->isPointerTy() &&
        Dominators.dominates(Held, &At) &&
        Dominators.dominates(Record->getParent(), At.getParent()))
      Pointers.push_back(Held);
  }
  return Pointers;
}

} // namespace vouch
