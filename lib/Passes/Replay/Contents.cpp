#include "Contents.h"

namespace vouch::replay {

void Contents::splitAt(uint64_t Offset) {
  auto After = Runs.lower_bound(Offset);
  if (After == Runs.begin())
    return;
  auto &[Start, Cut] = *std::prev(After);
  uint64_t Kept = Offset - Start;
  if (Kept >= Cut.Length)
    return;
  Runs.emplace_hint(After, Offset, Cut.part(Kept, Cut.Length - Kept));
  Cut.Length = Kept;
}

void Contents::write(uint64_t Start, Run Written) {
  if (Written.Length == 0)
    return;
  if (auto Old = Runs.find(Start); Old != Runs.end() && Old->second.Length == Written.Length) {
    Old->second = std::move(Written);
    return;
  }
  uint64_t End = Start + Written.Length;
  splitAt(Start);
  splitAt(End);
  auto After = Runs.erase(Runs.lower_bound(Start), Runs.lower_bound(End));
  Runs.emplace_hint(After, Start, std::move(Written));
}

llvm::SmallVector<Run, 1> Contents::read(uint64_t Start, uint64_t Length) const {
  llvm::SmallVector<Run, 1> Parts;
  if (Length == 0)
    return Parts;
  for (auto Next = std::prev(Runs.upper_bound(Start)); Length; ++Next) {
    uint64_t Skipped = Start - Next->first;
    uint64_t Count = std::min(Length, Next->second.Length - Skipped);
    Parts.push_back(Next->second.part(Skipped, Count));
    Start += Count;
    Length -= Count;
  }
  return Parts;
}

} // namespace vouch::replay
