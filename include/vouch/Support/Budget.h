#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>

namespace vouch {

/// A steady clock that stands still while the portfolio has paused this process.
struct RunningClock : std::chrono::steady_clock {
  /// In a worker, the ticks that it has spent paused. The portfolio keeps them in shared memory.
  static inline const std::atomic<rep> *Paused = nullptr;

  static time_point now() {
    time_point Now = steady_clock::now();
    return Paused ? Now - duration(Paused->load()) : Now;
  }
};

/// The time by which a piece of work should give up. Workers are also killed from outside, so
/// polling is needed only where giving up leads to something else being tried.
class Budget {
public:
  using Clock = RunningClock;

  /// No limit.
  Budget() = default;

  /// The earlier of this deadline and \p Seconds from now.
  [[nodiscard]] Budget slice(double Seconds) const {
    auto Span = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(Seconds));
    Budget Slice;
    Slice.Deadline = std::min(Deadline, Clock::now() + Span);
    return Slice;
  }

  bool isLimited() const { return Deadline != Clock::time_point::max(); }
  bool isSpent() const { return isLimited() && Clock::now() >= Deadline; }
  double secondsLeft() const {
    return std::max(0.0, std::chrono::duration<double>(Deadline - Clock::now()).count());
  }

private:
  Clock::time_point Deadline = Clock::time_point::max();
};

} // namespace vouch
