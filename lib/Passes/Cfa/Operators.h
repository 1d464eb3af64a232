// What LLVM's operations on plain numbers mean, as terms. An `i1` is a Bool.
#pragma once
#include "vouch/Term/Build.h"
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/IntrinsicInst.h>

namespace vouch {

/// The sort of a scalar type, or of a circuit's array. A pointer's is that of its offset.
Sort sortOf(llvm::Type *T, const llvm::DataLayout &Layout);

/// Reads a Bool as a single bit.
inline Term asBits(Term T) { return T.sort().isBool() ? mkBoolToBit(T) : T; }
/// The low bits of \p Bits, or \p Bits with zeros in front, as a value of sort \p Type.
Term fitTo(Term Bits, Sort Type);

Term applyBinary(unsigned Opcode, Term A, Term B);
Term applyCast(unsigned Opcode, Term A, Sort To);
Term applyComparison(llvm::CmpInst::Predicate Predicate, Term A, Term B);
/// One term for each scalar of the result.
llvm::SmallVector<Term, 2> applyIntrinsic(const llvm::IntrinsicInst &Call,
                                          llvm::ArrayRef<Term> Arguments);

} // namespace vouch
