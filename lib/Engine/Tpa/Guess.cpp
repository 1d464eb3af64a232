#include "Guess.h"
#include "Explorer.h"
#include "vouch/Model/Execute.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Linear.h"

using namespace llvm;

namespace vouch::tpa {
namespace {

constexpr double GuessingSeconds = 0.5;
constexpr unsigned MaximumRounds = 300;
constexpr uint64_t LongestGuess = 1 << 26;

/// Whether \p Update scales its variable, or adds to it one of the others in \p Changing.
bool isIrregular(const Assignment &Update, const DenseSet<Term> &Changing) {
  bool HasItself = false, HasOthers = false;
  SetVector<Term> Sums;
  Sums.insert(Update.Value);
  for (size_t Next = 0; Next < Sums.size(); ++Next)
    for (const auto &[Atom, Coefficient] : LinearSum::of(Sums[Next]).Summands) {
      if (Atom == Update.Variable && Coefficient.abs() != 1)
        return true;
      (Atom == Update.Variable ? HasItself : HasOthers) |= Changing.contains(Atom);
      if (Atom.op() == Op::Ite)
        Sums.insert_range(Atom.operands().drop_front());
      else if (Atom.op() == Op::Mod)
        Sums.insert(Atom[0]);
    }
  return HasItself && HasOthers;
}

DenseSet<Term> irregularVariables(const MoveSystem &System) {
  DenseSet<Term> Found;
  for (const Move *Each : System.edges()) {
    DenseSet<Term> Changing;
    for (auto [Variable, Value] : Each->Updates)
      if (Each->Source == Each->Target && Variable != Value && Variable.sort() == Sort::integer())
        Changing.insert(Variable);
    for (const Assignment &Update : Each->Updates)
      if (Changing.contains(Update.Variable) && isIrregular(Update, Changing))
        Found.insert(System.originOf(Update.Variable));
  }
  return Found;
}

std::optional<Verdict> explore(MoveSystem &System, SolverKind Kind, const Budget &Brief,
                               const Budget &Limit) {
  Explorer Scout(System, Kind, Limit);
  for (unsigned Round = 0;
       Scout.canGoOn() && (Scout.hasTrace() || (Round < MaximumRounds && !Brief.isSpent()));
       ++Round)
    if (std::optional<Verdict> Found = Scout.advance())
      return Found;
  return std::nullopt;
}

} // namespace

bool isReal(const Cfa &Automaton, const Trace &Steps) {
  return Steps.length() <= LongestGuess && !errorToBool(execute(Automaton, Steps));
}

std::optional<Verdict> guess(const MoveSystem &Whole, Problem &Task, const Budget &Limit) {
  Abstraction Coarser = Whole.abstraction();
  Coarser.Forgotten = irregularVariables(Whole);
  if (Coarser.Forgotten.empty() && Whole.isExact())
    return std::nullopt;
  for (Budget Brief = Limit.slice(GuessingSeconds);; ++counter("tpa.wrong-guesses")) {
    MoveSystem System(*Task.view(), Coarser);
    std::optional<Verdict> Found = explore(System, Task.solverKind(), Brief, Limit);
    if (Found && std::holds_alternative<Safe>(*Found) && Coarser.Ignored.empty())
      return Found;
    if (!Found || !std::holds_alternative<Unsafe>(*Found))
      return std::nullopt;
    Trace Steps = Task.view()->lift(std::get<Unsafe>(*Found).Counterexample);
    if (isReal(Task.cfa(), Steps))
      return Unsafe{std::move(Steps)};
    Coarser.Ignored.insert(Steps.Check);
  }
}

} // namespace vouch::tpa
