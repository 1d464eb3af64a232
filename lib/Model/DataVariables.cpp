// Computed values and inputs are data, and so is each choice and variable that they flow into.
#include "vouch/Model/DataVariables.h"

namespace vouch {

llvm::DenseSet<Term> dataVariables(const Cfa &Automaton) {
  llvm::DenseSet<Term> Variables(llvm::from_range, Automaton.Globals), Data;
  for (const Procedure &Each : Automaton.Procedures)
    Variables.insert_range(Each.Locals);
  llvm::DenseMap<Term, llvm::SmallVector<Term, 2>> FlowsInto;
  std::vector<Term> Unvisited, Spreading;
  auto Flow = [&](Term From, Term Into) {
    if (From.isConstant() || From.sort().isBool())
      return;
    auto &Known = FlowsInto[From];
    if (Known.empty())
      Unvisited.push_back(From);
    Known.push_back(Into);
  };
  for (const Location &Place : Automaton.Locations)
    for (const Edge &Along : Place.Edges) {
      for (const auto &[Variable, Value] : Along.Updates)
        Flow(Value, Variable);
      if (!Along.Callee)
        continue;
      const Procedure &Callee = Automaton.Procedures[Along.Callee->Callee];
      for (auto [From, Into] : llvm::zip_equal(Along.Callee->Arguments, Callee.Parameters))
        Flow(From, Into);
      for (auto [From, Into] : llvm::zip_equal(Callee.Results, Along.Callee->Results))
        Flow(From, Into);
    }
  while (!Unvisited.empty()) {
    Term T = Unvisited.back();
    Unvisited.pop_back();
    if (T.op() == Op::Ite) {
      Flow(T[1], T);
      Flow(T[2], T);
    } else if (T.op() == Op::ZeroExtend || T.op() == Op::SignExtend || T.op() == Op::Extract) {
      Flow(T[0], T);
    } else if (!Variables.contains(T) && T.sort() != Sort::bits(1)) {
      Spreading.push_back(T);
    }
  }
  while (!Spreading.empty()) {
    Term T = Spreading.back();
    Spreading.pop_back();
    if (Variables.contains(T))
      Data.insert(T);
    llvm::append_range(Spreading, std::exchange(FlowsInto[T], {}));
  }
  return Data;
}

} // namespace vouch
