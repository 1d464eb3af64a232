#include "vouch/Model/Machine/ArrayStore.h"

namespace vouch::machine {

static uint64_t mixKey(uint64_t Seed, Key At) {
  return mix(mix(Seed, static_cast<uint64_t>(At >> 64)), static_cast<uint64_t>(At));
}

void Fill::elementAt(Key Index, Word *Element) const {
  llvm::copy(Value, Element);
  if (Noise)
    Element[0] ^= mixKey(Seed, Index) & Noise;
}

/// A copy of a range, at the indices that it is meant for.
struct ArrayStore::Cutting {
  Key First, Last;
  llvm::SmallVector<std::pair<Key, Fill>, 1> Fills;
  std::vector<Key> Indices;
  std::vector<Word> Elements;
};

ArrayStore::ArrayStore(unsigned IndexBits, Fill Everywhere)
    : Last(lastIndex(IndexBits)), Words(Everywhere.Value.size()) {
  Fills.emplace(0, std::move(Everywhere));
}

ArrayStore::ArrayStore(const ArrayStore &Other)
    : RefCountedBase(Other), Last(Other.Last), Words(Other.Words), Fills(Other.Fills),
      Pages(Other.Pages), Recent(Other.Recent.size(), nullptr) {}

ArrayStore::Page *ArrayStore::searchPage(Key Number) const {
  auto Found = Pages.find(Number);
  return Found == Pages.end() ? nullptr : &(recent(Number) = &*Found)->second;
}

void ArrayStore::store(Key At, const Word *Element) {
  Hash.reset();
  Key Number = At >> PageBits;
  PageMap::value_type *Entry = recent(Number);
  if (!Entry || Entry->first != Number) {
    Entry = &*Pages.try_emplace(Pages.end(), Number);
    if (2 * Pages.size() > Recent.size())
      Recent.assign(2 * Recent.size(), nullptr);
    recent(Number) = Entry;
  }
  Page &Holder = Entry->second;
  Word *Place = Holder.Values.begin() + Holder.rank(At) * Words;
  if (!Holder.has(At))
    Holder.Values.insert(Place, Element, Element + Words);
  else if (Words == 1)
    *Place = *Element;
  else
    std::copy_n(Element, Words, Place);
  Holder.Present |= Page::bitOf(At);
}

ArrayStore::Cutting ArrayStore::cut(Key First, Key End, Key Target) const {
  Key Distance = Target - First;
  Cutting Part = {Target, End + Distance};
  for (auto Each = std::prev(Fills.upper_bound(First)); Each != Fills.end() && Each->first <= End;
       ++Each) {
    Fill &Moved =
        Part.Fills.emplace_back(std::max(Each->first, First) + Distance, Each->second).second;
    if (Moved.Seed)
      Moved.Shift = (Moved.Shift - Distance) & Last;
  }
  for (auto Each = Pages.lower_bound(First >> PageBits);
       Each != Pages.end() && Each->first <= End >> PageBits; ++Each) {
    const Word *Element = Each->second.Values.data();
    for (uint64_t Left = Each->second.Present; Left; Left &= Left - 1, Element += Words)
      if (Key At = Each->first << PageBits | std::countr_zero(Left); First <= At && At <= End) {
        Part.Indices.push_back(At + Distance);
        Part.Elements.insert(Part.Elements.end(), Element, Element + Words);
      }
  }
  return Part;
}

void ArrayStore::erase(Key First, Key End) {
  for (auto Each = Pages.lower_bound(First >> PageBits);
       Each != Pages.end() && Each->first <= End >> PageBits;) {
    Page &Holder = Each->second;
    Key Start = Each->first << PageBits;
    Key Low = std::max(First, Start), High = std::min(End, Start + (PageSize - 1));
    uint64_t Erased = Holder.Present & (2 * Page::bitOf(High) - Page::bitOf(Low));
    Word *From = Holder.Values.begin() + Holder.rank(Low) * Words;
    Holder.Values.erase(From, From + std::popcount(Erased) * Words);
    Holder.Present &= ~Erased;
    if (Holder.Present) {
      ++Each;
    } else {
      recent(Each->first) = nullptr;
      Each = Pages.erase(Each);
    }
  }
}

void ArrayStore::paste(const Cutting &Part) {
  erase(Part.First, Part.Last);
  if (Part.Last != Last)
    Fills.try_emplace(Part.Last + 1, fillAt(Part.Last + 1));
  Fills.erase(Fills.lower_bound(Part.First), Fills.upper_bound(Part.Last));
  Fills.insert(Part.Fills.begin(), Part.Fills.end());
  // Equal neighbours are joined, so that clearing a range again gives the same array again.
  for (Key Seam : {Part.First, Part.Last + 1})
    if (auto Later = Fills.find(Seam);
        Seam != 0 && Later != Fills.end() && std::prev(Later)->second == Later->second)
      Fills.erase(Later);
  for (auto [Number, At] : llvm::enumerate(Part.Indices))
    store(At, &Part.Elements[Number * Words]);
}

void ArrayStore::splice(Key Start, Key Count, const ArrayStore &Source, Key SourceStart) {
  Hash.reset();
  llvm::SmallVector<Cutting, 1> Parts;
  while (Count != 0) {
    Key Extent = std::min({Count - 1, Last - Start, Last - SourceStart});
    Parts.push_back(Source.cut(SourceStart, SourceStart + Extent, Start));
    Start = (Start + Extent + 1) & Last;
    SourceStart = (SourceStart + Extent + 1) & Last;
    Count -= Extent + 1;
  }
  for (const Cutting &Part : Parts)
    paste(Part);
}

uint64_t ArrayStore::hash() const {
  if (!Hash) {
    uint64_t Sum = 0;
    for (const auto &[Start, Each] : Fills)
      Sum = mix(mixKey(Sum, Start), Each.Value.front());
    for (const auto &[Number, Each] : Pages) {
      Sum = mix(mixKey(Sum, Number), Each.Present);
      for (Word Value : Each.Values)
        Sum = mix(Sum, Value);
    }
    Hash = Sum;
  }
  return *Hash;
}

size_t ArrayStore::footprint() const {
  constexpr size_t NodeBytes = 128, TypicalElements = 16;
  return sizeof(*this) + Fills.size() * NodeBytes +
         Pages.size() * (NodeBytes + TypicalElements * Words * sizeof(Word));
}

} // namespace vouch::machine
