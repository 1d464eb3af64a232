#pragma once
#include "vouch/Term/Build.h"

namespace vouch {

/// Rebuilds \p Root from the bottom up, remembering each node's result in \p Results. What a
/// constant condition makes irrelevant is not visited.
///
/// \p Direct gives the result of a node that is not to be entered, or null; it must answer for
/// variables. \p Finish turns a rebuilt node into its result.
template <typename Shortcut, typename Finisher>
Term transform(Term Root, TermMap &Results, Shortcut Direct, Finisher Finish) {
  auto Known = [&](Term T) {
    if (Term Result = Results.lookup(T))
      return Result;
    return T.isConstant() ? T : Direct(T);
  };
  if (Term Result = Known(Root))
    return Result;

  // The results of a frame's operands lie in `Values`, from `First` on.
  struct Frame {
    Term Node;
    size_t First;
  };
  llvm::SmallVector<Frame, 32> Stack = {{Root, 0}};
  llvm::SmallVector<Term, 64> Values;
  while (!Stack.empty()) {
    auto [Node, First] = Stack.back();
    llvm::ArrayRef<Term> Done = llvm::ArrayRef(Values).drop_front(First);
    bool IsDecided = Node.op() == Op::Ite && !Done.empty() && Done[0].isConstant();
    Term Result;
    if ((IsDecided && Done.size() == 2) ||
        (Node.op() == Op::And && !Done.empty() && Done.back().isFalse()))
      Result = Done.back();
    else if (Done.size() == Node.operands().size())
      Result = Finish(Done == Node.operands() ? Node : rebuild(Node, Done));
    if (Result) {
      Results[Node] = Result;
      Stack.pop_back();
      Values.truncate(First);
      Values.push_back(Result);
      continue;
    }
    Term Operand = Node[IsDecided && Done[0].isFalse() ? 2 : Done.size()];
    if (Term Value = Known(Operand))
      Values.push_back(Value);
    else
      Stack.push_back({Operand, Values.size()});
  }
  return Values.back();
}

} // namespace vouch
