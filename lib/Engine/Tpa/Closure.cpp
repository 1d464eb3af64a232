// A path starts at copy 0, is at copy 1, and goes on to copy 2. When strides are longer than a
// step, fewer steps than one stride lead from the anchor, at copy 3, to its start.
#include "Closure.h"
#include "../Invariants/Houdini.h"
#include "vouch/Solver/Projection.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"

using namespace llvm;

namespace vouch::tpa {

static constexpr unsigned SampledSteps = 12;
/// The newest candidates are tried, and of each power, the newest inequalities are paired.
static constexpr size_t MaximumCandidates = 400, PairedInequalities = 6;
static constexpr double SecondsPerCandidate = 1;

Closure::Closure(MoveSystem &System, Session &Work, bool IsBackward, bool UsesHoudini)
    : System(System), Work(Work), IsBackward(IsBackward), UsesHoudini(UsesHoudini),
      Anchor(IsBackward ? System.failing() : System.initial()),
      Opposite(IsBackward ? System.initial() : System.failing()), Proved(mkTrue()) {}

Term Closure::link(Term Relation, unsigned Near, unsigned Far) {
  return IsBackward ? System.between(Relation, Far, Near) : System.between(Relation, Near, Far);
}

void Closure::sampleRun() {
  Prover Run(Work);
  unsigned Near = IsBackward ? 1 : 0, Far = 1 - Near;
  TermMap Pair;
  for (Term Next = System.at(Anchor, Far); Samples.size() <= SampledSteps && Run.allows(Next);) {
    Next = System.step();
    for (auto [From, To] : zip_equal(System.state(Near), System.state(Far))) {
      Pair.try_emplace(From, Run(To));
      Pair[To] = Run(To);
      Next = mkAnd(Next, mkEqual(From, Run(To)));
    }
    Samples.push_back(Pair);
  }
}

void Closure::propose(Term Candidate) {
  if (Candidate.isConstant() || !Proposed.insert(Candidate).second)
    return;
  auto Refutes = [&](const TermMap &Pair) {
    return Evaluator([&](Term Variable) { return Pair.lookup(Variable); })(Candidate).isFalse();
  };
  if (any_of(Samples, Refutes))
    ++counter("tpa.candidates.filtered");
  else
    Candidates.push_back(Candidate);
}

/// A power bounds how far things move in its number of steps. What may hold for any number is the
/// direction of one such move, and the ratio of two.
void Closure::proposeParts(const Power &Source) {
  std::vector<LinearConstraint> Bounds;
  for (Term Lemma : Source.lemmas()) {
    propose(Lemma);
    for (Term Denied : conjuncts(mkNot(Lemma)))
      if (std::optional<LinearConstraint> Bound = LinearConstraint::of(mkNot(Denied))) {
        propose(mkNot(Denied));
        propose(LinearConstraint{{Bound->Sum.Summands, 0}, {}, Bound->Type}.toTerm());
        Bounds.push_back(std::move(*Bound));
      }
  }
  ArrayRef<LinearConstraint> Newest = ArrayRef(Bounds).take_back(PairedInequalities);
  for (const LinearConstraint &Rising : Newest)
    for (const LinearConstraint &Falling : Newest)
      if (Rising.Sum.Constant > 0 && Falling.Sum.Constant < 0 && Rising.Type == Falling.Type) {
        LinearSum Ratio = Falling.Sum;
        Ratio.add(Rising.Sum, -Falling.Sum.Constant / Rising.Sum.Constant);
        if (!Ratio.isConstant())
          propose(LinearConstraint{std::move(Ratio), {}, Rising.Type}.toTerm());
      }
}

/// The greatest subset of \p Relations whose conjunction has the identity on \p Start, and is
/// closed under \p Stride from there.
std::vector<Term> Closure::closedAmong(ArrayRef<Term> Relations, Term Start, Term Stride) {
  HoudiniStep Steps[] = {{Start}, {mkAnd(Start, Stride)}};
  for (auto [Number, Relation] : enumerate(Relations)) {
    Steps[0].After.push_back({Number, System.at(Relation, 0)});
    Steps[1].Before.push_back({Number, link(Relation, 0, 1)});
    Steps[1].After.push_back({Number, link(Relation, 0, 2)});
  }
  BitVector Alive(Relations.size(), true);
  houdini(Alive, Steps, [&] { return Work.makeSolver(); }, SecondsPerCandidate, Work.limit());
  std::vector<Term> Closed;
  for (unsigned Number : Alive.set_bits())
    Closed.push_back(Relations[Number]);
  return Closed;
}

bool Closure::separates(Term Relation, Term Start) {
  return !Prover(Work).allows({Start, link(Relation, 0, 1), System.at(Opposite, 1)}) &&
         !Work.isStopped();
}

TransitionInvariant Closure::certify(Term Relation) {
  return {System.later(), System.original(Relation), IsBackward};
}

std::optional<TransitionInvariant> Closure::byInduction(ArrayRef<Power *> Reflexive,
                                                        ArrayRef<Power *> Exact) {
  PhaseTimer Timer("tpa.closure");
  Term Start = System.at(Anchor, 0), Step = link(System.step(), 1, 2);
  if (UsesHoudini) {
    if (Samples.empty())
      sampleRun();
    for (const Power *Source : concat<Power *const>(Exact, Reflexive))
      proposeParts(*Source);
    std::vector<Term> Survivors = closedAmong(ArrayRef(Candidates).take_back(MaximumCandidates),
                                              Start, mkAnd(link(Proved, 0, 1), Step));
    counter("tpa.candidates.proved") += Survivors.size();
    erase_if(Candidates, [&](Term Candidate) { return is_contained(Survivors, Candidate); });
    Proved = mkAnd(Proved, mkAnd(Survivors));
    if (separates(Proved, Start))
      return certify(Proved);
  }
  for (const Power *Level : Reflexive) {
    Term Whole = mkAnd(Proved, mkAnd(Level->lemmas()));
    if (Tried.insert({Whole, Whole}).second && !closedAmong(Whole, Start, Step).empty() &&
        separates(Whole, Start))
      return certify(Whole);
  }
  return std::nullopt;
}

std::optional<TransitionInvariant> Closure::byStrides(ArrayRef<Power *> Fewer,
                                                      ArrayRef<Power *> Exact) {
  PhaseTimer Timer("tpa.closure");
  for (size_t Level = 1; Level < Exact.size(); ++Level) {
    Term Stride = Exact[Level]->relation(), Lead = Fewer[Level]->relation();
    if (!Tried.insert({Lead, mkNot(Stride)}).second)
      continue;
    // No stride or one: that is any number of them, if two strides are within one.
    std::vector<Term> Relations;
    for (Term Part : UsesHoudini ? Exact[Level]->lemmas() : ArrayRef(Stride))
      Relations.push_back(mkOr(System.identity(), Part));
    Term Start = mkAnd(System.at(Anchor, 3), link(Lead, 3, 0));
    Term Closed = mkAnd(closedAmong(Relations, Start, link(Stride, 1, 2)));
    if (!separates(Closed, Start))
      continue;
    ++counter("tpa.proofs-by-strides");
    TransitionInvariant Proof = certify(Closed);
    for (size_t Lower = 1; Lower <= Level; ++Lower)
      Proof.Levels.push_back(
          {System.original(Exact[Lower]->relation()), System.original(Fewer[Lower]->relation())});
    return Proof;
  }
  return std::nullopt;
}

} // namespace vouch::tpa
