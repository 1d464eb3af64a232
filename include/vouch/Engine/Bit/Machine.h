#pragma once
#include "vouch/Circuit/Aig.h"
#include "vouch/Term/Term.h"
#include <memory>

namespace vouch::bit {

/// The bit of a word-level term that a latch or an input stands for.
struct Origin {
  /// A variable, a cell of an array variable, or a term that was abstracted.
  Term Whole;
  unsigned Bit = 0;
};

struct Input {
  Literal Current;
  Origin Source;
};

struct Latch : Input {
  Literal Next;
  /// None if only `InitialConstraint` restricts the first value.
  std::optional<bool> Reset;
};

struct GateEncoding;
struct Machine;

/// Signals of an earlier machine that are equal in every reachable state, whatever the inputs.
struct Merge {
  std::shared_ptr<const Machine> Before;
  std::vector<std::pair<Literal, Literal>> Equal;
};

/// A transition system as a sequential circuit. After `reduce`, the graph's first nodes are the
/// latches, in order, and the inputs follow.
struct Machine {
  Aig Graph;
  std::vector<Latch> Latches;
  std::vector<Input> Inputs;
  /// Over the latches, and inputs that nothing else reads.
  Literal InitialConstraint = Literal::constant(true);
  /// They hold in every step of an execution, the last one included.
  Word Constraints;
  Literal Bad;
  /// What preprocessing relied on. An invariant of this machine is one of the original system only
  /// together with these.
  std::vector<Merge> Merges;
  /// Made by the first PDR on this machine, and copied by the others.
  mutable std::shared_ptr<const GateEncoding> Clauses;

  bool isLatch(uint32_t Node) const { return Node != 0 && Node <= Latches.size(); }
  const Latch &latch(uint32_t Node) const { return Latches[Node - 1]; }
  /// The nodes from 1 to this are the latches and inputs.
  uint32_t leafCount() const { return Latches.size() + Inputs.size(); }
  const Origin &origin(uint32_t Leaf) const {
    return isLatch(Leaf) ? latch(Leaf).Source : Inputs[Leaf - Latches.size() - 1].Source;
  }
};

/// An execution whose last step is bad. Each list holds the leaves that are true.
struct Execution {
  /// The latches, and the inputs of `InitialConstraint`.
  std::vector<Literal> Initial;
  std::vector<std::vector<Literal>> Steps;
};

/// The cone of influence of \p Whole's bad signal and constraints. If \p Representatives is not
/// empty, it gives for each node an earlier literal to use in its place, or the node itself.
Machine reduce(const Machine &Whole, WordRef Representatives = {});

/// Writes signals of a machine as formulas over the terms that its leaves stand for.
class SignalTerms {
public:
  explicit SignalTerms(const Machine &Source);
  Term operator()(Literal Signal);
  Term conjunction(WordRef Signals);

private:
  const Machine &Source;
  std::vector<Term> Terms;
};

/// The formula that \p Source's merges rest on.
Term mergedEqualities(const Machine &Source);

} // namespace vouch::bit
