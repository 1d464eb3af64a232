// Random inputs that can be produced again: a run is a function of its first state and its recipe.
#pragma once
#include "vouch/Model/Machine/Machine.h"

namespace vouch::sim {

using namespace machine;

class Random {
public:
  Random() = default;
  explicit Random(uint64_t Seed) : Seed(Seed) {}
  uint64_t operator()() { return mix(Seed, ++Count); }
  uint64_t below(uint64_t Bound) { return static_cast<uint64_t>(Key((*this)()) * Bound >> 64); }
  bool oneIn(uint64_t Odds) { return below(Odds) == 0; }
  template <typename Range> auto &among(Range &&Items) { return Items[below(std::size(Items))]; }

private:
  uint64_t Seed = 0, Count = 0;
};

/// The value of one reading of an input, counted from the start of a run.
struct Reading {
  static constexpr uint32_t Every = ~uint32_t(0);
  uint32_t Input;
  uint32_t Ordinal;
  Word Value;
};

struct Recipe {
  uint64_t Seed = 0;
  /// Keeps values small, unless an assumption demands otherwise.
  bool IsModest = false;
  /// Later ones win.
  std::vector<Reading> Overrides;
};

class Generator final : public Environment {
public:
  explicit Generator(Machine &Runner);

  /// Follows \p Plan from the machine's present state.
  void start(const Recipe &Plan);
  /// As `Machine::run`, but a blocked step is tried again with other inputs. \p Through is this
  /// object, or passes its requests on to it.
  Outcome run(Environment &Through, uint64_t WorkLimit, Novelty *Watch = nullptr);

  /// The first readings since `start`.
  llvm::ArrayRef<Reading> readings() const { return Readings; }
  /// How many readings since `start` differed from the one before of the same input.
  uint64_t changes() const { return Changes; }
  /// A value of any flavour.
  Word anyValue(uint32_t Input, Random &Dice) const;

  void draw(uint32_t Input, Word *Value) override;
  SharedArray drawArray(uint32_t Input) override;

private:
  enum class Flavour : uint8_t {
    Bit,
    Tiny,
    Small,
    OwnConstant,
    Recent,
    AnyConstant,
    Boundary,
    Magnitude,
    Uniform,
    Mixed
  };
  /// How an input's readings follow one another.
  enum class Habit : uint8_t { Fresh, Steady, Biased, Switching, Counting };

  struct Stream {
    unsigned Bits = 0;
    /// The constants that the input meets in its own step.
    std::vector<Word> Constants;
    // The rest belongs to the run `Run`.
    uint64_t Run = 0;
    Random Dice;
    Flavour Taste = Flavour::Bit;
    Habit Manner = Habit::Fresh;
    bool HasOverrides = false, MustChange = false;
    Word Usual = 0, Latest = 0;
    /// The odds of an unusual value, the readings before a switch, or the stride.
    uint64_t Period = 0;
    uint64_t Count = 0, Step = 0;
  };

  void collectConstants(const Location &L);
  Word pick(const Stream &For, Flavour Taste, Random &Dice) const;
  Word pickInteger(const Stream &For, Flavour Taste, Random &Dice) const;
  Flavour anyFlavour(Random &Dice, bool IsModest) const;
  void open(uint32_t Input);
  Word follow(Stream &From);
  Word next(uint32_t Input);
  bool changeCulprits();

  Machine &Runner;
  std::vector<Stream> Streams;
  std::vector<Word> Constants;
  bool HasFloats[2] = {false, false};
  /// For each blocker, the inputs that it reads, sorted.
  llvm::DenseMap<uint32_t, std::vector<uint32_t>> Supports;

  Recipe Plan;
  uint64_t Run = 0, Changes = 0;
  Random RetryDice;
  std::vector<Reading> Readings;
  Word Recent = 0;
  /// The inputs that the step `DrawnStep` has read, and how often it was tried again.
  std::vector<uint32_t> Drawn;
  uint64_t DrawnStep = 0;
  unsigned Retries = 0;
};

/// Every term that a step from \p L may evaluate.
std::vector<Term> rootsOf(const Location &L);

} // namespace vouch::sim
