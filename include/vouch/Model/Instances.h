#pragma once
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch {

/// Instantiates facts about all elements of arrays at the elements that some formulas read.
class Instantiator {
public:
  /// \p Indices are the quantified variables. They may be free in \p Context, as Skolem constants.
  Instantiator(llvm::ArrayRef<Term> Indices, llvm::ArrayRef<Term> Context);

  /// A consequence of \p Fact holding for all values of the indices.
  Term operator()(Term Fact) const;

private:
  std::vector<Term> Indices;
  /// The offsets read in the context.
  std::vector<Term> Reads;
};

} // namespace vouch
