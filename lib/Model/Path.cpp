#include "vouch/Model/Path.h"
#include "vouch/Term/Build.h"
#include <llvm/Support/Allocator.h>

namespace vouch {

struct PathCondition::Link {
  PathCondition Before;
  Term Part;
  Term Whole;
  unsigned Length;
};

Term PathCondition::term() const { return Last ? Last->Whole : mkTrue(); }

unsigned PathCondition::length() const { return Last ? Last->Length : 0; }

PathCondition PathCondition::operator&(Term Part) const {
  if (Part.isTrue())
    return *this;
  Term Whole = mkAnd(term(), Part);
  if (Whole == term())
    return *this;
  static llvm::BumpPtrAllocator Arena;
  static llvm::DenseMap<std::pair<const Link *, Term>, const Link *> Links;
  const Link *&Known = Links[{Last, Part}];
  if (!Known)
    Known = new (Arena) Link{*this, Part, Whole, length() + 1};
  return PathCondition(Known);
}

bool PathCondition::endsWith(Term Part) const {
  constexpr unsigned Latest = 32;
  for (PathCondition At = *this; At.Last && At.length() + Latest > length(); At = At.Last->Before)
    if (At.Last->Part == Part)
      return true;
  return false;
}

PathCondition PathCondition::common(PathCondition A, PathCondition B) {
  while (A != B) {
    PathCondition &Longer = A.length() > B.length() ? A : B;
    Longer = Longer.Last->Before;
  }
  return A;
}

Term PathCondition::since(PathCondition Start) const {
  if (!Start.Last)
    return term();
  llvm::SmallVector<Term, 8> Parts;
  for (PathCondition At = *this; At != Start; At = At.Last->Before)
    Parts.push_back(At.Last->Part);
  Term Whole = mkTrue();
  for (Term Part : llvm::reverse(Parts))
    Whole = mkAnd(Whole, Part);
  return Whole;
}

Term PathCondition::join(PathCondition Other) {
  PathCondition Start = common(*this, Other);
  auto FirstPart = [&](PathCondition At) {
    if (At == Start)
      return mkTrue();
    while (At.Last->Before != Start)
      At = At.Last->Before;
    return At.Last->Part;
  };
  Term Here = since(Start), There = Other.since(Start), Fork = FirstPart(*this);
  Term Selector = Fork == mkNot(FirstPart(Other)) ? Fork
                  : length() <= Other.length()    ? Here
                                                  : mkNot(There);
  *this = Start & mkOr(Here, There);
  return Selector;
}

Term BlockState::reached() const { return mkAnd(Path.term(), Assumed.term()); }

bool BlockState::plainlyExcludes(Term Condition) const {
  return Path.endsWith(mkNot(Condition)) || Assumed.endsWith(mkNot(Condition));
}

BlockState BlockState::join(llvm::MutableArrayRef<BlockState> Arrivals,
                            llvm::function_ref<Term(CellMap::Key)> Unassigned) {
  return joinAll(Arrivals, [&](BlockState &Into, const BlockState &Other) {
    Term Selector = Into.Path.join(Other.Path);
    PathCondition Both = PathCondition::common(Into.Assumed, Other.Assumed);
    Into.Assumed = Both & mkIte(Selector, Into.Assumed.since(Both), Other.Assumed.since(Both));
    CellMap::compare(CellMap(Into.Values), Other.Values,
                     [&](CellMap::Key At, Term Here, Term There) {
                       Into.Values.set(At, mkIte(Selector, Here ? Here : Unassigned(At),
                                                 There ? There : Unassigned(At)));
                     });
  });
}

Term BlockState::assumption(std::vector<BlockState> Exits) {
  if (Exits.empty())
    return mkTrue();
  for (BlockState &Exit : Exits)
    Exit.Values = {};
  return join(Exits, [](CellMap::Key) { return Term(); }).Assumed.term();
}

} // namespace vouch
