#include "vouch/Model/Cfa.h"

namespace vouch {

std::vector<Term> Location::terms() const {
  std::vector<Term> Roots;
  for (const CheckCondition &C : llvm::concat<const CheckCondition>(Failures, Recurrences))
    Roots.push_back(C.Condition);
  Roots.push_back(Assumption);
  for (const Edge &E : Edges)
    Roots.push_back(E.Guard);
  for (const Edge &E : Edges) {
    for (const Assignment &Update : E.Updates)
      Roots.push_back(Update.Value);
    if (E.Callee)
      llvm::append_range(Roots, E.Callee->Arguments);
  }
  return Roots;
}

} // namespace vouch
