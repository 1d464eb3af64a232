// Candidates for the invariants of a flat CFA's locations. Any of them may be wrong.
#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Model/Relevance.h"
#include <llvm/ADT/SetVector.h>
#include <set>

namespace vouch {

using Guesses = llvm::SetVector<Term>;

/// What the guesses for one location are made from.
struct Observations {
  /// The live variables, other than arrays.
  std::vector<Term> Variables;
  /// Reachable states: a constant for each of the variables.
  std::vector<std::vector<Term>> Samples;
  /// The atoms that are proved, or whose negations are, with their truth values.
  TermMap Settled = TermMap();

  bool isSettled(Term Formula) const;
  bool holdsInSamples(Term Formula) const;
};

/// The conditions and constants that a program mentions.
struct Vocabulary {
  explicit Vocabulary(const Cfa &Flat);

  /// For each location, the comparisons and other atoms in its terms.
  std::vector<std::vector<Term>> Atoms;
  llvm::SetVector<int64_t, std::vector<int64_t>, std::set<int64_t>> Constants, Moduli;
  /// Variables that are compared or extended as unsigned.
  llvm::DenseSet<Term> Unsigned;

  /// \p Variable in \p Width bits.
  Term widen(Term Variable, unsigned Width) const;
};

/// Linear equalities that fit the samples, and polynomial ones up to \p Degree.
void guessEqualities(const Observations &Seen, const Vocabulary &Words, unsigned Degree,
                     Guesses &Into);

/// The program's own equalities, as they read at \p At.
void guessStatedEqualities(const Cfa &Flat, LocationId At, const Observations &Seen,
                           const Vocabulary &Words, Guesses &Into);

/// The program's conditions and their near relatives, as they read at \p At.
void guessConditions(const Cfa &Flat, LocationId At, const Observations &Seen,
                     const Vocabulary &Words, Guesses &Into);

/// Bounds, remainders, and orders among variables and their sums.
void guessTemplates(const Observations &Seen, const Vocabulary &Words, Guesses &Into);

/// Disjunctions of two conditions, for loops that have phases or flags.
void guessImplications(const Observations &Seen, const Vocabulary &Words, Guesses &Into);

/// Facts about ranges of array elements, for each location. They hold for all `Indices`.
struct ArrayGuesses {
  std::vector<Term> Indices;
  std::vector<Guesses> ByLocation;
};
ArrayGuesses guessArrayFacts(const Cfa &Flat, const Relevance &Needed, const Vocabulary &Words);

} // namespace vouch
