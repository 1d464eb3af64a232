#include "Search.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch::linear {

static constexpr double ActivityDecay = 0.95;
static constexpr double LargestActivity = 1e100;
static constexpr size_t FirstLearntLimit = 4000;
static constexpr unsigned RestartUnit = 100;
static constexpr unsigned MinimisationDepth = 32;

Search::Search(Theory &Arithmetic) : Arithmetic(Arithmetic), LearntLimit(FirstLearntLimit) {
  assign(addVariable(), NoClause);
}

Signed Search::addVariable() {
  Variables.emplace_back();
  size_t Count = 2 * Variables.size();
  Values.resize(Count);
  Watches.resize(Count);
  Owned.resize(Count);
  Serves.resize(Count);
  return Count - 2;
}

Search::Clause Search::store(ArrayRef<Signed> Literals) {
  Clause Added = Arena.size();
  Arena.push_back(Literals.size());
  append_range(Arena, Literals);
  return Added;
}

void Search::watch(Clause Added) {
  ArrayRef<Signed> Literals = literals(Added);
  Watches[Literals[0]].push_back({Added, Literals[1]});
  Watches[Literals[1]].push_back({Added, Literals[0]});
}

void Search::addLemma(ArrayRef<Signed> Literals) {
  assert(level() == 0);
  SmallVector<Signed, 8> Open;
  for (Signed Literal : Literals) {
    if (isTrue(Literal))
      return;
    if (!isFalse(Literal))
      Open.push_back(Literal);
  }
  sort(Open);
  Open.erase(llvm::unique(Open), Open.end());
  if (Open.empty())
    IsRefuted = true;
  else if (Open.size() == 1)
    assign(Open[0], NoClause);
  else
    watch(store(Open));
}

void Search::require(Signed Owner, ArrayRef<Signed> Options) {
  SmallVector<Signed, 8> Literals(Options);
  Literals.push_back(negate(Owner));
  addLemma(Literals);
  if (Options.size() < 2 || any_of(Literals, [&](Signed Literal) { return isTrue(Literal); }))
    return;
  Clause Stored = store(Options);
  Owned[Owner].push_back(Stored);
  for (Signed Option : Options) {
    Serves[Option].push_back({Owner, Stored});
    if (isTrue(Owner))
      enqueue(variableOf(Option));
  }
}

void Search::assign(Signed Literal, Clause Reason) {
  Values[Literal] = 1;
  Values[negate(Literal)] = -1;
  Variables[variableOf(Literal)].Reason = Reason;
  Variables[variableOf(Literal)].Level = level();
  Trail.push_back(Literal);
}

void Search::backtrack(unsigned Level) {
  if (level() <= Level)
    return;
  size_t Kept = LevelStarts[Level];
  for (Signed Literal : ArrayRef(Trail).drop_front(Kept)) {
    Values[Literal] = Values[negate(Literal)] = 0;
    Variables[variableOf(Literal)].Phase = (Literal & 1) != 0 ? -1 : 1;
  }
  for (; !Skipped.empty() && Skipped.back().second > Level; Skipped.pop_back())
    enqueue(Skipped.back().first);
  Trail.resize(Kept);
  LevelStarts.resize(Level);
  Propagated = std::min(Propagated, Kept);
  Told = std::min(Told, Kept);
  Arithmetic.retract(Told);
}

void Search::replayTrail() { Arithmetic.retract(Told = 0); }

bool Search::propagateClauses() {
  while (Propagated < Trail.size()) {
    Signed Falsified = negate(Trail[Propagated++]);
    std::vector<Watch> &List = Watches[Falsified];
    size_t Kept = 0;
    for (size_t Next = 0; Next < List.size(); ++Next) {
      Watch Current = List[Next];
      if (!isTrue(Current.Blocker)) {
        MutableArrayRef<Signed> Literals = literals(Current.Watched);
        if (Literals[0] == Falsified)
          std::swap(Literals[0], Literals[1]);
        Current.Blocker = Literals[0];
        if (!isTrue(Literals[0])) {
          Signed *Other = std::find_if(Literals.begin() + 2, Literals.end(),
                                       [&](Signed Literal) { return !isFalse(Literal); });
          if (Other != Literals.end()) {
            std::swap(Literals[1], *Other);
            Watches[Literals[1]].push_back(Current);
            continue;
          }
          if (isFalse(Literals[0])) {
            Conflict.assign(Literals.begin(), Literals.end());
            List.erase(List.begin() + Kept, List.begin() + Next);
            return false;
          }
          assign(Literals[0], Current.Watched);
        }
      }
      List[Kept++] = Current;
    }
    List.resize(Kept);
  }
  return true;
}

bool Search::propagate() {
  if (!propagateClauses())
    return false;
  size_t First = std::exchange(Told, Trail.size());
  if (!Arithmetic.extend(Trail, First, Conflict)) {
    for (Signed &Literal : Conflict)
      Literal = negate(Literal);
    Arithmetic.retract(Told = First);
    return false;
  }
  for (Signed Owner : ArrayRef(Trail).drop_front(First))
    for (Clause Options : Owned[Owner])
      // A literal that has a value now keeps it for as long as the owner does.
      if (none_of(literals(Options), [&](Signed Option) { return isTrue(Option); }))
        for (Signed Option : literals(Options))
          if (!isFalse(Option))
            enqueue(variableOf(Option));
  return true;
}

bool Search::isRedundant(Signed Literal, unsigned Depth) {
  Clause Reason = Variables[variableOf(Literal)].Reason;
  if (Reason == NoClause || Depth == MinimisationDepth)
    return false;
  for (Signed Cause : literals(Reason).drop_front()) {
    Facts &Known = Variables[variableOf(Cause)];
    if (Known.IsSeen || Known.Level == 0)
      continue;
    if (!isRedundant(Cause, Depth + 1))
      return false;
    Known.IsSeen = true;
    Marked.push_back(variableOf(Cause));
  }
  return true;
}

/// Learns the clause of the first unique implication point. False if the conflict needs no
/// decision.
bool Search::resolveConflict() {
  auto LevelOf = [&](Signed Literal) { return Variables[variableOf(Literal)].Level; };
  unsigned Top = 0;
  for (Signed Literal : Conflict)
    Top = std::max(Top, LevelOf(Literal));
  if (Top == 0)
    return false;
  backtrack(Top);
  SmallVector<Signed, 32> Lesson = {0};
  unsigned Open = 0;
  size_t Position = Trail.size();
  for (ArrayRef<Signed> Causes = Conflict;;) {
    for (Signed Cause : Causes) {
      Facts &Known = Variables[variableOf(Cause)];
      if (Known.IsSeen || Known.Level == 0)
        continue;
      Known.IsSeen = true;
      Marked.push_back(variableOf(Cause));
      bump(variableOf(Cause));
      if (Known.Level == Top)
        ++Open;
      else
        Lesson.push_back(Cause);
    }
    while (!Variables[variableOf(Trail[--Position])].IsSeen)
      ;
    if (--Open == 0)
      break;
    Causes = literals(Variables[variableOf(Trail[Position])].Reason).drop_front();
  }
  Lesson[0] = negate(Trail[Position]);
  Lesson.erase(std::remove_if(Lesson.begin() + 1, Lesson.end(),
                              [&](Signed Literal) { return isRedundant(Literal, 0); }),
               Lesson.end());
  for (; !Marked.empty(); Marked.pop_back())
    Variables[Marked.back()].IsSeen = false;
  Increment /= ActivityDecay;

  std::ranges::sort(Lesson, std::greater(),
                    [&](Signed Literal) { return std::pair(LevelOf(Literal), Literal); });
  if (Lesson.size() == 1) {
    backtrack(0);
    assign(Lesson[0], NoClause);
    return true;
  }
  unsigned Glue = 0;
  for (size_t Next = 1; Next < Lesson.size(); ++Next)
    Glue += LevelOf(Lesson[Next]) != LevelOf(Lesson[Next - 1]) ? 1 : 0;
  backtrack(LevelOf(Lesson[1]));
  Clause Added = store(Lesson);
  watch(Added);
  Learnts.push_back({Added, Glue});
  assign(Lesson[0], Added);
  return true;
}

void Search::explainFailure(Signed Assumption) {
  Failed = {Assumption};
  Variables[variableOf(Assumption)].IsSeen = true;
  for (size_t Position = Trail.size(); level() != 0 && Position-- > LevelStarts[0];) {
    Facts &Known = Variables[variableOf(Trail[Position])];
    if (!std::exchange(Known.IsSeen, false))
      continue;
    if (Known.Reason == NoClause) {
      Failed.push_back(Trail[Position]);
      continue;
    }
    for (Signed Cause : literals(Known.Reason).drop_front())
      Variables[variableOf(Cause)].IsSeen = Variables[variableOf(Cause)].Level != 0;
  }
  Variables[variableOf(Assumption)].IsSeen = false;
}

/// Drops half of the learnt clauses: those that span most levels, and among equals the oldest.
void Search::forgetLearnts() {
  std::ranges::sort(Learnts, {},
                    [](Learnt Entry) { return std::pair(Entry.Glue, ~Entry.Literals); });
  for (Learnt Dropped : ArrayRef(Learnts).drop_front(Learnts.size() / 2))
    Arena[Dropped.Literals] = 0;
  Learnts.resize(Learnts.size() / 2);
  for (std::vector<Watch> &List : Watches)
    erase_if(List, [&](Watch Entry) { return Arena[Entry.Watched] == 0; });
  LearntLimit += LearntLimit / 16;
}

std::optional<Signed> Search::neededLiteral(uint32_t Variable) {
  for (Signed Literal : {2 * Variable, 2 * Variable + 1})
    for (Duty Served : reverse(Serves[Literal]))
      if (isTrue(Served.Owner) &&
          none_of(literals(Served.Options), [&](Signed Option) { return isTrue(Option); }))
        return Literal;
  return std::nullopt;
}

std::optional<Signed> Search::decide(ArrayRef<Signed> Splits) {
  while (!Heap.empty()) {
    uint32_t Variable = dequeue();
    std::optional<Signed> Needed =
        Values[2 * Variable] == 0 ? neededLiteral(Variable) : std::nullopt;
    Skipped.emplace_back(Variable, level() + (Needed ? 1 : 0));
    if (!Needed)
      continue;
    if (std::optional<bool> Holds = Arithmetic.phase(Variable))
      return 2 * Variable + (*Holds ? 0 : 1);
    int8_t Phase = Variables[Variable].Phase;
    return Phase == 0 ? *Needed : 2 * Variable + (Phase > 0 ? 0 : 1);
  }
  for (Signed Split : Splits)
    if (Values[Split] == 0)
      return Split;
  return std::nullopt;
}

Satisfiability Search::solve(ArrayRef<Signed> Assumptions, ArrayRef<Signed> Splits,
                             const Budget &Limit) {
  static uint64_t &Conflicts = counter("linear.conflicts");
  Failed.clear();
  // Knuth's pair for Luby's sequence of restart intervals.
  uint64_t Run = 1, Interval = 1, Left = RestartUnit;
  while (!IsRefuted) {
    if (!propagate()) {
      IsRefuted = !resolveConflict();
      if (++Conflicts % 16 == 0 && Limit.isSpent())
        return Satisfiability::Unknown;
      if (--Left != 0)
        continue;
      std::tie(Run, Interval) =
          (Run & -Run) == Interval ? std::pair(Run + 1, uint64_t{1}) : std::pair(Run, 2 * Interval);
      Left = Interval * RestartUnit;
      backtrack(Learnts.size() > LearntLimit ? 0 : Assumptions.size());
      continue;
    }
    if (level() == 0 && Learnts.size() > LearntLimit)
      forgetLearnts();
    std::optional<Signed> Next =
        level() < Assumptions.size() ? Assumptions[level()] : decide(Splits);
    if (!Next)
      return Satisfiability::Sat;
    if (isFalse(*Next)) {
      explainFailure(*Next);
      break;
    }
    LevelStarts.push_back(Trail.size());
    if (!isTrue(*Next))
      assign(*Next, NoClause);
  }
  return Satisfiability::Unsat;
}

void Search::bump(uint32_t Variable) {
  if ((Variables[Variable].Activity += Increment) > LargestActivity) {
    for (Facts &Known : Variables)
      Known.Activity /= LargestActivity;
    Increment /= LargestActivity;
  }
  if (Variables[Variable].HeapPosition >= 0)
    raise(Variables[Variable].HeapPosition, Variable);
}

void Search::enqueue(uint32_t Variable) {
  if (Variables[Variable].HeapPosition >= 0)
    return;
  Heap.push_back(Variable);
  raise(Heap.size() - 1, Variable);
}

/// Puts \p Variable in the place \p Position of the heap, or above it.
void Search::raise(size_t Position, uint32_t Variable) {
  for (;
       Position != 0 && Variables[Heap[(Position - 1) / 2]].Activity < Variables[Variable].Activity;
       Position = (Position - 1) / 2)
    Variables[Heap[Position] = Heap[(Position - 1) / 2]].HeapPosition = Position;
  Variables[Heap[Position] = Variable].HeapPosition = Position;
}

uint32_t Search::dequeue() {
  uint32_t First = Heap.front(), Last = Heap.back();
  Heap.pop_back();
  size_t Hole = 0;
  for (size_t Child = 1; Child < Heap.size(); Hole = Child, Child = 2 * Hole + 1) {
    if (Child + 1 < Heap.size() &&
        Variables[Heap[Child + 1]].Activity > Variables[Heap[Child]].Activity)
      ++Child;
    Variables[Heap[Hole] = Heap[Child]].HeapPosition = Hole;
  }
  if (!Heap.empty())
    raise(Hole, Last);
  Variables[First].HeapPosition = -1;
  return First;
}

} // namespace vouch::linear
