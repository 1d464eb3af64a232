// Learns which reads another thread's write can reach.
//
// Any other read gives what its own thread wrote or inherited, so constants propagate through it.
// Unrolling starts by taking every read for private, and repeats until no write contradicts that.
// The result is exact: up to the first read that differs, a real execution is among the events.
#pragma once
#include "Events.h"

namespace vouch::threads {

class Contention {
public:
  /// A read by a thread that has made \p Spawns spawns so far. \p At is null for a scalar, and
  /// \p Variable itself for all of an array.
  bool isContested(uint32_t Thread, Term Variable, Term At, uint32_t Spawns);
  /// Holds the reads since the last call against the writes. Returns whether all were private.
  bool confirm(const Events &Unrolled);

private:
  using Place = std::tuple<uint32_t, Term, Term>;
  /// Indices that are not constant differ from one unrolling to the next, so they share an entry.
  static Place summaryOf(const Place &Exact);

  /// The most spawns before a private read, and the fewest from which reads are contested.
  llvm::DenseMap<Place, uint32_t> Private, ContestedFrom;
};

} // namespace vouch::threads
