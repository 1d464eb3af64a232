#include "vouch/Circuit/Aig.h"

namespace vouch {

static constexpr size_t InitialTableSize = 256;

Aig::Aig() : Nodes(1), Table(InitialTableSize) {}

Literal Aig::addInput() {
  Nodes.emplace_back();
  return {size() - 1, false};
}

Word Aig::addInputs(unsigned Count) {
  Word Inputs(Count);
  for (Literal &Bit : Inputs)
    Bit = addInput();
  return Inputs;
}

uint32_t &Aig::slot(Literal Left, Literal Right) {
  uint64_t Hash = (uint64_t{Left.code()} << 32 | Right.code()) * 0x9E3779B97F4A7C15ULL;
  size_t Mask = Table.size() - 1;
  for (size_t Position = (Hash >> 32) & Mask;; Position = (Position + 1) & Mask) {
    uint32_t &Node = Table[Position];
    if (Node == 0 || (left(Node) == Left && right(Node) == Right))
      return Node;
  }
}

Literal Aig::intern(Literal Left, Literal Right) {
  if (2 * Nodes.size() > Table.size()) {
    Table.assign(std::bit_ceil(4 * Nodes.size()), 0);
    for (uint32_t Node = 1; Node < size(); ++Node)
      if (isAnd(Node))
        slot(left(Node), right(Node)) = Node;
  }
  uint32_t &Node = slot(Left, Right);
  if (Node == 0) {
    Node = size();
    Nodes.push_back({Left, Right});
  }
  return {Node, false};
}

/// Contradiction, idempotence and subsumption between a gate's operands and \p Other.
std::optional<Literal> Aig::absorb(Literal Gate, Literal Other) const {
  if (!isAnd(Gate.node()))
    return std::nullopt;
  auto [Left, Right] = Nodes[Gate.node()];
  if (Left == ~Other || Right == ~Other)
    return Gate.isNegated() ? Other : Literal::constant(false);
  if (!Gate.isNegated() && (Left == Other || Right == Other))
    return Gate;
  return std::nullopt;
}

/// Contradiction, subsumption and resolution between the operands of two gates.
std::optional<Literal> Aig::absorbGates(Literal A, Literal B) const {
  if (!isAnd(A.node()) || !isAnd(B.node()))
    return std::nullopt;
  auto [P, Q] = Nodes[A.node()];
  auto [R, S] = Nodes[B.node()];
  if (A.isNegated() && B.isNegated()) {
    if ((P == R && Q == ~S) || (P == S && Q == ~R))
      return ~P;
    if ((Q == R && P == ~S) || (Q == S && P == ~R))
      return ~Q;
  } else if (P == ~R || P == ~S || Q == ~R || Q == ~S) {
    return A.isNegated() ? B : B.isNegated() ? A : Literal::constant(false);
  }
  return std::nullopt;
}

/// Substitution: where \p Other implies one operand of the negated \p Gate, only the other matters.
bool Aig::shrink(Literal &Gate, Literal Other) const {
  if (!Gate.isNegated() || !isAnd(Gate.node()))
    return false;
  auto IsImplied = [&](Literal Operand) {
    return Operand == Other || (!Other.isNegated() && isAnd(Other.node()) &&
                                (Operand == left(Other.node()) || Operand == right(Other.node())));
  };
  auto [Left, Right] = Nodes[Gate.node()];
  if (IsImplied(Left))
    Gate = ~Right;
  else if (IsImplied(Right))
    Gate = ~Left;
  else
    return false;
  return true;
}

Literal Aig::makeAnd(Literal A, Literal B) {
  do {
    if (B < A)
      std::swap(A, B);
    if (A.isFalse() || A == ~B)
      return Literal::constant(false);
    if (A.isTrue() || A == B)
      return B;
    if (auto Result = absorb(B, A))
      return *Result;
    if (auto Result = absorbGates(A, B))
      return *Result;
  } while (shrink(B, A) || shrink(A, B));
  return intern(A, B);
}

Literal Aig::makeXor(Literal A, Literal B) {
  bool Negate = A.isNegated() != B.isNegated();
  A = A.positive();
  B = B.positive();
  Literal Both = makeAnd(A, B);
  Literal Neither = makeAnd(~A, ~B);
  return makeAnd(~Both, ~Neither) ^ Negate;
}

Literal Aig::makeIte(Literal Condition, Literal Then, Literal Else) {
  if (Condition.isConstant())
    return Condition.isTrue() ? Then : Else;
  if (Then == Else)
    return Then;
  if (Then == ~Else)
    return makeXor(Condition, Else);
  if (Then.isTrue() || Then == Condition)
    return makeOr(Condition, Else);
  if (Else.isTrue() || Else == ~Condition)
    return makeOr(~Condition, Then);
  Literal WhenTrue = makeAnd(Condition, Then);
  Literal WhenFalse = makeAnd(~Condition, Else);
  return makeOr(WhenTrue, WhenFalse);
}

Literal Aig::makeMajority(Literal A, Literal B, Literal C) {
  if (A.isConstant())
    std::swap(A, C);
  else if (B.isConstant())
    std::swap(B, C);
  if (C.isConstant())
    return C.isTrue() ? makeOr(A, B) : makeAnd(A, B);
  Literal Both = makeAnd(A, B);
  return makeOr(Both, makeAnd(C, makeOr(A, B)));
}

Literal Aig::makeAnd(WordRef Conjuncts) {
  if (Conjuncts.empty())
    return Literal::constant(true);
  if (Conjuncts.size() == 1)
    return Conjuncts.front();
  size_t Half = std::bit_ceil(Conjuncts.size()) / 2;
  Literal Low = makeAnd(Conjuncts.take_front(Half));
  return makeAnd(Low, makeAnd(Conjuncts.drop_front(Half)));
}

Literal Aig::makeOr(WordRef Disjuncts) {
  Word Negated;
  for (Literal Disjunct : Disjuncts)
    Negated.push_back(~Disjunct);
  return ~makeAnd(Negated);
}

void AigCopier::bind(Literal From, Literal To) {
  if (From.node() >= Images.size())
    Images.resize(Source.size(), Unmapped);
  Images[From.node()] = To ^ From.isNegated();
}

Literal AigCopier::operator()(Literal From) {
  Source.walk(
      From.node(), [&](uint32_t Node) { return isMapped(Node); },
      [&](uint32_t Node) {
        bind({Node, false}, Source.isAnd(Node) ? Target.makeAnd(image(Source.left(Node)),
                                                                image(Source.right(Node)))
                                               : Target.addInput());
      });
  return image(From);
}

} // namespace vouch
