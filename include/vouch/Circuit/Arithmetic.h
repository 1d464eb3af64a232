// Circuits for the operators on words, with the meanings that SMT-LIB gives them. Operands of one
// operator have one width.
#pragma once
#include "vouch/Circuit/Aig.h"
#include <llvm/ADT/APInt.h>

namespace vouch::circuit {

Word constant(const llvm::APInt &Value);
std::optional<llvm::APInt> asConstant(WordRef A);
Word zeroExtend(WordRef A, unsigned Width);
Word signExtend(WordRef A, unsigned Width);
Word invert(WordRef A);

Word choose(Aig &Graph, Literal Condition, WordRef Then, WordRef Else);
Literal equal(Aig &Graph, WordRef A, WordRef B);
Literal unsignedLess(Aig &Graph, WordRef A, WordRef B);
Literal signedLess(Aig &Graph, WordRef A, WordRef B);

Word add(Aig &Graph, WordRef A, WordRef B);
Word subtract(Aig &Graph, WordRef A, WordRef B);
Word negate(Aig &Graph, WordRef A);
Word multiply(Aig &Graph, WordRef A, WordRef B);

struct Division {
  Word Quotient, Remainder;
};
Division divideUnsigned(Aig &Graph, WordRef A, WordRef B);
Division divideSigned(Aig &Graph, WordRef A, WordRef B);

Word shiftLeft(Aig &Graph, WordRef A, WordRef Amount);
/// \p Fill is the bit that is shifted in.
Word shiftRight(Aig &Graph, WordRef A, WordRef Amount, Literal Fill);

Literal signedAddOverflows(Aig &Graph, WordRef A, WordRef B);
Literal signedSubtractOverflows(Aig &Graph, WordRef A, WordRef B);
Literal signedMultiplyOverflows(Aig &Graph, WordRef A, WordRef B);
Literal unsignedMultiplyOverflows(Aig &Graph, WordRef A, WordRef B);

} // namespace vouch::circuit
