#include "vouch/Term/Walk.h"
#include "Rewrite/Rewrite.h"
#include "Transform.h"

using namespace llvm;

namespace vouch {

std::vector<Term> topologicalOrder(ArrayRef<Term> Roots) {
  std::vector<Term> Order;
  DenseSet<Term> Seen;
  for (Term Root : Roots)
    walk(
        Root, [&](Term T) { return Seen.contains(T); },
        [&](Term T) {
          Seen.insert(T);
          Order.push_back(T);
        });
  return Order;
}

std::vector<Term> freeVariables(ArrayRef<Term> Roots) {
  std::vector<Term> Variables = topologicalOrder(Roots);
  std::erase_if(Variables, [](Term T) { return !T.isVariable() || isOpen(T); });
  return Variables;
}

std::vector<Term> conjuncts(Term Formula) {
  std::vector<Term> Leaves;
  SmallDenseSet<Term, 16> Seen;
  SmallVector<Term, 16> Pending = {Formula};
  while (!Pending.empty()) {
    Term T = Pending.pop_back_val();
    if (T.isTrue() || !Seen.insert(T).second)
      continue;
    if (T.op() == Op::And)
      Pending.append({T[1], T[0]});
    else
      Leaves.push_back(T);
  }
  return Leaves;
}

Term Substitution::operator()(Term T) {
  return transform(
      T, Results, [](Term Node) { return Node.isVariable() ? Node : Term(); }, std::identity());
}

Term mkLambda(Term Index, Term Body) {
  assert(Index.isVariable());
  Term Bound = lambdaIndex(Index.sort());
  if (Index != Bound) {
    TermMap Results = {{Index, Bound}};
    auto Direct = [&](Term T) {
      assert(
          (T.op() != Op::Lambda || T.id() < Index.id() || !is_contained(freeVariables(T), Index)) &&
          "a lambda mentions the index of one around it");
      return T.id() < Index.id() || T.isVariable() || T.op() == Op::Lambda ? T : Term();
    };
    Body = transform(Body, Results, Direct, std::identity());
  }
  return mkApply(Op::Lambda, Sort::array(Index.sort(), Body.sort()), {Bound, Body});
}

Term instantiate(Term Lambda, Term Index) {
  FreshAllowance Allowance;
  TermMap Results = {{Lambda[0], Index}};
  return transform(
      Lambda[1], Results, [](Term T) { return isOpen(T) ? Term() : T; }, std::identity());
}

} // namespace vouch
