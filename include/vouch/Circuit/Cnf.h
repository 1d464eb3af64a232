#pragma once
#include "vouch/Circuit/Aig.h"
#include <llvm/ADT/STLFunctionalExtras.h>

namespace vouch {

/// A node read as one gate that may span several nodes of the graph.
struct Gate {
  enum class Type : uint8_t {
    And,
    /// Of two or three operands.
    Xor,
    Ite,
    Majority,
  };
  Type Kind = Type::And;
  llvm::SmallVector<Literal, 4> Operands;

  /// Gives \p Emit the clauses which say that \p Output is the gate's value.
  void define(Literal Output, llvm::function_ref<void(WordRef)> Emit) const;
};

/// Reads \p Node as the largest gate it can. A conjunction or parity takes in those of its
/// operands of the same kind for which \p IsPrivate holds.
Gate recogniseGate(const Aig &Graph, uint32_t Node, llvm::function_ref<bool(uint32_t)> IsPrivate);

/// Encodes the cones of literals as clauses, on demand and once, while the graph grows. Literals
/// of clauses are numbered as in DIMACS.
class CnfEncoder {
public:
  explicit CnfEncoder(const Aig &Graph) : Graph(Graph) {}
  virtual ~CnfEncoder() = default;

  int encode(Literal Signal);
  /// Zero if \p Signal has no variable.
  int lookup(Literal Signal) const {
    int Variable = Signal.node() < Variables.size() ? Variables[Signal.node()] : 0;
    return Signal.isNegated() ? -Variable : Variable;
  }

  /// Asserts \p Formula. Conjunctions and disjunctions at its top need no variables.
  void require(Literal Formula);
  void requireAny(WordRef Disjuncts);

protected:
  virtual void emit(llvm::ArrayRef<int> Clause) = 0;

private:
  void countUses(uint32_t Root);
  Gate gateAt(uint32_t Node) const;
  void emitEncoded(WordRef Clause);

  const Aig &Graph;
  std::vector<int> Variables;
  /// How many gates in the cones seen so far read each node, up to two.
  std::vector<uint8_t> Uses;
  std::vector<bool> IsCounted;
  int VariableCount = 0;
};

} // namespace vouch
