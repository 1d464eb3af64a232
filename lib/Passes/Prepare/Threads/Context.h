// What is known of the other threads at each point of a program.
#pragma once
#include "Threads.h"

namespace vouch::prepare {

/// A mutex at a fixed offset in a global.
using Mutex = std::pair<const llvm::GlobalVariable *, int64_t>;
using Lockset = llvm::SmallVector<Mutex, 2>;

/// The global and the offset that \p Pointer is, or else a null global.
Mutex fixedAddressOf(const llvm::Value &Pointer, const llvm::DataLayout &Layout);

struct Context {
  /// How many atomic sections are open.
  unsigned Depth = 0;
  /// Another thread may exist.
  bool IsConcurrent = false;
  /// The mutexes that the thread holds on every path.
  Lockset Held;

  bool operator==(const Context &) const = default;
  /// Whether another thread could take a turn here.
  bool isOpen() const { return IsConcurrent && Depth == 0; }
  void pass(const llvm::Instruction &I);
};

/// A forward analysis of every function. A function that is called within an atomic section gets a
/// copy for those calls, and a path whose sections do not balance ends as unsupported.
class Contexts {
public:
  Contexts(llvm::Module &M, const PrepareOptions &Options);

  /// Visits the reachable instructions in reverse post-order, each with the context before it.
  void forEach(llvm::function_ref<void(llvm::Instruction &, const Context &)> Visit) const;

private:
  void analyse(llvm::Function &F, const Context &AtEntry);
  bool join(llvm::BasicBlock &From, llvm::BasicBlock &To, const Context &Arriving);
  void resolveCall(llvm::CallInst &Call, const Context &Before);

  const PrepareOptions &Options;
  llvm::MapVector<llvm::Function *, Context> Entries;
  llvm::DenseMap<llvm::Function *, llvm::Function *> AtomicCopies;
  llvm::DenseMap<const llvm::BasicBlock *, Context> Starts;
  llvm::SetVector<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>> Unbalanced;
};

/// The function with a body that \p I calls or spawns, if any.
llvm::Function *procedureOf(const llvm::Instruction &I);

} // namespace vouch::prepare
