#pragma once
#include "vouch/Circuit/Simulation.h"
#include "vouch/Engine/Bit/Machine.h"

namespace vouch::bit {

/// SplitMix64: one word of random bits in a few instructions.
class RandomBits {
public:
  explicit RandomBits(uint64_t Seed) : State(Seed) {}

  uint64_t operator()() {
    uint64_t Bits = State += 0x9E3779B97F4A7C15ULL;
    Bits = (Bits ^ Bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    Bits = (Bits ^ Bits >> 27) * 0x94D049BB133111EBULL;
    return Bits ^ Bits >> 31;
  }

private:
  uint64_t State;
};

/// 64 executions of a machine at once. In most lanes each input leans to a value of its own, so
/// that resets stay off and enables stay on for long. A lane whose inputs break a constraint keeps
/// its state, and tries other leanings.
class RandomRun {
public:
  /// The latches start at their reset values, or at random. `InitialConstraint` is not looked at.
  RandomRun(const Machine &Circuit, uint64_t Seed);

  /// Draws inputs and computes every gate.
  void evaluate();
  /// The lanes in which the constraints hold.
  uint64_t allowed() const;
  void advance();

  Simulation Values;

private:
  const Machine &Circuit;
  RandomBits Random;
  std::vector<uint64_t> Leanings, NextState;
};

} // namespace vouch::bit
