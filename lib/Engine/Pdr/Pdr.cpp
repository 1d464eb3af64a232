#include "vouch/Engine/Pdr/Pdr.h"
#include "vouch/Support/Statistics.h"

namespace vouch::pdr {

/// An obligation this active is dropped. If it matters, the search for bad states finds it again.
static constexpr double HopelessActivity = 20;
static constexpr double ActivityKeptPerFrame = 0.6;
static constexpr unsigned CubesForConjecture = 12;
static constexpr unsigned LemmasBetweenTidying = 512;

bool Pdr::Urgency::operator()(const std::shared_ptr<Obligation> &A,
                              const std::shared_ptr<Obligation> &B) const {
  return std::tuple(A->Frame, B->Depth, A->States.Literals.size(), A->Serial) <
         std::tuple(B->Frame, A->Depth, B->States.Literals.size(), B->Serial);
}

Pdr::Pdr(Oracle &System, Options Settings)
    : System(System), Settings(Settings), Random(Settings.Seed) {}

Outcome Pdr::run(const Budget &NewLimit) {
  Limit = NewLimit;
  System.setLimit(Limit);
  while (!Limit.isSpent()) {
    std::optional<Outcome> End;
    if (IsPropagating) {
      propagateForward();
      if (terminateWithInvariant())
        return Outcome::Proved;
    } else if (!Obligations.empty() && (*Obligations.begin())->Frame <= Trace.last()) {
      End = discharge(Obligations.extract(Obligations.begin()).value());
    } else {
      End = initialiseQueue();
    }
    if (End)
      return *End;
  }
  return Outcome::Paused;
}

/// Unfolding: the last frame has no bad state, so a new one follows it.
void Pdr::unfold() {
  ++counter("pdr.frames");
  Trace.append();
  System.appendFrame();
  IsPropagating = true;
  notify(Step::Unfolding);
}

/// Queue initialisation: bad states of the last frame become an obligation.
std::optional<Outcome> Pdr::initialiseQueue() {
  Satisfiability Found = System.findBad(Trace.last());
  if (Found == Satisfiability::Unknown)
    return Outcome::Paused;
  if (Found == Satisfiability::Unsat) {
    unfold();
    return std::nullopt;
  }
  Obligations.insert(liftObligation(Trace.last(), nullptr));
  notify(Step::QueueInitialisation);
  return std::nullopt;
}

/// Obligation lifting: the state that the last query found grows into a cube.
std::shared_ptr<Obligation> Pdr::liftObligation(unsigned Frame,
                                                std::shared_ptr<Obligation> Successor) {
  static uint64_t &Count = counter("pdr.obligations");
  ++Count;
  unsigned Depth = Successor ? Successor->Depth + 1 : 0;
  return std::make_shared<Obligation>(
      Obligation{System.lift(), Frame, Depth, std::move(Successor), 0, ObligationCount++});
}

std::optional<Outcome> Pdr::discharge(const std::shared_ptr<Obligation> &Goal) {
  if (Goal->Frame == 0 || System.meetsInitial(Goal->States))
    return terminateWithCounterexample(Goal);
  if (std::optional<unsigned> Level = Trace.findSubsuming(Lemma(Goal->States), Goal->Frame)) {
    pushForward(Goal, *Level);
    return std::nullopt;
  }
  if (++Goal->Activity > HopelessActivity && !Settings.IsDynamic)
    return std::nullopt;
  switch (findPredecessor(Goal->Frame - 1, Goal->States, /*FromOutside=*/false)) {
  case Satisfiability::Sat:
    stepBackward(Goal);
    return std::nullopt;
  case Satisfiability::Unsat:
    pushForward(Goal, block(Goal->Frame, effortFor(*Goal)));
    if (std::optional<Cube> Guess = System.conjecture(Goal->States)) {
      unsigned CubesLeft = CubesForConjecture;
      blockCtg(Trace.last(), *Guess, CubesLeft);
    }
    return std::nullopt;
  case Satisfiability::Unknown:
    Obligations.insert(Goal);
    return Outcome::Paused;
  }
  llvm_unreachable("every answer is covered");
}

/// Backward step: the predecessor that was found must be blocked first, one frame earlier.
void Pdr::stepBackward(const std::shared_ptr<Obligation> &Goal) {
  Obligations.insert(liftObligation(Goal->Frame - 1, Goal));
  Obligations.insert(Goal);
  notify(Step::BackwardStep);
}

/// Blocking: the last query found no predecessor, so its target leaves F(\p Frame). The lemma is
/// the target's generalisation to the query's core, then to a minimal inductive cube, at the
/// highest level where that holds. Returns that level.
unsigned Pdr::block(unsigned Frame, Effort Allowed) {
  Cube States = System.widen(Frame - 1, generaliseInductively(Frame, System.core(), Allowed));
  for (; Frame < Trace.last(); ++Frame) {
    if (findPredecessor(Frame, States, /*FromOutside=*/true) != Satisfiability::Unsat)
      break;
    States = System.core();
  }
  learn(States, Frame);
  notify(Step::Blocking);
  return Frame;
}

/// Pushing obligations forward: the states still reach a bad state, so they are tried again in the
/// first frame that has them. That finds counterexamples longer than the frames.
void Pdr::pushForward(const std::shared_ptr<Obligation> &Goal, unsigned BlockedAt) {
  if (BlockedAt == Forever ||
      (Settings.Overshoot && Goal->Depth > *Settings.Overshoot * Trace.last()))
    return;
  Goal->Activity *= std::pow(ActivityKeptPerFrame, BlockedAt + 1 - Goal->Frame);
  Goal->Frame = BlockedAt + 1;
  Obligations.insert(Goal);
  notify(Step::PushingObligation);
}

/// Forward propagation: each lemma moves up a level if no state of its frame steps into its cube.
void Pdr::propagateForward() {
  PhaseTimer Timer("pdr.propagation");
  while (FirstChanged < Trace.last()) {
    unsigned Level = FirstChanged;
    std::vector<Lemma> Candidates = Trace.at(Level);
    std::ranges::stable_sort(Candidates, {}, &Lemma::size);
    std::vector<Lemma> Shrunk;
    for (const Lemma &Candidate : Candidates) {
      if (std::ranges::any_of(Shrunk, [&](const Lemma &Each) { return Each.subsumes(Candidate); }))
        continue;
      Satisfiability Found = findPredecessor(Level, Candidate.cube(), /*FromOutside=*/false);
      if (Found == Satisfiability::Unknown && Limit.isSpent())
        return;
      if (Found == Satisfiability::Unsat) {
        Cube States = System.core();
        if (States.Literals.size() < Candidate.size())
          Shrunk.emplace_back(States);
        learn(States, Level + 1);
        notify(Step::ForwardPropagation);
      }
    }
    if (Trace.at(Level).empty())
      return;
    FirstChanged = Level + 1;
  }
  promoteToForever();
  IsPropagating = false;
}

/// Tries the last frame's lemmas for induction outright.
void Pdr::promoteToForever() {
  std::vector<Lemma> Untried = Trace.at(Trace.last());
  while (!Untried.empty() && !Limit.isSpent()) {
    Lemma Candidate = std::move(Untried.back());
    Untried.pop_back();
    promote(Candidate, Untried);
  }
}

/// If another lemma excludes the predecessor that is in the way, that one is promoted first.
bool Pdr::promote(const Lemma &Candidate, std::vector<Lemma> &Untried) {
  Satisfiability Found;
  while ((Found = findPredecessor(Forever, Candidate.cube(), true)) == Satisfiability::Sat) {
    auto Helper = std::ranges::find_if(Untried, [&](const Lemma &Other) {
      return std::ranges::all_of(Other.cube().Literals, [&](Literal Atom) {
        return System.foundStateHas(Other.cube().Location, Atom);
      });
    });
    if (Helper == Untried.end())
      return false;
    Lemma First = std::move(*Helper);
    Untried.erase(Helper);
    if (!promote(First, Untried))
      return false;
  }
  if (Found == Satisfiability::Unknown)
    return false;
  learn(Candidate.cube(), Forever);
  notify(Step::ForwardPropagation);
  return true;
}

/// Termination with a counterexample: an obligation has an initial state.
std::optional<Outcome> Pdr::terminateWithCounterexample(const std::shared_ptr<Obligation> &First) {
  Start = First;
  Satisfiability IsReal = System.confirm(counterexample());
  if (IsReal == Satisfiability::Sat)
    return Outcome::Refuted;
  if (IsReal == Satisfiability::Unknown) {
    Obligations.insert(First);
    return Outcome::Paused;
  }
  Obligations.clear();
  return std::nullopt;
}

/// Termination with an invariant: a frame before the last equals the next, so it is inductive.
bool Pdr::terminateWithInvariant() {
  for (Fixpoint = 1; Fixpoint < Trace.last(); ++Fixpoint)
    if (Trace.at(Fixpoint).empty())
      return true;
  return false;
}

std::vector<const Predecessor *> Pdr::counterexample() const {
  std::vector<const Predecessor *> Path;
  for (const Obligation *Next = Start.get(); Next; Next = Next->Successor.get())
    Path.push_back(Next);
  return Path;
}

Satisfiability Pdr::findPredecessor(unsigned Frame, Cube Target, bool FromOutside) {
  std::ranges::sort(Target.Literals, [&](Literal A, Literal B) {
    return std::pair(activity(A), A) > std::pair(activity(B), B);
  });
  return System.findPredecessor(Frame, Target, FromOutside);
}

void Pdr::learn(const Cube &States, unsigned Level) {
  static uint64_t &Count = counter("pdr.lemmas");
  ++Count;
  unsigned Lowest = Trace.add(Lemma(States), Level);
  System.exclude(States, Lowest, Level);
  FirstChanged = std::min(FirstChanged, Lowest);
  if (++LemmaCount % LemmasBetweenTidying == 0)
    System.tidy(Trace);
}

} // namespace vouch::pdr
