// Drops the functions and globals that no execution can reach, and resolves aliases.
#include "Rewrite.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

class Reachability {
public:
  void addRoot(const Constant *Root) {
    visit(Root);
    while (!Pending.empty()) {
      const Constant *Next = Pending.pop_back_val();
      visitOperands(*Next);
      if (const auto *F = dyn_cast<Function>(Next))
        for (const Instruction &I : instructions(*F))
          visitOperands(I);
    }
  }

  bool contains(const Constant &C) const { return Seen.contains(&C); }

private:
  void visit(const Constant *C) {
    if (C && !isa<ConstantData>(C) && Seen.insert(C).second)
      Pending.push_back(C);
  }

  void visitOperands(const User &U) {
    for (const Value *Operand : U.operands())
      visit(dyn_cast_or_null<Constant>(Operand));
  }

  DenseSet<const Constant *> Seen;
  SmallVector<const Constant *> Pending;
};

void resolveAliases(Module &M, const PrepareOptions &Options) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Constant *Target = Alias.getAliasee();
    Alias.replaceAllUsesWith(Target);
    if (Alias.getName() == Options.Entry && isa<Function>(Target))
      Target->takeName(&Alias);
    Alias.eraseFromParent();
  }
}

} // namespace

void prune(Module &M, const PrepareOptions &Options) {
  resolveAliases(M, Options);
  Reachability Reached;
  if (const Function *Start = M.getFunction(StartFunction)) {
    Reached.addRoot(Start);
  } else {
    for (StringRef Root :
         {StringRef(Options.Entry), StringRef("llvm.global_ctors"), StringRef("llvm.global_dtors")})
      Reached.addRoot(M.getNamedValue(Root));
  }
  std::vector<GlobalObject *> Unreached;
  for (GlobalObject &Object : M.global_objects())
    if (!Reached.contains(Object))
      Unreached.push_back(&Object);
  for (GlobalObject *Object : Unreached) {
    if (auto *F = dyn_cast<Function>(Object))
      F->dropAllReferences();
    else
      Object->dropAllReferences();
  }
  for (GlobalObject *Object : Unreached) {
    Object->removeDeadConstantUsers();
    Object->eraseFromParent();
  }
}

} // namespace vouch::prepare
