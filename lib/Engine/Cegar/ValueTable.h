#pragma once
#include "Domain.h"
#include "PartialEvaluator.h"

namespace vouch::cegar {

/// Numbers the states of the explicit domain. A state is a layout, which lists the variables that
/// have values, and those values.
class ValueTable {
public:
  using LayoutId = uint32_t;

  ValueTable() { intern(0, {}); }

  StateId intern(LayoutId Layout, llvm::ArrayRef<Word> Values);
  std::optional<StateId> find(LayoutId Layout, llvm::ArrayRef<Word> Values) const;

  size_t size() const { return Layouts.size(); }
  LayoutId layout(StateId State) const { return Layouts[State]; }
  llvm::ArrayRef<Word> values(StateId State) const {
    return {Words.data() + Starts[State], Words.data() + Starts[State + 1]};
  }

private:
  static constexpr StateId Vacant = ~StateId(0);
  struct Slot {
    StateId State = Vacant;
    uint32_t Hash = 0;
  };

  size_t probe(uint32_t Hash, LayoutId Layout, llvm::ArrayRef<Word> Values) const;
  void grow();

  std::vector<LayoutId> Layouts;
  std::vector<size_t> Starts = {0};
  std::vector<Word> Words;
  /// Open addressing, at most half full.
  std::vector<Slot> Slots = std::vector<Slot>(16);
};

} // namespace vouch::cegar
