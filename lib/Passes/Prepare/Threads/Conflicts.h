// Finds the accesses whose order against another thread's could matter.
//
// Two accesses conflict if they may touch the same bytes of an object that escapes, one of them
// writes, two threads may make them, and no mutex is held at both. An access that conflicts with
// none commutes with every step of the other threads (Lipton), so it needs no switch before it.
#pragma once
#include "Context.h"

namespace vouch::prepare {

/// Of two accesses that may race, one waits and the other checks whether it does.
struct RaceRole {
  bool Waits = false, ChecksReads = false, ChecksWrites = false;

  bool checks() const { return ChecksReads || ChecksWrites; }
};

struct Conflicts {
  /// One end of an instruction that may take part in a data race.
  struct RaceCandidate {
    llvm::Instruction *At;
    llvm::Value *Pointer, *Size;
    bool Writes;
    /// Only candidates of one region can race.
    unsigned Region;
    RaceRole Role;
  };

  /// The instructions that conflict, and whether each writes what another thread may see.
  llvm::DenseMap<const llvm::Instruction *, bool> Visible;
  std::vector<RaceCandidate> Racing;
  /// The `locked` and `unlocking` calls of mutexes that are only ever waited for and released by
  /// their holders. Such a lock can always be put off, and such an unlock brought forward.
  llvm::DenseSet<const llvm::Instruction *> Movers;
};

Conflicts findConflicts(llvm::Module &M, const Contexts &Known);

} // namespace vouch::prepare
