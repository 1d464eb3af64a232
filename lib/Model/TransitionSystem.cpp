#include "vouch/Model/TransitionSystem.h"
#include "Flatten.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch {

Term TransitionSystem::fails() const {
  Term Any = mkFalse();
  for (const CheckCondition &Failure : Failures)
    Any = mkOr(Any, Failure.Condition);
  return Any;
}

Term TransitionSystem::isAt(LocationId At) const {
  return Counter ? mkEqual(Counter, mkBits(Counter.width(), At)) : mkTrue();
}

namespace {

class FlatView final : public SystemView {
public:
  explicit FlatView(Flattening Source) : Source(std::move(Source)) { build(); }

  const Cfa &flat() const override { return Source.flat(); }
  const TransitionSystem &system() const override { return System; }
  Trace lift(const Trace &OfSystem) const override;
  Trace liftFlat(const Trace &OfFlat) const override { return Source.lift(OfFlat); }

private:
  void build();
  void buildInitial(const Location &Entry);
  TermMap successorOf(const Location &L) const;

  Flattening Source;
  TransitionSystem System;
  /// The entry's step is the system's initial condition, unless it can fail.
  bool EntryIsInitial = false;
  /// States that start with the value of one of the entry's inputs, and that input.
  TermMap FreeStates;
};

Term continues(const Location &L) {
  Term Leaves = mkFalse();
  for (const Edge &E : L.Edges)
    Leaves = mkOr(Leaves, E.Guard);
  return mkAnd(L.Assumption, Leaves);
}

/// The values after a step from \p L, of the variables that it may change.
TermMap FlatView::successorOf(const Location &L) const {
  TermMap Next;
  for (const Edge &E : L.Edges) {
    bool IsFirst = &E == &L.Edges.front();
    TermMap Updates;
    for (const Assignment &Update : E.Updates)
      Updates[Update.Variable] = Update.Value;
    if (System.Counter)
      Updates[System.Counter] = mkBits(System.Counter.width(), E.Target);
    for (auto [Variable, Value] : Updates)
      Next.try_emplace(Variable, Variable);
    for (auto &[Variable, Value] : Next)
      Value = mkIte(IsFirst ? mkTrue() : E.Guard, Updates.lookup_or(Variable, Variable), Value);
  }
  return Next;
}

void FlatView::buildInitial(const Location &Entry) {
  // What the entry leaves unassigned may be taken as zero.
  TermMap Zeros;
  for (const TransitionSystem::State &S : System.States)
    Zeros[S.Variable] = mkZero(S.Variable.sort());
  Substitution Start(std::move(Zeros));
  TermMap Values = EntryIsInitial ? successorOf(Entry) : TermMap();
  System.InitialConstraint = EntryIsInitial ? Start(continues(Entry)) : mkTrue();
  for (TransitionSystem::State &S : System.States)
    S.Initial = Start(Values.lookup_or(S.Variable, S.Variable));
  if (!EntryIsInitial)
    return;

  std::vector<Term> Roots = {System.InitialConstraint};
  llvm::DenseMap<Term, unsigned> Uses;
  for (const TransitionSystem::State &S : System.States) {
    if (S.Initial.isVariable())
      ++Uses[S.Initial];
    else
      Roots.push_back(S.Initial);
  }
  for (Term Variable : freeVariables(Roots))
    Uses[Variable] += 2;
  for (TransitionSystem::State &S : System.States)
    if (Uses.lookup(S.Initial) == 1)
      FreeStates[S.Variable] = std::exchange(S.Initial, Term());
  for (const Input &Read : Entry.Inputs)
    if (Uses.lookup(Read.Variable) > 1)
      System.InitialInputs.push_back(Read.Variable);
}

void FlatView::build() {
  const Cfa &Flat = flat();
  const Location &Entry = Flat.Locations.front();
  EntryIsInitial = Entry.Failures.empty() && Entry.Recurrences.empty();
  std::vector<LocationId> &Active = System.Locations;
  for (auto [At, L] : llvm::enumerate(Flat.Locations))
    if (At == 0 ? !EntryIsInitial : !L.Edges.empty() || !L.Failures.empty())
      Active.push_back(At);
  if (Active.size() > 1) {
    System.Counter = mkVariable(Sort::bits(llvm::Log2_32(Active.back()) + 1), "location");
    System.States.push_back({System.Counter});
  }
  for (Term Variable : Flat.main().Locals)
    System.States.push_back({Variable});
  buildInitial(Entry);

  TermMap Next;
  llvm::DenseSet<Term> SeenInputs;
  System.Constraint = mkFalse();
  for (LocationId At : Active) {
    const Location &L = Flat.Locations[At];
    Term Here = System.isAt(At);
    System.Constraint = mkOr(System.Constraint, mkAnd(Here, continues(L)));
    for (auto [Variable, Value] : successorOf(L))
      Next[Variable] = mkIte(Here, Value, Next.lookup_or(Variable, Variable));
    for (const Input &Read : L.Inputs)
      if (SeenInputs.insert(Read.Variable).second)
        System.Inputs.push_back(Read.Variable);
    for (const CheckCondition &Failure : L.Failures)
      System.Failures.push_back({Failure.Check, mkAnd(Here, Failure.Condition)});
    for (const CheckCondition &Recurrence : L.Recurrences)
      System.Recurrences.push_back({Recurrence.Check, mkAnd(Here, Recurrence.Condition)});
  }
  for (TransitionSystem::State &S : System.States)
    S.Next = Next.lookup_or(S.Variable, S.Variable);
}

Trace FlatView::lift(const Trace &OfSystem) const {
  Trace OfFlat = {
      .Check = OfSystem.Check, .Steps = OfSystem.Steps, .LoopStart = OfSystem.LoopStart};
  if (EntryIsInitial) {
    Trace::Step &First = *OfFlat.Steps.emplace(OfFlat.Steps.begin());
    for (const Assignment &Start : OfSystem.Initial)
      First.push_back({FreeStates.lookup_or(Start.Variable, Start.Variable), Start.Value});
    if (OfFlat.LoopStart)
      ++*OfFlat.LoopStart;
  }
  return liftFlat(OfFlat);
}

} // namespace

std::unique_ptr<SystemView> SystemView::create(const Cfa &Original) {
  PhaseTimer Timer("cfa.flatten");
  std::optional<Flattening> Source = Flattening::create(Original);
  return Source ? std::make_unique<FlatView>(std::move(*Source)) : nullptr;
}

} // namespace vouch
