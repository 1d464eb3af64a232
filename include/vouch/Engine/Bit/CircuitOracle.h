#pragma once
#include "vouch/Engine/Bit/GateEncoding.h"
#include "vouch/Engine/Bit/Search.h"
#include <deque>

namespace vouch::bit {

class Localisation;

/// Answers PDR's questions about a machine, with one `GateSolver` for each frame. An atom is the
/// node of a latch or of an internal signal.
class CircuitOracle final : public pdr::Oracle {
public:
  CircuitOracle(const Machine &Circuit, const PdrOptions &Settings);
  ~CircuitOracle() override;

  void appendFrame() override { Frames.push_back(Inductive); }
  void exclude(const pdr::Cube &States, unsigned First, unsigned Last) override;
  void tidy(const pdr::Frames &Current) override;
  bool meetsInitial(const pdr::Cube &States) override;
  Satisfiability findBad(unsigned Frame) override;
  Satisfiability findPredecessor(unsigned Frame, const pdr::Cube &Target,
                                 bool FromOutside) override;
  pdr::Predecessor lift() override;
  bool foundStateHas(uint32_t, Literal Atom) override { return Asked->isTrue(Encoding[Atom]); }
  bool foundStateNeeds(uint32_t, Literal Atom) override {
    return foundStateHas(0, Atom) && Asked->isEssential(Encoding[Atom]);
  }
  pdr::Cube core() override;
  void focus(unsigned Frame, const pdr::Cube *States) override;
  Satisfiability confirm(llvm::ArrayRef<const pdr::Predecessor *> Path) override;

  /// Those of an invariant's lemmas that exclude the bad states or support one that does. This
  /// ends the search.
  std::vector<const pdr::Cube *> essentialLemmas(std::vector<const pdr::Cube *> Invariant);
  /// The execution along a confirmed path.
  Execution execution(llvm::ArrayRef<const pdr::Predecessor *> Path);

private:
  struct AtomInfo {
    /// In the graph with the internal signals' next values.
    Literal Next;
    std::optional<bool> Reset;
    bool IsAtom = false;
    /// When it was last in a lemma.
    uint32_t LastUse = 0;
  };
  struct FrameSolver {
    GateSolver Sat;
    size_t LemmaCount = 0;
  };

  GateEncoding encode(bool WithInternalSignals);
  void addInternalSignals(Aig &Graph, Word &Roots);
  GateSolver &solverOf(unsigned Frame) {
    return (Frame == pdr::Forever ? Inductive : Frames[Frame]).Sat;
  }
  Literal next(Literal Atom) const { return Encoding[Atoms[Atom.node()].Next ^ Atom.isNegated()]; }
  bool contradictsReset(Literal Atom) const { return Atoms[Atom.node()].Reset == Atom.isNegated(); }
  Word encoded(const pdr::Cube &States, bool Negate) const;
  Word encodedNext(const pdr::Cube &States) const;
  Word escapeClause() const;

  const Machine &Circuit;
  std::vector<AtomInfo> Atoms;
  /// Its own solver has the circuit alone, and lifts.
  GateEncoding Encoding;
  GateSolver Initial;
  FrameSolver Inductive;
  std::deque<FrameSolver> Frames;
  std::unique_ptr<Localisation> Abstraction;
  uint32_t LemmaClock = 0;

  /// The last query, whose target is null if it was for a bad state.
  GateSolver *Asked = nullptr;
  std::optional<pdr::Cube> Target;
};

} // namespace vouch::bit
