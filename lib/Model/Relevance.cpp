#include "vouch/Model/Relevance.h"

namespace vouch {

Relevance::Relevance(const Cfa &Automaton, llvm::function_ref<bool(CheckId)> Wanted) {
  struct Way {
    LocationId From;
    const Edge *Along;
  };
  std::vector<llvm::SmallVector<Way, 2>> Into(Automaton.Locations.size());
  llvm::DenseMap<std::pair<const Edge *, Term>, Term> Updates;
  llvm::DenseMap<Term, llvm::SmallVector<std::pair<LocationId, Term>, 1>> Sources;
  llvm::DenseSet<Term> Locals;
  Globals.insert_range(Automaton.Globals);
  for (const Procedure &P : Automaton.Procedures)
    Locals.insert_range(P.Locals);

  // Each item says that a term's value matters at the start of a location.
  std::vector<std::pair<LocationId, Term>> Work;
  for (auto [Id, L] : llvm::enumerate(Automaton.Locations)) {
    auto At = static_cast<LocationId>(Id);
    Work.emplace_back(At, L.Assumption);
    for (const CheckCondition &C : llvm::concat<const CheckCondition>(L.Failures, L.Recurrences))
      if (Wanted(C.Check))
        Work.emplace_back(At, C.Condition);
    for (const Edge &E : L.Edges) {
      Work.emplace_back(At, E.Guard);
      Into[E.Target].push_back({At, &E});
      for (const Assignment &Update : E.Updates) {
        if (Globals.contains(Update.Variable))
          Sources[Update.Variable].emplace_back(At, Update.Value);
        else
          Updates[{&E, Update.Variable}] = Update.Value;
      }
      if (!E.Callee)
        continue;
      const Procedure &Callee = Automaton.Procedures[E.Callee->Callee];
      for (auto [Parameter, Argument] : llvm::zip_equal(Callee.Parameters, E.Callee->Arguments))
        Sources[Parameter].emplace_back(At, Argument);
      if (E.Callee->Spawns)
        Work.emplace_back(Callee.Entry, Callee.Parameters.front());
      for (auto [Receiver, Result] : llvm::zip_equal(E.Callee->Results, Callee.Results))
        if (Globals.contains(Receiver))
          Sources[Receiver].emplace_back(Callee.Exit, Result);
    }
  }

  // Most terms occur in one location only, which spares them a place in the set.
  constexpr LocationId Nowhere = ~LocationId(0);
  std::vector<LocationId> FirstSeenAt(termCount(), Nowhere);
  llvm::DenseSet<std::pair<LocationId, Term>> AlsoSeenAt;
  while (!Work.empty()) {
    auto [At, T] = Work.back();
    Work.pop_back();
    LocationId &First = FirstSeenAt[T.id()];
    if (T.isConstant() || First == At || (First != Nowhere && !AlsoSeenAt.insert({At, T}).second))
      continue;
    if (First == Nowhere)
      First = At;
    for (Term Operand : T.operands())
      Work.emplace_back(At, Operand);
    if (!T.isVariable())
      continue;
    if (auto Assigned = Sources.find(T); Used.insert(T).second && Assigned != Sources.end())
      llvm::append_range(Work, Assigned->second);
    if (!Locals.contains(T))
      continue;
    Live.insert({At, T});
    for (auto [From, Along] : Into[At]) {
      if (const std::optional<Call> &Made = Along->Callee;
          Made && llvm::is_contained(Made->Results, T)) {
        const Procedure &Callee = Automaton.Procedures[Made->Callee];
        Work.emplace_back(Callee.Exit,
                          Callee.Results[llvm::find(Made->Results, T) - Made->Results.begin()]);
      } else {
        Work.emplace_back(From, Updates.lookup_or({Along, T}, T));
      }
    }
  }
}

} // namespace vouch
