#pragma once
#include "Precision.h"
#include <map>

namespace vouch::cegar {

/// The common part of the domains whose states are conjunctions of formulas.
class ConjunctionDomain : public Domain {
public:
  void describe(StateId State, std::vector<Term> &Facts) const override {
    llvm::append_range(Facts, States[State].Facts);
  }

  void findCoverers(StateId State, llvm::SmallVectorImpl<StateId> &Found) override {
    Entry &Inner = States[State];
    for (; Inner.Compared < States.size(); ++Inner.Compared)
      if (Inner.Compared != State && contains(Inner.Compared, State))
        Inner.Coverers.push_back(Inner.Compared);
    llvm::append_range(Found, Inner.Coverers);
  }

  llvm::ArrayRef<Term> tracked() const override { return Items.all(); }

protected:
  explicit ConjunctionDomain(const Setting &Given) : Items(Given) { intern({}); }

  /// May miss a containment.
  virtual bool contains(StateId Outer, StateId Inner) const {
    return std::ranges::includes(States[Inner].Facts, States[Outer].Facts, {}, &Term::id,
                                 &Term::id);
  }

  StateId intern(std::vector<Term> Facts) {
    std::ranges::sort(Facts, {}, &Term::id);
    std::vector<uint32_t> Key;
    for (Term Fact : Facts)
      Key.push_back(Fact.id());
    auto [Known, IsNew] = Numbers.try_emplace(std::move(Key), States.size());
    if (IsNew)
      States.push_back({std::move(Facts)});
    return Known->second;
  }

  Precision Items;

private:
  struct Entry {
    std::vector<Term> Facts;
    /// Those among the first `Compared` states.
    std::vector<StateId> Coverers;
    StateId Compared = 0;
  };

  std::vector<Entry> States;
  std::map<std::vector<uint32_t>, StateId> Numbers;
};

} // namespace vouch::cegar
