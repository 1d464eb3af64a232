#include "vouch/Model/Verdict.h"

namespace vouch {

uint64_t Trace::length() const {
  uint64_t Total = 0;
  for (const Step &Each : Steps)
    Total += Each.Count;
  return Total;
}

void Trace::append(Step More) {
  auto IsSame = [](const Assignment &A, const Assignment &B) {
    return A.Variable == B.Variable && A.Value == B.Value;
  };
  if (!Steps.empty() && std::ranges::equal(Steps.back(), More, IsSame))
    Steps.back().Count += More.Count;
  else
    Steps.push_back(std::move(More));
}

} // namespace vouch
