// Proves safety by guessing invariants, in stages from cheap to dear. Each stage adds candidates,
// lets Houdini keep the inductive ones, and publishes them for the other engines.
#include "../Sim/Samples.h"
#include "Facts.h"
#include "Guesses.h"
#include "Houdini.h"
#include "Intervals.h"
#include "vouch/Engine/Engine.h"
#include "vouch/Model/Instances.h"
#include "vouch/Solver/Algebra.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch {
namespace {

constexpr size_t SamplesPerLocation = 200;
/// In seconds.
constexpr double SamplingTime = 0.1, FirstPatience = 0.08;
/// A query about failures gets this many times the patience of one about a guess, and so does each
/// pass through the stages compared with the one before.
constexpr double PatienceFactor = 4;
constexpr unsigned MaxDegree = 6;

using Guesser = std::function<void(LocationId, Guesses &)>;

class InvariantSearch {
public:
  InvariantSearch(Problem &Task, const SystemView &View, const Budget &Limit)
      : Task(Task), Flat(View.flat()), System(View.system()), Limit(Limit),
        Needed(Flat, [](CheckId) { return true; }), Candidates(Flat.Locations.size()) {}

  Verdict run() {
    Proved = interpretAbstractly(Flat, Limit);
    Task.publish(Proved.formula(System));
    if (excludesFailures())
      return proof();

    Vocabulary Words(Flat);
    observe();
    for (; !Limit.isSpent(); Patience *= PatienceFactor) {
      WasPatientEnough = true;
      if (runStages(Words))
        return proof();
      if (WasPatientEnough)
        break;
    }
    return Unknown{"no invariant that was guessed proves the checks"};
  }

private:
  bool runStages(const Vocabulary &Words) {
    std::vector<Guesser> Stages = {
        [&](LocationId At, Guesses &Into) {
          guessEqualities(Seen[At], Words, 1, Into);
          guessStatedEqualities(Flat, At, Seen[At], Words, Into);
        },
        [&](LocationId At, Guesses &Into) { guessConditions(Flat, At, Seen[At], Words, Into); },
        [&](LocationId At, Guesses &Into) { guessTemplates(Seen[At], Words, Into); },
        [&](LocationId At, Guesses &Into) { guessEqualities(Seen[At], Words, MaxDegree, Into); },
        [&](LocationId At, Guesses &Into) { guessImplications(Seen[At], Words, Into); }};
    for (auto [Number, Stage] : llvm::enumerate(Stages)) {
      size_t Before = candidateCount();
      for (LocationId At : System.Locations)
        if (At != 0 && !Limit.isSpent())
          guessAt(At, Stage);
      bool IsRetry = Number == 0 && Patience != FirstPatience;
      bool IsStronger = (IsRetry || candidateCount() != Before) && prove();
      if (IsStronger)
        Task.publish(Proved.formula(System));
      if ((IsStronger || IsRetry) && excludesFailures())
        return true;
      if ((Number == 1 || Number == 2) && proveWithArrays(Words))
        return true;
    }
    return false;
  }

  Safe proof() const {
    return {Certificate{.Invariant = Proved.formula(System), .Indices = Indices}};
  }

  /// Adds the guesses of one stage, other than those that plainly follow from what is proved.
  void guessAt(LocationId At, const Guesser &Stage) {
    Facts Known;
    for (Term Fact : Proved.Holds[At]) {
      Known.assume(Fact);
      Seen[At].Settled[Fact.op() == Op::Not ? Fact[0] : Fact] = mkBool(Fact.op() != Op::Not);
    }
    Known.refresh();
    Stage(At, Candidates[At]);
    Candidates[At].remove_if(
        [&](Term Guess) { return Known.isContradictory() || Known.boundsOf(Guess).isConstant(); });
  }

  size_t candidateCount() const {
    size_t Count = 0;
    for (const Guesses &Here : Candidates)
      Count += Here.size();
    return Count;
  }

  void observe() {
    PhaseTimer Timer("invariants.sample");
    auto States = sampleStates(Flat, SamplesPerLocation, Limit.slice(SamplingTime));
    for (auto [At, Samples] : llvm::enumerate(States)) {
      Observations &Here = Seen.emplace_back(
          Observations{.Samples = std::vector<std::vector<Term>>(Samples.size())});
      for (auto [Position, Variable] : llvm::enumerate(Flat.main().Locals)) {
        if (Variable.sort().isArray() || !Needed.isLive(At, Variable))
          continue;
        Here.Variables.push_back(Variable);
        for (auto [Values, Sample] : llvm::zip_equal(Here.Samples, Samples))
          Values.push_back(Sample[Position] ? Sample[Position] : mkZero(Variable.sort()));
      }
    }
  }

  std::unique_ptr<Solver> newSolver() const {
    return makeAlgebraicSolver(makeSolver(Task.solverKind()));
  }

  Term instancesAt(LocationId At, const Instantiator &Instantiate) const {
    Term All = mkTrue();
    for (Term Fact : Proved.Holds[At])
      All = mkAnd(All, Instantiate(Fact));
    return All;
  }

  /// Moves the inductive candidates to `Proved`, and returns whether there were any.
  bool prove() {
    std::vector<size_t> First;
    size_t Count = 0;
    for (const Guesses &Here : Candidates)
      First.push_back(std::exchange(Count, Count + Here.size()));
    counter("invariants.guessed") += Count;

    std::vector<HoudiniStep> Steps;
    for (auto [At, L] : llvm::enumerate(Flat.Locations))
      for (const Edge &E : L.Edges) {
        HoudiniStep &Step = Steps.emplace_back();
        Substitution Next;
        for (const Assignment &Update : E.Updates)
          Next.bind(Update.Variable, Update.Value);
        std::vector<Term> Context = {L.Assumption, E.Guard};
        for (auto [Number, Guess] : llvm::enumerate(Candidates[E.Target]))
          Step.After.push_back({First[E.Target] + Number, Context.emplace_back(Next(Guess))});
        Instantiator Instantiate(Indices, Context);
        Step.Premise = mkAnd({instancesAt(At, Instantiate), L.Assumption, E.Guard});
        for (auto [Number, Guess] : llvm::enumerate(Candidates[At]))
          Step.Before.push_back({First[At] + Number, Instantiate(Guess)});
      }
    llvm::BitVector Alive(Count, true);
    WasPatientEnough &= houdini(Alive, Steps, [&] { return newSolver(); }, Patience, Limit);

    counter("invariants.proved") += Alive.count();
    for (auto [At, Here] : llvm::enumerate(Candidates)) {
      size_t Number = First[At];
      Here.remove_if([&](Term Guess) {
        if (Alive[Number])
          Proved.Holds[At].push_back(Guess);
        return Alive[Number++];
      });
    }
    return Alive.any();
  }

  /// Facts about arrays are not published, since no other engine can use a quantifier.
  bool proveWithArrays(const Vocabulary &Words) {
    if (llvm::none_of(Flat.main().Locals, [](Term Variable) { return Variable.sort().isArray(); }))
      return false;
    ArrayGuesses Guessed = guessArrayFacts(Flat, Needed, Words);
    if (llvm::all_of(Guessed.ByLocation, [](const Guesses &Here) { return Here.empty(); }))
      return false;
    auto Saved = std::pair(Proved, Candidates);
    Indices = Guessed.Indices;
    for (auto [Here, New] : llvm::zip_equal(Candidates, Guessed.ByLocation))
      Here.insert_range(New);
    if (prove() && excludesFailures())
      return true;
    std::tie(Proved, Candidates) = Saved;
    Indices.clear();
    return false;
  }

  bool excludesFailures() {
    return llvm::all_of(llvm::enumerate(Proved.Undischarged), [&](const auto &Entry) {
      Term Fails = mkOr(Entry.value());
      Term Query = mkAnd(instancesAt(Entry.index(), Instantiator(Indices, {Fails})), Fails);
      auto Refutes = [&](std::unique_ptr<Solver> Prover) {
        Prover->add(Query);
        Budget Slice = Limit.slice(Patience * PatienceFactor);
        Satisfiability Answer = Prover->check({}, Slice);
        WasPatientEnough &= Answer != Satisfiability::Unknown || !Slice.isSpent();
        return Answer == Satisfiability::Unsat;
      };
      return Query.isFalse() || Refutes(newSolver()) ||
             (hasAlgebra(Query) && Refutes(makeSolver(Task.solverKind())));
    });
  }

  Problem &Task;
  const Cfa &Flat;
  const TransitionSystem &System;
  const Budget &Limit;
  Relevance Needed;
  std::vector<Observations> Seen;
  /// Those that one stage could not prove stay, since the next one's may support them.
  std::vector<Guesses> Candidates;
  AbstractInvariant Proved;
  std::vector<Term> Indices;
  double Patience = FirstPatience;
  bool WasPatientEnough = true;
};

} // namespace

Verdict runInvariants(Problem &Task, const Budget &Limit) {
  const SystemView *View = Task.view();
  if (!View)
    return Unknown{"invariants are not guessed for recursion, or for this many calls"};
  return InvariantSearch(Task, *View, Limit).run();
}

} // namespace vouch
