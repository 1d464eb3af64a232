// Keeps the end of a long sequence of lines in bounded memory, with its repetitions folded.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <llvm/Support/FormatVariadic.h>
#include <string>
#include <utility>
#include <vector>

namespace vouch {

/// Stands for turns of a loop that are like the lines just before it.
struct Fold {
  /// The lines in one turn, folds included.
  size_t Period = 0;
  uint64_t Turns = 0;

  std::string describe() const {
    return llvm::formatv(
        "... the {0} {1} more times",
        Period == 1 ? "line above repeats" : std::to_string(Period) + " lines above repeat", Turns);
  }
};

/// Lines are alike if their keys are equal. Of a run of like turns, the first and the last stay.
template <typename Line> class Folder {
public:
  struct Entry {
    uintptr_t Key = 0;
    Line Shown = {};
    /// Stands in the place of `Shown` in a fold.
    Fold Hidden;
    /// How many lines this stands for.
    uint64_t Weight = 1;

    bool isFold() const { return Hidden.Period != 0; }
  };

  /// Keeps the last \p Capacity entries.
  explicit Folder(size_t Capacity) : Capacity(Capacity) {}

  void add(const void *Key, Line New) {
    push(0, {reinterpret_cast<uintptr_t>(Key), std::move(New)});
  }

  /// Counts \p Turns more of the last \p Period lines without seeing them. Two more must follow.
  void repeat(uint64_t Period, uint64_t Turns) {
    uint64_t Count = Period * Turns;
    if (Entry &Open = Stages.front().Open; Open.isFold() && Period % Open.Hidden.Period == 0) {
      Open.Hidden.Turns += Count / Open.Hidden.Period;
      Open.Weight += Count;
    } else if (Count != 0) {
      flushAll();
      omit(Kept.size());
      Omitted += Count;
    }
  }

  /// Ends the sequence.
  std::deque<Entry> finish() {
    flushAll();
    // A fold means nothing without the turn before it.
    for (size_t Index = 0; Index < Kept.size();)
      if (Kept[Index].Hidden.Period > Index)
        omit(std::exchange(Index, 0) + 1);
      else
        ++Index;
    return std::move(Kept);
  }

  /// The number of lines before the kept entries.
  uint64_t omitted() const { return Omitted; }

private:
  static constexpr size_t LongestPeriod = 32;
  /// A run is folded once it has this many turns, and this many lines after the first turn.
  static constexpr size_t LeastTurns = 4, LeastLines = 32;
  static constexpr size_t Window = LeastTurns * LongestPeriod;
  static constexpr size_t NestingDepth = 3;

  /// Folds one level of loops, and passes the result to the next stage.
  struct Stage {
    std::vector<Entry> Held;
    /// At index p - 1: how many of the last entries are each like the one p before.
    std::array<size_t, LongestPeriod> Streaks = {};
    /// While a run is being folded. `Held` then starts with its latest whole turn.
    Entry Open;
  };

  void push(size_t Depth, Entry &&New) {
    if (Depth == Stages.size())
      return keep(std::move(New));
    Stage &At = Stages[Depth];
    size_t Period = At.Open.Hidden.Period;
    if (Period != 0 && At.Held[At.Held.size() - Period].Key != New.Key)
      flush(Depth);
    At.Held.push_back(std::move(New));
    if (At.Open.Hidden.Period == 0)
      lookForRun(Depth);
    hideTurns(At);
  }

  void lookForRun(size_t Depth) {
    Stage &At = Stages[Depth];
    size_t Last = At.Held.size() - 1;
    for (size_t Period = 1; Period <= std::min(Last, LongestPeriod); ++Period) {
      size_t &Streak = At.Streaks[Period - 1];
      Streak = At.Held[Last - Period].Key == At.Held[Last].Key ? Streak + 1 : 0;
      if (Streak >= std::max(LeastLines, (LeastTurns - 1) * Period)) {
        passOn(Depth, At.Held.size() - Streak);
        // No line's key is as small as a period.
        At.Open = {.Key = Period, .Hidden = {Period}, .Weight = 0};
        return;
      }
    }
    if (At.Held.size() == 2 * Window)
      passOn(Depth, Window);
  }

  static void hideTurns(Stage &At) {
    for (size_t Period = At.Open.Hidden.Period; Period != 0 && At.Held.size() >= 2 * Period;
         ++At.Open.Hidden.Turns) {
      for (size_t Index = 0; Index < Period; ++Index)
        At.Open.Weight += At.Held[Index].Weight;
      At.Held.erase(At.Held.begin(), At.Held.begin() + Period);
    }
  }

  void passOn(size_t Depth, size_t Count) {
    std::vector<Entry> &Held = Stages[Depth].Held;
    for (size_t Index = 0; Index < Count; ++Index)
      push(Depth + 1, std::move(Held[Index]));
    Held.erase(Held.begin(), Held.begin() + Count);
  }

  void flush(size_t Depth) {
    Stage &At = Stages[Depth];
    if (At.Open.Hidden.Period != 0)
      push(Depth + 1, std::exchange(At.Open, {}));
    passOn(Depth, At.Held.size());
    At.Streaks = {};
  }

  void flushAll() {
    for (size_t Depth = 0; Depth < Stages.size(); ++Depth)
      flush(Depth);
  }

  void keep(Entry &&New) {
    Kept.push_back(std::move(New));
    if (Kept.size() > Capacity)
      omit(1);
  }

  void omit(size_t Count) {
    for (; Count != 0; --Count, Kept.pop_front())
      Omitted += Kept.front().Weight;
  }

  size_t Capacity;
  std::array<Stage, NestingDepth> Stages;
  std::deque<Entry> Kept;
  uint64_t Omitted = 0;
};

} // namespace vouch
