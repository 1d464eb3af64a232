#include "vouch/Circuit/Cnf.h"
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace vouch {

/// Conjunctions are not widened beyond this, so that learnt clauses can still name their parts.
static constexpr size_t WidestConjunction = 64;

void Gate::define(Literal Output, llvm::function_ref<void(WordRef)> Emit) const {
  switch (Kind) {
  case Type::And: {
    Word Long = {Output};
    for (Literal Operand : Operands) {
      Emit({~Output, Operand});
      Long.push_back(~Operand);
    }
    return Emit(Long);
  }
  case Type::Xor:
    for (unsigned Values = 0; Values < 1U << Operands.size(); ++Values) {
      Word Clause = {Output ^ (std::popcount(Values) % 2 == 0)};
      for (auto [I, Operand] : llvm::enumerate(Operands))
        Clause.push_back(Operand ^ ((Values >> I & 1) != 0));
      Emit(Clause);
    }
    return;
  case Type::Ite:
    for (bool Negate : {false, true}) {
      Emit({Output ^ Negate, ~Operands[0], ~Operands[1] ^ Negate});
      Emit({Output ^ Negate, Operands[0], ~Operands[2] ^ Negate});
    }
    return;
  case Type::Majority:
    for (bool Negate : {false, true})
      for (unsigned I = 0; I < 3; ++I)
        Emit({Output ^ Negate, ~Operands[I] ^ Negate, ~Operands[(I + 1) % 3] ^ Negate});
    return;
  }
}

static bool isNegatedGate(const Aig &Graph, Literal Signal) {
  return Signal.isNegated() && Graph.isAnd(Signal.node());
}

/// The gates of the form ~(P & Q) & ~(R & S).
static std::optional<Gate> matchCompound(const Aig &Graph, uint32_t Node) {
  Literal Sides[] = {Graph.left(Node), Graph.right(Node)};
  if (!isNegatedGate(Graph, Sides[0]) || !isNegatedGate(Graph, Sides[1]))
    return std::nullopt;
  auto OperandsOf = [&](Literal Signal, bool Swap) {
    Literal Left = Graph.left(Signal.node()), Right = Graph.right(Signal.node());
    return Swap ? std::pair(Right, Left) : std::pair(Left, Right);
  };
  for (bool SwapFirst : {false, true}) {
    for (bool SwapSecond : {false, true}) {
      auto [P, Q] = OperandsOf(Sides[0], SwapFirst);
      auto [R, S] = OperandsOf(Sides[1], SwapSecond);
      if (P == ~R)
        return Q == ~S ? Gate{Gate::Type::Xor, {P, Q}} : Gate{Gate::Type::Ite, {P, ~Q, ~S}};
    }
  }
  for (bool SwapSides : {false, true}) {
    auto [P, Q] = OperandsOf(Sides[SwapSides], false);
    for (bool Swap : {false, true}) {
      auto [Carry, Either] = OperandsOf(Sides[!SwapSides], Swap);
      if (isNegatedGate(Graph, Either) && OperandsOf(Either, false) == std::pair(~P, ~Q))
        return Gate{Gate::Type::Majority, {~P, ~Q, ~Carry}};
    }
  }
  return std::nullopt;
}

static void widenParity(const Aig &Graph, Gate &Parity,
                        llvm::function_ref<bool(uint32_t)> IsPrivate) {
  for (Literal &Operand : Parity.Operands) {
    if (!Graph.isAnd(Operand.node()) || !IsPrivate(Operand.node()))
      continue;
    std::optional<Gate> Inner = matchCompound(Graph, Operand.node());
    if (!Inner || Inner->Kind != Gate::Type::Xor)
      continue;
    Operand = Inner->Operands[0] ^ Operand.isNegated();
    Parity.Operands.push_back(Inner->Operands[1]);
    return;
  }
}

Gate recogniseGate(const Aig &Graph, uint32_t Node, llvm::function_ref<bool(uint32_t)> IsPrivate) {
  if (std::optional<Gate> Compound = matchCompound(Graph, Node)) {
    if (Compound->Kind == Gate::Type::Xor)
      widenParity(Graph, *Compound, IsPrivate);
    return *Compound;
  }
  Gate Conjunction{Gate::Type::And, {Graph.left(Node), Graph.right(Node)}};
  auto &Operands = Conjunction.Operands;
  for (size_t I = 0; I < Operands.size() && Operands.size() < WidestConjunction;) {
    uint32_t Inner = Operands[I].node();
    if (Operands[I].isNegated() || !Graph.isAnd(Inner) || !IsPrivate(Inner) ||
        matchCompound(Graph, Inner)) {
      ++I;
      continue;
    }
    Operands[I] = Graph.left(Inner);
    Operands.push_back(Graph.right(Inner));
  }
  return Conjunction;
}

void CnfEncoder::countUses(uint32_t Root) {
  Variables.resize(Graph.size());
  Uses.resize(Graph.size());
  IsCounted.resize(Graph.size());
  llvm::SmallVector<uint32_t, 64> Pending = {Root};
  while (!Pending.empty()) {
    uint32_t Node = Pending.pop_back_val();
    if (IsCounted[Node] || !Graph.isAnd(Node))
      continue;
    IsCounted[Node] = true;
    for (Literal Operand : recogniseGate(Graph, Node, [](uint32_t) { return false; }).Operands) {
      Uses[Operand.node()] = std::min(Uses[Operand.node()] + 1, 2);
      Pending.push_back(Operand.node());
    }
  }
}

Gate CnfEncoder::gateAt(uint32_t Node) const {
  return recogniseGate(Graph, Node,
                       [&](uint32_t Inner) { return Uses[Inner] < 2 && Variables[Inner] == 0; });
}

void CnfEncoder::emitEncoded(WordRef Clause) {
  llvm::SmallVector<int, 8> Numbers;
  for (Literal Signal : Clause)
    Numbers.push_back(lookup(Signal));
  emit(Numbers);
}

int CnfEncoder::encode(Literal Signal) {
  if (int Known = lookup(Signal))
    return Known;
  countUses(Signal.node());
  std::vector<std::pair<uint32_t, Gate>> Stack;
  auto Enter = [&](uint32_t Node) {
    if (Graph.isAnd(Node)) {
      Stack.emplace_back(Node, gateAt(Node));
      return;
    }
    Variables[Node] = ++VariableCount;
    if (Node == 0)
      emit(-VariableCount);
  };
  Enter(Signal.node());
  while (!Stack.empty()) {
    auto &[Node, Definition] = Stack.back();
    auto *Open = llvm::find_if(Definition.Operands, [&](Literal A) { return lookup(A) == 0; });
    if (Open != Definition.Operands.end()) {
      Enter(Open->node());
      continue;
    }
    Variables[Node] = ++VariableCount;
    Definition.define({Node, false}, [&](WordRef Clause) { emitEncoded(Clause); });
    Stack.pop_back();
  }
  return lookup(Signal);
}

void CnfEncoder::requireAny(WordRef Disjuncts) {
  if (llvm::is_contained(Disjuncts, Literal::constant(true)))
    return;
  llvm::SmallVector<int, 8> Clause;
  for (Literal Disjunct : Disjuncts)
    if (!Disjunct.isFalse())
      Clause.push_back(encode(Disjunct));
  emit(Clause);
}

void CnfEncoder::require(Literal Formula) {
  countUses(Formula.node());
  Word Pending = {Formula};
  llvm::SmallDenseSet<uint32_t, 16> Seen;
  while (!Pending.empty()) {
    Literal Next = Pending.pop_back_val();
    if (!Seen.insert(Next.code()).second)
      continue;
    std::optional<Gate> Top;
    if (Graph.isAnd(Next.node()) && lookup(Next) == 0)
      Top = gateAt(Next.node());
    if (!Top || Top->Kind != Gate::Type::And) {
      requireAny(Next);
    } else if (!Next.isNegated()) {
      llvm::append_range(Pending, Top->Operands);
    } else {
      for (Literal &Operand : Top->Operands)
        Operand = ~Operand;
      requireAny(Top->Operands);
    }
  }
}

} // namespace vouch
