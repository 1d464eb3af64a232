#include "Verify.h"
#include "vouch/Engine/Cegar/Cegar.h"
#include "vouch/Model/Clauses.h"
#include "vouch/Model/Slice.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/SmtLib.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {

/// Defines `init`, `trans` and `fails` over the state variables and their `.next` copies.
static void printSmtLib(raw_ostream &Out, const TransitionSystem &System) {
  std::vector<Term> Initial = {System.InitialConstraint}, Transition = {System.Constraint};
  for (const TransitionSystem::State &Each : System.States) {
    if (Each.Initial)
      Initial.push_back(mkEqual(Each.Variable, Each.Initial));
    Term Successor = mkVariable(Each.Variable.sort(), Each.Variable.name() + ".next");
    Transition.push_back(mkEqual(Successor, Each.Next));
  }
  const StringRef Names[] = {"init", "trans", "fails"};
  const Term Formulas[] = {mkAnd(Initial), mkAnd(Transition), System.fails()};
  SmtLibPrinter Printer;
  for (StringRef Name : Names)
    Printer.reserve(Name);
  for (Term Variable : freeVariables(Formulas))
    Out << "(declare-const " << Printer.symbol(Variable) << ' ' << Variable.sort() << ")\n";
  for (auto [Name, Formula] : zip(Names, Formulas)) {
    Out << "(define-fun " << Name << " () Bool ";
    Printer.print(Out, Formula);
    Out << ")\n";
  }
}

/// Without the checks that never change the verdict.
static Cfa withoutCovers(const Cfa &Automaton) {
  return slice(Automaton,
               [&](CheckId Id) { return Automaton.Checks[Id].Kind != CheckKind::Cover; });
}

static Error printGraph(raw_ostream &Out, const Cfa &Automaton, const PortfolioOptions &Given,
                        const Budget &Limit) {
  // An unfinished graph is worth seeing, so the search leaves time to draw it.
  constexpr double SearchShare = 0.75;
  Problem Task(Automaton, Given.Solver);
  return cegar::printGraph(Out, Task, Given.Cegar,
                           Limit.isLimited() ? Limit.slice(SearchShare * Limit.secondsLeft())
                                             : Limit);
}

Error emit(Subject &Shown, const Options &Given, const Budget &Limit, raw_ostream &Out) {
  Stage Which = Given.Emit;
  if (Which == Stage::Ir)
    return Shown.printIr(Out);
  Cfa Automaton = Shown.translate();
  if (Automaton.IsThreaded && Which != Stage::Cfa && Which != Stage::Dot)
    return inconclusive("a program with threads can be shown only as ir, cfa or dot");
  if (Which == Stage::Arg)
    return printGraph(Out, withoutCovers(Automaton), Given.Portfolio, Limit);
  if (Which == Stage::Cfa) {
    printCfa(Out, Automaton);
  } else if (Which == Stage::Dot) {
    printDot(Out, Automaton);
  } else if (Which == Stage::Chc) {
    Cfa Sliced = withoutCovers(Automaton);
    if (Sliced.MustExhaust || shapeOf(Sliced).HasRecurrences)
      return inconclusive("Horn clauses cannot express liveness or leaks");
    printClauses(Out, clausesOf(Sliced));
  } else {
    std::unique_ptr<SystemView> View = SystemView::create(Automaton);
    if (!View)
      return inconclusive("the program is recursive, or too large to be one transition system");
    printSmtLib(Out, View->system());
  }
  return Error::success();
}

} // namespace vouch
