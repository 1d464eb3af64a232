#pragma once
#include "Domains.h"
#include "vouch/Model/Verdict.h"

namespace vouch::sim {

/// The memory that one state, or all that a search keeps, may take.
inline constexpr size_t MaxBytes = size_t(768) << 20;

/// Follows every execution, breadth first, for as long as that can be done exactly.
///
/// States are kept only before steps that read inputs, and are compared in full. A *leg* runs from
/// one to the next, under one choice of values. A program without inputs is a single leg.
class Explorer final : public Environment {
public:
  Explorer(Machine &Runner, const Budget &Limit);

  /// Goes on for about this much work. `Unknown` means that this search can never succeed.
  std::optional<Verdict> advance(uint64_t Work);
  bool hasReadInputs() const { return HasReadInputs; }

  void draw(uint32_t Input, Word *Value) override;
  SharedArray drawArray(uint32_t Input) override;
  void noteRead(const Fill &, Key) override { Obstacle = "it reads arbitrary memory"; }

private:
  /// A digit of the odometer that counts through a state's legs.
  struct Choice {
    uint16_t Taken, Count;
  };
  struct Node {
    Snapshot State;
    uint32_t Parent = 0;
    /// The leg from the parent.
    uint64_t Work = 0;
    llvm::SmallVector<Choice, 2> Choices;
  };
  /// A leg under way, with Brent's method of noticing that it goes round in a circle.
  struct Leg {
    uint64_t Work = 0, Strides = 0;
    std::optional<Snapshot> Landmark, Suspended;
  };

  std::optional<Outcome> runLeg(int64_t &Allowance);
  bool isCircling();
  void keepState();
  bool nextLeg();
  Trace traceToFailure();

  Machine &Runner;
  Domains Values;
  bool MustExhaust;
  std::deque<Node> Nodes;
  /// Open addressing over the nodes: the upper half of a hash, above a node's number plus one.
  std::vector<uint64_t> Table;
  size_t Bytes = 0;
  uint32_t Expanding = 0;
  uint64_t LegsFromState = 0;
  llvm::SmallVector<Choice, 2> Choices;
  size_t ChoicesUsed = 0;
  Leg Current;
  bool HasReadInputs = false;
  /// Why not every execution can be followed.
  const char *Obstacle = nullptr;
};

} // namespace vouch::sim
