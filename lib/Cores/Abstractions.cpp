#include "Abstractions.h"
#include "vouch/Model/Slice.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch::cores {
namespace {

void substitute(Cfa &Automaton, Substitution Replace) {
  auto Rewrite = [&](Term &T) { T = Replace(T); };
  for (Location &L : Automaton.Locations) {
    Rewrite(L.Assumption);
    for (auto *Conditions : {&L.Failures, &L.Recurrences})
      for (CheckCondition &Each : *Conditions)
        Rewrite(Each.Condition);
    llvm::erase_if(L.Failures, [](const CheckCondition &Each) { return Each.Condition.isFalse(); });
    for (Edge &E : L.Edges) {
      Rewrite(E.Guard);
      for (Assignment &Update : E.Updates)
        Rewrite(Update.Value);
      if (E.Callee)
        llvm::for_each(E.Callee->Arguments, Rewrite);
    }
    llvm::erase_if(L.Edges, [](const Edge &E) { return E.Guard.isFalse(); });
  }
}

/// Gives each selector that is not \p Open its value.
Substitution settle(llvm::ArrayRef<Term> Selectors, const Seed &Kept, const Seed &Open) {
  Substitution Settled;
  for (auto [Member, Selector] : llvm::enumerate(Selectors))
    if (!Open[Member])
      Settled.bind(Selector, mkBool(!Kept[Member]));
  return Settled;
}

Seed openIn(const Family &Seeds) {
  return Seeds.Restriction ? Seed(Seeds.Kept).flip() : Seed(Seeds.Kept.size());
}

} // namespace

Abstractions::Abstractions(const MarkedCfa &Design) : Whole(Design.Automaton) {
  for (size_t Count = Design.Elements.size(); Count > 0; --Count)
    AllSelectors.push_back(mkVariable(Sort::boolean(), "selector"));
  TermMap ToSelectors;
  for (Location &L : Whole.Locations) {
    for (const Event &Each : std::exchange(L.Events, {}))
      if (auto Switch = Design.Switches.find(Each.Site);
          Each.Kind == Event::Type::Input && Switch != Design.Switches.end())
        ToSelectors[Each.Value] = AllSelectors[Switch->second];
    llvm::erase_if(L.Inputs,
                   [&](const Input &Read) { return ToSelectors.contains(Read.Variable); });
  }
  substitute(Whole, Substitution(std::move(ToSelectors)));
  Sliced = slice(Whole, [&](CheckId Id) { return Whole.Checks[Id].Kind != CheckKind::Cover; });

  std::vector<Term> Roots;
  bool HasRecurrences = false;
  for (const Location &L : Sliced.Locations) {
    llvm::append_range(Roots, L.terms());
    HasRecurrences |= !L.Recurrences.empty();
  }
  llvm::DenseSet<Term> Used(llvm::from_range, freeVariables(Roots));
  for (auto [Number, Selector] : llvm::enumerate(AllSelectors)) {
    if (!Used.contains(Selector))
      continue;
    Choices.push_back(mkVariable(Sort::boolean(), "choice"));
    Members[Selector] = Selectors.size();
    Members[Choices.back()] = Selectors.size();
    Selectors.push_back(Selector);
    Elements.push_back(Number);
  }
  if (!HasRecurrences && !Sliced.MustExhaust && !Sliced.IsThreaded)
    View = SystemView::create(Sliced);
}

std::optional<unsigned> Abstractions::memberOf(Term Selector) const {
  auto Found = Members.find(Selector);
  return Found == Members.end() ? std::nullopt : std::optional(Found->second);
}

TransitionSystem Abstractions::systemOf(const Seed &Kept, const Seed &Open) const {
  TransitionSystem System = *system();
  Substitution Settled = settle(Selectors, Kept, Open);
  for (TransitionSystem::State &Each : System.States) {
    Each.Initial = Each.Initial ? Settled(Each.Initial) : Term();
    Each.Next = Settled(Each.Next);
  }
  for (CheckCondition &Failure : System.Failures)
    Failure.Condition = Settled(Failure.Condition);
  System.Constraint = Settled(System.Constraint);
  System.InitialConstraint = Settled(System.InitialConstraint);
  for (unsigned Member : Open.set_bits())
    System.States.push_back({Selectors[Member], Term(), Selectors[Member]});
  return System;
}

TransitionSystem Abstractions::systemOf(const Family &Seeds) const {
  Seed Open = openIn(Seeds);
  TransitionSystem System = systemOf(Seeds.Kept, Open);
  if (!Seeds.Restriction)
    return System;
  // For the engines, initial values may mention initial inputs, but no state variables.
  Substitution ToChoices = choose(Seeds);
  for (unsigned Member : Open.set_bits())
    System.InitialInputs.push_back(Choices[Member]);
  for (TransitionSystem::State &Each : System.States)
    if (Each.Initial || memberOf(Each.Variable))
      Each.Initial = ToChoices(Each.Initial ? Each.Initial : Each.Variable);
  System.InitialConstraint = ToChoices(mkAnd(System.InitialConstraint, Seeds.Restriction));
  return System;
}

Substitution Abstractions::choose(const Family &Seeds) const {
  Substitution ToChoices;
  for (auto [Member, Selector] : llvm::enumerate(Selectors))
    ToChoices.bind(Selector, Seeds.Kept[Member] ? mkFalse() : Choices[Member]);
  return ToChoices;
}

Cfa Abstractions::automatonOf(const Family &Seeds) const {
  Cfa Automaton = View ? View->flat() : Sliced;
  // A view keeps the names of locations, and `adopt` reads these.
  for (auto [At, L] : llvm::enumerate(Automaton.Locations))
    L.Name = std::to_string(At);
  Seed Open = openIn(Seeds);
  substitute(Automaton, settle(Selectors, Seeds.Kept, Open));
  if (!Seeds.Restriction)
    return Automaton;

  Location Start{.Name = "selectors", .Edges = {{Automaton.main().Entry, mkTrue()}}};
  for (unsigned Member : Open.set_bits()) {
    Automaton.Globals.push_back(Selectors[Member]);
    Start.Inputs.push_back({Choices[Member]});
    Start.Edges.front().Updates.push_back({Selectors[Member], Choices[Member]});
  }
  Start.Assumption = choose(Seeds)(Seeds.Restriction);
  Automaton.Procedures.front().Entry = Automaton.Locations.size();
  Automaton.Locations.push_back(std::move(Start));
  return Automaton;
}

Seed Abstractions::seedOf(const Family &Seeds, llvm::ArrayRef<Assignment> Start) const {
  if (!Seeds.Restriction)
    return Seeds.Kept;
  Seed Kept = whole();
  for (auto [Variable, Value] : Start)
    if (std::optional<unsigned> Member = memberOf(Variable); Member && Value.isTrue())
      Kept.reset(*Member);
  return Kept;
}

Term Abstractions::adopt(Term Invariant, const SystemView &Theirs) const {
  const TransitionSystem &Other = Theirs.system();
  Term Counter = Other.Counter;
  std::vector<Term> Cases;
  for (LocationId At : Other.Locations) {
    LocationId Own = 0;
    llvm::to_integer(Theirs.flat().Locations[At].Name, Own);
    Term Here =
        Counter ? Substitution({{Counter, mkBits(Counter.width(), At)}})(Invariant) : Invariant;
    for (Term Lemma : conjuncts(Here))
      Cases.push_back(mkImplies(system()->isAt(Own), Lemma));
  }
  return mkAnd(Cases);
}

Cfa Abstractions::probed() const {
  Cfa Automaton = Whole;
  substitute(Automaton,
             settle(AllSelectors, Seed(AllSelectors.size(), true), Seed(AllSelectors.size())));
  Automaton.MustExhaust = false;
  return Automaton;
}

} // namespace vouch::cores
