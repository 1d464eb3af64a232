#pragma once
#include "vouch/Term/Term.h"
#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace vouch {

/// An ordered map from numbers to terms that is copied in constant time. Copies share structure
/// (a big-endian Patricia tree), so comparing two takes time in proportion to what differs.
class CellMap {
public:
  using Key = unsigned __int128;
  static constexpr Key MaxKey = ~Key(0);
  static Key key(uint64_t High, uint64_t Low) { return Key(High) << 64 | Low; }

  bool empty() const { return !Root; }
  /// Null if absent.
  Term lookup(Key At) const;
  void set(Key At, Term Value);

  // Ranges include both ends.
  void erase(Key First, Key Last);
  size_t count(Key First, Key Last) const;
  /// The entries in order.
  std::vector<std::pair<Key, Term>> entries(Key First = 0, Key Last = MaxKey) const;
  /// The least key from \p First on.
  std::optional<Key> next(Key First) const;

  /// Calls \p Visit for each key at which the maps differ, with null for an absent value.
  static void compare(const CellMap &A, const CellMap &B,
                      llvm::function_ref<void(Key, Term, Term)> Visit);

  struct Node;
  using NodeRef = llvm::IntrusiveRefCntPtr<Node>;
  struct Node {
    /// The least key that could lie below.
    Key First;
    /// A leaf has no free bits; below a branch, keys differ first in the highest of them.
    uint8_t FreeBits;
    uint32_t References = 0;
    size_t Size;
    Term Value;
    NodeRef Sides[2] = {nullptr, nullptr};

    Key last() const { return FreeBits ? First | MaxKey >> (128 - FreeBits) : First; }
    bool covers(Key At) const { return First <= At && At <= last(); }
    unsigned sideOf(Key At) const { return At >> (FreeBits - 1) & 1; }
    // NOLINTBEGIN(readability-identifier-naming): IntrusiveRefCntPtr's interface.
    void Retain() { ++References; }
    void Release() {
      if (--References == 0)
        delete this;
    }
    // NOLINTEND(readability-identifier-naming)
  };

private:
  NodeRef Root;
};

} // namespace vouch
