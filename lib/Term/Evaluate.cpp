// Evaluation is substitution, since builders fold constants. What they leave undone is the equality
// of arrays, and reads through very deeply nested lambdas.
#include "vouch/Term/Evaluate.h"
#include "Rewrite/Rewrite.h"
#include "Transform.h"

using namespace llvm;

namespace vouch {
namespace {

/// Arrays that involve lambdas are compared element by element up to this width of index.
constexpr unsigned MaximumEnumeratedWidth = 16;

/// Indices such that the array values \p A and \p B agree everywhere if they agree at these.
/// Without lambdas an array is constant between the places where a store or a splice starts or
/// ends.
SetVector<Term> tellingIndices(Term A, Term B, bool &IsComplete) {
  Sort Type = A.sort().index();
  SetVector<Term> Indices;
  Term Zero = mkZero(Type);
  Indices.insert(Zero);
  if (Type.isBool()) {
    Indices.insert(mkTrue());
    return Indices;
  }
  Term One = Type.isBits() ? mkBits(Type.width(), 1) : mkNumber(Type, 1);
  // Each array comes with the amount by which splices have shifted it.
  SetVector<std::pair<Term, Term>> Arrays;
  Arrays.insert({A, Zero});
  Arrays.insert({B, Zero});
  for (size_t Next = 0; Next < Arrays.size(); ++Next) {
    auto [Array, Shift] = Arrays[Next];
    if (Array.op() == Op::Store || Array.op() == Op::Splice) {
      Term Start = mkAdd(Array[1], Shift);
      Indices.insert(Start);
      Indices.insert(mkAdd(Start, Array.op() == Op::Store ? One : Array[2]));
      Arrays.insert({Array[0], Shift});
      if (Array.op() == Op::Splice)
        Arrays.insert({Array[3], mkSub(Start, Array[4])});
    } else if (Array.op() != Op::ConstantArray) {
      IsComplete = false;
    }
  }
  if (!IsComplete && Type.isBits() && Type.width() <= MaximumEnumeratedWidth) {
    for (uint64_t Index = 0; Index >> Type.width() == 0; ++Index)
      Indices.insert(mkBits(Type.width(), Index));
    IsComplete = true;
  }
  return Indices;
}

Term complete(Term T);

Term compareArrays(Term Equation) {
  bool IsComplete = true;
  for (Term Index : tellingIndices(Equation[0], Equation[1], IsComplete)) {
    Term Left = complete(mkSelect(Equation[0], Index));
    Term Agree = complete(mkEqual(Left, complete(mkSelect(Equation[1], Index))));
    if (Agree.isFalse())
      return Agree;
    IsComplete &= Agree.isTrue();
  }
  return IsComplete ? mkTrue() : Equation;
}

/// The value of \p T, which has no free variables, as far as it can be found.
Term complete(Term T) {
  auto IsFinal = [](Term Node) {
    return Node.isConstant() || Node.sort().isArray() || isOpen(Node);
  };
  auto Advance = [&](Term Node) {
    if (IsFinal(Node))
      return Node;
    if (Node.op() == Op::Equal && Node[0].sort().isArray())
      return compareArrays(Node);
    return Node.op() == Op::Select && Node[0].op() == Op::Lambda ? instantiate(Node[0], Node[1])
                                                                 : Node;
  };
  for (Term Last; !IsFinal(T) && T != Last;) {
    Last = T;
    TermMap Results;
    T = transform(T, Results, [&](Term Node) { return IsFinal(Node) ? Node : Term(); }, Advance);
  }
  return T;
}

} // namespace

Term Evaluator::operator()(Term T) {
  auto Direct = [&](Term Node) {
    if (!Node.isVariable())
      return Term();
    if (isOpen(Node))
      return Node;
    Term Value = ValueOf(Node);
    assert(!Value || Value.sort() == Node.sort());
    return Values[Node] = Value ? Value : mkZero(Node.sort());
  };
  return transform(T, Values, Direct, complete);
}

} // namespace vouch
