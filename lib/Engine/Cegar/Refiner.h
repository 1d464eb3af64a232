#pragma once
#include "Counterexample.h"

namespace vouch::cegar {

/// Something that the state at a position of a spurious path should have told.
struct Lesson {
  size_t Position;
  /// Over the program's variables. From an unsat core it is only a variable.
  Term Fact;
};

/// Explains why no execution takes a path. The lessons are in order of position.
std::vector<Lesson> explain(RefinementKind Kind, const Counterexample::Encoding &Path,
                            Solvers &Answers);

} // namespace vouch::cegar
