#pragma once
#include "vouch/Model/Machine/Program.h"

namespace vouch::sim {

/// Gives blocks native code through LLVM's ORC. Nothing of LLVM starts until a block needs it.
class Jit {
public:
  explicit Jit(machine::Program &Code);
  ~Jit();

  /// Compiles the busy blocks, once interpreting them has cost about as much as that will.
  void compileIfHot();
  /// Compiles \p Blocks, which have bytecode, into one function. False if the host has no JIT.
  bool compile(llvm::ArrayRef<machine::BlockId> Blocks, bool Optimises);

private:
  struct Session;

  machine::Program &Code;
  std::unique_ptr<Session> Running;
  bool IsAvailable = true;
  unsigned Batches = 0;
};

} // namespace vouch::sim
