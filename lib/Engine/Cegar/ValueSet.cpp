#include "ValueSet.h"
#include "vouch/Term/Build.h"

namespace vouch::cegar {

ValueSet ValueSet::within(Arc Range) const {
  ValueSet Result(Last);
  Result.Runs.clear();
  auto Keep = [&](uint64_t Low, uint64_t High) {
    for (Arc Run : Runs)
      if (Run.Low <= High && Low <= Run.High)
        Result.Runs.push_back({std::max(Low, Run.Low), std::min(High, Run.High)});
  };
  if (Range.Low > Range.High)
    Keep(0, std::exchange(Range.High, Last));
  Keep(Range.Low, Range.High);
  return Result;
}

ValueSet ValueSet::outside(Arc Range) const {
  Arc Rest = {(Range.High + 1) & Last, (Range.Low - 1) & Last};
  ValueSet Result = within(Rest);
  if (Rest.Low == Range.Low)
    Result.Runs.clear();
  return Result;
}

bool ValueSet::isAtMost(uint64_t Count) const {
  for (Arc Run : Runs) {
    if (Run.High - Run.Low >= Count)
      return false;
    Count -= Run.High - Run.Low + 1;
  }
  return true;
}

Term ValueSet::formula(Term Word) const {
  auto Bits = [&](uint64_t Value) { return mkBits(Word.width(), Value); };
  Term Any = mkFalse();
  for (auto [Low, High] : Runs)
    Any = mkOr(Any, Low == High ? mkEqual(Word, Bits(Low))
                                : mkAnd(mkUle(Bits(Low), Word), mkUle(Word, Bits(High))));
  return Any;
}

} // namespace vouch::cegar
