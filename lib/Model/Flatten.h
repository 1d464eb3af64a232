#pragma once
#include "vouch/Model/LoopOrder.h"
#include "vouch/Model/Verdict.h"

namespace vouch {

/// A CFA with its calls inlined, and all that lies between two loop heads composed into one edge.
class Flattening {
public:
  /// Nothing if \p Original is recursive or would grow too large.
  static std::optional<Flattening> create(const Cfa &Original);

  /// Its entry is location zero.
  const Cfa &flat() const { return Flat; }
  /// From a trace of `flat()` to one of the original.
  Trace lift(const Trace &OfFlat) const;

private:
  /// A location of the original, under one call stack.
  struct Copy {
    LocationId Origin;
    /// What stands for each of its inputs.
    std::vector<Term> Inputs;
    /// Set at a callee's exit, which then has one successor.
    const Call *Returns = nullptr;
    /// Set if the copy starts a location of `flat()`.
    std::optional<LocationId> Starts;
  };
  class Composer;

  explicit Flattening(const Cfa &Original) : Original(&Original) {}
  bool inlineCalls();

  const Cfa *Original;
  std::vector<Copy> Copies;
  /// For each copy, where each of its edges leads.
  LoopOrder::Graph Successors;
  Cfa Flat;
};

} // namespace vouch
