#include "ConeSolver.h"

namespace vouch::bit {

Literal ConeSolver::encode(Literal Signal) {
  Variables.resize(Graph.size());
  llvm::SmallVector<uint32_t, 64> Stack = {Signal.node()};
  while (!Stack.empty()) {
    uint32_t Node = Stack.back();
    if (isEncoded(Node)) {
      Stack.pop_back();
      continue;
    }
    if (!Graph.isAnd(Node)) {
      Variables[Node] = Core.addInput().node();
      continue;
    }
    Gate Read = recogniseGate(Graph, Node, [](uint32_t) { return false; });
    llvm::SmallVector<uint32_t, 3> Operands;
    for (Literal &Operand : Read.Operands) {
      if (!isEncoded(Operand.node()))
        Stack.push_back(Operand.node());
      Operand = image(Operand);
      Operands.push_back(Operand.node());
    }
    if (Stack.back() != Node)
      continue;
    Literal Output = Core.addGate(Operands);
    Variables[Node] = Output.node();
    Read.define(Output, [&](WordRef Clause) { Core.define(Clause); });
  }
  return image(Signal);
}

} // namespace vouch::bit
