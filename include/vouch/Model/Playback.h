#pragma once
#include "vouch/Model/Machine/Machine.h"
#include "vouch/Model/Verdict.h"

namespace vouch {

/// Follows a trace without a loop on the compiled machine, a stretch at a time and in memory that
/// does not grow with its length.
class Playback final : private machine::Environment {
public:
  using Observer = std::function<void(const Event &, llvm::APInt)>;

  /// Whether \p Steps is long enough for compiling to pay, and of a kind that the machine follows.
  static bool suits(const Trace &Steps);

  /// \p Observe is told of the scalar events that happen and that \p Observes accepts.
  Playback(const Cfa &Automaton, const Trace &Steps,
           std::function<bool(const Event &)> Observes = nullptr, Observer Observe = nullptr);

  /// Takes some steps. False if there were none left to take.
  bool advance();
  /// Whether the last step was reached, and failed the trace's check.
  bool hasFailed() const {
    return Last == machine::Outcome::Failed && Runner.steps() + 1 == Length;
  }

private:
  Term valueOf(uint32_t Input);
  void draw(uint32_t Input, machine::Word *Value) override;
  machine::SharedArray drawArray(uint32_t Input) override;
  void observe(const Event &Happened, const machine::Word *Value) override;

  const Trace &Steps;
  uint64_t Length;
  Observer Observe;
  machine::Machine Runner;
  machine::Outcome Last = machine::Outcome::OutOfWork;
  /// The entries before `NextEntry` cover the steps before `Covered`.
  size_t NextEntry = 0;
  uint64_t Covered = 0;
  /// For each input, its latest value and the entry after the one that gave it.
  std::vector<std::pair<Term, size_t>> Values;
  llvm::DenseMap<Term, machine::SharedArray> Arrays;
};

} // namespace vouch
