// Replay's memory: objects and offsets. It shares nothing with the CFA's regions.
#pragma once
#include "Contents.h"
#include <deque>
#include <llvm/IR/DebugInfoMetadata.h>

namespace vouch::replay {

/// Where objects lie, for a program that looks at addresses. They never overlap.
enum class Layout : uint8_t {
  /// In order of creation.
  Ascending,
  /// Where the trace has them, as far as that is possible.
  AsTraced,
  Descending
};

enum class Storage : uint8_t { None, Function, Constant, Global, Stack, Heap };

struct Object {
  Storage Kind = Storage::None;
  bool IsLive = false;
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  /// The global, or the call that made it.
  const llvm::Value *Origin = nullptr;
  const llvm::DILocation *Created = nullptr;
  const llvm::DILocation *Released = nullptr;
  const llvm::DIVariable *Variable = nullptr;
  /// Without a variable: the type that the first typed pointer to it points to.
  const llvm::DIType *Element = nullptr;
  /// For memory that the C library hands out: the first expression that pointed to it.
  std::string Alias;
  /// Counts heap objects from 1.
  uint32_t HeapNumber = 0;
  /// Where `Layout` would put it, until the program looks, and then where it is.
  uint64_t Address = 0;
  bool HasAddress = false;
  Contents Bytes;
};

/// Arbitrary bytes, which get their values when they or a copy of them are first read.
struct ArbitrarySource {
  /// The `havoc` call, or null for bytes that were never initialised.
  const llvm::Instruction *Writer = nullptr;
  /// Where its first byte was put.
  Datum Start;
};

struct Loaded {
  Datum Value;
  /// The source of a byte that this load was the first to read.
  std::optional<uint32_t> FirstReadOf;
};

class Memory {
public:
  Memory(unsigned PointerBits, Layout Placement);

  Object &operator[](ObjectId Id) { return Objects[Id]; }
  const Object &operator[](ObjectId Id) const { return Objects[Id]; }
  const std::deque<Object> &objects() const { return Objects; }
  Datum pointerTo(ObjectId Id, uint64_t Offset = 0) const;

  ObjectId create(Object Fresh, bool IsZeroed);
  void release(ObjectId Id, const llvm::DILocation *Where);

  /// The bytes from \p Pointer to the end of its live object, if it points into one.
  std::optional<uint64_t> remaining(const Datum &Pointer) const;
  bool isReadable(const Datum &Pointer, uint64_t Length) const;

  /// Bytes that are arbitrary or outside any object have the values that they have in \p Traced.
  Loaded load(const Datum &Pointer, uint64_t Length, bool IsPointer, const llvm::APInt &Traced);
  // These ignore the bytes that lie outside any object.
  void write(const Datum &Pointer, Run Written);
  void copy(const Datum &Target, const Datum &Source, uint64_t Length);
  /// Returns the number of the new source.
  uint32_t havoc(const Datum &Pointer, uint64_t Length, const llvm::Instruction *Writer);

  /// Under `Layout::AsTraced`, moves an object whose address the program has not yet seen.
  void suggestAddress(ObjectId Id, uint64_t Address);
  Datum toInteger(const Datum &Pointer);
  Datum toPointer(const Datum &Integer) const;

  bool hasLiveHeap() const { return LiveHeapCount > 0; }
  /// The first live heap object that cannot be reached from the globals or from \p Roots, nor from
  /// the stack objects if \p FromStack.
  ObjectId findLost(std::vector<ObjectId> Roots, bool FromStack) const;
  ObjectId firstLiveHeap() const;

  const ArbitrarySource &source(uint32_t Number) const { return Sources[Number]; }
  /// The bytes of an arbitrary run that have been read, by their offset in it.
  std::vector<std::pair<uint64_t, uint8_t>> bytesRead(const Run &Part) const;

  bool hasShownAddresses() const { return HasShownAddresses; }
  bool hasStrayed() const { return HasStrayed; }

private:
  bool isVacant(uint64_t Address, const Object &Wanted) const;
  uint64_t addressOf(ObjectId Id);
  llvm::APInt bitsOf(const Run &Part, const llvm::APInt &Traced, Loaded &Result);

  unsigned PointerBits;
  Layout Placement;
  std::deque<Object> Objects;
  std::vector<ArbitrarySource> Sources;
  std::map<std::pair<uint32_t, uint64_t>, uint8_t> ArbitraryBytes;
  /// The live objects whose addresses the program has seen.
  std::map<uint64_t, ObjectId> ByAddress;
  uint64_t NextAddress;
  uint32_t HeapCount = 0;
  uint32_t LiveHeapCount = 0;
  bool HasShownAddresses = false;
  /// Some access was outside any object.
  bool HasStrayed = false;
};

} // namespace vouch::replay
