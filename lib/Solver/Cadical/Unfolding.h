#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

/// Where a read of a `Splice` looks: whether at the source, and at which index there.
Term isSpliced(Term Splice, Term Index);
Term sourceIndex(Term Splice, Term Index);

/// Turns a read into a case split over the writes it may see, down to reads of array variables.
class ReadUnfolder {
public:
  /// Null if that takes more than \p Allowance new cases. The cases made are deducted from it.
  Term unfold(Term Array, Term Index, size_t &Allowance);

private:
  using Read = std::pair<Term, Term>;
  /// A read as a choice between two reads. A null array stands for the element beside it.
  struct Split {
    Read Whole;
    Term Condition;
    Read Then, Else;
  };

  Split split(Read Whole);
  Term known(Read Part) const { return Part.first ? Elements.lookup(Part) : Part.second; }

  llvm::DenseMap<Read, Term> Elements;
};

} // namespace vouch
