#include "vouch/Engine/Bit/Sweep.h"
#include "ConeSolver.h"
#include "RandomRun.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {
namespace {

/// Simulation before the first query visits about this many gates, within these many steps.
constexpr uint64_t SimulatedGates = 4'000'000, FewestSteps = 16, MostSteps = 256;
/// A pair that takes the solver longer than this is not merged.
constexpr unsigned RestartsForGates = 0, RestartsForInduction = 6;
/// A state that splits classes is simulated on until so many steps in a row split none.
constexpr unsigned IdleStepsAfterSplit = 2;

/// A partition of signals up to negation. The earliest member represents its class.
class Classes {
public:
  /// The candidates start in the class of the constant, with the signs of lane 0.
  Classes(const std::vector<bool> &IsCandidate, const Simulation &Values) {
    for (uint32_t Node = 0; Node < IsCandidate.size(); ++Node) {
      bool IsMember = Node != 0 && IsCandidate[Node];
      Representatives.push_back(IsMember ? Literal::constant((Values[{Node, false}] & 1) != 0)
                                         : Literal(Node, false));
      if (IsMember)
        Members.push_back(Node);
    }
  }

  bool isMerged(uint32_t Node) const { return Representatives[Node].node() != Node; }
  void isolate(uint32_t Node) { Representatives[Node] = {Node, false}; }

  /// Splits the members from \p First on by their values. Returns whether any left its class.
  bool split(const Simulation &Values, uint32_t First = 0) {
    llvm::SmallDenseMap<std::pair<uint32_t, uint64_t>, Literal, 16> Leaders;
    auto Unsettled = std::ranges::lower_bound(Members, First);
    auto HasLeft = [&](uint32_t Node) {
      Literal Old = Representatives[Node], Self(Node, false);
      if (uint64_t Difference = Values[Self] ^ Values[Old]) {
        auto [Entry, IsNew] = Leaders.try_emplace({Old.node(), Difference}, Self ^ Old.isNegated());
        Representatives[Node] = Entry->second ^ Old.isNegated();
      }
      return !isMerged(Node);
    };
    Members.erase(std::remove_if(Unsettled, Members.end(), HasLeft), Members.end());
    return !Leaders.empty();
  }

  std::vector<Literal> Representatives;

private:
  /// Ascending, without the representatives.
  std::vector<uint32_t> Members;
};

class ClassSweeper final : public Sweeper {
public:
  ClassSweeper(std::shared_ptr<const Machine> Source, Merging Kind)
      : Source(std::move(Source)), Circuit(*this->Source), Kind(Kind), Lanes(Circuit, 1) {}

  bool run(const Budget &Limit) override;
  std::shared_ptr<const Machine> merged() const override;

private:
  /// One sweep over a copy of the machine's logic, in which proved members are merged at once.
  struct Pass {
    explicit Pass(const Aig &Source) : Copy(Source, Graph), Sat(Graph) {}
    Aig Graph;
    AigCopier Copy;
    ConeSolver Sat;
    /// The leaves of this step, and in an induction step those of the step before.
    Word Leaves, EarlierLeaves;
    uint32_t Next = 1;
    bool HasSplit = false;
  };
  enum class Stage : uint8_t { Combinational, Base, Step, Done };

  std::vector<bool> chooseCandidates() const;
  void propose();
  void beginPass();
  void assumeClasses();
  void prove(uint32_t Node);
  void loadLeaves(WordRef Images, bool MayPerturb);
  void splitByModel(uint32_t Node);
  void randomiseLatches();
  uint32_t candidateCount() const {
    return Kind == Merging::Latches ? Circuit.Latches.size() + 1 : Circuit.Graph.size();
  }

  std::shared_ptr<const Machine> Source;
  const Machine &Circuit;
  Merging Kind;
  RandomRun Lanes;
  RandomBits Random{2};
  std::optional<Classes> Candidates;
  std::optional<Pass> Current;
  Stage Now = Kind == Merging::Gates ? Stage::Combinational : Stage::Base;
};

void ClassSweeper::randomiseLatches() {
  for (const Latch &Each : Circuit.Latches)
    Lanes.Values.set(Each.Current, Random());
}

/// What reads an input of the initial constraint is left out, since no invariant may mention it.
std::vector<bool> ClassSweeper::chooseCandidates() const {
  const Aig &Graph = Circuit.Graph;
  std::vector<bool> IsInitial(Graph.size()), IsCandidate(Graph.size());
  Graph.walk(
      Circuit.InitialConstraint.node(), [&](uint32_t Node) -> bool { return IsInitial[Node]; },
      [&](uint32_t Node) { IsInitial[Node] = true; });
  for (uint32_t Node = 1; Node < candidateCount(); ++Node)
    IsCandidate[Node] = Graph.isAnd(Node) ? IsCandidate[Graph.left(Node).node()] &&
                                                IsCandidate[Graph.right(Node).node()]
                                          : Circuit.isLatch(Node) || !IsInitial[Node];
  return IsCandidate;
}

void ClassSweeper::propose() {
  uint64_t Steps = std::clamp(SimulatedGates / Circuit.Graph.size(), FewestSteps, MostSteps);
  for (uint64_t Step = 0; Step < Steps; ++Step) {
    if (Kind == Merging::Gates && Step % 4 == 3)
      randomiseLatches();
    Lanes.evaluate();
    if (!Candidates)
      Candidates.emplace(chooseCandidates(), Lanes.Values);
    Candidates->split(Lanes.Values);
    Lanes.advance();
  }
}

/// Builds the step before with each member read from its representative, and requires that the
/// members' own logic agrees. Most of those requirements vanish in the structural hash.
void ClassSweeper::assumeClasses() {
  Pass &P = *Current;
  AigCopier Earlier(Circuit.Graph, P.Graph);
  for (uint32_t Node = 1; Node < Circuit.Graph.size(); ++Node) {
    Literal Self(Node, false);
    if (Candidates->isMerged(Node)) {
      Literal Image = Earlier(Candidates->Representatives[Node]);
      if (Circuit.Graph.isAnd(Node) && Earlier(Self) != Image)
        P.Sat.requireEqual(Earlier(Self), Image);
      Earlier.bind(Self, Image);
    }
    if (Literal Image = Earlier(Self); Node <= Circuit.leafCount())
      P.EarlierLeaves.push_back(Image);
  }
  for (Literal Constraint : Circuit.Constraints)
    P.Sat.require(Earlier(Constraint));
  for (const Latch &Each : Circuit.Latches)
    P.Leaves.push_back(Earlier(Each.Next));
}

void ClassSweeper::beginPass() {
  ++counter("sweep.passes");
  Pass &P = Current.emplace(Circuit.Graph);
  if (Now == Stage::Step)
    assumeClasses();
  else
    for (const Latch &Each : Circuit.Latches)
      P.Leaves.push_back(Now == Stage::Base && Each.Reset ? Literal::constant(*Each.Reset)
                                                          : P.Graph.addInput());
  llvm::append_range(P.Leaves, P.Graph.addInputs(Circuit.Inputs.size()));
  for (uint32_t Leaf = 1; Leaf <= Circuit.leafCount(); ++Leaf)
    P.Copy.bind({Leaf, false}, P.Leaves[Leaf - 1]);
}

/// Gives the machine's last leaves the model's values of \p Images, each an input or a constant.
/// Lane 0 is the model. The others differ in what it leaves open, or by a few flips.
void ClassSweeper::loadLeaves(WordRef Images, bool MayPerturb) {
  llvm::SmallDenseMap<uint32_t, uint64_t, 64> Shared;
  uint32_t Leaf = Circuit.leafCount() - Images.size();
  for (Literal Image : Images) {
    std::optional<bool> Value = Current->Sat.value(Image.positive());
    uint64_t Pattern = Value ? -uint64_t{*Value} : Random();
    if (Value && MayPerturb && !Image.isConstant())
      Pattern ^= uint64_t{2} << Random() % 63;
    if (!Value && !MayPerturb)
      Pattern = Shared.try_emplace(Image.node(), Pattern).first->second;
    Lanes.Values.set({++Leaf, Image.isNegated()}, Pattern);
  }
  Lanes.Values.run();
}

void ClassSweeper::splitByModel(uint32_t Node) {
  static uint64_t &Models = counter("sweep.models");
  ++Models;
  WordRef Leaves = Current->Leaves;
  if (Now == Stage::Step) {
    loadLeaves(Current->EarlierLeaves, /*MayPerturb=*/false);
    Lanes.advance();
    Leaves = Leaves.drop_front(Circuit.Latches.size());
  }
  loadLeaves(Leaves, /*MayPerturb=*/true);
  Candidates->split(Lanes.Values, Node);
  // The state satisfies every inductive set of the equalities, and so do the states after it.
  for (unsigned Idle = 0; Now == Stage::Step && Idle < IdleStepsAfterSplit;) {
    Lanes.advance();
    Lanes.evaluate();
    Idle = Candidates->split(Lanes.Values) ? 0 : Idle + 1;
  }
}

void ClassSweeper::prove(uint32_t Node) {
  Pass &P = *Current;
  Literal Self(Node, false), Image = P.Copy(Self);
  while (Candidates->isMerged(Node)) {
    Literal Representative = Candidates->Representatives[Node], Wanted = P.Copy(Representative);
    Satisfiability Differs =
        Image == Wanted
            ? Satisfiability::Unsat
            : P.Sat.separate(Image, Wanted,
                             Kind == Merging::Gates ? RestartsForGates : RestartsForInduction);
    if (Differs == Satisfiability::Unsat)
      return P.Copy.bind(Self, Wanted);
    P.HasSplit = true;
    if (Differs == Satisfiability::Sat)
      splitByModel(Node);
    else
      Candidates->isolate(Node);
    assert(Candidates->Representatives[Node] != Representative && "the model separates the two");
  }
}

bool ClassSweeper::run(const Budget &Limit) {
  PhaseTimer Timer(Kind == Merging::Gates     ? "sweep.gates"
                   : Kind == Merging::Latches ? "sweep.latches"
                                              : "sweep.signals");
  if (!Candidates)
    propose();
  while (Now != Stage::Done) {
    if (!Current)
      beginPass();
    for (uint32_t &Node = Current->Next; Node < candidateCount(); ++Node) {
      if (!Candidates->isMerged(Node))
        continue;
      if (Limit.isSpent())
        return false;
      prove(Node);
    }
    // A split weakens the hypothesis, so the step must be proved again.
    bool IsSettled = Now == Stage::Combinational || (Now == Stage::Step && !Current->HasSplit);
    Now = IsSettled ? Stage::Done : Stage::Step;
    Current.reset();
  }
  return true;
}

std::shared_ptr<const Machine> ClassSweeper::merged() const {
  if (Now != Stage::Done && (Kind != Merging::Gates || !Current))
    return Source;
  std::vector<Literal> Representatives = Candidates->Representatives;
  Merge Proved{Source};
  for (uint32_t Node = 1; Node < Representatives.size(); ++Node) {
    if (Current && Node >= Current->Next)
      Representatives[Node] = {Node, false};
    else if (Candidates->isMerged(Node))
      Proved.Equal.emplace_back(Literal(Node, false), Representatives[Node]);
  }
  if (Proved.Equal.empty())
    return Source;
  auto Result = std::make_shared<Machine>(reduce(Circuit, Representatives));
  if (Kind != Merging::Gates)
    Result->Merges.push_back(std::move(Proved));
  return Result;
}

} // namespace

std::unique_ptr<Sweeper> makeSweeper(std::shared_ptr<const Machine> Circuit, Merging Kind) {
  return std::make_unique<ClassSweeper>(std::move(Circuit), Kind);
}

} // namespace vouch::bit
