// The threads of an automaton as one sequential automaton, whose inputs choose the schedule.
#pragma once
#include "vouch/Model/Verdict.h"

namespace vouch {

/// Whether every call in \p Automaton spawns.
bool onlySpawns(const Cfa &Automaton);

class Interleaving {
public:
  /// With room for \p Room threads, the first included. Nothing if \p Threaded has calls that do
  /// not spawn, or if the result would be too large.
  static std::optional<Interleaving> create(const Cfa &Threaded, uint32_t Room);

  const Cfa &cfa() const { return Sequential; }
  /// A check of `cfa()` alone, which fails at a spawn for which there is no room.
  CheckId crowded() const { return Threaded->Checks.size(); }
  /// From a trace of `cfa()` to another check, to one of the threaded automaton.
  llvm::Expected<Trace> lift(const Trace &Interleaved) const;

private:
  class Builder;
  /// The step that a location copies, with a term for each of its inputs.
  struct Origin {
    uint32_t Thread;
    LocationId At;
    std::vector<Term> Inputs;
  };

  explicit Interleaving(const Cfa &Threaded) : Threaded(&Threaded) {}

  const Cfa *Threaded;
  Cfa Sequential;
  /// Nothing for a location that only chooses a thread.
  std::vector<std::optional<Origin>> Origins;
};

} // namespace vouch
