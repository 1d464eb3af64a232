// The conflict-driven search of a `GateSolver`.
#include "vouch/Engine/Bit/GateSolver.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {

static constexpr unsigned RestartConflicts = 100;
static constexpr unsigned RestartsBeforeExactOrder = 10;
static constexpr float ClauseDecay = 0.99F;
static constexpr float LargestClauseActivity = 1e20F;
/// Learnt clauses slow every later query, so between queries only a few are kept.
static constexpr size_t DefinitionsPerLearnt = 15, SpareLearnts = 300;
/// Within a query, the room for them grows with each restart.
static constexpr size_t LearntsPerRestart = 100, LearntsPerQuery = 4000;
static constexpr size_t QueriesBetweenCollections = 500;
static constexpr unsigned DeepestMinimisation = 100;

namespace {
enum Mark : uint8_t { Unmarked, InClause, Implied, NotImplied };
} // namespace

/// Above the root, a clause with a literal outside the domain is passed over like a satisfied one.
template <bool AtRoot> GateSolver::ClauseId GateSolver::propagate() {
  const Value *Truth = Values.data();
  auto IsSettled = [Truth](Literal Signal) {
    return AtRoot ? Truth[Signal.code()] == True : Truth[Signal.code()] > Open;
  };
  ClauseId Conflict = NoClause;
  while (Conflict == NoClause && Propagated < Trail.size()) {
    Literal Falsified = ~Trail[Propagated++];
    WatchList &List = Watches[Falsified.code()];
    Watcher *Read = Watchers.data() + List.Begin, *Write = Read, *End = Read + List.Size;
    while (Read != End) {
      Watcher Current = *Write++ = *Read++;
      if (IsSettled(Current.Blocker))
        continue;
      Literal Other = Current.Blocker;
      if (!Current.IsBinary) {
        Clause &Visited = clause(Current.Id);
        Literal *Literals = Visited.begin();
        Other = Literal::fromCode(Literals[0].code() ^ Literals[1].code() ^ Falsified.code());
        Write[-1].Blocker = Other;
        if (IsSettled(Other))
          continue;
        Literal *Found = Literals + 2, *Last = Visited.end();
        while (Found != Last && Truth[Found->code()] == False)
          ++Found;
        if (Found != Last) {
          Literals[0] = Other;
          Literals[1] = *Found;
          *Found = Falsified;
          Watcher *Pool = Watchers.data();
          ptrdiff_t ReadAt = Read - Pool, WriteAt = Write - Pool - 1, EndAt = End - Pool;
          watch(Literals[1], {Other, false, Current.Id});
          Pool = Watchers.data();
          Read = Pool + ReadAt;
          Write = Pool + WriteAt;
          End = Pool + EndAt;
          continue;
        }
      }
      if (Truth[Other.code()] == False) {
        Conflict = Current.Id;
        while (Read != End)
          *Write++ = *Read++;
      } else {
        assign(Other, Current.Id);
      }
    }
    List.Size -= End - Write;
  }
  return Conflict;
}

template GateSolver::ClauseId GateSolver::propagate<true>();

void GateSolver::backtrack(unsigned Level) {
  if (level() <= Level)
    return;
  size_t Kept = LevelStarts[Level];
  Value *Truth = Values.data();
  uint8_t *Saved = Phases.data();
  for (Literal Signal : WordRef(Trail).drop_front(Kept)) {
    Truth[2 * Signal.node()] = Truth[2 * Signal.node() + 1] = Open;
    Saved[Signal.node()] = Signal.isNegated();
  }
  if (IsOrderFilled)
    for (Literal Signal : llvm::reverse(WordRef(Trail).drop_front(Kept)))
      Order.push(Signal.node());
  Trail.resize(Kept);
  LevelStarts.resize(Level);
  Propagated = Kept;
}

/// Whether the other literals of the clause being learnt imply the false literal \p Signal.
bool GateSolver::isRedundant(Literal Signal, unsigned Depth) {
  uint32_t Variable = Signal.node();
  auto [Reason, Level] = Assignments[Variable];
  if (Level == 0 || (Depth > 0 && Marks[Variable] != Unmarked))
    return Level == 0 || Marks[Variable] != NotImplied;
  if (Reason == NoClause || Depth > DeepestMinimisation)
    return false;
  bool Result = std::ranges::all_of(clause(Reason), [&](Literal Other) {
    return Other.node() == Variable || isRedundant(Other, Depth + 1);
  });
  if (Depth > 0) {
    Marks[Variable] = Result ? Implied : NotImplied;
    Marked.push_back(Variable);
  }
  return Result;
}

void GateSolver::learnFrom(ClauseId Conflict) {
  Scratch.assign(1, Literal());
  size_t Place = Trail.size();
  Literal Pivot;
  for (unsigned Unresolved = 0;; Conflict = Assignments[Pivot.node()].Reason) {
    Clause &Resolved = clause(Conflict);
    if (Resolved.Type == Kind::Learnt)
      Resolved.Activity += ClauseIncrement;
    for (Literal Signal : Resolved) {
      uint32_t Variable = Signal.node();
      if (Marks[Variable] != Unmarked || Assignments[Variable].Level == 0 || Signal == Pivot)
        continue;
      Marks[Variable] = InClause;
      Order.bump(Variable);
      if (Assignments[Variable].Level == level()) {
        ++Unresolved;
      } else {
        Scratch.push_back(Signal);
        Marked.push_back(Variable);
      }
    }
    do
      Pivot = Trail[--Place];
    while (Marks[Pivot.node()] == Unmarked);
    Marks[Pivot.node()] = Unmarked;
    if (--Unresolved == 0)
      break;
  }
  Scratch.front() = ~Pivot;
  Scratch.erase(std::remove_if(Scratch.begin() + 1, Scratch.end(),
                               [&](Literal Signal) { return isRedundant(Signal, 0); }),
                Scratch.end());
  for (uint32_t Variable : Marked)
    Marks[Variable] = Unmarked;
  Marked.clear();

  ClauseId Reason = NoClause;
  if (Scratch.size() == 1) {
    backtrack(0);
  } else {
    auto LevelOf = [&](Literal Signal) { return Assignments[Signal.node()].Level; };
    std::iter_swap(Scratch.begin() + 1,
                   std::ranges::max_element(Scratch.begin() + 1, Scratch.end(), {}, LevelOf));
    backtrack(LevelOf(Scratch[1]));
    Reason =
        store(Scratch, llvm::is_contained(Scratch, ~Activation) ? Kind::Temporary : Kind::Learnt);
    attach(Reason);
  }
  assign(Scratch.front(), Reason);

  Order.decay();
  if ((ClauseIncrement /= ClauseDecay) > LargestClauseActivity) {
    for (ClauseId Id : Learnts)
      clause(Id).Activity /= ClauseIncrement;
    ClauseIncrement = 1;
  }
}

/// Collects \p Assumption and the earlier ones that made it false.
void GateSolver::explainFailure(Literal Assumption) {
  auto Reach = [&](uint32_t Variable) {
    if (Marks[Variable] == Unmarked && Assignments[Variable].Level > 0) {
      Marks[Variable] = InClause;
      Marked.push_back(Variable);
    }
  };
  Core.push_back(Assumption);
  Reach(Assumption.node());
  for (size_t Next = 0; Next < Marked.size(); ++Next) {
    Literal Signal(Marked[Next], false);
    if (ClauseId Reason = Assignments[Signal.node()].Reason; Reason == NoClause)
      Core.push_back(Signal ^ !isTrue(Signal));
    else
      for (Literal Other : clause(Reason))
        Reach(Other.node());
  }
  for (uint32_t Variable : Marked)
    Marks[Variable] = Unmarked;
  Marked.clear();
  for (Literal Used : Core)
    InCore[Used.code()] = 1;
}

bool GateSolver::decide() {
  // A query that its assumptions refute never pays for this.
  if (!IsOrderFilled) {
    IsOrderFilled = true;
    for (uint32_t Variable : Domain)
      if (Values[2 * Variable] == Open)
        Order.push(Variable);
  }
  uint32_t Variable;
  do
    Variable = Order.pop();
  while (Variable != VariableOrder::None &&
         (Values[2 * Variable] != Open || Variable == Activation.node()));
  if (Variable == VariableOrder::None)
    return false;
  LevelStarts.push_back(Trail.size());
  assign({Variable, Phases[Variable] != 0}, NoClause);
  return true;
}

/// `Unknown` asks for a restart.
Satisfiability GateSolver::search(WordRef Assumptions, unsigned Conflicts) {
  static uint64_t &ConflictCount = counter("gates.conflicts");
  for (unsigned Count = 0;;) {
    ClauseId Conflict = level() == 0 ? propagate<true>() : propagate<false>();
    if (Conflict != NoClause) {
      if (level() == 0) {
        IsInconsistent = true;
        return Satisfiability::Unsat;
      }
      ++Count;
      ++ConflictCount;
      learnFrom(Conflict);
    } else if (Count >= Conflicts) {
      backtrack(0);
      return Satisfiability::Unknown;
    } else if (level() < Assumptions.size()) {
      Literal Next = Assumptions[level()];
      assert(InDomain[Next.node()] != Never && "a focused query left its domain");
      if (isTrue(~Next)) {
        explainFailure(Next);
        return Satisfiability::Unsat;
      }
      LevelStarts.push_back(Trail.size());
      if (!isTrue(Next))
        assign(Next, NoClause);
    } else if (!decide()) {
      return Satisfiability::Sat;
    }
  }
}

/// 1, 1, 2, 1, 1, 2, 4, ... from index 1.
static unsigned luby(unsigned Index) {
  while (!std::has_single_bit(Index + 1))
    Index -= std::bit_floor(Index) - 1;
  return (Index + 1) / 2;
}

Satisfiability GateSolver::solve(WordRef Assumptions, WordRef Temporary, const Budget &Limit,
                                 unsigned MaxRestarts) {
  static uint64_t &Queries = counter("gates.queries");
  ++Queries;
  endQuery();
  if (IsInconsistent)
    return Satisfiability::Unsat;
  size_t LearntLimit = DefinitionCount / DefinitionsPerLearnt + SpareLearnts;
  bool HasNewUnits = Trail.size() > UnitsAtCollection;
  if (Learnts.size() > LearntLimit)
    reduceLearnts();
  else if (2 * Garbage > Arena.size() ||
           (++QueriesSinceCollection > QueriesBetweenCollections && HasNewUnits))
    collectGarbage();
  if (!IsFocused) {
    shrinkDomain();
    extendDomain(Assumptions);
    extendDomain(Temporary);
  }
  if (!Temporary.empty()) {
    Assumed.assign(Temporary.begin(), Temporary.end());
    Assumed.push_back(~Activation);
    addClause(Assumed, Kind::Temporary);
    Assumed.assign(1, Activation);
    llvm::append_range(Assumed, Assumptions);
    Assumptions = Assumed;
  }

  for (unsigned Restart = 1;; ++Restart) {
    Satisfiability Answer = search(Assumptions, RestartConflicts * luby(Restart));
    if (Answer != Satisfiability::Unknown || Restart > MaxRestarts || Limit.isSpent())
      return Answer;
    if (Restart == RestartsBeforeExactOrder)
      Order.makeExact();
    if (Learnts.size() > LearntLimit + LearntsPerQuery + Restart * LearntsPerRestart)
      reduceLearnts();
  }
}

} // namespace vouch::bit
