#include "vouch/Engine/Bit/VariableOrder.h"

namespace vouch::bit {

static constexpr double LargestActivity = 1e100;

void VariableOrder::Heap::insert(uint32_t Variable, const std::vector<double> &Keys) {
  Places[Variable] = Items.size();
  Items.push_back(Variable);
  raise(Variable, Keys);
}

void VariableOrder::Heap::raise(uint32_t Variable, const std::vector<double> &Keys) {
  uint32_t Place = Places[Variable];
  while (Place > 0 && Keys[Items[(Place - 1) / 2]] < Keys[Variable]) {
    Items[Place] = Items[(Place - 1) / 2];
    Places[Items[Place]] = Place;
    Place = (Place - 1) / 2;
  }
  Items[Place] = Variable;
  Places[Variable] = Place;
}

uint32_t VariableOrder::Heap::pop(const std::vector<double> &Keys) {
  if (Items.empty())
    return None;
  uint32_t Top = Items.front(), Moved = Items.back(), Place = 0;
  for (uint32_t Child = 1, End = Items.size() - 1; Child < End; Child = 2 * Place + 1) {
    if (Child + 1 < End && Keys[Items[Child + 1]] > Keys[Items[Child]])
      ++Child;
    if (Keys[Items[Child]] <= Keys[Moved])
      break;
    Items[Place] = Items[Child];
    Places[Items[Place]] = Place;
    Place = Child;
  }
  Items[Place] = Moved;
  Places[Moved] = Place;
  Places[Top] = None;
  Items.pop_back();
  return Top;
}

void VariableOrder::addVariable() {
  Activities.push_back(0);
  Ranking.Places.push_back(None);
  IsWaiting.push_back(0);
}

void VariableOrder::bump(uint32_t Variable) {
  if ((Activities[Variable] += Increment) > LargestActivity) {
    for (double &Activity : Activities)
      Activity /= LargestActivity;
    Increment /= LargestActivity;
  }
  if (Ranking.Places[Variable] == None)
    Ranking.insert(Variable, Activities);
  else
    Ranking.raise(Variable, Activities);
  if (IsExact && IsWaiting[Variable] != 0)
    Exact.raise(Variable, Activities);
}

void VariableOrder::makeExact() {
  IsExact = true;
  Exact.Places.resize(Activities.size(), None);
  for (std::vector<uint32_t> &Bucket : Buckets) {
    for (uint32_t Variable : Bucket)
      Exact.insert(Variable, Activities);
    Bucket.clear();
  }
}

void VariableOrder::clear() {
  auto Empty = [&](std::vector<uint32_t> &Waiting) {
    for (uint32_t Variable : Waiting)
      IsWaiting[Variable] = 0;
    Waiting.clear();
  };
  for (; FirstBucket < Buckets.size(); ++FirstBucket)
    Empty(Buckets[FirstBucket]);
  Empty(Exact.Items);
  IsExact = false;
}

} // namespace vouch::bit
