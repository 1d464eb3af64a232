#include "Program.h"
#include "vouch/Term/Build.h"

namespace vouch::cegar {

Program::Program(const Cfa &Flat)
    : Flat(Flat), Needed(Flat, [](CheckId) { return true; }), Live(Flat.Locations.size()),
      Ways(Flat.Locations.size()) {
  // The transition system takes what the entry leaves unassigned as zero.
  Substitution Start;
  for (Term Variable : variables()) {
    Start.bind(Variable, mkZero(Variable.sort()));
    for (LocationId At = 1; At < size(); ++At)
      if (Needed.isLive(At, Variable))
        Live[At].push_back(Variable);
  }
  for (auto [At, Place] : llvm::enumerate(Flat.Locations)) {
    auto Read = [&](Term T) { return At == 0 ? Start(T) : T; };
    Term Fails = mkFalse();
    for (const CheckCondition &Failure : Place.Failures)
      Fails = mkOr(Fails, Read(Failure.Condition));
    if (!Fails.isFalse())
      Ways[At].push_back({ErrorLocation, Fails, TermMap()});
    for (const Edge &Along : Place.Edges) {
      Way New = {Along.Target, Read(mkAnd(Along.Guard, Place.Assumption)), TermMap()};
      for (const auto &[Variable, Value] : Along.Updates)
        if (Needed.isLive(Along.Target, Variable))
          New.Updates[Variable] = Read(Value);
      if (At == 0)
        for (Term Variable : Live[Along.Target])
          New.Updates.try_emplace(Variable, Start(Variable));
      Ways[At].push_back(std::move(New));
    }
  }
  findData();
}

bool Program::isLive(LocationId At, Term T) const {
  return At != 0 && At != ErrorLocation &&
         llvm::all_of(freeVariables(T), [&](Term Variable) { return Needed.isLive(At, Variable); });
}

/// Computed values and inputs are data, and so is each choice and variable that they flow into.
void Program::findData() {
  llvm::DenseMap<Term, llvm::SmallVector<Term, 2>> FlowsInto;
  llvm::DenseSet<Term> Own(llvm::from_range, variables());
  std::vector<Term> Unvisited, Spreading;
  auto Flow = [&](Term From, Term Into) {
    if (From.isConstant() || From.sort().isBool())
      return;
    auto &Known = FlowsInto[From];
    if (Known.empty())
      Unvisited.push_back(From);
    Known.push_back(Into);
  };
  for (const std::vector<Way> &Leaving : Ways)
    for (const Way &Each : Leaving)
      for (auto [Variable, Value] : Each.Updates)
        Flow(Value, Variable);
  while (!Unvisited.empty()) {
    Term T = Unvisited.back();
    Unvisited.pop_back();
    if (T.op() == Op::Ite) {
      Flow(T[1], T);
      Flow(T[2], T);
    } else if (T.op() == Op::ZeroExtend || T.op() == Op::SignExtend || T.op() == Op::Extract) {
      Flow(T[0], T);
    } else if (!Own.contains(T) && T.sort() != Sort::bits(1)) {
      Spreading.push_back(T);
    }
  }
  while (!Spreading.empty()) {
    Term T = Spreading.back();
    Spreading.pop_back();
    if (Data.insert(T).second)
      llvm::append_range(Spreading, FlowsInto[T]);
  }
}

} // namespace vouch::cegar
