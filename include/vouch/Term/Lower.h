// Operators spelled out in simpler ones, for solvers that lack them.
#pragma once
#include "vouch/Term/Rules.h"

namespace vouch {

inline bool isFloatOperator(Op Operator) {
  return Operator >= Op::FAdd && Operator <= Op::FloatToUnsigned;
}

/// Expands the float operator at the root of \p T into Bool and bit-vector operators over the same
/// operands. The result equals \p T in every bit.
Term lowerFloat(const Application &T);
inline Term lowerFloat(Term T) { return lowerFloat(Application::of(T)); }

inline bool isOverflowTest(Op Operator) {
  return Operator >= Op::SAddOverflows && Operator <= Op::UMulOverflows;
}

/// Expands the overflow test at the root of \p T into arithmetic on wider words.
Term lowerOverflowTest(Term T);

/// The element of \p Array at \p Index, in terms of its operands. The operator of \p Array is
/// `Ite`, `Store`, `ConstantArray`, `Splice` or `Lambda`.
Term lowerSelect(Term Array, Term Index);

/// \p T without float operators and overflow tests, and with each division of numbers guarded
/// against zero. \p Results shares work between calls.
Term lowerToStandard(Term T, TermMap &Results);

} // namespace vouch
