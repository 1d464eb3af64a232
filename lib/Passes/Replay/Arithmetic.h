// The operations that do not touch the contents of memory, with the total meanings of Intrinsics.h.
#pragma once
#include "Code.h"

namespace vouch::replay {

using OperandReader = llvm::function_ref<const Datum &(unsigned Index)>;

/// Arithmetic, comparisons, casts, addresses and LLVM's float intrinsics.
Datum compute(const Operation &Step, OperandReader Operand, Memory &Store);

/// As `compute`, for the commonest operations on plain numbers of one word. Long traces spend their
/// time here. Nothing for any other operation.
inline std::optional<uint64_t> computeQuickly(const Operation &Step, const Datum &Left,
                                              const Datum &Right) {
  using llvm::Instruction, llvm::CmpInst;
  if (Left.Object || Right.Object || Left.IsOffset || Right.IsOffset || !Left.Bits.isSingleWord())
    return std::nullopt;
  uint64_t A = Left.Bits.getZExtValue(), B = Right.Bits.getZExtValue();
  switch (Step.Opcode) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::ICmp: {
    CmpInst::Predicate Relation = static_cast<const CmpInst *>(Step.Source)->getPredicate();
    bool IsLess = Left.Bits.getSExtValue() < Right.Bits.getSExtValue();
    // In the order of the predicates, from ICMP_EQ to ICMP_SLE.
    const bool Results[] = {
        A == B,  A != B, A > B,           A >= B, A < B, A <= B, !IsLess && A != B,
        !IsLess, IsLess, IsLess || A == B};
    return Results[Relation - CmpInst::FIRST_ICMP_PREDICATE];
  }
  default:
    return std::nullopt;
  }
}

/// The result and the flag of a `*.with.overflow` call.
std::pair<Datum, Datum> computeWithOverflow(const llvm::WithOverflowInst &Call, const Datum &Left,
                                            const Datum &Right);

/// The format that floats of \p Width bits have.
const llvm::fltSemantics &floatFormat(unsigned Width);

} // namespace vouch::replay
