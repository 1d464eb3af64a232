#pragma once
#include <cstdint>

namespace vouch {

enum class SortKind : uint8_t { Bool, BitVector, Int, Real, Array };

/// The type of a term. A float is the bit-vector that stores it, and its width names the format:
/// 16, 32, 64 or 128 for the IEEE interchange formats, and 80 for x87's extended precision.
class Sort {
public:
  Sort() = default;
  static Sort boolean() { return {SortKind::Bool, 0}; }
  static Sort bits(unsigned Width) { return {SortKind::BitVector, Width}; }
  static Sort integer() { return {SortKind::Int, 0}; }
  static Sort real() { return {SortKind::Real, 0}; }
  static Sort array(Sort Index, Sort Element);

  SortKind kind() const { return static_cast<SortKind>(Code & KindMask); }
  bool isBool() const { return kind() == SortKind::Bool; }
  bool isBits() const { return kind() == SortKind::BitVector; }
  bool isArithmetic() const { return kind() == SortKind::Int || kind() == SortKind::Real; }
  bool isArray() const { return kind() == SortKind::Array; }

  /// Of a bit-vector.
  unsigned width() const { return Code >> KindBits; }
  /// Of an array.
  Sort index() const;
  Sort element() const;

  /// A number that is equal for equal sorts, for hashing.
  uint32_t code() const { return Code; }
  bool operator==(const Sort &) const = default;

private:
  static constexpr unsigned KindBits = 3;
  static constexpr unsigned KindMask = (1U << KindBits) - 1;
  Sort(SortKind Kind, unsigned Payload) : Code(Payload << KindBits | static_cast<unsigned>(Kind)) {}

  uint32_t Code = 0;
};

} // namespace vouch
