// What the steps of preparation share.
#pragma once
#include "Passes.h"
#include <llvm/IR/InstIterator.h>

namespace vouch::prepare {

/// Marks a function that a pass has written and that counts as a library model.
inline constexpr llvm::StringLiteral ModelAttribute = "vouch.model";

/// An IRBuilder that knows the primitives and which checks are enabled.
class Builder : public llvm::IRBuilder<> {
public:
  Builder(llvm::Instruction *Before, const PrepareOptions &Options)
      : IRBuilder(Before), Options(Options) {}
  Builder(llvm::BasicBlock *AtEnd, const PrepareOptions &Options)
      : IRBuilder(AtEnd), Options(Options) {}

  llvm::Module &module() const { return *GetInsertBlock()->getModule(); }
  const llvm::DataLayout &layout() const { return module().getDataLayout(); }
  llvm::IntegerType *sizeType() { return getIntPtrTy(layout()); }
  llvm::ConstantInt *size(uint64_t Bytes) { return llvm::ConstantInt::get(sizeType(), Bytes); }
  llvm::Constant *null() { return llvm::ConstantPointerNull::get(getPtrTy()); }

  /// Emits nothing if \p Kind is disabled or \p Holds is the constant true.
  void check(llvm::Value *Holds, CheckKind Kind, const llvm::Twine &Message);
  void unsupported(const llvm::Twine &Message);
  /// The check that belongs at an end of the program.
  void checkLeaks(bool FramesAreLive);
  void assume(llvm::Value *Holds);
  void release(llvm::Value *Pointer);
  llvm::CallInst *stack(llvm::Value *Size, llvm::Align Alignment);
  /// An arbitrary value of any first-class type.
  llvm::Value *arbitrary(llvm::Type *T, llvm::StringRef Label);
  /// A variable of the current function, which `vouch-initialise` promotes if it can.
  llvm::AllocaInst *variable(llvm::Type *T);
  /// \p V as a \p T, the way a register carries it. Null if none would.
  llvm::Value *convert(llvm::Value *V, llvm::Type *T);
  llvm::BasicBlock *block();

  const PrepareOptions &Options;
};

/// Whether `Builder::convert` succeeds.
bool isConvertible(llvm::Type *From, llvm::Type *To);

/// Erases \p I in favour of \p With, which may be null if the result does not matter.
void replace(llvm::Instruction &I, llvm::Value *With);

/// Replaces \p I, which is no terminator, by a failing `Unsupported` check.
void replaceUnsupported(llvm::Instruction &I, const llvm::Twine &Message,
                        const PrepareOptions &Options);

/// Splits the block before \p I, and returns the first part, which has no terminator yet. Takes
/// time in proportion to that part, so splitting a block from front to back is linear.
llvm::BasicBlock *splitBefore(llvm::Instruction &I);

/// Moves the body of \p F to a new function of type \p Type that takes its name and its uses. The
/// caller replaces the old arguments, and erases \p F.
llvm::Function *retype(llvm::Function &F, llvm::FunctionType *Type);

/// Promotes \p Variables, which are only loaded and stored, to SSA values. One that is read before
/// it is written is zero.
void promote(llvm::Function &F, llvm::ArrayRef<llvm::AllocaInst *> Variables);

/// A new, empty function that counts as a library model.
llvm::Function *createModel(llvm::Module &M, const llvm::Twine &Name, llvm::FunctionType *Type);
bool isModel(const llvm::Function &F);

/// Whether the system's C library, or the compiler's, defines \p Name.
bool isLibraryFunction(llvm::StringRef Name);

/// What a call means to a proof.
enum class ProofRole : uint8_t { None, Assumption, Assertion, Failure };
ProofRole roleInProof(llvm::StringRef Callee, const PrepareOptions &Options);

/// The function that \p Call names, whether or not their types agree.
inline llvm::Function *calleeOf(const llvm::CallBase &Call) {
  return llvm::dyn_cast<llvm::Function>(Call.getCalledOperand());
}

/// A snapshot of the instructions of class \p T, which stays valid while code is added.
template <typename T> std::vector<T *> collect(llvm::Function &F) {
  std::vector<T *> Found;
  for (llvm::Instruction &I : instructions(F))
    if (auto *Match = llvm::dyn_cast<T>(&I))
      Found.push_back(Match);
  return Found;
}

template <typename T> std::vector<T *> collect(llvm::Module &M) {
  std::vector<T *> Found;
  for (llvm::Function &F : M)
    llvm::append_range(Found, collect<T>(F));
  return Found;
}

/// Whether the leak check asks what can still be reached, so that every pointer variable counts.
inline bool tracksPointers(const PrepareOptions &Options) {
  return Options.enabled(CheckKind::Leak) && !(Options.Competition && Options.Competition->Cleanup);
}

/// The functions with a body.
std::vector<llvm::Function *> definitions(llvm::Module &M);

} // namespace vouch::prepare
