// How memory is laid out in a CFA's variables.
//
// Each node of the points-to graph is a region. The accesses to a region cut it into fields, so
// that every access covers whole fields; bytes that nothing reads belong to none. A region used at
// one type thus has one field of that type, and only one used at mixed types has fields of a byte.
#pragma once
#include "PointsTo.h"
#include <deque>

namespace vouch {

struct Region;

struct Field {
  /// The position in the region, below its stride if it has one.
  int64_t Start = 0;
  unsigned Size = 0;
  unsigned Number = 0;
  /// The field may hold a pointer or part of one, so each cell also records an object.
  bool HasObjects = false;
  /// Pointers fill the field exactly, and are kept as offsets. Other fields keep addresses.
  bool HoldsOffsets = false;
};

/// A global, a function, or a call that allocates.
struct MemoryObject {
  /// Where an object's contents are kept.
  enum class Home : uint8_t {
    /// A variable for each cell.
    Scalars,
    /// An array for each field, indexed by offset.
    Arrays,
    /// The region's arrays, which are indexed by object and offset.
    Shared,
  };

  const llvm::Value *Origin = nullptr;
  const Region *In = nullptr;
  /// Where the object's first byte lies in its region.
  int64_t Position = 0;
  unsigned Number = 0;
  std::optional<uint64_t> Size;
  llvm::Align Alignment;
  bool IsHeap = false;
  bool IsConstant = false;
  /// Several objects from this call may matter at once, so each needs a name of its own.
  bool IsRepeated = false;
  Home Place = Home::Shared;

  bool isGlobal() const { return llvm::isa<llvm::GlobalValue>(Origin); }
  /// The offsets at which the object has a cell of \p F. Only for `Scalars`.
  llvm::SmallVector<int64_t, 4> cellsOf(const Field &F) const;
};

struct Region {
  unsigned Number = 0;
  uint64_t Stride = 0;
  bool IsReachedFromInteger = false;
  /// In order of position.
  std::vector<Field> Fields;
  std::vector<MemoryObject *> Objects;
  /// The objects whose home is not `Shared`.
  std::vector<const MemoryObject *> Separate;
  /// The size of all the others, if they have the same.
  std::optional<uint64_t> SharedSize;
  bool HasVariableSizes = false;
  /// Another thread could reach the region: it has a global, or its addresses are stored.
  bool IsShared = false;

  bool hasShared() const { return Separate.size() != Objects.size(); }

  /// Visits each cell that overlaps \p Size bytes from \p Position, with its distance from there.
  void forEachCell(int64_t Position, uint64_t Size,
                   llvm::function_ref<void(const Field &, int64_t Distance)> Visit) const;
  /// Whether an operation on \p Size bytes is best done a cell at a time.
  bool hasFewCells(std::optional<uint64_t> Size) const;
};

/// Where a pointer points.
struct Place {
  const Region *In = nullptr;
  int64_t Position = 0;
};

class Regions {
public:
  explicit Regions(const llvm::Module &M);

  /// A pointer that can point to no object is placed in an empty region.
  Place placeOf(const llvm::Value *V) const;
  const MemoryObject &objectOf(const llvm::Value *Origin) const { return *ByOrigin.lookup(Origin); }
  const PointsTo &pointsTo() const { return Graph; }
  const std::deque<MemoryObject> &objects() const { return Objects; }
  const std::deque<Region> &regions() const { return All; }
  /// Whether accesses are checked, so that an invalid one never happens.
  bool areAccessesChecked() const { return AccessesAreChecked; }

  void print(llvm::raw_ostream &Out) const;

private:
  struct Access;
  Region &regionOf(uint32_t Node);
  void addObject(const llvm::Value &Origin, MemoryObject Object);
  void findObjects(const llvm::Module &M);
  std::vector<std::vector<Access>> findAccesses(const llvm::Module &M);
  void cutFields(Region &R, llvm::ArrayRef<Access> Accesses) const;
  static void chooseHomes(Region &R, llvm::ArrayRef<Access> Accesses);

  const llvm::DataLayout &Layout;
  PointsTo Graph;
  bool AccessesAreChecked = false;
  std::deque<Region> All;
  std::deque<MemoryObject> Objects;
  llvm::DenseMap<uint32_t, Region *> ByNode;
  llvm::DenseMap<const llvm::Value *, MemoryObject *> ByOrigin;
};

} // namespace vouch
