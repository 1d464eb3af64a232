#pragma once
#include "vouch/Frontend/Hardware/Temporal.h"

namespace vouch::hardware {

/// The most states, or edges, that one property's automata may have.
inline constexpr size_t MaxAutomatonSize = 200'000;

/// A nondeterministic automaton for a sequence. Each edge takes one cycle in which its guard is
/// true. State 0 is the start, and no edge leads to it.
struct Matcher {
  struct Edge {
    Signal Guard;
    unsigned Target;
  };

  std::vector<std::vector<Edge>> Edges = {{}};
  std::set<unsigned> Accepting;

  bool acceptsEmpty() const { return Accepting.contains(0); }
  bool hasLoop() const;
};

/// Every state of the result but the start lies on a path to a match, if guards are ignored. That
/// is IEEE 1800's test of whether a sequence can still match. Fails if the result is too large.
std::optional<Matcher> compileSequence(Netlist &Circuit, const Formula &Sequence);

} // namespace vouch::hardware
