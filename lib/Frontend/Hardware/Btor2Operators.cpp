#include "Btor2Operators.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

template <Gate Kind> Signal plain(Netlist &N, Signal A, Signal B) { return N.apply(Kind, A, B); }
template <Gate Kind> Signal negated(Netlist &N, Signal A, Signal B) { return ~N.apply(Kind, A, B); }
template <Gate Kind> Signal swapped(Netlist &N, Signal A, Signal B) { return N.apply(Kind, B, A); }
template <Gate Kind> Signal atMost(Netlist &N, Signal A, Signal B) { return ~N.apply(Kind, B, A); }

template <Gate Kind> Signal byOne(Netlist &N, Signal A, Signal) {
  return N.apply(Kind, A, N.constant(N.widthOf(A), 1));
}

/// The amount counts modulo the width.
template <Gate Forward, Gate Back> Signal rotate(Netlist &N, Signal A, Signal B) {
  unsigned Bits = N.widthOf(A);
  Signal Width = N.constant(Bits, Bits);
  Signal Amount =
      isPowerOf2_32(Bits) ? N.both(B, N.constant(Bits, Bits - 1)) : N.apply(Gate::URem, B, Width);
  Signal Ahead = N.apply(Forward, A, Amount);
  return N.either(Ahead, N.apply(Back, A, N.apply(Gate::Sub, Width, Amount)));
}

/// The remainder whose sign is the divisor's.
Signal signedModulo(Netlist &N, Signal A, Signal B) {
  Signal Remainder = N.apply(Gate::SRem, A, B);
  Signal Sign = N.signOf(A);
  Signal SignsDiffer = N.apply(Gate::Xor, Sign, N.signOf(B));
  Signal Adjusts = N.both(SignsDiffer, N.isNonZero(Remainder));
  return N.ite(Adjusts, N.apply(Gate::Add, Remainder, B), Remainder);
}

Signal divisionOverflows(Netlist &N, Signal A, Signal B) {
  Signal IsLeast = N.equal(A, N.constant(APInt::getSignedMinValue(N.widthOf(A))));
  return N.both(IsLeast, ~N.isNonZero(~B));
}

} // namespace

const WordOperator *findWordOperator(StringRef Name) {
  static const StringMap<WordOperator> Table = {
      {"not", {1, [](Netlist &, Signal A, Signal) { return ~A; }}},
      {"inc", {1, byOne<Gate::Add>}},
      {"dec", {1, byOne<Gate::Sub>}},
      {"neg", {1, [](Netlist &N, Signal A, Signal) { return N.negate(A); }}},
      {"redand", {1, [](Netlist &N, Signal A, Signal) { return ~N.isNonZero(~A); }}},
      {"redor", {1, [](Netlist &N, Signal A, Signal) { return N.isNonZero(A); }}},
      {"redxor", {1, [](Netlist &N, Signal A, Signal) { return N.parity(A); }}},
      {"iff", {2, plain<Gate::Equal>, true}},
      {"implies", {2, [](Netlist &N, Signal A, Signal B) { return N.either(~A, B); }, true}},
      {"ult", {2, plain<Gate::Ult>}},
      {"ulte", {2, atMost<Gate::Ult>}},
      {"ugt", {2, swapped<Gate::Ult>}},
      {"ugte", {2, negated<Gate::Ult>}},
      {"slt", {2, plain<Gate::Slt>}},
      {"slte", {2, atMost<Gate::Slt>}},
      {"sgt", {2, swapped<Gate::Slt>}},
      {"sgte", {2, negated<Gate::Slt>}},
      {"and", {2, plain<Gate::And>}},
      {"nand", {2, negated<Gate::And>}},
      {"or", {2, plain<Gate::Or>}},
      {"nor", {2, negated<Gate::Or>}},
      {"xor", {2, plain<Gate::Xor>}},
      {"xnor", {2, negated<Gate::Xor>}},
      {"add", {2, plain<Gate::Add>}},
      {"sub", {2, plain<Gate::Sub>}},
      {"mul", {2, plain<Gate::Mul>}},
      {"udiv", {2, plain<Gate::UDiv>}},
      {"urem", {2, plain<Gate::URem>}},
      {"sdiv", {2, plain<Gate::SDiv>}},
      {"srem", {2, plain<Gate::SRem>}},
      {"smod", {2, signedModulo}},
      {"sll", {2, plain<Gate::Shl>}},
      {"srl", {2, plain<Gate::LShr>}},
      {"sra", {2, plain<Gate::AShr>}},
      {"rol", {2, rotate<Gate::Shl, Gate::LShr>}},
      {"ror", {2, rotate<Gate::LShr, Gate::Shl>}},
      {"uaddo", {2, [](Netlist &N, Signal A, Signal B) { return N.apply(Gate::Ult, ~A, B); }}},
      {"saddo", {2, plain<Gate::SAddOverflows>}},
      {"usubo", {2, plain<Gate::Ult>}},
      {"ssubo", {2, plain<Gate::SSubOverflows>}},
      {"umulo", {2, plain<Gate::UMulOverflows>}},
      {"smulo", {2, plain<Gate::SMulOverflows>}},
      {"sdivo", {2, divisionOverflows}},
  };
  auto Found = Table.find(Name);
  return Found == Table.end() ? nullptr : &Found->second;
}

} // namespace vouch::hardware
