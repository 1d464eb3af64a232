#include "ClauseOracle.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch::word {

using pdr::Cube;

/// A solver keeps the atoms of all its queries, so it is made anew after this many.
static constexpr unsigned QueriesPerSolver = 1000;

ClauseOracle::ClauseOracle(const ClauseSystem &System, SolverKind Kind)
    : System(System), Kind(Kind), Sites(System.Predicates.size()), Levels{mkTrue()},
      Facts(System, Kind) {
  for (auto [Number, Each] : enumerate(System.Clauses)) {
    Clauses.push_back({mkVariable(Sort::boolean()), Each.after()});
    // Clauses from the start come first: they are the cheapest way for a cube to fail.
    std::vector<size_t> &Incoming = Sites[Each.Target].Incoming;
    Incoming.insert(Each.Source == System.Start ? Incoming.begin() : Incoming.end(), Number);
    Sites[Each.Source].Outgoing.push_back(Number);
    if (Each.Call) {
      Sites[Each.Call->Of].Callers.push_back(Number);
      Clauses.back().AtCall =
          substitutionOf(System.Predicates[Each.Call->Of].Variables, Each.Call->Arguments);
    }
  }
}

std::vector<Term> ClauseOracle::termsOf(const Cube &States) const {
  std::vector<Term> Terms;
  for (Literal Atom : States.Literals)
    Terms.push_back(termOf(Atom));
  return Terms;
}

Cube ClauseOracle::cubeOf(PredicateId At, ArrayRef<Term> Literals) {
  Cube States = {At, {}};
  for (Term Each : Literals) {
    bool IsNegated = Each.op() == Op::Not;
    auto [Known, IsNew] = AtomNumbers.try_emplace(IsNegated ? Each[0] : Each, Atoms.size());
    if (IsNew)
      Atoms.push_back(Known->first);
    if (Literal Atom(Known->second, IsNegated); !is_contained(States.Literals, Atom))
      States.Literals.push_back(Atom);
  }
  return States;
}

void ClauseOracle::assume(PredicateId Of, Term Invariant) {
  Sites[Of].Known = mkAnd(Sites[Of].Known, Invariant);
  Sites[Of].Prover.reset();
  for (size_t Caller : Sites[Of].Callers)
    Sites[System.Clauses[Caller].Source].Prover.reset();
}

std::vector<Term> ClauseOracle::solution(ArrayRef<const Cube *> Excluded) const {
  std::vector<Term> Formulas;
  for (auto [Id, Each] : enumerate(Sites))
    Formulas.push_back(Each.Incoming.empty() && Id != System.Start ? mkFalse() : Each.Known);
  for (const Cube *States : Excluded)
    Formulas[States->Location] = mkAnd(Formulas[States->Location], mkNot(formulaOf(*States)));
  Formulas[System.Error] = mkFalse();
  return Formulas;
}

Term ClauseOracle::clauseOf(const Cube &States, unsigned Level) const {
  return mkNot(mkAnd(Level == pdr::Forever ? mkTrue() : Levels[Level], formulaOf(States)));
}

Solver &ClauseOracle::proverFor(PredicateId Source) {
  Site &Here = Sites[Source];
  if (Here.Prover && ++Here.Queries % QueriesPerSolver != 0)
    return *Here.Prover;
  Here.Prover = makeQuerySolver(Kind);
  auto Add = [&](PredicateId Of, Term Formula) {
    if (Of == Source)
      Here.Prover->add(Formula);
    for (size_t Caller : Sites[Of].Callers)
      if (System.Clauses[Caller].Source == Source)
        Here.Prover->add(mkImplies(Clauses[Caller].UsesSummary, Clauses[Caller].AtCall(Formula)));
  };
  for (auto [Of, Each] : enumerate(Sites))
    Add(Of, Each.Known);
  for (unsigned Level = 1; Level <= Levels.size(); ++Level) {
    unsigned Which = Level == Levels.size() ? pdr::Forever : Level;
    if (Level + 1 < Levels.size())
      Here.Prover->add(mkImplies(Levels[Level], Levels[Level + 1]));
    for (const pdr::Lemma &Each : Frames->at(Which))
      if (PredicateId Of = Each.cube().Location; Of == Source || !Sites[Of].Callers.empty())
        Add(Of, clauseOf(Each.cube(), Which));
  }
  return *Here.Prover;
}

void ClauseOracle::appendFrame() {
  Levels.push_back(mkVariable(Sort::boolean(), "frame"));
  for (Site &Each : Sites)
    if (Each.Prover && Levels.size() > 2)
      Each.Prover->add(mkImplies(Levels.end()[-2], Levels.back()));
}

void ClauseOracle::exclude(const Cube &States, unsigned, unsigned Level) {
  Term Lemma = clauseOf(States, Level);
  if (Solver *Own = Sites[States.Location].Prover.get())
    Own->add(Lemma);
  for (size_t Caller : Sites[States.Location].Callers)
    if (Solver *Other = Sites[System.Clauses[Caller].Source].Prover.get())
      Other->add(mkImplies(Clauses[Caller].UsesSummary, Clauses[Caller].AtCall(Lemma)));
}

/// With \p Facts, those stand for the callee's summary.
Satisfiability ClauseOracle::ask(const Query &Asked, Term Facts) {
  const ClauseSystem::Clause &Each = System.Clauses[Asked.Clause];
  ClauseState &State = Clauses[Asked.Clause];
  SmallVector<Term, 32> Assumptions = {Each.Guard};
  if (Asked.Frame != pdr::Forever)
    Assumptions.push_back(Levels[Asked.Frame]);
  if (Each.Call)
    Assumptions.push_back(Facts ? Facts : State.UsesSummary);
  if (Asked.FromOutside && Each.Source == Each.Target)
    Assumptions.push_back(mkNot(formulaOf(Asked.Target)));
  if (Asked.FromOutside && Each.Call && Each.Call->Of == Each.Target)
    Assumptions.push_back(State.AtCall(mkNot(formulaOf(Asked.Target))));
  for (Literal Atom : Asked.Target.Literals)
    Assumptions.push_back(State.After(termOf(Atom)));
  Solver &Prover = proverFor(Each.Source);
  Satisfiability Answer = Prover.check(Assumptions, Limit);
  if (Answer == Satisfiability::Unknown)
    Reason = Prover.reasonUnknown();
  return Answer;
}

Satisfiability ClauseOracle::findBad(unsigned Frame) {
  return findPredecessor(Frame, {System.Error, {}}, false);
}

Satisfiability ClauseOracle::findPredecessor(unsigned Frame, const Cube &Target, bool FromOutside) {
  Last = {0, Frame, Target, FromOutside};
  SmallVector<bool, 32> IsNeeded(Target.Literals.size());
  for (size_t Number : Sites[Target.Location].Incoming) {
    const ClauseSystem::Clause &Each = System.Clauses[Number];
    if (Frame == 0 && (Each.Source != System.Start || Each.Call))
      continue;
    Last.Clause = Number;
    if (Satisfiability Answer = ask(Last); Answer != Satisfiability::Unsat)
      return Answer;
    std::vector<Term> Failed = Sites[Each.Source].Prover->unsatCore();
    for (auto [Atom, Needed] : zip(Target.Literals, IsNeeded))
      Needed |= std::erase(Failed, Clauses[Number].After(termOf(Atom))) != 0;
  }
  Core = {Target.Location, {}};
  for (auto [Atom, Needed] : zip(Target.Literals, IsNeeded))
    if (Needed)
      Core.Literals.push_back(Atom);
  return Satisfiability::Unsat;
}

bool ClauseOracle::foundStateHas(uint32_t Location, Literal Atom) {
  return System.Clauses[Last.Clause].Source == Location && valueOf(termOf(Atom)).isTrue();
}

bool ClauseOracle::foundStateNeeds(uint32_t Location, Literal Atom) {
  return System.Clauses[Last.Clause].Source != Location || foundStateHas(Location, Atom);
}

std::vector<Term> ClauseOracle::frameOf(PredicateId At, unsigned Frame) const {
  std::vector<Term> Lemmas = {Sites[At].Known};
  if (At != System.Start)
    for (const Cube *Excluded : Frames->excludedBy(Frame))
      if (Excluded->Location == At)
        Lemmas.push_back(mkNot(formulaOf(*Excluded)));
  return Lemmas;
}

std::vector<Term> ClauseOracle::stepOf(const Query &Asked) {
  std::vector<Term> Formulas = termsOf(Asked.Target);
  for (Term &Formula : Formulas)
    Formula = Clauses[Asked.Clause].After(Formula);
  Formulas.push_back(System.Clauses[Asked.Clause].Guard);
  return Formulas;
}

pdr::Predecessor ClauseOracle::predecessor(PredicateId At, ArrayRef<Term> Literals, Link Taken) {
  Links.push_back(Taken);
  return {cubeOf(At, Literals), {Literal(Links.size() - 1, false)}};
}

pdr::Predecessor ClauseOracle::lift() {
  PhaseTimer Timer("pdr.projection");
  const ClauseSystem::Clause &Each = System.Clauses[Last.Clause];
  std::vector<Term> Formulas = stepOf(Last);
  Link Taken = {Last.Clause};
  if (Each.Call) {
    std::vector<Term> Cases;
    for (Term Fact : Facts.about(Each.Call->Of))
      Cases.push_back(Clauses[Last.Clause].AtCall(Fact));
    if (ask(Last, mkOr(Cases)) != Satisfiability::Sat)
      return liftCall();
    Taken.Fact = find_if(Cases, [&](Term Case) { return valueOf(Case).isTrue(); }) - Cases.begin();
    Formulas.push_back(Cases[Taken.Fact]);
  }
  if (Each.Source == System.Start)
    return predecessor(Each.Source, {}, Taken);
  DenseSet<Term> Kept(from_range, System.Predicates[Each.Source].Variables);
  return predecessor(
      Each.Source,
      project(
          Formulas, [&](Term T) { return Kept.contains(T); }, [&](Term T) { return valueOf(T); }),
      Taken);
}

/// The values at the callee's exit with which the caller's frame would take the step.
pdr::Predecessor ClauseOracle::liftCall() {
  const ClauseSystem::Clause &Each = System.Clauses[Last.Clause];
  Link Detour = {.Clause = Last.Clause, .IsDetour = true};
  // Only a spent budget keeps the query from succeeding again, and then any cube will do.
  if (ask(Last) != Satisfiability::Sat)
    return predecessor(Each.Call->Of, {}, Detour);
  std::vector<Term> Formulas = stepOf(Last);
  append_range(Formulas, frameOf(Each.Source, Last.Frame));
  // In a recursion, caller and callee have the same variables, so the latter go by other names.
  TermMap Values, Meanings;
  for (auto [Variable, Argument] :
       zip(System.Predicates[Each.Call->Of].Variables, Each.Call->Arguments)) {
    Term Copy = mkVariable(Variable.sort());
    Values[Copy] = valueOf(Argument);
    Meanings[Copy] = Variable;
    Formulas.push_back(mkEqual(Copy, Argument));
  }
  Evaluator ValueOf([&](Term T) { return Values.contains(T) ? Values[T] : valueOf(T); });
  std::vector<Term> Literals =
      project(Formulas, [&](Term T) { return Values.contains(T); }, ValueOf);
  Substitution Rename(std::move(Meanings));
  for (Term &Each : Literals)
    Each = Rename(Each);
  return predecessor(Each.Call->Of, Literals, Detour);
}

Satisfiability ClauseOracle::confirm(ArrayRef<const pdr::Predecessor *> Path) {
  std::vector<Waypoint> Route;
  for (const pdr::Predecessor *Each : Path) {
    if (!Route.empty())
      Route.back().Arrival = formulaOf(Each->States);
    const Link &Taken = Links[Each->Inputs.front().node()];
    if (Taken.IsDetour)
      return Facts.prove(Route, Limit) ? Satisfiability::Unsat : Satisfiability::Unknown;
    Route.push_back({Taken, mkTrue()});
  }
  return Facts.trace(Route, Counterexample, Limit) ? Satisfiability::Sat : Satisfiability::Unknown;
}

} // namespace vouch::word
