#pragma once
#include "Search.h"
#include "Simplex.h"
#include <map>

namespace vouch::linear {

/// The theory of linear arithmetic. Each of its atoms is an upper bound on one variable of a
/// simplex.
class Bounds final : public Theory {
public:
  Simplex Tableau;
  Search Clauses{*this};

  /// The literal for `Sum <= Limit`, or `Sum < Limit`. It binds the simplex once it is `enforce`d.
  Signed atom(Combination Sum, Rational Limit, bool IsStrict = false);
  /// False if it was enforced already.
  bool enforce(Signed Literal);

  /// Searches, and branches and cuts until integers are integers. `Unknown` may come before the
  /// budget is spent, since that need not end.
  Satisfiability solve(llvm::ArrayRef<Signed> Assumptions, const Budget &Limit);

private:
  struct Atom {
    Column Variable = 0;
    Quantity Limit;
    bool IsAtom = false;
    /// By sign. A literal that no clause asks for need not be made true in arithmetic.
    bool IsEnforced[2] = {};
  };

  bool extend(llvm::ArrayRef<Signed> Trail, size_t First, std::vector<Signed> &Culprits) override;
  void retract(size_t Count) override;
  std::optional<bool> phase(uint32_t Variable) const override;
  Signed upperBound(Column Variable, const Quantity &Limit);
  bool addCut(llvm::ArrayRef<Column> Fractional);

  /// By variable of the search.
  std::vector<Atom> Atoms;
  std::map<Combination, Column> Slacks;
  /// The atoms of each variable, each of which implies the next.
  std::map<Column, std::map<Quantity, Signed>> Ladders;
  /// For each literal of the trail, how many bounds there were before it.
  std::vector<size_t> BoundCounts;
};

} // namespace vouch::linear
