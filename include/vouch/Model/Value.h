// Values for following a CFA symbolically or concretely.
//
// An array keeps its elements at constant indices in a map, so that reading them costs no search
// through stores, and a solver sees only the accesses whose indices are really unknown.
#pragma once
#include "vouch/Model/CellMap.h"
#include <unordered_map>

namespace vouch {

/// An array index. A wide one is split into an object and an offset; others have no `Object`.
struct Index {
  Term Object;
  Term Offset;

  static Index split(Term Whole);
  Term whole() const;
};

struct ArrayValue {
  Sort Type;
  /// The elements of objects that have no base. Null if they are unassigned.
  Term Default;
  /// For an object, an array that gives its elements that have no cell.
  CellMap Bases;
  /// Elements by object and offset.
  CellMap Cells;
};

/// A term or an array, or unassigned.
class Value {
public:
  Value() = default;
  Value(Term T) : Scalar(T) {}
  Value(ArrayValue Contents) : Array(new SharedArray(std::move(Contents))) {}
  bool operator==(const Value &) const = default;
  explicit operator bool() const { return Scalar || Array; }

  /// The value as one term. An unassigned one is zero.
  Term term(Sort Type) const { return Scalar ? Scalar : build(Type); }
  /// The value as an array of sort \p Type.
  ArrayValue array(Sort Type) const;

  /// If either side is unassigned, the result is the other.
  static Value choose(Term Condition, const Value &Then, const Value &Else);

private:
  struct SharedArray : ArrayValue, llvm::RefCountedBase<SharedArray> {
    explicit SharedArray(ArrayValue Contents) : ArrayValue(std::move(Contents)) {}
  };
  Term build(Sort Type) const;

  Term Scalar;
  llvm::IntrusiveRefCntPtr<const SharedArray> Array = nullptr;
};

/// Reads and writes arrays. An index that is a choice among constants touches only those cells.
class ArrayAccess {
public:
  /// Null if the element is unassigned.
  Term read(const ArrayValue &Array, Index At);
  void write(ArrayValue &Array, Index At, Term Element);
  void splice(ArrayValue &Array, Index Start, Term Count, const ArrayValue &Source,
              Index SourceStart);

private:
  using Choices = std::optional<std::vector<uint64_t>>;
  /// The constants that \p T may be, if it is known to be one of them.
  const Choices &choicesOf(Term T);
  /// The objects of \p Array that \p At may name. It may name others if the second is true.
  std::pair<llvm::SmallVector<uint64_t, 4>, bool> objectsOf(const ArrayValue &Array, Index At);
  Term readObject(const ArrayValue &Array, uint64_t Object, Term Offset);
  void writeObject(ArrayValue &Array, uint64_t Object, Index At, Term Element);
  Term sourceTerm(const ArrayValue &Source, Index Start);

  std::unordered_map<uint32_t, Choices> Known;
};

/// A value for each of a procedure's locals, or for each global. Copies share what is unchanged.
class Variables {
public:
  Variables() = default;
  explicit Variables(size_t Count) : Chunks((Count + ChunkSize - 1) / ChunkSize, nullptr) {}

  const Value &operator[](uint32_t Slot) const {
    static const Value Unassigned;
    const auto &Holder = Chunks[Slot / ChunkSize];
    return Holder ? Holder->Values[Slot % ChunkSize] : Unassigned;
  }
  void set(uint32_t Slot, Value New);

  /// Takes \p Other's values where \p Selector is false, for the slots that \p Matters accepts.
  void join(Term Selector, const Variables &Other, llvm::function_ref<bool(uint32_t)> Matters);
  /// Whether those slots plainly hold the same values.
  bool agreesWith(const Variables &Other, llvm::function_ref<bool(uint32_t)> Matters) const;

private:
  static constexpr uint32_t ChunkSize = 32;
  struct Chunk : llvm::RefCountedBase<Chunk> {
    Value Values[ChunkSize];
  };
  llvm::SmallVector<llvm::IntrusiveRefCntPtr<Chunk>, 2> Chunks;
};

} // namespace vouch
