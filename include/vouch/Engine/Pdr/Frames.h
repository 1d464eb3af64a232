#pragma once
#include "vouch/Circuit/Aig.h"
#include <limits>

namespace vouch::pdr {

/// The states at one location in which some atoms have given values. The oracle numbers the atoms:
/// latches and gates of a circuit, or predicates over words.
struct Cube {
  uint32_t Location = 0;
  /// In any order.
  std::vector<Literal> Literals;
};

/// A cube that a frame excludes, with its literals sorted.
class Lemma {
public:
  explicit Lemma(Cube States);

  const Cube &cube() const { return States; }
  size_t size() const { return States.Literals.size(); }
  /// Whether the literals alone show that this excludes all that \p Other does.
  bool subsumes(const Lemma &Other) const {
    return (Signature & ~Other.Signature) == 0 && States.Location == Other.States.Location &&
           std::ranges::includes(Other.States.Literals, States.Literals);
  }

private:
  uint64_t Signature = 0;
  Cube States;
};

/// The level of lemmas that are inductive outright.
constexpr unsigned Forever = std::numeric_limits<unsigned>::max();

/// F(0) is the initial states. F(i) above it is what the lemmas of levels i and up leave.
class Frames {
public:
  /// N, the number of the last frame.
  unsigned last() const { return Levels.size() - 1; }
  void append() { Levels.emplace_back(); }

  /// The lemmas that hold up to \p Level and are not known to hold beyond.
  const std::vector<Lemma> &at(unsigned Level) const {
    return Level == Forever ? Inductive : Levels[Level];
  }
  /// The cubes that F(\p Level) excludes.
  std::vector<const Cube *> excludedBy(unsigned Level) const;

  /// The highest level, if it is at least \p Level, with a lemma that subsumes \p States.
  std::optional<unsigned> findSubsuming(const Lemma &States, unsigned Level) const;

  /// Adds \p New and drops what it subsumes. Returns the lowest level that did not have it before.
  unsigned add(const Lemma &New, unsigned Level);

private:
  std::vector<std::vector<Lemma>> Levels{1};
  std::vector<Lemma> Inductive;
};

} // namespace vouch::pdr
