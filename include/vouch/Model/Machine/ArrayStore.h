#pragma once
#include "vouch/Model/Machine/Bytecode.h"
#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <map>

namespace vouch::machine {

using Key = unsigned __int128;

/// A well-mixed function of its arguments, the same on every platform.
inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t X = A * 0xD6E8FEB86659FD93 + B + 0x9E3779B97F4A7C15;
  X = (X ^ X >> 30) * 0xBF58476D1CE4E5B9;
  X = (X ^ X >> 27) * 0x94D049BB133111EB;
  return X ^ X >> 31;
}

/// The elements of a range that no store has written.
struct Fill {
  llvm::SmallVector<Word, 1> Value;
  /// Not zero if the elements stand for an input. It tells inputs apart.
  uint64_t Seed = 0;
  /// The bits in which an element's lowest word differs from `Value` at random.
  Word Noise = 0;
  /// What to add to an index to get the input's own.
  Key Shift = 0;

  bool operator==(const Fill &) const = default;
  /// \p Index is the input's own.
  void elementAt(Key Index, Word *Element) const;
};

/// A concrete array of any size: ranges of fills, and pages of the elements stored over them.
class ArrayStore : public llvm::RefCountedBase<ArrayStore> {
public:
  ArrayStore(unsigned IndexBits, Fill Everywhere);
  ArrayStore(const ArrayStore &Other);

  /// Null if the element is its fill's.
  const Word *find(Key At) const {
    const Page *Holder = pageOf(At >> PageBits);
    return Holder && Holder->has(At) ? &Holder->Values[Holder->rank(At) * Words] : nullptr;
  }
  const Fill &fillAt(Key At) const { return std::prev(Fills.upper_bound(At))->second; }
  void store(Key At, const Word *Element);
  /// As `Op::Splice`. \p Source may be this array.
  void splice(Key Start, Key Count, const ArrayStore &Source, Key SourceStart);

  /// Arrays that compare equal have the same elements. The converse need not hold.
  bool operator==(const ArrayStore &Other) const {
    return Fills == Other.Fills && Pages == Other.Pages;
  }
  uint64_t hash() const;
  /// About how many bytes this takes.
  size_t footprint() const;
  bool isShared() const { return UseCount() > 1; }

  static Key lastIndex(unsigned IndexBits) { return ~Key(0) >> (128 - IndexBits); }

private:
  static constexpr unsigned PageBits = 6, PageSize = 1 << PageBits;

  /// The elements are packed, since C's arrays use only every few indices.
  struct Page {
    uint64_t Present = 0;
    llvm::SmallVector<Word, 2> Values;

    bool operator==(const Page &) const = default;
    static uint64_t bitOf(Key At) { return uint64_t(1) << (static_cast<unsigned>(At) % PageSize); }
    bool has(Key At) const { return Present & bitOf(At); }
    size_t rank(Key At) const { return std::popcount(Present & (bitOf(At) - 1)); }
  };
  using PageMap = std::map<Key, Page>;
  struct Cutting;

  PageMap::value_type *&recent(Key Number) const {
    auto Object = static_cast<uint64_t>(Number >> 32);
    return Recent[(static_cast<uint64_t>(Number) + (Object * 0x9E3779B97F4A7C15 >> 40)) &
                  (Recent.size() - 1)];
  }
  Page *pageOf(Key Number) const {
    PageMap::value_type *Known = recent(Number);
    return Known && Known->first == Number ? &Known->second : searchPage(Number);
  }
  Page *searchPage(Key Number) const;
  // These ranges include both ends, and do not wrap.
  Cutting cut(Key First, Key Last, Key Target) const;
  void erase(Key First, Key Last);
  void paste(const Cutting &Part);

  Key Last;
  unsigned Words;
  /// By their first index. One starts at zero.
  std::map<Key, Fill> Fills;
  mutable PageMap Pages;
  /// A direct-mapped cache of `Pages`, which grows with it.
  mutable llvm::SmallVector<PageMap::value_type *, 4> Recent = {nullptr, nullptr, nullptr, nullptr};
  mutable std::optional<uint64_t> Hash;
};

using SharedArray = llvm::IntrusiveRefCntPtr<ArrayStore>;

} // namespace vouch::machine
