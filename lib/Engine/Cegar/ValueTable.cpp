#include "ValueTable.h"

namespace vouch::cegar {

static uint32_t hashOf(ValueTable::LayoutId Layout, llvm::ArrayRef<Word> Values) {
  uint64_t Sum = Layout;
  for (Word Value : Values)
    Sum = (std::rotl(Sum, 29) + Value) * 0x9E3779B97F4A7C15;
  return Sum >> 32;
}

size_t ValueTable::probe(uint32_t Hash, LayoutId Layout, llvm::ArrayRef<Word> Values) const {
  for (size_t At = Hash;; ++At) {
    const Slot &Here = Slots[At &= Slots.size() - 1];
    if (Here.State == Vacant ||
        (Here.Hash == Hash && layout(Here.State) == Layout && values(Here.State) == Values))
      return At;
  }
}

void ValueTable::grow() {
  for (Slot Old : std::exchange(Slots, std::vector<Slot>(2 * Slots.size()))) {
    if (Old.State == Vacant)
      continue;
    size_t At = Old.Hash;
    while (Slots[At &= Slots.size() - 1].State != Vacant)
      ++At;
    Slots[At] = Old;
  }
}

StateId ValueTable::intern(LayoutId Layout, llvm::ArrayRef<Word> Values) {
  if (2 * size() >= Slots.size())
    grow();
  uint32_t Hash = hashOf(Layout, Values);
  Slot &Here = Slots[probe(Hash, Layout, Values)];
  if (Here.State == Vacant) {
    Here = {static_cast<StateId>(size()), Hash};
    Layouts.push_back(Layout);
    llvm::append_range(Words, Values);
    Starts.push_back(Words.size());
  }
  return Here.State;
}

std::optional<StateId> ValueTable::find(LayoutId Layout, llvm::ArrayRef<Word> Values) const {
  StateId Found = Slots[probe(hashOf(Layout, Values), Layout, Values)].State;
  return Found == Vacant ? std::nullopt : std::optional(Found);
}

} // namespace vouch::cegar
