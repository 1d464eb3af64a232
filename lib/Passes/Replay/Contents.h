// The bytes of one object during replay.
#pragma once
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/SmallVector.h>
#include <map>

namespace vouch::replay {

/// Zero is no object.
using ObjectId = uint32_t;

/// The value of an integer, a float or a pointer.
struct Datum {
  llvm::APInt Bits = llvm::APInt();
  /// The object that a pointer points into, or whose address an integer was computed from.
  ObjectId Object = 0;
  /// `Bits` is an offset into `Object`. Otherwise it is a plain number.
  bool IsOffset = false;
};

/// Neighbouring bytes that came from one write. A write of any length makes one run, so that huge
/// objects cost nothing, and a pointer keeps its object however it is cut up and copied.
struct Run {
  enum class Type : uint8_t {
    /// The bytes of `Value`, from byte `Skip` on.
    Stored,
    /// Each byte is `Value`.
    Repeated,
    /// The bytes of the arbitrary source numbered `Source`, from byte `Skip` on.
    Arbitrary
  };

  Type Kind = Type::Stored;
  uint32_t Source = 0;
  uint64_t Length = 0;
  uint64_t Skip = 0;
  Datum Value;

  [[nodiscard]] Run part(uint64_t Start, uint64_t Count) const {
    return {Kind, Source, Count, Skip + Start, Value};
  }
};

/// Runs that cover an object without gaps. Every range given must lie within it.
class Contents {
public:
  void write(uint64_t Start, Run Written);
  llvm::SmallVector<Run, 1> read(uint64_t Start, uint64_t Length) const;

  /// By their start.
  const std::map<uint64_t, Run> &runs() const { return Runs; }

private:
  void splitAt(uint64_t Offset);

  std::map<uint64_t, Run> Runs;
};

} // namespace vouch::replay
