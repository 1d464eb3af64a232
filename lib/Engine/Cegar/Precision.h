#pragma once
#include "Domain.h"
#include <llvm/ADT/SetVector.h>

namespace vouch::cegar {

/// The terms that a domain tracks, for each location or for all at once.
class Precision {
public:
  explicit Precision(const Setting &Given)
      : Code(Given.Code), IsGlobal(Given.Chosen.Precision == PrecisionKind::Global),
        Places(Code.size()) {}

  /// Returns whether it is new. A term is tracked only where its variables are live.
  bool add(LocationId At, Term Item);
  bool addEverywhere(Term Item);
  void remove(Term Item);

  /// In the order in which they were added.
  llvm::ArrayRef<Term> at(LocationId At) const {
    return At == ErrorLocation ? llvm::ArrayRef<Term>() : Places[At].getArrayRef();
  }
  llvm::ArrayRef<Term> all() const { return All.getArrayRef(); }

private:
  bool addAt(LocationId At, Term Item);

  const Program &Code;
  bool IsGlobal;
  std::vector<llvm::SetVector<Term>> Places;
  llvm::SetVector<Term> All;
};

} // namespace vouch::cegar
