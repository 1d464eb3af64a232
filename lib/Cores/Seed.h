#pragma once
#include "vouch/Model/Verdict.h"
#include <llvm/ADT/BitVector.h>

namespace vouch::cores {

/// The elements that an abstraction keeps. All others are freed. Keeping more only removes
/// executions, so the supersets of a safe seed are safe, and the subsets of an unsafe one unsafe.
using Seed = llvm::BitVector;

inline bool isSubset(const Seed &Part, const Seed &Whole) { return !Part.test(Whole); }
inline Seed without(Seed Whole, const Seed &Part) { return Whole.reset(Part); }
inline Seed without(Seed Whole, unsigned Member) { return Whole.reset(Member); }

/// The seeds that keep `Kept` and whose selectors satisfy `Restriction`. Without a restriction, it
/// is `Kept` alone.
struct Family {
  Seed Kept;
  Term Restriction;
};

/// What a check says of a seed or a family.
struct Judgement {
  enum class Type : uint8_t { Safe, Unsafe, Unknown };
  Type Kind = Type::Unknown;
  /// A safe subset of the seed, or an unsafe superset of it or of a member of the family.
  Seed Witness;

  bool isSafe() const { return Kind == Type::Safe; }
  bool isUnsafe() const { return Kind == Type::Unsafe; }
  static Judgement safe(Seed Part) { return {Type::Safe, std::move(Part)}; }
  static Judgement unsafe(Seed Whole) { return {Type::Unsafe, std::move(Whole)}; }
};

} // namespace vouch::cores
