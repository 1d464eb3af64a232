#pragma once
#include "Rewrite.h"

namespace vouch::prepare {

/// Stands in for one of the user's functions that has no body. Any body could return any value,
/// and write whatever its non-const pointer arguments and the non-static globals reach.
class BodylessFunction {
public:
  BodylessFunction(llvm::Function &Declared, const PrepareOptions &Options)
      : Declared(Declared), Options(Options) {}

  /// Emits the writes that \p Call may make.
  void emitWrites(Builder &B, llvm::CallInst &Call);

private:
  void defineGlobalsWriter();
  void writeTarget(Builder &B, llvm::Value *Pointer, const llvm::DIType *Pointee);
  void havoc(Builder &B, llvm::Value *Pointer, llvm::Value *Size);
  void refuseFunction(Builder &B, llvm::Value *Pointer);
  llvm::Function *writerOf(const llvm::DIType *Element);

  llvm::Function &Declared;
  const PrepareOptions &Options;
  llvm::Function *GlobalsWriter = nullptr;
  llvm::DenseMap<const llvm::DIType *, llvm::Function *> Writers;
};

} // namespace vouch::prepare
