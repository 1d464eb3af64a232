// The variables, clauses and domain of a `GateSolver`.
#include "vouch/Engine/Bit/GateSolver.h"

namespace vouch::bit {

GateSolver::GateSolver() {
  assign(~addInput(), NoClause);
  Activation = addInput();
  extendDomain(Activation, Always);
  PermanentCount = Domain.size();
}

Literal GateSolver::addInput() { return addGate({}); }

Literal GateSolver::addGate(llvm::ArrayRef<uint32_t> Operands) {
  assert(Circuit.use_count() == 1 && "copies share the circuit, so it must be complete by then");
  uint32_t Variable = Assignments.size();
  llvm::append_range(Circuit->Operands, Operands);
  Circuit->Starts.push_back(Circuit->Operands.size());
  for (unsigned Sign = 0; Sign < 2; ++Sign) {
    Values.push_back(Outside);
    Watches.emplace_back();
    InCore.push_back(0);
  }
  Assignments.push_back({NoClause, 0});
  Phases.push_back(Variable * 0x9E3779B1U >> 31);
  Marks.push_back(0);
  InDomain.push_back(Never);
  Order.addVariable();
  return {Variable, false};
}

void GateSolver::addRestriction(WordRef Literals, Kind Type) {
  addClause(Literals, Type);
  keepInDomain(Literals);
}

void GateSolver::keepInDomain(WordRef Literals) {
  endQuery();
  if (llvm::all_of(Literals, [&](Literal Signal) { return InDomain[Signal.node()] == Always; }))
    return;
  IsFocused = false;
  shrinkDomain();
  extendDomain(Literals, Always);
  PermanentCount = Domain.size();
}

void GateSolver::addClause(WordRef Literals, Kind Type) {
  endQuery();
  Scratch.clear();
  bool IsSatisfied = false;
  for (Literal Signal : Literals) {
    uint8_t Sign = Signal.isNegated() ? 2 : 1, Before = std::exchange(Marks[Signal.node()], Sign);
    IsSatisfied |= isTrue(Signal) || (Before != 0 && Before != Sign);
    if (Before == 0 && !isTrue(~Signal))
      Scratch.push_back(Signal);
  }
  for (Literal Signal : Literals)
    Marks[Signal.node()] = 0;
  if (IsSatisfied)
    return;
  if (Scratch.empty()) {
    IsInconsistent = true;
  } else if (Scratch.size() == 1) {
    assign(Scratch.front(), NoClause);
    IsInconsistent |= propagate<true>() != NoClause;
  } else {
    DefinitionCount += Type == Kind::Definition ? 1 : 0;
    attach(store(Scratch, Type));
  }
}

GateSolver::ClauseId GateSolver::store(WordRef Literals, Kind Type) {
  ClauseId Id = Arena.size();
  Arena.resize(Id + HeaderWords + Literals.size());
  clause(Id) = {static_cast<uint32_t>(Literals.size()), Type, ClauseIncrement};
  std::ranges::copy(Literals, clause(Id).begin());
  if (Type == Kind::Learnt && Literals.size() > 2)
    Learnts.push_back(Id);
  if (Type == Kind::Temporary)
    Temporaries.push_back(Id);
  return Id;
}

void GateSolver::attach(ClauseId Id) {
  Literal *Literals = clause(Id).begin();
  bool IsBinary = clause(Id).Size == 2;
  watch(Literals[0], {Literals[1], IsBinary, Id});
  watch(Literals[1], {Literals[0], IsBinary, Id});
}

void GateSolver::grow(WatchList &List) {
  uint32_t Begin = Watchers.size();
  List.Capacity = 2 * List.Capacity + 2;
  Watchers.resize(Begin + List.Capacity);
  std::copy_n(Watchers.begin() + List.Begin, List.Size, Watchers.begin() + Begin);
  List.Begin = Begin;
}

void GateSolver::dropTemporaries() {
  for (ClauseId Id : llvm::reverse(Temporaries)) {
    Clause &Dropped = clause(Id);
    for (Literal Watched : WordRef(Dropped.begin(), 2)) {
      WatchList &List = Watches[Watched.code()];
      Watcher *Last = &Watchers[List.Begin + --List.Size], *Found = Last;
      while (Found->Id != Id)
        --Found;
      *Found = *Last;
    }
    Dropped.Type = Kind::Deleted;
    if (size_t Words = HeaderWords + Dropped.Size; Id + Words == Arena.size())
      Arena.resize(Id);
    else
      Garbage += Words;
  }
  Temporaries.clear();
}

void GateSolver::endQuery() {
  Order.clear();
  IsOrderFilled = false;
  backtrack(0);
  dropTemporaries();
  // The activation literal occurs only negated, so nothing follows from its being false.
  if (isTrue(~Activation)) {
    std::erase(Trail, ~Activation);
    Propagated = std::min(Propagated - 1, Trail.size());
    Values[Activation.code()] = Values[(~Activation).code()] = Open;
  }
  for (Literal Assumption : Core)
    InCore[Assumption.code()] = 0;
  Core.clear();
}

void GateSolver::forgetLemmas() {
  endQuery();
  for (ClauseId Id = 0; Id < Arena.size(); Id += HeaderWords + clause(Id).Size)
    if (clause(Id).Type == Kind::Lemma)
      clause(Id).Type = Kind::Deleted;
  collectGarbage();
}

/// Keeps the most active third.
void GateSolver::reduceLearnts() {
  auto Kept = Learnts.begin() + Learnts.size() / 3;
  std::ranges::nth_element(Learnts, Kept, std::greater(),
                           [&](ClauseId Id) { return std::pair(clause(Id).Activity, Id); });
  for (ClauseId Id : llvm::make_range(Kept, Learnts.end()))
    clause(Id).Type = Kind::Deleted;
  collectGarbage();
}

/// Rebuilds the arena and the watch lists at the root, without what the units have settled.
void GateSolver::collectGarbage() {
  if (IsInconsistent)
    return;
  std::vector<uint32_t> Old = std::exchange(Arena, {});
  Arena.reserve(Old.size());
  Learnts.clear();
  Temporaries.clear();
  std::ranges::fill(Watches, WatchList());
  for (size_t Id = 0; Id < Old.size();) {
    Clause &Previous = *reinterpret_cast<Clause *>(&Old[Id]);
    Id += HeaderWords + Previous.Size;
    if (Previous.Type == Kind::Deleted ||
        std::ranges::any_of(Previous, [&](Literal Signal) { return isTrue(Signal); }))
      continue;
    Literal *End = std::remove_if(Previous.begin(), Previous.end(),
                                  [&](Literal Signal) { return isTrue(~Signal); });
    assert(End - Previous.begin() >= 2 && "the root is fully propagated");
    clause(store({Previous.begin(), End}, Previous.Type)).Activity = Previous.Activity;
    ++Watches[Previous.begin()[0].code()].Capacity;
    ++Watches[Previous.begin()[1].code()].Capacity;
  }
  uint32_t Total = 0;
  for (WatchList &List : Watches) {
    List.Begin = Total;
    List.Capacity += List.Capacity / 2 + 1;
    Total += List.Capacity;
  }
  Watchers.resize(Total);
  for (ClauseId Id = 0; Id < Arena.size(); Id += HeaderWords + clause(Id).Size)
    attach(Id);
  Garbage = QueriesSinceCollection = 0;
  UnitsAtCollection = Trail.size();
}

void GateSolver::extendDomain(WordRef Roots, Membership Span) {
  size_t Next = Domain.size();
  auto Enter = [&](uint32_t Variable) {
    if (InDomain[Variable] != Never)
      return;
    InDomain[Variable] = Span;
    Domain.push_back(Variable);
    if (Values[2 * Variable] == Outside)
      Values[2 * Variable] = Values[2 * Variable + 1] = Open;
  };
  for (Literal Root : Roots)
    Enter(Root.node());
  const uint32_t *Starts = Circuit->Starts.data(), *Operands = Circuit->Operands.data();
  for (; Next < Domain.size(); ++Next)
    for (uint32_t I = Starts[Domain[Next]], End = Starts[Domain[Next] + 1]; I < End; ++I)
      Enter(Operands[I]);
}

void GateSolver::shrinkDomain() {
  for (uint32_t Variable : llvm::drop_begin(Domain, PermanentCount)) {
    InDomain[Variable] = Never;
    if (Values[2 * Variable] == Open)
      Values[2 * Variable] = Values[2 * Variable + 1] = Outside;
  }
  Domain.resize(PermanentCount);
}

void GateSolver::focus(WordRef Roots) {
  endQuery();
  shrinkDomain();
  extendDomain(Roots);
  IsFocused = true;
}

bool GateSolver::isEssential(Literal Signal) const {
  if (Assignments[Signal.node()].Level == 0 || Assignments[Signal.node()].Reason != NoClause)
    return true;
  const WatchList &List = Watches[Signal.code()];
  return llvm::any_of(llvm::ArrayRef(Watchers).slice(List.Begin, List.Size), [&](Watcher Each) {
    return std::ranges::none_of(clause(Each.Id), [&](Literal Other) {
      return Other != Signal && Values[Other.code()] > Open;
    });
  });
}

} // namespace vouch::bit
