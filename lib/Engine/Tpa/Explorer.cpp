#include "Explorer.h"
#include "Accelerate.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::tpa {

/// The longest cycle, in moves and in returns to its head.
static constexpr size_t MaximumCycleMoves = 24, MaximumCycleVisits = 6;
/// The image of a cube under a shortcut may take several cubes. Ordinary steps find any others.
static constexpr unsigned MaximumImageCubes = 4;
/// An image with more is likely to have one for each of many remainders, which would crowd out all
/// else. Its cubes wait this many rounds.
static constexpr unsigned FragmentDelay = 30;
/// A stride that is itself an input takes a shortcut for each of its values.
static constexpr size_t MaximumShortcutsPerCycle = 64;
static constexpr double SecondsPerCube = 2;
/// A trace longer than this takes seconds to replay. Counters overflow after billions of turns,
/// and a nearer failure is worth looking for during some more cubes.
static constexpr uint64_t QuickTraceSteps = 1 << 23;
static constexpr unsigned CubesForShorterTrace = 300;

static Term repeats(const Move &Shortcut) {
  return mkLess(mkNumber(Sort::integer(), 1), Shortcut.turns());
}

Explorer::Explorer(MoveSystem &System, SolverKind Kind, const Budget &Limit)
    : System(System), Limit(Limit), Work(Kind, Limit), Unreached(Work),
      Failing(Work, System.failing()) {}

const Reached &Explorer::record(const Reached *Before, const Move *Taken, Term States) {
  ++counter("tpa.explored");
  const Reached &New = Cubes.emplace_back(Before, Taken, States);
  Unreached.add(mkNot(System.at(States, 1)));
  CubesSinceTrace += Shortest ? 1 : 0;
  if (Failing.allows(States)) {
    CanFail = true;
    std::optional<Trace> Found = rebuildTrace(System, New, Work);
    if (Found && (!Shortest || Found->length() < Shortest->length()))
      Shortest = std::move(Found);
  }
  return New;
}

const Reached *Explorer::findNext(const Reached *From) {
  if (!From) {
    Term Initial = System.at(System.initial(), 1);
    if (!Unreached.allows(Initial))
      return nullptr;
    return &record(nullptr, nullptr, System.projectOnto(1, Initial, Unreached));
  }
  if (!Unreached.allows({From->States, System.step()}))
    return nullptr;
  const Move &Taken = System.takenIn(System.edges(), Unreached);
  return &record(From, &Taken,
                 System.projectOnto(1, {From->States, System.relation(Taken)}, Unreached));
}

bool Explorer::takeShortcut(const Reached &From, const Move &Shortcut) {
  Term Image[] = {From.States, System.relation(Shortcut)};

  SmallVector<const Reached *> Parts;
  while (Parts.size() < MaximumImageCubes &&
         Unreached.allows({Image[0], Image[1], repeats(Shortcut)}))
    Parts.push_back(&record(&From, &Shortcut, System.projectOnto(1, Image, Unreached)));
  for (const Reached *Part : Parts)
    Queue.emplace(Round + (Parts.size() == MaximumImageCubes ? FragmentDelay : 1), Part);
  return !Parts.empty();
}

bool Explorer::closeCycle(const Reached &End, const Cycle &Moves) {
  std::vector<const Move *> &Known = Closed[Moves];
  if (count_if(Known, [&](const Move *Shortcut) { return takeShortcut(End, *Shortcut); }) != 0)
    return true;
  if (Known.size() >= MaximumShortcutsPerCycle)
    return false;
  bool HasRepeated = false;
  for (Move &Found :
       accelerate(System, Moves, End.States, Unreached, Known.empty() ? nullptr : Known.back()))
    if (Unreached.allows({End.States, Found.Guard, repeats(Found)})) {
      Known.push_back(&System.addShortcut(std::move(Found)));
      HasRepeated |= takeShortcut(End, *Known.back());
    }
  return HasRepeated;
}

/// Tries the cycles that the path to \p End ends with, shortest first, until one repeats.
void Explorer::closeCycles(const Reached &End) {
  Cycle Moves;
  size_t Visits = 0;
  for (const Reached *At = &End;
       At->Before && Moves.size() < MaximumCycleMoves && Visits < MaximumCycleVisits;
       At = At->Before) {
    Moves.insert(Moves.begin(), At->Taken);
    if (At->Taken->Source != End.Taken->Target)
      continue;
    ++Visits;
    if (closeCycle(End, Moves))
      return;
  }
}

std::optional<Verdict> Explorer::conclude() {
  if (Shortest && (Shortest->length() <= QuickTraceSteps ||
                   CubesSinceTrace > CubesForShorterTrace || !canGoOn()))
    return Unsafe{*Shortest};
  if (!Queue.empty() || Work.isStopped())
    return std::nullopt;
  if (CanFail)
    return Unknown{TraceTooLong.str()};
  Term Union = mkFalse();
  for (const Reached &Each : Cubes)
    Union = mkOr(Union, Each.States);
  return Safe{Certificate{System.original(Union)}};
}

std::optional<Verdict> Explorer::advance() {
  PhaseTimer Timer("tpa.explore");
  Work.setLimit(Limit.slice(SecondsPerCube));
  const Reached *From = nullptr;
  std::tie(Round, From) = *Queue.begin();
  Queue.erase(Queue.begin());
  if (const Reached *Next = findNext(From)) {
    // What a shortcut reaches goes first, since it is likely to cover the successors of the rest.
    closeCycles(*Next);
    Queue.insert({{Round + 1, Next}, {Round + 1, From}});
  }
  return conclude();
}

} // namespace vouch::tpa
