// Prepared IR, decoded once for the interpreter. Every scalar has a slot, and a struct is a list
// of slots.
#pragma once
#include "Memory.h"
#include "vouch/Passes/Intrinsics.h"

namespace vouch::replay {

struct Slot {
  /// Into the current frame, or else into the constants.
  uint32_t Index = 0;
  bool IsConstant = false;

  bool operator==(const Slot &) const = default;
};

using Slots = llvm::SmallVector<Slot, 3>;

/// An edge of the control-flow graph.
struct Jump {
  /// The index of the target's first operation.
  uint32_t Target = 0;
  /// The target's phi nodes, and their values on this edge.
  Slots Phis, Values;
  /// No phi node reads an earlier one, so they can be assigned one by one.
  bool IsSequential = false;
};

struct Operation {
  /// In place of an opcode: a debug record, which says what a source variable holds.
  static constexpr unsigned Describe = 0;

  unsigned Opcode = Describe;
  Primitive Which = Primitive::None;
  uint32_t Site = 0;
  /// The instruction or constant expression.
  const llvm::User *Source = nullptr;
  const llvm::DbgVariableRecord *Record = nullptr;
  /// The innermost position that is the user's, if the function has one.
  const llvm::DILocation *Where = nullptr;
  /// The operation is the user's own, and not a library model's.
  bool IsUsers = false;
  /// The bits of a scalar result.
  unsigned Width = 0;
  Slots Results;
  Slots Operands;
  /// Of an address: a factor for each operand after the first, and then the constant offset.
  std::vector<llvm::APInt> Factors;
  /// Of a terminator: one for each successor.
  std::vector<Jump> Jumps;

  const llvm::Instruction &instruction() const { return *llvm::cast<llvm::Instruction>(Source); }
};

struct Routine {
  std::vector<Operation> Operations;
  /// The parameters have the first slots.
  uint32_t SlotCount = 0;
};

class Code {
public:
  /// Creates and initialises the objects of \p M's globals.
  Code(const llvm::Module &M, const SiteMap &Sites, Memory &Store);

  const Routine &routineOf(const llvm::Function &F);
  const Datum &constant(uint32_t Index) const { return Constants[Index]; }

private:
  class Decoder;

  Operation decodeScalar(const llvm::User &Source,
                         llvm::function_ref<Slots(const llvm::Value *)> SlotsOf);
  Slots slotsOf(const llvm::Constant &Given);
  Datum evaluate(const llvm::Constant &Scalar);
  void initialise(ObjectId Id, uint64_t Offset, const llvm::Constant &Value);
  unsigned widthOf(llvm::Type *Scalar) const;

  const llvm::DataLayout &Data;
  const SiteMap &Sites;
  Memory &Store;
  llvm::DenseMap<const llvm::Value *, ObjectId> Globals;
  llvm::DenseMap<const llvm::Constant *, Slots> ConstantSlots;
  std::deque<Datum> Constants;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<Routine>> Routines;
};

} // namespace vouch::replay
