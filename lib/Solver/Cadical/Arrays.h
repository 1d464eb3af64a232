#pragma once
#include "Candidate.h"
#include "Unfolding.h"
#include <llvm/ADT/MapVector.h>

namespace vouch {

/// Decides arrays by lemmas on demand. A read that may see few writes is unfolded at once. Any
/// other is left open, and followed through the writes and branches of each model. A read that
/// keeps going wrong is unfolded after all, which keeps the rounds few.
class ArrayTheory {
public:
  /// What to blast for \p Read, or null to leave it open.
  Term prepare(Term Read);

  /// Forgets the last model.
  void startRound();
  /// These take relevant terms that were left open.
  void checkRead(Term Read, Candidate &Model);
  void checkEquality(Term Equality, Candidate &Model);
  /// Applies the true equalities to the indices seen so far. Returns whether that made more terms
  /// relevant.
  bool instantiateEqualities(Candidate &Model);

  /// Whether a true equality covers a `Splice` or `Lambda` too large to compare at every index.
  /// The round's lemmas are then valid, but their absence proves nothing.
  bool isUndecided() const { return IsUndecided; }
  /// After a round without lemmas, the value of an array variable.
  Term value(Term Variable, Candidate &Model);

private:
  /// Terms by their value in the model, in order of arrival.
  using TermsByValue = llvm::MapVector<llvm::APInt, Term>;

  /// The true equalities between arrays with one sort of index.
  struct EqualityGroup {
    std::vector<Term> Equalities;
    llvm::SetVector<Term> Variables;
    TermsByValue WrittenIndices;
    bool HasComputedElements = false;
    /// An index that nothing writes. It stands for all those that nothing reads either.
    std::optional<llvm::APInt> Unwritten;
  };

  void checkCongruence(Term Read, Candidate &Model);
  void checkWrites(Term Read, Candidate &Model);
  void collectWrites(Term Array, EqualityGroup &Group, Candidate &Model);
  TermsByValue indicesToCompare(EqualityGroup &Group, Candidate &Model);

  ReadUnfolder Unfolder;
  size_t SharedAllowance = InitialAllowance;
  /// The cases that reads may unfold to before each is held to its own small share.
  static constexpr size_t InitialAllowance = 4000;
  llvm::DenseMap<Term, unsigned> Mistakes;
  /// Open reads that were unfolded later, and false equalities to the reads that tell them apart.
  TermMap Definitions;
  llvm::DenseMap<Term, llvm::SetVector<Term>> ReadsOfVariable;
  llvm::DenseSet<std::pair<Term, Term>> RelatedPairs;

  /// For each array variable, a relevant read of each cell.
  llvm::DenseMap<Term, TermsByValue> Cells;
  llvm::MapVector<uint32_t, EqualityGroup> Groups;
  bool IsUndecided = false;
};

} // namespace vouch
