#include "Candidate.h"
#include "vouch/Circuit/Arithmetic.h"
#include "vouch/Term/Build.h"

namespace vouch {

Term constantOf(Sort Type, const llvm::APInt &Value) {
  return Type.isBool() ? mkBool(Value.isOne()) : mkBits(Value);
}

llvm::APInt Candidate::value(Term T) {
  if (T.isConstant() && T.sort().isBits())
    return T.bits();
  auto [Entry, IsNew] = Values.try_emplace(T, bitCount(T.sort()), 0);
  if (IsNew)
    for (auto [Place, Bit] : llvm::enumerate(Blaster.blast(T)))
      Entry->second.setBitVal(Place, Sat.value(Bit));
  return Entry->second;
}

bool Candidate::markRelevant(Term T) {
  (void)Blaster.blast(T);
  if (Blaster.isExact(T) || !Relevant.insert(T).second)
    return false;
  Pending.push_back(T);
  return true;
}

void Candidate::justify(Term T) {
  if (Term Replacement = Blaster.replacement(T)) {
    markRelevant(Replacement);
  } else if (T.op() == Op::Ite) {
    markRelevant(T[0]);
    markRelevant(T[holds(T[0]) ? 1 : 2]);
  } else if (T.op() == Op::And && !holds(T)) {
    bool SecondIsFree = Blaster.isExact(T[1]) || Relevant.contains(T[1]);
    markRelevant(T[holds(T[0]) || (SecondIsFree && !holds(T[1])) ? 1 : 0]);
  } else {
    for (Term Operand : T.operands())
      markRelevant(Operand);
  }
}

Literal Candidate::equal(Term A, Term B) {
  WordRef First = Blaster.blast(A);
  return circuit::equal(Graph, First, Blaster.blast(B));
}

void Candidate::define(Term T, WordRef Bits) {
  for (auto [Open, Bit] : llvm::zip_equal(Blaster.blast(T), Bits)) {
    if (Open == Bit)
      continue;
    addLemma({~Open, Bit});
    addLemma({Open, ~Bit});
  }
}

} // namespace vouch
