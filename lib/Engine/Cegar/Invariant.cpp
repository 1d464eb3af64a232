// The states at a location as a decision diagram. States that begin alike share their beginning,
// equal terms are one node so that endings are shared too, and neighbouring values become ranges.
#include "Graph.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/MapVector.h>

namespace vouch::cegar {

using Cube = std::vector<Term>;

static Term anyOf(llvm::ArrayRef<Term> Facts) {
  std::vector<Term> Options;
  llvm::MapVector<Term, std::vector<Term>> Values;
  for (Term Fact : Facts)
    if (Fact.op() == Op::Equal && Fact[0].sort().isBits() && Fact[1].isConstant())
      Values[Fact[0]].push_back(Fact[1]);
    else
      Options.push_back(Fact);
  // Listed values propagate better than bounds, and let the checker split cases.
  constexpr size_t ShortestRange = 32;
  for (auto &[Word, Constants] : Values) {
    llvm::sort(Constants, [](Term A, Term B) { return A.bits().ult(B.bits()); });
    for (size_t First = 0, End = 0; First < Constants.size(); First = End) {
      do
        ++End;
      while (End < Constants.size() && Constants[End].bits() == Constants[End - 1].bits() + 1);
      if (End - First < ShortestRange)
        End = First + 1;
      Options.push_back(
          End - First == 1 ? mkEqual(Word, Constants[First])
                           : mkAnd(mkUle(Constants[First], Word), mkUle(Word, Constants[End - 1])));
    }
  }
  return mkOr(Options);
}

/// \p Cubes are sorted, and agree before \p Depth.
static Term unionOf(llvm::ArrayRef<Cube> Cubes, size_t Depth) {
  if (!Cubes.empty() && Cubes.front().size() == Depth)
    return mkTrue();
  llvm::SmallMapVector<Term, llvm::SmallVector<Term, 2>, 4> ByEnding;
  while (!Cubes.empty()) {
    Term Fact = Cubes.front()[Depth];
    auto Alike = Cubes.take_while([&](const Cube &Each) { return Each[Depth] == Fact; });
    ByEnding[unionOf(Alike, Depth + 1)].push_back(Fact);
    Cubes = Cubes.drop_front(Alike.size());
  }
  std::vector<Term> Options;
  for (const auto &[Ending, Facts] : ByEnding)
    Options.push_back(mkAnd(anyOf(Facts), Ending));
  return mkOr(Options);
}

/// Drops the facts that an equation among them makes true, as `x = y + 1` does `x != y + 2`.
static Cube withoutImplied(Cube Facts) {
  for (Term Equation : Cube(Facts)) {
    if (Equation.op() != Op::Equal || Equation[1].isConstant() ||
        !llvm::is_contained(Facts, Equation))
      continue;
    unsigned Side = Equation[0].isVariable() ? 0 : 1;
    if (!Equation[Side].isVariable())
      continue;
    Substitution Solved({{Equation[Side], Equation[1 - Side]}});
    std::erase_if(Facts, [&](Term Fact) { return Fact != Equation && Solved(Fact).isTrue(); });
  }
  return Facts;
}

std::vector<Term> invariantsOf(const Graph &Explored, const Abstraction &Space, size_t Locations) {
  std::vector<std::vector<Cube>> Cubes(Locations);
  for (const Graph::Node &Each : Explored.nodes())
    if (!Explored.findWider(Each.State))
      Cubes[Each.State.At].push_back(withoutImplied(Space.describe(Each.State)));
  std::vector<Term> Invariants;
  for (std::vector<Cube> &Here : Cubes) {
    llvm::sort(Here, [](const Cube &A, const Cube &B) {
      return std::ranges::lexicographical_compare(A, B, {}, &Term::id, &Term::id);
    });
    Invariants.push_back(unionOf(Here, 0));
  }
  return Invariants;
}

} // namespace vouch::cegar
