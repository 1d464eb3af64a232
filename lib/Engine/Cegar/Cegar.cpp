// The loop: explore until a step may fail, try to follow the path, and refine if that fails.
#include "vouch/Engine/Cegar/Cegar.h"
#include "Refiner.h"
#include "vouch/Engine/Registry.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch::cegar {
namespace {

/// About two gigabytes of small states.
constexpr size_t MaxNodes = 1 << 24;
/// The clock is read after this many expansions. The solver reads it too.
constexpr unsigned ExpansionsPerPoll = 64;
/// After this many paths in a row that an older precision is to blame for, all its nodes go.
constexpr unsigned MaxStalePaths = 3;

class Loop {
public:
  Loop(Problem &Task, const Options &Given, const Budget &Limit)
      : View(*Task.view()), Chosen(Given), Code(View.flat()),
        Answers(Task.solverKind(), shapeOf(View.flat()).HasNumbers, Limit),
        Space({Code, Chosen, Answers}), Explored(Code, Space, Chosen.Search),
        LastGrowth(Chosen.Domains.size()) {}

  Verdict run() {
    while (true) {
      Failing = explore();
      if (Answers.failure())
        return Unknown{*Answers.failure()};
      if (!Failing)
        return Safe{certificate()};
      std::vector<NodeNumber> Path = Explored.pathTo(*Failing);
      Counterexample Suspect(Code, Space, Explored, Path);
      if (std::optional<Trace> Found = Suspect.concretise(Answers))
        return Unsafe{View.liftFlat(*Found)};
      PhaseTimer Timer("cegar.refine");
      std::vector<Lesson> Lessons = explain(Chosen.Refinement, Suspect.encode(), Answers);
      if (Answers.failure())
        return Unknown{*Answers.failure()};
      if (!refine(Path, Lessons))
        return Unknown{"refinement makes no progress: the domain cannot rule out a spurious path"};
      ++counter("cegar.refinements");
    }
  }

  void print(llvm::raw_ostream &Out) const { printDot(Out, Explored, Space, Code, Failing); }

private:
  /// The node from which a step may fail, if there is one.
  std::optional<NodeNumber> explore() {
    PhaseTimer Timer("cegar.explore");
    for (unsigned Count = 0; !Answers.failure(); ++Count) {
      std::optional<NodeNumber> Next = Explored.takeOpen();
      if (!Next || !Explored.expand(*Next, Epoch))
        return Next;
      // What the domain has given up would only swell the graph.
      if (llvm::any_of(Space.domains(), [](const auto &Each) { return Each->hasYielded(); }))
        restart();
      if (Explored.nodes().size() > MaxNodes)
        Answers.giveUp("the abstraction has too many states");
      if (Count % ExpansionsPerPoll == 0 && Answers.Limit.isSpent())
        Answers.giveUp("timeout");
    }
    return std::nullopt;
  }

  void restart() {
    Space.noteChange();
    Explored.prune([](NodeNumber) { return true; });
  }

  /// The first domain that can act on the lessons does. Each call that returns true extends a
  /// precision, or leaves fewer nodes from an older one, so no path comes back for ever.
  bool refine(llvm::ArrayRef<NodeNumber> Path, llvm::ArrayRef<Lesson> Lessons) {
    for (auto [Each, Grown] : llvm::zip_equal(Space.domains(), LastGrowth)) {
      bool Grew = false;
      for (auto [Position, Fact] : Lessons)
        Grew |= Each->learn(Explored.nodes()[Path[Position]].State.At, Fact);
      if (Grew) {
        Grown = ++Epoch;
        StalePaths = 0;
        Space.noteChange();
        Explored.prune([&](NodeNumber Node) { return Node == Path[Lessons.front().Position]; });
        return true;
      }
      if (pruneOlderThan(Grown, Path))
        return true;
    }
    if (llvm::none_of(Space.domains(), [](const auto &Each) { return Each->sharpen(); }))
      return false;
    restart();
    return true;
  }

  bool pruneOlderThan(uint32_t Grown, llvm::ArrayRef<NodeNumber> Path) {
    auto IsStale = [&](NodeNumber Node) { return Explored.nodes()[Node].Epoch < Grown; };
    const NodeNumber *First = llvm::find_if(Path.drop_front(), IsStale);
    if (First == Path.end())
      return false;
    if (++StalePaths < MaxStalePaths)
      Explored.prune([&](NodeNumber Node) { return Node == *First; });
    else
      Explored.prune(IsStale);
    return true;
  }

  Certificate certificate() const {
    PhaseTimer Timer("cegar.invariant");
    std::vector<Term> Invariants = invariantsOf(Explored, Space, Code.size()), Parts;
    const TransitionSystem &System = View.system();
    for (LocationId At : System.Locations)
      Parts.push_back(mkImplies(System.isAt(At), Invariants[At]));
    counter("cegar.proof.states") = Explored.nodes().size();
    return {mkAnd(Parts)};
  }

  const SystemView &View;
  Configuration Chosen;
  Program Code;
  Solvers Answers;
  Abstraction Space;
  Graph Explored;
  uint32_t Epoch = 0;
  /// For each domain, the epoch that began when its precision last grew.
  std::vector<uint32_t> LastGrowth;
  unsigned StalePaths = 0;
  std::optional<NodeNumber> Failing;
};

/// Why the problem is beyond the engine, if it is.
std::optional<std::string> findObstacle(Problem &Task) {
  if (!Task.view())
    return "CEGAR cannot follow recursion or inline this many calls";
  if (!Task.view()->system().Recurrences.empty())
    return "CEGAR does not decide liveness";
  return std::nullopt;
}

} // namespace

Verdict run(Problem &Task, const Budget &Limit) {
  if (std::optional<std::string> Obstacle = findObstacle(Task))
    return Unknown{*Obstacle};
  return Loop(Task, Task.cegarOptions(), Limit).run();
}

llvm::Error printGraph(llvm::raw_ostream &Out, Problem &Task, const Options &Given,
                       const Budget &Limit) {
  if (std::optional<std::string> Obstacle = findObstacle(Task))
    return inconclusive(*Obstacle);
  Loop Search(Task, Given, Limit);
  Search.run();
  Search.print(Out);
  return llvm::Error::success();
}

} // namespace vouch::cegar
