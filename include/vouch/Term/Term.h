#pragma once
#include "vouch/Term/Sort.h"
#include <gmpxx.h>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/raw_ostream.h>

namespace vouch {

/// Operators mean what they do in SMT-LIB, so all are total. The builders in Build.h express
/// every other operator with these.
enum class Op : uint8_t {
  Variable,
  Constant,

  Not,
  And, // binary
  Ite,
  Equal,

  // Bit-vectors, Int and Real.
  Add,
  Mul,
  Neg,

  // Bit-vectors.
  BitNot,
  BitAnd,
  BitOr,
  BitXor,
  UDiv,
  URem,
  SDiv,
  SRem,
  Shl,
  LShr,
  AShr,
  Ult,
  Slt,
  Concat,  // the first operand is the high part
  Extract, // the parameter is the lowest bit taken
  ZeroExtend,
  SignExtend,
  SAddOverflows,
  SSubOverflows,
  SMulOverflows,
  UMulOverflows,

  // Int and Real. Dividing by zero gives zero, and leaves the dividend as the remainder.
  LessEqual,
  Div,
  Mod,
  ToReal,
  ToInt,

  // Floats, rounding to nearest even. A result that is not a number is the default quiet NaN.
  FAdd,
  FMul,
  FDiv,
  FSqrt,
  FFma,
  FRoundToIntegral, // the parameter is an llvm::RoundingMode
  FLess,            // false if either operand is NaN
  FEqual,           // likewise
  FConvert,
  SignedToFloat,
  UnsignedToFloat,
  FloatToSigned,   // rounds toward zero and saturates; NaN gives 0
  FloatToUnsigned, // likewise

  // Arrays.
  Select,
  Store,
  ConstantArray,
  /// (Old, Start, Count, Source, SourceStart): Old, except that the Count elements from Start on
  /// are Source's from SourceStart on. Indices are bit-vectors of one width, and wrap.
  Splice,
  /// (Index, Body): the array whose element at the variable Index is Body. All lambdas of one index
  /// sort share that variable, so a lambda's body never mentions the index of one around it.
  Lambda,
};

/// A handle to an immutable, shared node. Terms of equal structure are the same node, and nodes
/// live as long as the process. A forked worker therefore inherits every term with its id.
class Term {
public:
  struct Node {
    Op Operator;
    uint8_t OperandCount : 7;
    /// Whether the index of a `Lambda` occurs here outside any `Lambda`.
    uint8_t IsOpen : 1;
    /// How many leaves this has if it is a constant or a small tree of `Ite`s of them, else 0.
    uint8_t Leaves;
    /// How many of a bit-vector's lowest bits are known to be zero.
    uint8_t LowZeros;
    Sort Type;
    uint32_t Id;
    uint32_t Parameter;
    // The operands follow, or the value of a constant, or the name of a variable.
  };

  /// The null term.
  Term() = default;
  explicit Term(const Node *Pointer) : Pointer(Pointer) {}
  explicit operator bool() const { return Pointer != nullptr; }
  bool operator==(const Term &) const = default;
  const Node *node() const { return Pointer; }

  Op op() const { return Pointer->Operator; }
  Sort sort() const { return Pointer->Type; }
  unsigned width() const { return sort().width(); }
  /// Ids are dense, and a term's id is greater than its operands'.
  uint32_t id() const { return Pointer->Id; }
  unsigned parameter() const { return Pointer->Parameter; }
  llvm::ArrayRef<Term> operands() const {
    return {reinterpret_cast<const Term *>(Pointer + 1), Pointer->OperandCount};
  }
  Term operator[](unsigned Index) const { return operands()[Index]; }

  bool isVariable() const { return op() == Op::Variable; }
  bool isConstant() const { return op() == Op::Constant; }
  bool isTrue() const { return isConstant() && sort().isBool() && parameter() != 0; }
  bool isFalse() const { return isConstant() && sort().isBool() && parameter() == 0; }

  /// Of a bit-vector constant.
  const llvm::APInt &bits() const { return *reinterpret_cast<const llvm::APInt *>(Pointer + 1); }
  /// Of an Int or Real constant.
  const mpq_class &rational() const;
  /// Of a variable. Names are for people, and need not be distinct.
  llvm::StringRef name() const;

private:
  const Node *Pointer = nullptr;
};

/// One more than the greatest id so far.
uint32_t termCount();

/// Prints in SMT-LIB style, naming shared parts with `let`.
llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, Term T);
llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, Sort S);

} // namespace vouch

/// Hashes by id, so that the order of a table never depends on addresses.
template <> struct llvm::DenseMapInfo<vouch::Term> {
  using Pointers = DenseMapInfo<const vouch::Term::Node *>;
  static vouch::Term getEmptyKey() { return vouch::Term(Pointers::getEmptyKey()); }
  static vouch::Term getTombstoneKey() { return vouch::Term(Pointers::getTombstoneKey()); }
  static unsigned getHashValue(vouch::Term T) { return T.id() * 0x9E3779B1U; }
  static bool isEqual(vouch::Term A, vouch::Term B) { return A == B; }
};

namespace vouch {
/// Variables to their values, or any terms to their replacements.
using TermMap = llvm::DenseMap<Term, Term>;
} // namespace vouch
