#include "Precision.h"

namespace vouch::cegar {

bool Precision::addAt(LocationId At, Term Item) {
  if (!Code.isLive(At, Item) || !Places[At].insert(Item))
    return false;
  All.insert(Item);
  return true;
}

bool Precision::add(LocationId At, Term Item) {
  return IsGlobal ? !All.contains(Item) && addEverywhere(Item) : addAt(At, Item);
}

bool Precision::addEverywhere(Term Item) {
  bool Grew = false;
  for (LocationId At = 0; At < Code.size(); ++At)
    Grew |= addAt(At, Item);
  return Grew;
}

void Precision::remove(Term Item) {
  All.remove(Item);
  for (llvm::SetVector<Term> &Items : Places)
    Items.remove(Item);
}

} // namespace vouch::cegar
