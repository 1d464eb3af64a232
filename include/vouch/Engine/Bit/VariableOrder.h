#pragma once
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace vouch::bit {

/// VSIDS for queries too short to pay for a heap. Bumped variables stay in one lasting heap, and
/// the bit length of a variable's place there names the stack in which it waits to be decided.
/// A long query switches to an exact heap.
class VariableOrder {
public:
  static constexpr uint32_t None = ~0U;

  void addVariable();
  void bump(uint32_t Variable);
  void decay() { Increment /= Decay; }

  void push(uint32_t Variable) {
    if (IsWaiting[Variable] != 0)
      return;
    IsWaiting[Variable] = 1;
    if (IsExact)
      return Exact.insert(Variable, Activities);
    unsigned Bucket = std::bit_width(Ranking.Places[Variable]);
    Buckets[Bucket].push_back(Variable);
    FirstBucket = std::min(FirstBucket, Bucket);
  }

  /// `None` if no variable waits.
  uint32_t pop() {
    uint32_t Variable = None;
    if (IsExact) {
      Variable = Exact.pop(Activities);
    } else {
      while (FirstBucket < Buckets.size() && Buckets[FirstBucket].empty())
        ++FirstBucket;
      if (FirstBucket < Buckets.size()) {
        Variable = Buckets[FirstBucket].back();
        Buckets[FirstBucket].pop_back();
      }
    }
    if (Variable != None)
      IsWaiting[Variable] = 0;
    return Variable;
  }

  /// Lasts until `clear`.
  void makeExact();
  /// Leaves no variable waiting.
  void clear();

private:
  static constexpr double Decay = 0.95;

  struct Heap {
    void insert(uint32_t Variable, const std::vector<double> &Keys);
    void raise(uint32_t Variable, const std::vector<double> &Keys);
    uint32_t pop(const std::vector<double> &Keys);

    std::vector<uint32_t> Items;
    /// `None` for a variable that is not in the heap.
    std::vector<uint32_t> Places;
  };

  std::vector<double> Activities;
  double Increment = 1;
  Heap Ranking, Exact;
  std::array<std::vector<uint32_t>, 33> Buckets;
  unsigned FirstBucket = 0;
  std::vector<uint8_t> IsWaiting;
  bool IsExact = false;
};

} // namespace vouch::bit
