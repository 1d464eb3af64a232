#include "ReadExpansion.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {

bool ReadExpansion::isAffected(Term Array) {
  walk(
      Array, [&](Term T) { return !T.sort().isArray() || Affected.contains(T); },
      [&](Term T) {
        bool Inherits =
            any_of(T.operands(), [&](Term Operand) { return Affected.lookup(Operand); });
        Affected[T] = T.op() != Op::Select && (Inherits || is_contained(Lacking, T.op()));
      });
  return Affected[Array];
}

Term ReadExpansion::operator()(Term Root) {
  SmallVector<Term, 32> Pending = {Root};
  while (!Pending.empty()) {
    Term T = Pending.back();
    if (Results.contains(T)) {
      Pending.pop_back();
      continue;
    }
    bool Expands = T.op() == Op::Select && isAffected(T[0]);
    if (Expands && !Steps.contains(T))
      Steps[T] = lowerSelect(T[0], T[1]);
    SmallVector<Term, 5> Parts(Expands ? ArrayRef(Steps[T]) : T.operands());
    size_t Waiting = Pending.size();
    for (Term &Part : Parts)
      if (Term Result = Results.lookup(Part))
        Part = Result;
      else
        Pending.push_back(Part);
    if (Pending.size() == Waiting)
      Results[T] = Expands ? Parts[0] : ArrayRef(Parts) == T.operands() ? T : rebuild(T, Parts);
  }
  return Results[Root];
}

} // namespace vouch
