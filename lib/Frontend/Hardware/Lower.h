#pragma once
#include "vouch/Frontend/Hardware/Netlist.h"
#include "vouch/Passes/Intrinsics.h"

namespace vouch::hardware {

/// A netlist as prepared IR: an entry block that computes the initial values, and a loop of one
/// block that has a phi for each register and runs once a cycle.
struct Lowered {
  std::unique_ptr<llvm::Module> Module;
  /// Numbers the `nondet` calls: first the inputs, and then the registers that start arbitrary,
  /// each at the number of inputs plus its own index.
  SiteMap Sites;
  /// The registers and inputs by the names of their instructions, which the CFA's variables take.
  /// Unlike the netlist's names, these are distinct.
  llvm::DenseMap<llvm::StringRef, Signal> Variables;
};

/// The scope of each check is its property's name. \p Circuit must have an `initialOrder`.
Lowered lower(const Netlist &Circuit, llvm::StringRef Path, llvm::LLVMContext &Context);

} // namespace vouch::hardware
