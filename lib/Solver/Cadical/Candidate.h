#pragma once
#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Solver/CircuitSolver.h"
#include <llvm/ADT/DenseSet.h>

namespace vouch {

Term constantOf(Sort Type, const llvm::APInt &Value);

/// One model of the circuit, in which the terms that were left open may have wrong values.
///
/// Only *relevant* terms need be right: those on which the truth of the formulas rests, given the
/// branches that the model takes. If they all are, evaluating the formulas from the values of the
/// variables makes them true. Otherwise the theories add lemmas that rule the model out.
class Candidate {
public:
  Candidate(Aig &Graph, BitBlaster &Blaster, CircuitSolver &Sat)
      : Graph(Graph), Blaster(Blaster), Sat(Sat) {}

  llvm::APInt value(Term T);
  Term constant(Term T) { return constantOf(T.sort(), value(T)); }
  bool holds(Term Formula) { return Sat.value(literal(Formula)); }

  /// Returns whether \p T is new to the relevant terms.
  bool markRelevant(Term T);
  /// The next relevant term with something open under it, or null.
  Term takeRelevant() { return Pending.empty() ? Term() : Pending.pop_back_val(); }
  /// Marks the terms that give \p T, which is not open itself, its value.
  void justify(Term T);

  // Lemmas are built from bits, because a rewritten term might be blind to what the model got
  // wrong.
  Literal literal(Term Formula) { return Blaster.blastFormula(Formula); }
  Literal equal(Term A, Term B);
  void addLemma(WordRef Clause) { Lemmas.emplace_back(Clause.begin(), Clause.end()); }
  /// Adds that the open term \p T has the bits \p Bits.
  void define(Term T, WordRef Bits);
  const std::vector<llvm::SmallVector<Literal, 4>> &lemmas() const { return Lemmas; }

  Aig &Graph;
  BitBlaster &Blaster;

private:
  CircuitSolver &Sat;
  llvm::DenseMap<Term, llvm::APInt> Values;
  llvm::DenseSet<Term> Relevant;
  llvm::SmallVector<Term> Pending;
  std::vector<llvm::SmallVector<Literal, 4>> Lemmas;
};

} // namespace vouch
