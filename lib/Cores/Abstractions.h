#pragma once
#include "Seed.h"
#include "vouch/Model/MarkedCfa.h"
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Term/Walk.h"

namespace vouch::cores {

/// All the abstractions of a design in one automaton. Each element has a *selector*: a free
/// variable of the automaton's terms, which takes the place of its switches. Seeds number only the
/// elements that a check can depend on.
class Abstractions {
public:
  explicit Abstractions(const MarkedCfa &Design);
  Abstractions(const Abstractions &) = delete;

  unsigned size() const { return Selectors.size(); }
  Seed whole() const { return Seed(size(), true); }
  /// Each is true if its element is freed.
  llvm::ArrayRef<Term> selectors() const { return Selectors; }
  /// The index among the design's elements. It rises with \p Member.
  uint32_t elementOf(unsigned Member) const { return Elements[Member]; }
  std::optional<unsigned> memberOf(Term Selector) const;

  /// The transition system, with the selectors free. Null if safety is not a matter of its
  /// failures alone, as with recursion, liveness or leaks.
  const TransitionSystem *system() const { return View ? &View->system() : nullptr; }

  /// The executions of any of \p Seeds. Selectors that stay open are constant state variables.
  TransitionSystem systemOf(const Family &Seeds) const;
  /// Likewise for the seeds that have all of \p Kept and any of \p Open. The selectors of those are
  /// states without initial values, which other initial values may mention.
  TransitionSystem systemOf(const Seed &Kept, const Seed &Open) const;
  /// As the first, where the first step reads those selectors.
  Cfa automatonOf(const Family &Seeds) const;
  /// The seed under which an execution of either of those runs, given how it starts.
  Seed seedOf(const Family &Seeds, llvm::ArrayRef<Assignment> Start) const;
  /// \p Invariant, which is about a view of an `automatonOf`, over the variables of `system`.
  Term adopt(Term Invariant, const SystemView &Theirs) const;

  /// The design itself, with its probes.
  Cfa probed() const;

private:
  /// Replaces the selectors that a family leaves open by their choices.
  Substitution choose(const Family &Seeds) const;

  Cfa Whole, Sliced;
  std::unique_ptr<SystemView> View;
  std::vector<Term> AllSelectors, Selectors;
  /// The inputs from which an automaton's open selectors get their values.
  std::vector<Term> Choices;
  std::vector<uint32_t> Elements;
  llvm::DenseMap<Term, unsigned> Members;
};

} // namespace vouch::cores
