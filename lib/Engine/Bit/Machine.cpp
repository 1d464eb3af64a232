#include "vouch/Engine/Bit/Machine.h"
#include "vouch/Term/Build.h"

namespace vouch::bit {

static std::vector<bool> coneOfInfluence(const Machine &Whole, WordRef Representatives) {
  std::vector<Literal> NextOf(Whole.Graph.size());
  for (const Latch &Each : Whole.Latches)
    NextOf[Each.Current.node()] = Each.Next;
  std::vector<bool> IsUsed(Whole.Graph.size());
  Word Pending = Whole.Constraints;
  Pending.append({Whole.Bad, Whole.InitialConstraint});
  while (!Pending.empty()) {
    uint32_t Node = Pending.pop_back_val().node();
    if (IsUsed[Node])
      continue;
    IsUsed[Node] = true;
    if (!Representatives.empty() && Representatives[Node].node() != Node)
      Pending.push_back(Representatives[Node]);
    else if (Whole.Graph.isAnd(Node))
      Pending.append({Whole.Graph.left(Node), Whole.Graph.right(Node)});
    else
      Pending.push_back(NextOf[Node]);
  }
  return IsUsed;
}

static Machine copyCone(const Machine &Whole, WordRef Representatives) {
  std::vector<bool> IsUsed = coneOfInfluence(Whole, Representatives);
  auto IsKept = [&](uint32_t Node) {
    return IsUsed[Node] && (Representatives.empty() || Representatives[Node].node() == Node);
  };
  Machine Part;
  AigCopier Copy(Whole.Graph, Part.Graph);
  auto KeepLeaves = [&](const auto &From, auto &To) {
    for (const auto &Leaf : From) {
      if (!IsKept(Leaf.Current.node()))
        continue;
      To.emplace_back(Leaf).Current = Part.Graph.addInput();
      Copy.bind(Leaf.Current, To.back().Current);
    }
  };
  KeepLeaves(Whole.Latches, Part.Latches);
  KeepLeaves(Whole.Inputs, Part.Inputs);
  for (uint32_t Node = 1; Node < Whole.Graph.size(); ++Node)
    if (IsUsed[Node])
      Copy.bind({Node, false}, Copy(IsKept(Node) ? Literal(Node, false) : Representatives[Node]));

  for (Latch &Each : Part.Latches)
    Each.Next = Copy(Each.Next);
  for (Literal Constraint : Whole.Constraints)
    if (!Copy(Constraint).isTrue())
      Part.Constraints.push_back(Copy(Constraint));
  Part.InitialConstraint = Copy(Whole.InitialConstraint);
  Part.Bad = Copy(Whole.Bad);
  Part.Merges = Whole.Merges;
  return Part;
}

Machine reduce(const Machine &Whole, WordRef Representatives) {
  Machine Part = copyCone(Whole, Representatives);
  // The copy simplifies gates, which leaves others unused.
  return Representatives.empty() ? Part : copyCone(Part, {});
}

SignalTerms::SignalTerms(const Machine &Source) : Source(Source), Terms(Source.Graph.size()) {
  Terms[0] = mkFalse();
}

Term SignalTerms::operator()(Literal Signal) {
  auto Known = [&](Literal A) { return A.isNegated() ? mkNot(Terms[A.node()]) : Terms[A.node()]; };
  const Aig &Graph = Source.Graph;
  Terms.resize(Graph.size());
  Graph.walk(
      Signal.node(), [&](uint32_t Node) { return static_cast<bool>(Terms[Node]); },
      [&](uint32_t Node) {
        if (Graph.isAnd(Node)) {
          Terms[Node] = mkAnd(Known(Graph.left(Node)), Known(Graph.right(Node)));
          return;
        }
        auto [Whole, Bit] = Source.origin(Node);
        Terms[Node] = Whole.sort().isBool() ? Whole : mkBitToBool(mkExtract(Whole, Bit, 1));
      });
  return Known(Signal);
}

Term SignalTerms::conjunction(WordRef Signals) {
  llvm::SmallVector<Term> Conjuncts;
  for (Literal Signal : Signals)
    Conjuncts.push_back((*this)(Signal));
  return mkAnd(Conjuncts);
}

Term mergedEqualities(const Machine &Source) {
  std::vector<Term> Equalities;
  for (const Merge &Stage : Source.Merges) {
    SignalTerms TermOf(*Stage.Before);
    for (auto [A, B] : Stage.Equal) {
      Term First = TermOf(A);
      Equalities.push_back(mkEqual(First, TermOf(B)));
    }
  }
  return mkAnd(Equalities);
}

} // namespace vouch::bit
