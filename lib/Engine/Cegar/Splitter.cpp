#include "Splitter.h"

namespace vouch::cegar {

using Status = PartialEvaluator::Status;

/// Past these, the solver is the quicker way to a state's successors.
static constexpr size_t MaxCases = 1 << 13;
static constexpr uint64_t BaseWork = 1 << 22, WorkPerNode = 64;
/// Evaluation recurses, and must fit an ordinary stack.
static constexpr uint32_t MaxDepth = 12'000;

const Splitter::Plan &Splitter::planFor(LocationId At, llvm::ArrayRef<Term> Watched) {
  std::optional<Plan> &Known = Plans[At];
  if (Known && Watched.equals(Known->Watched))
    return *Known;
  Plan &New = Known.emplace(Plan{.Watched = Watched});
  auto Compile = [&](Term T) {
    NodeId Id = Evaluator.compile(T);
    New.IsTooDeep |= Evaluator.depth(Id) > MaxDepth;
    return Id;
  };
  for (Term Variable : Watched)
    New.WatchedBefore.push_back(Compile(Variable));
  for (const Way &Along : Code.ways(At)) {
    WayPlan &Part = New.Ways.emplace_back(WayPlan{Compile(Along.Condition)});
    for (Term Variable : Visible.at(Along.Target)) {
      Part.Variables.push_back(Compile(Variable));
      Part.Values.push_back(Compile(Along.valueAfter(Variable)));
    }
    for (Term Variable : Watched)
      Part.WatchedValues.push_back(Compile(Along.valueAfter(Variable)));
  }
  return New;
}

bool Splitter::split(const Request &Given, std::vector<Case> &Cases) {
  Asked = &Given;
  Found = &Cases;
  Current =
      &planFor(Given.At, Given.Watched ? llvm::ArrayRef(*Given.Watched) : llvm::ArrayRef<Term>());
  if (Current->IsTooDeep)
    return false;
  WorkLimit = Evaluator.work() + BaseWork + WorkPerNode * Evaluator.size();
  Evaluator.reset();
  for (auto [Variable, Value] : llvm::zip_equal(Given.Variables, Given.Values))
    Evaluator.assign(Variable, Value);
  for (uint32_t WayNumber = 0; WayNumber < Current->Ways.size(); ++WayNumber)
    if (!explore(WayNumber))
      return false;
  return true;
}

bool Splitter::explore(uint32_t WayNumber) {
  if (Evaluator.work() > WorkLimit || Found->size() > MaxCases)
    return false;
  auto BranchOn = [&](const PartialEvaluator::Result &Unknown) {
    return Evaluator.branch(Unknown.Value, [&] { return explore(WayNumber); });
  };
  const WayPlan &Along = Current->Ways[WayNumber];
  const auto &Taken = Evaluator.evaluate(Along.Condition);
  if (Taken.Is == Status::Blocked)
    return BranchOn(Taken);
  if (!Taken.Value)
    return true;

  KnownVariables.clear();
  KnownValues.clear();
  for (auto [Variable, Value] : llvm::zip_equal(Along.Variables, Along.Values)) {
    const auto &After = Evaluator.evaluate(Value);
    if (After.Is == Status::Known) {
      KnownVariables.push_back(Variable);
      KnownValues.push_back(After.Value);
    } else if (After.Is == Status::Blocked || Evaluator.isEnumerable(After)) {
      return BranchOn(After);
    }
  }
  for (NodeId Value : Along.WatchedValues)
    if (const auto &After = Evaluator.evaluate(Value); After.Is == Status::Blocked)
      return BranchOn(After);
  return finishCase(WayNumber);
}

bool Splitter::finishCase(uint32_t WayNumber) {
  const WayPlan &Along = Current->Ways[WayNumber];
  if (Asked->IsExact && (Evaluator.hasGuessed() || KnownVariables.size() < Along.Variables.size()))
    return false;
  Case &New = Found->emplace_back(Case{WayNumber, Asked->NameState(KnownVariables, KnownValues)});
  if (Asked->Watched)
    New.Condition = Evaluator.residuals(Along.WatchedValues, Current->WatchedBefore, New.Values);
  return true;
}

} // namespace vouch::cegar
