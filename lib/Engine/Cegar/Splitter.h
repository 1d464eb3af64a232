#pragma once
#include "PartialEvaluator.h"
#include "Precision.h"

namespace vouch::cegar {

/// Divides the steps from a partly known state into cases, in each of which the way taken is known
/// and the visible variables are as known as they can be.
class Splitter {
public:
  using NodeId = PartialEvaluator::NodeId;
  /// Gets the variables that have values after a case, and gives the number of that state.
  using Namer = llvm::function_ref<StateId(llvm::ArrayRef<NodeId>, llvm::ArrayRef<Word>)>;

  Splitter(const Program &Code, const Precision &Visible)
      : Code(Code), Visible(Visible), Plans(Code.size()) {}

  NodeId numberOf(Term Variable) { return Evaluator.compile(Variable); }
  uint64_t work() const { return Evaluator.work(); }
  /// To be called when the visible variables change.
  void forgetPlans() { std::ranges::fill(Plans, std::nullopt); }

  struct Request {
    LocationId At;
    llvm::ArrayRef<NodeId> Variables;
    llvm::ArrayRef<Word> Values;
    /// As for `Domain::split`.
    const std::vector<Term> *Watched;
    /// Give up rather than guess a test or lose a visible variable's value.
    bool IsExact;
    Namer NameState;
  };
  /// Returns false if it gives up, as it does when the cases are too many.
  bool split(const Request &Asked, std::vector<Case> &Cases);

private:
  struct WayPlan {
    NodeId Condition;
    /// The variables visible at the target, their values after the step, and the watched ones'.
    std::vector<NodeId> Variables, Values, WatchedValues;
  };
  struct Plan {
    std::vector<WayPlan> Ways;
    std::vector<Term> Watched;
    std::vector<NodeId> WatchedBefore;
    bool IsTooDeep = false;
  };

  const Plan &planFor(LocationId At, llvm::ArrayRef<Term> Watched);
  bool explore(uint32_t WayNumber);
  bool finishCase(uint32_t WayNumber);

  const Program &Code;
  const Precision &Visible;
  PartialEvaluator Evaluator;
  std::vector<std::optional<Plan>> Plans;

  // Of the running call.
  const Request *Asked = nullptr;
  const Plan *Current = nullptr;
  std::vector<Case> *Found = nullptr;
  uint64_t WorkLimit = 0;
  std::vector<NodeId> KnownVariables;
  std::vector<Word> KnownValues;
};

} // namespace vouch::cegar
