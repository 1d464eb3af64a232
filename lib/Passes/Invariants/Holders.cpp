#include "Holders.h"
#include "vouch/Passes/Intrinsics.h"

using namespace llvm;

namespace vouch {

const DILocation *firstLocation(const BasicBlock &Block) {
  for (const Instruction &I : make_range(Block.getFirstNonPHIIt(), Block.end()))
    if (const DILocation *Where = userLocation(I.getDebugLoc()); Where && Where->getLine())
      return Where;
  return nullptr;
}

Holders::Holders(const Function &F) {
  for (const Instruction &I : instructions(F))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.isDbgValue() && !isModelFile(Record.getVariable()->getFilename()))
        Variables[DebugVariable(&Record)][I.getParent()] =
            Record.hasArgList() || Record.getExpression()->getNumElements() ? nullptr
                                                                            : Record.getValue();
}

/// Walks back along every path, through phi nodes, to the variable's latest assignment.
bool Holders::holds(const Assignments &Of, const Value &Held, const BasicBlock &At) {
  SetVector<std::pair<const Value *, const BasicBlock *>> Claims;
  Claims.insert({&Held, &At});
  for (size_t Next = 0; Next < Claims.size(); ++Next) {
    auto [Wanted, Block] = Claims[Next];
    if (Block->isEntryBlock())
      return false;
    for (const BasicBlock *Before : predecessors(Block)) {
      const Value *Arriving = Wanted->DoPHITranslation(Block, Before);
      if (auto Assigned = Of.find(Before); Assigned != Of.end()) {
        if (Assigned->second != Arriving)
          return false;
        continue;
      }
      const auto *Definition = dyn_cast<Instruction>(Arriving);
      if (Definition && Definition->getParent() == Before && !isa<PHINode>(Definition))
        return false;
      Claims.insert({Arriving, Before});
    }
  }
  return true;
}

const DILocalVariable *Holders::find(const Value &Held, const BasicBlock &At) const {
  for (const DILocation *Frame = firstLocation(At); Frame; Frame = Frame->getInlinedAt())
    for (const auto &[Variable, Assigned] : Variables)
      if (Variable.getInlinedAt() == Frame->getInlinedAt() &&
          Variable.getVariable()->getScope()->getSubprogram() ==
              Frame->getScope()->getSubprogram() &&
          holds(Assigned, Held, At))
        return Variable.getVariable();
  return nullptr;
}

} // namespace vouch
