#include "Abstraction.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::cegar {

std::optional<Assignment> fixedBy(Term Fact) {
  Term Atom = Fact.op() == Op::Not ? Fact[0] : Fact;
  if (Atom.isVariable())
    return Assignment{Atom, mkBool(Atom == Fact)};
  if (Atom.op() != Op::Equal || !Atom[0].isVariable() || !Atom[1].isConstant())
    return std::nullopt;
  if (Atom == Fact)
    return Assignment{Atom[0], Atom[1]};
  if (Atom[0].sort() == Sort::bits(1))
    return Assignment{Atom[0], mkBitNot(Atom[1])};
  return std::nullopt;
}

Abstraction::Abstraction(const Setting &Given) : Code(Given.Code), Answers(Given.Answers) {
  assert(Given.Chosen.Domains.size() <= MaxDomains);
  for (DomainKind Kind : Given.Chosen.Domains)
    Domains.push_back(makeDomain(Kind, Given));
  if (Given.Chosen.Initial == InitialKind::Property)
    for (LocationId At = 0; At < Code.size(); ++At)
      for (const Way &Along : Code.ways(At))
        if (Along.fails())
          for (const std::unique_ptr<Domain> &Each : Domains)
            Each->learnProperty(At, Along.Condition);
  noteChange();
}

void Abstraction::noteChange() {
  std::vector<Term> Tracked;
  for (const std::unique_ptr<Domain> &Each : llvm::drop_begin(Domains))
    llvm::append_range(Tracked, Each->tracked());
  Watched = freeVariables(Tracked);
  Completions.clear();
  counter("cegar.precision") = Domains.front()->tracked().size() + Tracked.size();
}

std::vector<Term> Abstraction::describe(const AbstractState &State, size_t FirstDomain) const {
  std::vector<Term> Facts;
  for (size_t Number = FirstDomain; Number < Domains.size(); ++Number)
    Domains[Number]->describe(State.Parts[Number], Facts);
  return Facts;
}

void Abstraction::findSuccessors(const AbstractState &From, std::vector<Successor> &Found) {
  Found.clear();
  Cases.clear();
  auto HasFailed = [&] { return !Found.empty() && Found.front().State.At == ErrorLocation; };
  if (Domains.front()->split(From.At, From.Parts[0], Domains.size() > 1 ? &Watched : nullptr,
                             Cases)) {
    for (const Case &Each : Cases)
      if (!HasFailed())
        takeCase(From, Each, Found);
  } else {
    for (uint32_t Number = 0; Number < Code.ways(From.At).size() && !HasFailed(); ++Number)
      takeWay(From, Number, Found);
  }
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
}

void Abstraction::takeCase(const AbstractState &From, const Case &Taken,
                           std::vector<Successor> &Found) {
  LocationId Target = Code.ways(From.At)[Taken.WayNumber].Target;
  if (Domains.size() == 1)
    return Found.push_back({Taken.WayNumber, {Target, {Taken.Successor}}});
  std::vector<uint32_t> Key = {Target, Taken.Condition.id()};
  llvm::append_range(Key, llvm::drop_begin(From.Parts));
  for (Term Value : Taken.Values)
    Key.push_back(Value.id());
  auto [Known, IsNew] = Completions.try_emplace(std::move(Key));
  if (IsNew && !Taken.Condition.isFalse()) {
    PhaseTimer Timer("cegar.explore.solver");
    // With the known values put in, there is often nothing left to ask.
    Substitution Now;
    for (Term Fact : conjuncts(Taken.Condition))
      if (std::optional<Assignment> Fixed = fixedBy(Fact))
        Now.bind(Fixed->Variable, Fixed->Value);
    Query Steps(Answers, mkTrue(),
                conjuncts(Now(mkAnd(Taken.Condition, mkAnd(describe(From, 1))))));
    std::vector<Term> Values;
    for (Term Value : Taken.Values)
      Values.push_back(Now(Value));
    Substitution After = substitutionOf(Watched, Values);
    complete({Target, Steps, After}, 1, {Target}, Known->second);
  }
  for (AbstractState State : Known->second) {
    State.Parts[0] = Taken.Successor;
    Found.push_back({Taken.WayNumber, State});
  }
}

void Abstraction::takeWay(const AbstractState &From, uint32_t WayNumber,
                          std::vector<Successor> &Found) {
  PhaseTimer Timer("cegar.explore.solver");
  const Way &Along = Code.ways(From.At)[WayNumber];
  Query Steps(Answers, Along.Condition, describe(From));
  Substitution After(Along.Updates);
  std::vector<AbstractState> States;
  complete({Along.Target, Steps, After}, 0, {Along.Target}, States);
  for (const AbstractState &State : States)
    Found.push_back({WayNumber, State});
}

/// Each domain sees only the steps that end in the states chosen by those before it.
void Abstraction::complete(const Transfer &Along, size_t NextDomain, AbstractState Partial,
                           std::vector<AbstractState> &Found) {
  for (StateId Part : Domains[NextDomain]->post(Along)) {
    Partial.Parts[NextDomain] = Part;
    if (NextDomain + 1 == Domains.size()) {
      Found.push_back(Partial);
      continue;
    }
    std::vector<Term> Facts;
    Domains[NextDomain]->describe(Part, Facts);
    Along.Steps.Assumed.push_back(Along.After(mkAnd(Facts)));
    complete(Along, NextDomain + 1, Partial, Found);
    Along.Steps.Assumed.pop_back();
  }
}

bool Abstraction::findCoverer(const AbstractState &State,
                              llvm::function_ref<bool(const AbstractState &)> Accept) {
  llvm::SmallVector<AbstractState, 8> Candidates = {State};
  llvm::SmallVector<StateId, 8> Coverers;
  for (auto [Number, Each] : llvm::enumerate(Domains)) {
    Coverers.clear();
    Each->findCoverers(State.Parts[Number], Coverers);
    size_t Count = Candidates.size();
    for (StateId Coverer : Coverers)
      for (size_t Earlier = 0; Earlier < Count; ++Earlier) {
        AbstractState Wider = Candidates[Earlier];
        Wider.Parts[Number] = Coverer;
        if (Accept(Wider))
          return true;
        Candidates.push_back(Wider);
      }
  }
  return false;
}

} // namespace vouch::cegar
