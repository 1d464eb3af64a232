// What PDR asks, answered for Horn clauses over words. A location of a cube is a predicate, and
// F(i) has for each predicate at least the values with a derivation of height i.
//
// A clause with a call has two premises, and an obligation only one predecessor. So each summary is
// also known from below, by facts. If the facts suffice, the predecessor lies in the caller.
// Otherwise it lies at the callee's exit, and a path that reaches it proves a new fact.
#pragma once
#include "Derivation.h"
#include "vouch/Engine/Pdr/Oracle.h"

namespace vouch::word {

class ClauseOracle final : public pdr::Oracle {
public:
  ClauseOracle(const ClauseSystem &System, SolverKind Kind);

  /// Must be called before any query.
  void attach(const pdr::Frames &Lemmas) { Frames = &Lemmas; }
  /// Adds a formula that is known to hold of a predicate.
  void assume(PredicateId Of, Term Invariant);
  /// What \p Excluded and the assumed formulas leave of each predicate.
  std::vector<Term> solution(llvm::ArrayRef<const pdr::Cube *> Excluded) const;
  Term formulaOf(const pdr::Cube &States) const { return mkAnd(termsOf(States)); }
  /// After a path is confirmed.
  const Trace &counterexample() const { return Counterexample; }
  const std::string &reasonUnknown() const { return Reason; }

  void appendFrame() override;
  void exclude(const pdr::Cube &States, unsigned First, unsigned Last) override;
  bool meetsInitial(const pdr::Cube &States) override { return States.Location == System.Start; }
  Satisfiability findBad(unsigned Frame) override;
  Satisfiability findPredecessor(unsigned Frame, const pdr::Cube &Target,
                                 bool FromOutside) override;
  pdr::Predecessor lift() override;
  bool foundStateHas(uint32_t Location, Literal Atom) override;
  bool foundStateNeeds(uint32_t Location, Literal Atom) override;
  pdr::Cube core() override { return Core; }
  pdr::Cube widen(unsigned Frame, pdr::Cube States) override;
  std::optional<pdr::Cube> conjecture(const pdr::Cube &Blocked) override;
  Satisfiability confirm(llvm::ArrayRef<const pdr::Predecessor *> Path) override;

private:
  /// One solver serves the clauses of one source.
  struct Site {
    std::unique_ptr<Solver> Prover;
    unsigned Queries = 0;
    std::vector<size_t> Incoming, Outgoing, Callers;
    Term Known = mkTrue();
  };
  struct ClauseState {
    /// Switches on the callee's lemmas.
    Term UsesSummary;
    Substitution After, AtCall;
  };
  /// The constants of the last cube's bounds, by all else about that cube.
  using Memory = std::map<std::vector<uint32_t>, std::vector<Rational>>;
  /// How a cube differs from the last of its shape. Bounds are scaled so that they moved by one.
  struct Drift {
    std::vector<Term> Steady;
    std::vector<LinearConstraint> Loosening, Tightening;
    /// The cube around all those on the line through the two, if bounds move both ways.
    std::optional<std::vector<Term>> line() const;
  };
  struct Query {
    size_t Clause = 0;
    unsigned Frame = 0;
    pdr::Cube Target;
    bool FromOutside = false;
  };

  Term termOf(Literal Atom) const {
    return Atom.isNegated() ? mkNot(Atoms[Atom.node()]) : Atoms[Atom.node()];
  }
  std::vector<Term> termsOf(const pdr::Cube &States) const;
  pdr::Cube cubeOf(PredicateId At, llvm::ArrayRef<Term> Literals);
  Solver &proverFor(PredicateId Source);
  Term clauseOf(const pdr::Cube &States, unsigned Level) const;
  Satisfiability ask(const Query &Asked, Term Facts = {});
  /// Of the last query that was asked.
  Term valueOf(Term T) { return Sites[System.Clauses[Last.Clause].Source].Prover->value(T); }
  std::vector<Term> frameOf(PredicateId At, unsigned Frame) const;
  std::vector<Term> stepOf(const Query &Asked);
  pdr::Predecessor predecessor(PredicateId At, llvm::ArrayRef<Term> Formulas, Link Taken);
  pdr::Predecessor liftCall();

  // Generalisation, in Widen.cpp.
  std::optional<pdr::Cube> sumUp(unsigned Frame, const pdr::Cube &States);
  Drift driftOf(const pdr::Cube &States, Memory &Shapes) const;
  pdr::Cube hasten(unsigned Frame, pdr::Cube States, const Drift &Moves);
  pdr::Cube dropLiterals(unsigned Frame, pdr::Cube States);

  const ClauseSystem &System;
  SolverKind Kind;
  const pdr::Frames *Frames = nullptr;
  std::vector<Site> Sites;
  std::vector<ClauseState> Clauses;
  /// Each switches on the lemmas of its level, and implies the next.
  std::vector<Term> Levels;
  std::vector<Term> Atoms;
  llvm::DenseMap<Term, uint32_t> AtomNumbers;
  Query Last;
  pdr::Cube Core;
  Memory LemmaShapes, ObligationShapes;
  /// With the number of frames when each was last made.
  llvm::DenseMap<std::pair<PredicateId, Term>, unsigned> Conjectures;
  Derivations Facts;
  /// A predecessor's `Inputs` are one position in this.
  std::vector<Link> Links;
  Trace Counterexample;
  std::string Reason = "timeout";
};

} // namespace vouch::word
