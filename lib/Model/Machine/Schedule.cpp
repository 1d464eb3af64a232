#include "Schedule.h"
#include "vouch/Term/Build.h"
#include <queue>

namespace vouch::machine {
namespace {

/// A branch pays if its two sides together cost this much.
constexpr uint64_t MinBranchCost = 8;
/// Bounds the recursion that emits regions.
constexpr uint32_t MaxDepth = 4096;

using NodeId = uint32_t;
using RegionId = uint32_t;
constexpr uint32_t None = ~uint32_t(0);
constexpr RegionId Root = 0;

/// An `Ite` or an `And`, seen as `Condition ? Arms[1] : Arms[0]`.
struct Choice {
  Term Condition;
  std::array<Term, 2> Arms;
};

std::optional<Choice> choiceOf(Term T) {
  if (T.op() != Op::Ite && T.op() != Op::And)
    return std::nullopt;
  Choice Made = {T[0], {T.operands().back(), T[1]}};
  if (T.op() == Op::And) {
    // A path condition grows at its end, so the longer or older part was tested first.
    auto Rank = [](Term Part) { return std::pair(Part.op() != Op::And, withoutNot(Part).id()); };
    unsigned First = Rank(T[1]) < Rank(T[0]);
    Made = {T[First], {mkFalse(), T[1 - First]}};
  }
  if (Made.Condition.op() == Op::Not)
    Made = {Made.Condition[0], {Made.Arms[1], Made.Arms[0]}};
  return Made;
}

class Scheduler {
public:
  Scheduler(OperandLister OperandsOf, llvm::function_ref<unsigned(Term)> CostOf)
      : OperandsOf(OperandsOf), CostOf(CostOf), Regions(1) {}

  Schedule run(llvm::ArrayRef<Demand> Demands) && {
    for (const Demand &Each : Demands)
      collect(withoutNot(Each.Value));
    for (const Demand &Each : Demands) {
      RegionId In = Root;
      if (Term Condition = withoutNot(Each.When); !Condition.isConstant())
        In = sidesOf(Root, Ids.at(Condition)) + (Condition == Each.When);
      use(Each.Value, In);
    }
    place();
    mergeCheapRegions();
    makeTasks();
    emit(Root);
    assert(llvm::all_of(Nodes, [](const Node &N) { return N.TasksLeft == 0; }));
    return std::move(Result);
  }

private:
  struct Node {
    Term Value;
    llvm::SmallVector<Term, 4> Operands;
    RegionId In = None;
    /// Of a choice that branches: the region where its condition is false. The next is the other.
    RegionId Sides = None;
    uint32_t Uses = 0;
    uint8_t TasksLeft = 0;
    llvm::SmallVector<uint32_t, 2> WaitingTasks;
    llvm::SmallVector<RegionId, 0> WaitingRegions;
  };

  struct Region {
    RegionId Parent = Root;
    /// A farther ancestor, such that any ancestor is a logarithmic number of links away.
    RegionId Skip = Root;
    uint32_t Depth = 0;
    NodeId Condition = None;
    uint64_t Cost = 0;
    /// This region, or the ancestor that it was merged into.
    RegionId Kept = Root;
    /// Its parent has it in `ReadyChildren`, or is emitting it.
    bool IsQueued = false;
    std::vector<uint32_t> ReadyTasks;
    /// The oldest condition first, which tends to be the order of the source.
    std::priority_queue<std::pair<int64_t, RegionId>> ReadyChildren;
  };

  struct Task {
    Action Work;
    NodeId For;
    RegionId In;
    uint32_t Missing = 0;
  };

  static bool holdsIn(RegionId Side) { return Side % 2 == 0; }
  static RegionId firstSide(RegionId Side) { return Side - holdsIn(Side); }

  /// Lists the nodes under \p Top, operands first.
  void collect(Term Top) {
    std::vector<std::pair<Node, unsigned>> Stack;
    auto Visit = [&](Term T) {
      if (!T.isConstant() && !Ids.contains(T))
        Stack.push_back({{T, OperandsOf(T)}, 0});
    };
    for (Visit(Top); !Stack.empty();) {
      auto &[Open, Next] = Stack.back();
      if (Next < Open.Operands.size()) {
        Visit(withoutNot(Open.Operands[Next++]));
        continue;
      }
      Ids[Open.Value] = Nodes.size();
      Nodes.push_back(std::move(Open));
      Stack.pop_back();
    }
  }

  Node *nodeOf(Term T) {
    auto Found = Ids.find(withoutNot(T));
    return Found == Ids.end() ? nullptr : &Nodes[Found->second];
  }

  RegionId sidesOf(RegionId Parent, NodeId Condition) {
    auto [Known, IsNew] = SideIds.try_emplace({Parent, Condition}, Regions.size());
    if (IsNew) {
      const Region &Above = Regions[Parent], &Far = Regions[Above.Skip];
      bool Doubles = Above.Depth - Far.Depth == Far.Depth - Regions[Far.Skip].Depth;
      Region Side = {Parent, Doubles ? Far.Skip : Parent, Above.Depth + 1, Condition};
      Regions.insert(Regions.end(), 2, Side);
    }
    return Known->second;
  }

  RegionId commonAncestor(RegionId A, RegionId B) const {
    if (Regions[A].Depth < Regions[B].Depth)
      std::swap(A, B);
    while (Regions[A].Depth > Regions[B].Depth)
      A = Regions[Regions[A].Skip].Depth >= Regions[B].Depth ? Regions[A].Skip : Regions[A].Parent;
    while (A != B) {
      auto Link = Regions[A].Skip != Regions[B].Skip ? &Region::Skip : &Region::Parent;
      A = Regions[A].*Link;
      B = Regions[B].*Link;
    }
    return A;
  }

  void use(Term T, RegionId In) {
    if (Node *Used = nodeOf(T)) {
      Used->In = Used->In == None ? In : commonAncestor(Used->In, In);
      ++Used->Uses;
    }
  }

  void place() {
    for (Node &N : llvm::reverse(Nodes)) {
      Regions[N.In].Cost += CostOf(N.Value);
      std::optional<Choice> Made = choiceOf(N.Value);
      if (!Made || Made->Condition.isConstant() || Regions[N.In].Depth == MaxDepth) {
        for (Term Operand : N.Operands)
          use(Operand, N.In);
        continue;
      }
      N.Sides = sidesOf(N.In, Ids.at(Made->Condition));
      use(Made->Condition, N.In);
      for (unsigned Side : {0, 1})
        use(Made->Arms[Side], N.Sides + Side);
    }
  }

  /// A region costs no more than its parent, so all that lies in a merged one is merged too.
  void mergeCheapRegions() {
    for (RegionId Id = Regions.size() - 1; Id != Root; --Id)
      Regions[Regions[Id].Parent].Cost += Regions[Id].Cost;
    for (RegionId Id = Root + 1; Id < Regions.size(); ++Id) {
      Region &Side = Regions[Id];
      bool Pays = Regions[firstSide(Id)].Cost + Regions[firstSide(Id) + 1].Cost >= MinBranchCost;
      Side.Kept = Pays ? Id : Regions[Side.Parent].Kept;
      if (Pays)
        Nodes[Side.Condition].WaitingRegions.push_back(Id);
    }
  }

  void addTask(NodeId For, RegionId In, Action Work, llvm::ArrayRef<Term> Reads) {
    Task New = {Work, For, In};
    for (Term Operand : Reads)
      if (Node *Needed = nodeOf(Operand)) {
        Needed->WaitingTasks.push_back(Tasks.size());
        ++New.Missing;
      }
    ++Nodes[For].TasksLeft;
    Tasks.push_back(New);
  }

  void makeTasks() {
    for (NodeId Id = Nodes.size(); Id-- > 0;) {
      const Node &N = Nodes[Id];
      if (N.Sides == None || Regions[N.Sides].Kept != N.Sides) {
        addTask(Id, Regions[N.In].Kept, {.Kind = Action::Type::Compute, .Node = N.Value},
                N.Operands);
        continue;
      }
      Choice Made = *choiceOf(N.Value);
      for (auto [Side, Arm] : llvm::enumerate(Made.Arms)) {
        addTask(Id, N.Sides + Side, {.Kind = Action::Type::Copy, .Node = N.Value, .Source = Arm},
                Arm);
        if (const Node *Source = nodeOf(Arm); Source && Source->Uses == 1 && Source->Value == Arm)
          Result.Destinations[Arm] = Result.Destinations.lookup_or(N.Value, N.Value);
      }
    }
    for (uint32_t Id = Tasks.size(); Id-- > 0;)
      if (Tasks[Id].Missing == 0)
        makeReady(Id);
  }

  void makeReady(uint32_t Id) {
    Regions[Tasks[Id].In].ReadyTasks.push_back(Id);
    queue(Tasks[Id].In);
  }

  /// Tells the ancestors of a region that it has work, as far as their conditions are computed.
  void queue(RegionId Id) {
    for (; Id != Root; Id = Regions[Id].Parent) {
      Region &Side = Regions[Id];
      const Node &Condition = Nodes[Side.Condition];
      if (Side.IsQueued || Condition.TasksLeft > 0)
        return;
      Side.IsQueued = true;
      Regions[Side.Parent].ReadyChildren.emplace(-int64_t(Condition.Value.id()), Id);
    }
  }

  void finish(const Task &Done) {
    Result.Actions.push_back(Done.Work);
    Node &N = Nodes[Done.For];
    if (--N.TasksLeft > 0)
      return;
    for (uint32_t Id : N.WaitingTasks)
      if (--Tasks[Id].Missing == 0)
        makeReady(Id);
    for (RegionId Id : N.WaitingRegions)
      if (!Regions[Id].ReadyTasks.empty() || !Regions[Id].ReadyChildren.empty())
        queue(Id);
  }

  /// Emits all that is ready in a region. It is entered again if more becomes ready later.
  void emit(RegionId Id) {
    for (Region &Here = Regions[Id];;) {
      for (size_t Next = 0; Next < Here.ReadyTasks.size(); ++Next)
        finish(Tasks[Here.ReadyTasks[Next]]);
      Here.ReadyTasks.clear();
      if (Here.ReadyChildren.empty())
        return;
      RegionId Child = Here.ReadyChildren.top().second;
      Here.ReadyChildren.pop();
      Result.Actions.push_back(
          {Action::Type::Enter, holdsIn(Child), Nodes[Regions[Child].Condition].Value});
      emit(Child);
      Regions[Child].IsQueued = false;
      Result.Actions.push_back({Action::Type::Leave});
    }
  }

  OperandLister OperandsOf;
  llvm::function_ref<unsigned(Term)> CostOf;
  std::vector<Node> Nodes;
  llvm::DenseMap<Term, NodeId> Ids;
  std::vector<Region> Regions;
  llvm::DenseMap<std::pair<RegionId, NodeId>, RegionId> SideIds;
  std::vector<Task> Tasks;
  Schedule Result;
};

} // namespace

Schedule schedule(llvm::ArrayRef<Demand> Demands, OperandLister OperandsOf,
                  llvm::function_ref<unsigned(Term)> CostOf) {
  return Scheduler(OperandsOf, CostOf).run(Demands);
}

} // namespace vouch::machine
