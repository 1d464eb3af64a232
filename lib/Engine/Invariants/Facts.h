// What abstract interpretation knows of the terms of one step.
#pragma once
#include "vouch/Term/Range.h"
#include <llvm/ADT/DenseMap.h>

namespace vouch {

/// A set of values of a bit-vector of up to 64 bits, or of a Bool read as one bit: an interval
/// under each reading, and a congruence modulo a power of two.
struct Bounds {
  Range Interval;
  /// The values agree with `Residue` in this many low bits.
  unsigned KnownBits = 0;
  uint64_t Residue = 0;

  static bool covers(Sort Type) { return Type.isBool() || (Type.isBits() && Type.width() <= 64); }
  static unsigned widthOf(Term T) { return T.sort().isBool() ? 1 : T.width(); }
  static Bounds any(unsigned Width) { return {Range::full(Width)}; }
  static Bounds exactly(const llvm::APInt &Value) {
    return {Range::exactly(Value), Value.getBitWidth(), Value.getZExtValue()};
  }
  static Bounds of(bool Truth) { return exactly(llvm::APInt(1, Truth)); }

  bool isEmpty() const {
    return Interval.UnsignedMin > Interval.UnsignedMax || Interval.SignedMin > Interval.SignedMax;
  }
  bool isConstant() const { return Interval.UnsignedMin == Interval.UnsignedMax; }
  Bounds join(const Bounds &Other) const;
  Bounds meet(const Bounds &Other, unsigned Width) const;
  /// The formula that puts \p T within these bounds.
  Term describe(Term T) const;
  bool operator==(const Bounds &) const = default;
};

/// The difference of two words as integers, under one reading.
struct Difference {
  Term Left, Right;
  bool IsSigned;

  /// The formula that the difference is at most \p Limit, which is -1, 0 or 1.
  Term atMost(int Limit) const;
  std::tuple<Term, Term, char> key() const { return {Left, Right, IsSigned}; }
};

/// Bounds on terms and on their differences, under the conditions assumed so far. The branches of
/// an `Ite` are read under its condition, which a large block's joins would otherwise lose.
class Facts {
public:
  Facts() = default;

  void restrict(Term T, const Bounds &To);
  void restrict(Difference Of, __int128 Limit);
  void assume(Term Condition, bool Truth = true);
  /// Lets what has been assumed sharpen the terms that were read before it.
  void refresh() { Derived.clear(); }
  bool isContradictory() const { return Contradictory; }

  Bounds boundsOf(Term T);
  /// An upper bound.
  __int128 limitOf(Difference Of, unsigned Depth = MaxDepth);
  /// The facts, for a branch under \p Condition. They refer to these.
  Facts under(Term Condition, bool Truth);
  /// The terms read so far, here and in branches.
  uint64_t work() const { return Work; }

private:
  /// How far below a branch terms are read again, and how far a difference is followed.
  static constexpr unsigned MaxDepth = 4;
  static constexpr unsigned MaxNesting = 6;

  Bounds lookup(Term T, unsigned Depth);
  Bounds compute(Term T, unsigned Depth);
  Bounds computeIte(Term T, unsigned Depth);
  std::optional<bool> decide(Term Test, unsigned Depth);
  void assumeLess(Term A, Term B, bool IsSigned, bool IsStrict);
  bool isKnownFalse(Term Test) const;
  bool addsExactly(Term Sum, bool IsSigned);
  Facts &root() { return Outer ? Outer->root() : *this; }

  Facts *Outer = nullptr;
  unsigned Nesting = 0;
  llvm::SmallDenseMap<Term, Bounds, 8> Given, Derived;
  llvm::SmallDenseMap<std::tuple<Term, Term, char>, __int128, 4> Limits;
  /// What follows from each condition, by an assumption of the form `ite(c, a, b)` or `c -> a`.
  llvm::DenseMap<Term, llvm::SmallVector<Term, 1>> Consequences;
  bool Contradictory = false;
  uint64_t Work = 0;
};

} // namespace vouch
