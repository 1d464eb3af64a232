#pragma once
#include "vouch/Model/Playback.h"

namespace vouch::replay {

/// For each site, the values of its `Input`, `Read` or `Allocate` events in order. A long trace is
/// followed only as far as replay has asked, so few values wait at any time.
class Choices {
public:
  Choices(const Cfa &Automaton, const Trace &Steps, size_t SiteCount);
  Choices(const Choices &) = delete;

  /// Call this first. It follows a short trace to its end.
  llvm::Error start();
  std::optional<llvm::APInt> take(uint32_t Site);
  /// The value of \p Site, if a long trace gives it the same one throughout.
  const std::optional<llvm::APInt> &steadyValue(uint32_t Site) const { return Queues[Site].Steady; }
  /// The thread that has the next turn.
  std::optional<uint32_t> takeThread() {
    return Turns.empty() ? std::nullopt : std::optional(Turns.consume_front());
  }

private:
  struct Queue {
    std::vector<llvm::APInt> Values;
    size_t Taken = 0;
    bool HasEvents = false;
    std::optional<llvm::APInt> Steady;
  };

  void findSteadySites();

  const Cfa &Automaton;
  const Trace &Steps;
  llvm::ArrayRef<uint32_t> Turns = Steps.Schedule;
  std::vector<Queue> Queues;
  std::optional<Playback> Stream;
};

} // namespace vouch::replay
