#include "Products.h"
#include "vouch/Circuit/Arithmetic.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Range.h"

namespace vouch {

/// A circuit with fewer cells than this costs less than a round of refinement.
static constexpr unsigned FewestCells = 400;
/// How many earlier products a wrong one is compared with.
static constexpr size_t CongruenceWindow = 256;

static unsigned significantBits(Term T) {
  if (T.width() > 64)
    return T.width();
  Range Bounds = rangeOf(T);
  uint64_t Span = static_cast<uint64_t>(Bounds.SignedMax) - static_cast<uint64_t>(Bounds.SignedMin);
  return std::bit_width(std::min(Span, Bounds.UnsignedMax - Bounds.UnsignedMin));
}

bool ProductTheory::isWorthOpening(Term T) {
  switch (T.op()) {
  case Op::Mul:
  case Op::UDiv:
  case Op::URem:
  case Op::SDiv:
  case Op::SRem:
  case Op::SMulOverflows:
  case Op::UMulOverflows:
    return !T[0].isConstant() && !T[1].isConstant() &&
           uint64_t{significantBits(T[0])} * significantBits(T[1]) >= FewestCells;
  default:
    return false;
  }
}

/// Facts whose circuits are linear in the width: what 0 and 1 do, and the bounds of a division.
static void addCheapFacts(Term Product, Candidate &Model) {
  using namespace circuit;
  Aig &Graph = Model.Graph;
  WordRef A = Model.Blaster.blast(Product[0]), B = Model.Blaster.blast(Product[1]);
  WordRef Result = Model.Blaster.blast(Product);
  for (unsigned Side = 0; Side < 2; ++Side) {
    for (unsigned Value = 0; Value < 2; ++Value) {
      Term Operands[] = {Product[0], Product[1]};
      Operands[Side] = mkBits(A.size(), Value);
      Term Simplified = rebuild(Product, Operands);
      if (Simplified.isConstant() || Simplified == Operands[1 - Side])
        Model.addLemma(
            {~Model.equal(Product[Side], Operands[Side]), Model.equal(Product, Simplified)});
    }
  }
  Literal ByZero = ~Graph.makeOr(B);
  Literal AnyNegative = Graph.makeOr(A.back(), B.back());
  switch (Product.op()) {
  case Op::Mul:
    Model.addLemma({~Graph.makeXor(Result[0], Graph.makeAnd(A[0], B[0]))});
    break;
  case Op::UDiv:
    Model.addLemma({ByZero, ~unsignedLess(Graph, A, Result)});
    break;
  case Op::SDiv:
    Model.addLemma({AnyNegative, ByZero, ~unsignedLess(Graph, A, Result)});
    break;
  case Op::URem:
    Model.addLemma({~unsignedLess(Graph, A, Result)});
    Model.addLemma({ByZero, unsignedLess(Graph, Result, B)});
    break;
  case Op::SRem:
    Model.addLemma({A.back(), ~unsignedLess(Graph, A, Result)});
    Model.addLemma({AnyNegative, ByZero, unsignedLess(Graph, Result, B)});
    break;
  default:
    break;
  }
}

/// Equal operands give equal results, which is hard to see in two circuits.
void ProductTheory::addCongruences(Term Product, Candidate &Model) {
  bool Commutes = Product.op() == Op::Mul || Product.sort().isBool();
  for (Term Other : llvm::ArrayRef(Seen).take_back(CongruenceWindow)) {
    if (Other == Product || Other.op() != Product.op() || Other[0].sort() != Product[0].sort() ||
        Model.value(Other) == Model.value(Product))
      continue;
    for (unsigned First = 0; First < (Commutes ? 2 : 1); ++First) {
      Term A = Other[First], B = Other[1 - First];
      if (Model.value(A) == Model.value(Product[0]) && Model.value(B) == Model.value(Product[1]))
        return Model.addLemma({~Model.equal(A, Product[0]), ~Model.equal(B, Product[1]),
                               Model.equal(Other, Product)});
    }
  }
}

void ProductTheory::build(Term Product, Candidate &Model) {
  ++counter("solver.products-built");
  ++BuiltCount;
  Stages[Product] = Stage::Built;
  Model.define(Product, Model.Blaster.blastOperator(Product));
}

void ProductTheory::check(Term Product, Candidate &Model) {
  Model.justify(Product);
  auto [Entry, IsNew] = Stages.try_emplace(Product, Stage::Open);
  if (IsNew)
    Seen.push_back(Product);
  Stage &Reached = Entry->second;
  if (Reached == Stage::Built)
    return;
  size_t Before = Model.lemmas().size();
  addCongruences(Product, Model);
  Term Right = rebuild(Product, {Model.constant(Product[0]), Model.constant(Product[1])});
  bool IsWrong = Right != Model.constant(Product) || Model.lemmas().size() > Before;
  if (IsWrong && Reached == Stage::Open) {
    Reached = Stage::HasFacts;
    addCheapFacts(Product, Model);
    IsWrong = Model.lemmas().size() == Before;
  }
  (IsWrong ? Wrong : Spared).push_back(Product);
}

void ProductTheory::finishRound(Candidate &Model) {
  // A solver dodges each new circuit through a product that is still open. Building as many others
  // as there are already keeps those rounds logarithmic.
  if (!Wrong.empty())
    llvm::append_range(Wrong, llvm::ArrayRef(Spared).take_front(BuiltCount));
  for (Term Product : Wrong)
    build(Product, Model);
  Wrong.clear();
  Spared.clear();
}

} // namespace vouch
