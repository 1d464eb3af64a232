#include "Roots.h"
#include "vouch/Passes/Intrinsics.h"
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace vouch {

void Roots::initialise(const Module &M) {
  for (const Function &Tested : M)
    if (primitiveOf(Tested) == Primitive::Lost)
      for (const User *Call : Tested.users()) {
        const Function *F = cast<Instruction>(Call)->getFunction();
        Dominators.try_emplace(F, const_cast<Function &>(*F));
      }
  for (const Function &F : M) {
    if (!Dominators.contains(&F))
      continue;
    for (const Instruction &I : instructions(F))
      for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
        if (!Record.isDbgValue() || Record.hasArgList() || Record.isKillLocation() ||
            !Record.getValue()->getType()->isPointerTy())
          continue;
        Slot New = {Slot::Plane::Root, static_cast<uint32_t>(Slots.size())};
        if (!Slots.try_emplace(DebugVariable(&Record), New).second)
          continue;
        Current.declare(New, Sort::bits(ObjectBits),
                        [&] { return Record.getVariable()->getName().str() + ".root"; });
        Current.set(New, mkBits(ObjectBits, 0));
      }
  }
}

void Roots::update(const Instruction &I, function_ref<Term(const Value *)> ObjectOf) {
  if (Slots.empty())
    return;
  for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
    const auto *Found = Slots.find(DebugVariable(&Record));
    if (Found == Slots.end())
      continue;
    const Value *Held =
        Record.hasArgList() || Record.isKillLocation() ? nullptr : Record.getValue();
    bool IsKnown = isa_and_nonnull<Instruction, Argument>(Held) &&
                   Dominators.at(I.getFunction()).dominates(Held, &I);
    Current.set(Found->second, IsKnown ? ObjectOf(Held) : mkBits(ObjectBits, 0));
  }
}

SmallVector<Term> Roots::heldAt(const Instruction &At) const {
  // For each frame, named by its subprogram and the call that it was inlined at, the line reached.
  SmallDenseMap<std::pair<const DISubprogram *, const DILocation *>, unsigned> Reached;
  for (const DILocation *Frame = At.getDebugLoc(); Frame; Frame = Frame->getInlinedAt())
    Reached[{Frame->getScope()->getSubprogram(), Frame->getInlinedAt()}] = Frame->getLine();
  SmallVector<Term> Held;
  for (const auto &[Variable, S] : Slots) {
    // One that is declared further down could only hold something from an earlier call.
    auto Frame = Reached.find(
        {Variable.getVariable()->getScope()->getSubprogram(), Variable.getInlinedAt()});
    if (Frame != Reached.end() && Variable.getVariable()->getLine() <= Frame->second)
      Held.push_back(Current.get(S));
  }
  return Held;
}

} // namespace vouch
