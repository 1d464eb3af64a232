// Rules as a CFA. If no body has more than one atom, each relation is a location whose variables
// are its arguments. Otherwise each is a procedure that returns any tuple of the relation, and a
// rule calls the atoms of its body one after another.
#include "Rules.h"
#include "vouch/Frontend/HornFrontend.h"
#include "vouch/Model/Execute.h"
#include "vouch/Support/Folding.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/SmtLib.h"
#include "vouch/Term/Walk.h"
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace vouch::horn {
namespace {

/// How much of a derivation a report shows.
constexpr size_t ShownSteps = 20;

class HornSubject final : public Subject {
public:
  HornSubject(std::string File, RuleSet Given) : File(std::move(File)), Given(std::move(Given)) {}

  Cfa translate() override {
    IsLinear = all_of(Given.Rules, [](const Rule &Each) { return Each.Body.size() <= 1; });
    addProcedure("main", {});
    for (const Relation &Each : Given.Relations) {
      if (!IsLinear)
        addProcedure(Each.Name, Each.Position).Results = Each.Parameters;
      Homes.push_back(IsLinear ? addLocation(Each.Name, Each.Position)
                               : Automaton.Procedures.back().Exit);
      append_range(Automaton.Procedures.back().Locals, Each.Parameters);
    }
    for (const Rule &Each : Given.Rules)
      addRule(Each);
    for (Location &Place : Automaton.Locations)
      separateEdges(Place);
    return std::move(Automaton);
  }

  Error printIr(raw_ostream &) override {
    return inputError({File}, "Horn clauses do not pass through LLVM IR; try --emit cfa");
  }

  Expected<Violation> explainTrace(const Cfa &Whole, const Trace &Steps) override {
    // The first run chooses the steps to show, and the second gets their values.
    Folder<size_t> Derivation(ShownSteps);
    auto Choose = [&](size_t Step, LocationId At, function_ref<Term(Term)>) {
      if (auto Known = Premises.find(At); Known != Premises.end())
        Derivation.add(&Known->second, Step);
    };
    if (Error Failure = execute(Whole, Steps, Choose))
      return Failure;
    std::deque<Folder<size_t>::Entry> Chosen = Derivation.finish();
    Violation Found = {.Failed = Whole.Checks[Steps.Check], .OmittedSteps = Derivation.omitted()};
    auto Show = [&](size_t Step, LocationId At, function_ref<Term(Term)> ValueOf) {
      if (Chosen.empty() || Chosen.front().Shown != Step)
        return;
      Found.Steps.push_back(lineFor(Premises.at(At).front(), ValueOf));
      for (Chosen.pop_front(); !Chosen.empty() && Chosen.front().isFold(); Chosen.pop_front())
        Found.Steps.push_back({.Text = Chosen.front().Hidden.describe()});
    };
    cantFail(execute(Whole, Steps, Show));
    return Found;
  }

  std::string describeSolution(ArrayRef<Definition> Solution) override {
    std::string Text = "(\n";
    raw_string_ostream Out(Text);
    for (auto [Each, Home] : zip(Given.Relations, Homes)) {
      SmtLibPrinter Printer(false);
      Out << "  (define-fun |" << Each.Name << "| (";
      interleave(
          Each.Parameters, Out,
          [&](Term T) { Out << '(' << Printer.symbol(T) << ' ' << T.sort() << ')'; }, " ");
      Out << ") Bool ";
      Printer.print(Out, Solution[Home].Body);
      Out << ")\n";
    }
    return Text + ")\n";
  }

private:
  TraceLine lineFor(const Atom &Derived, function_ref<Term(Term)> ValueOf) const {
    const Relation &Of = Given.Relations[Derived.Relation];
    std::string Text = smtLibSymbol(Of.Name);
    for (Term Argument : Derived.Arguments)
      Text += formatv(" {0}", ValueOf(Argument));
    return {.Position = Of.Position, .Text = Derived.Arguments.empty() ? Text : "(" + Text + ")"};
  }

  LocationId addLocation(const std::string &Name, const SourcePosition &Position) {
    Automaton.Locations.push_back({.Name = Name, .Position = Position, .Assumption = mkTrue()});
    return Automaton.Locations.size() - 1;
  }

  Procedure &addProcedure(const std::string &Name, const SourcePosition &Position) {
    LocationId Entry = addLocation(Name + ".entry", Position);
    return Automaton.Procedures.emplace_back(
        Procedure{Name, Entry, addLocation(Name + ".exit", Position)});
  }

  /// The location at which the body of \p Each holds, and the variables that then have its tuples.
  std::pair<LocationId, std::vector<Atom>> reachBody(const Rule &Each) {
    Procedure &Owner = Automaton.Procedures[!IsLinear && Each.Head ? Each.Head->Relation + 1 : 0];
    LocationId At = Owner.Entry;
    std::vector<Atom> Tuples;
    for (const Atom &Premise : Each.Body) {
      const Relation &Of = Given.Relations[Premise.Relation];
      Atom &Tuple = Tuples.emplace_back(Atom{Premise.Relation, Of.Parameters});
      if (IsLinear) {
        At = Homes[Premise.Relation];
      } else {
        for (Term &Variable : Tuple.Arguments)
          Owner.Locals.push_back(Variable = mkVariable(Variable.sort(), Variable.name()));
        LocationId Next = addLocation("after." + Of.Name, Each.Position);
        Call Made = {static_cast<ProcedureId>(Premise.Relation + 1), {}, Tuple.Arguments};
        Automaton.Locations[std::exchange(At, Next)].Edges.push_back({Next, mkTrue(), {}, Made});
      }
      Premises[At] = {Tuple};
    }
    return {At, Tuples};
  }

  void addRule(Rule Each) {
    auto [At, Tuples] = reachBody(Each);
    DenseSet<Term> Fixed;
    for (auto [Premise, Tuple] : zip(Each.Body, Tuples))
      for (auto [Argument, Variable] : zip(Premise.Arguments, Tuple.Arguments)) {
        Fixed.insert(Variable);
        Each.Constraint = mkAnd(mkEqual(Variable, Argument), Each.Constraint);
      }
    solveEquations(Each, Fixed);

    Location &Place = Automaton.Locations[At];
    std::vector<Term> Roots = Each.Head ? Each.Head->Arguments : std::vector<Term>();
    Roots.push_back(Each.Constraint);
    for (Term Variable : freeVariables(Roots))
      if (!Fixed.contains(Variable) && Inputs.insert({At, Variable}).second)
        Place.Inputs.push_back({Variable});
    if (!Each.Head) {
      Place.Failures.push_back({static_cast<CheckId>(Automaton.Checks.size()), Each.Constraint});
      Automaton.Checks.push_back(
          {.Position = Each.Position, .Message = "the query can be derived"});
      return;
    }
    Edge &Out = Place.Edges.emplace_back(Edge{Homes[Each.Head->Relation], Each.Constraint});
    for (auto [Variable, Value] :
         zip(Given.Relations[Each.Head->Relation].Parameters, Each.Head->Arguments))
      if (Variable != Value)
        Out.Updates.push_back({Variable, Value});
  }

  /// Makes the guards exclusive, by inputs that say which rule is used.
  static void separateEdges(Location &Place) {
    Term NoneYet = mkTrue();
    for (Edge &Out : Place.Edges) {
      Term IsChosen = mkTrue();
      if (&Out != &Place.Edges.back())
        Place.Inputs.push_back({IsChosen = mkVariable(Sort::boolean(), "rule")});
      Out.Guard = mkAnd(mkAnd(NoneYet, IsChosen), Out.Guard);
      NoneYet = mkAnd(NoneYet, mkNot(IsChosen));
    }
  }

  std::string File;
  RuleSet Given;
  bool IsLinear = true;
  Cfa Automaton;
  /// For each relation, the location at which its parameters hold a tuple of it.
  std::vector<LocationId> Homes;
  /// The tuple that has been derived on arrival at a location.
  DenseMap<LocationId, SmallVector<Atom, 1>> Premises;
  DenseSet<std::pair<LocationId, Term>> Inputs;
};

} // namespace
} // namespace vouch::horn

Expected<std::unique_ptr<vouch::Subject>> vouch::loadClauses(const SubjectOptions &Input) {
  if (Input.Files.size() > 1)
    return inputError({Input.Files[1]}, "Horn clauses must be in one file");
  const std::string &File = Input.Files.front();
  auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer)
    return inputError({File}, "cannot read the file: " + Buffer.getError().message());
  Expected<horn::RuleSet> Rules = horn::readRules(File, (*Buffer)->getBuffer());
  if (!Rules)
    return Rules.takeError();
  return std::make_unique<horn::HornSubject>(File, std::move(*Rules));
}
