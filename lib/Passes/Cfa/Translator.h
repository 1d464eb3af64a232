#pragma once
#include "Memory.h"
#include "Roots.h"
#include "vouch/Passes/Intrinsics.h"

namespace vouch {

using Scalars = llvm::SmallVector<Scalar, 1>;

/// Gives the meaning of each instruction other than control flow, within the current block.
class Translator {
public:
  /// \p ValueOf gives instructions' and arguments' values as the current block sees them.
  Translator(const llvm::Module &M, const SiteMap &Sites, Cfa &Automaton, Block &Current,
             std::function<Scalars(const llvm::Value *)> ValueOf);

  /// Sets up memory at the start of the program.
  void initialiseMemory(const llvm::Module &M);
  /// Takes note of the source variables that are assigned just before \p I.
  void noteVariables(const llvm::Instruction &I);

  Scalars translate(const llvm::User &U);
  Scalars valuesOf(const llvm::Value *V);
  Scalar scalarOf(const llvm::Value *V) { return valuesOf(V).front(); }
  Term bitsOf(const llvm::Value *V) { return scalarOf(V).Bits; }

  void record(Event::Type Kind, const llvm::Instruction &At, Term Value, bool IsShared = false);
  const PointsTo &pointsTo() const { return Layout.pointsTo(); }

private:
  Scalars translateConstant(const llvm::Constant &C);
  Scalar translateAddress(const llvm::GEPOperator &Address);
  Scalar translateArithmetic(const llvm::User &U);
  Scalar translatePointerToInteger(const llvm::User &U);
  Term translateComparison(const llvm::CmpInst &Comparison);
  Term mayCoincide(const llvm::Value *A, const llvm::Value *B, bool AsIntegers);
  Term comparePointers(llvm::CmpInst::Predicate Predicate, const llvm::Value *A,
                       const llvm::Value *B, bool AsIntegers);
  std::pair<Term, Term> addressesApart(const llvm::Value *A, const llvm::Value *B, Term When);
  Scalar translateLoad(const llvm::LoadInst &Load);
  void store(Place At, Scalar Pointer, const llvm::Value *Stored);
  Scalars translateCall(const llvm::CallInst &Call);
  Scalars translatePrimitive(Primitive Which, const llvm::CallInst &Call);
  Term translateLost(const llvm::CallInst &Call);
  Term isWatched(Scalar Pointer, Term Size);
  CheckId checkIdOf(const llvm::Instruction &Call);

  const Region &regionOf(const llvm::Value *Pointer) const { return *Layout.placeOf(Pointer).In; }
  Term sizeOf(const llvm::Value *V) { return mkZeroExtend(bitsOf(V), PointerBits); }
  Memory::Shape shapeOf(llvm::Type *T) const;
  bool isShared(const llvm::Value *Pointer) const;

  const llvm::DataLayout &Data;
  unsigned PointerBits;
  const SiteMap &Sites;
  Cfa &Automaton;
  Block &Current;
  std::function<Scalars(const llvm::Value *)> ValueOf;
  Regions Layout;
  Objects Lives;
  Memory Contents;
  Roots Held;
  std::map<Check, CheckId> CheckIds;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> PositionIds;
};

} // namespace vouch
