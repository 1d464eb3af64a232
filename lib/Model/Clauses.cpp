#include "vouch/Model/Clauses.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/SmtLib.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

using Clause = ClauseSystem::Clause;

Term copyOf(Term Variable, StringRef Suffix) {
  return mkVariable(Variable.sort(), Variable.name() + Suffix);
}

class ClauseBuilder {
public:
  explicit ClauseBuilder(const Cfa &Automaton) : Automaton(Automaton) {
    for (const Location &Place : Automaton.Locations)
      System.Predicates.push_back({Place.Name});
    for (const Procedure &Each : Automaton.Procedures)
      System.Predicates.push_back({Each.Name + ".fails"});
    System.Start = Automaton.main().Entry;
    System.Error = failureOf(0);
  }

  ClauseSystem build() {
    findChanged();
    for (ProcedureId Id = 0; Id < Automaton.Procedures.size(); ++Id) {
      if (Id != 0)
        addEntry(Id);
      for (LocationId At : locationsOf(Automaton.Procedures[Id]))
        addSteps(Id, At);
    }
    findLiveVariables();
    return std::move(System);
  }

private:
  PredicateId failureOf(ProcedureId Id) const { return Automaton.Locations.size() + Id; }

  SetVector<LocationId> locationsOf(const Procedure &Owner) const {
    SetVector<LocationId> Reached;
    Reached.insert(Owner.Entry);
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      for (const Edge &Out : Automaton.Locations[Reached[Next]].Edges)
        Reached.insert(Out.Target);
    return Reached;
  }

  void findChanged() {
    for (const Procedure &Called : drop_begin(Automaton.Procedures)) {
      Changed.insert_range(Called.Results);
      for (LocationId At : locationsOf(Called))
        for (const Edge &Out : Automaton.Locations[At].Edges) {
          for (const Assignment &Update : Out.Updates)
            Changed.insert(Update.Variable);
          if (Out.Callee)
            Changed.insert_range(Out.Callee->Results);
        }
    }
    copy_if(Automaton.Globals, std::back_inserter(ChangedGlobals),
            [&](Term Global) { return Changed.contains(Global); });
  }

  void addEntry(ProcedureId Id) {
    const Procedure &Called = Automaton.Procedures[Id];
    Clause Enter = {
        .Source = System.Start, .Target = Called.Entry, .Guard = mkTrue(), .IsStep = false};
    std::vector<Term> &OnEntry = System.Predicates[failureOf(Id)].Variables;
    for (Term Variable : concat<const Term>(Called.Parameters, Automaton.Globals)) {
      OnEntry.push_back(Changed.contains(Variable) ? copyOf(Variable, ".old") : Variable);
      Enter.Updates.push_back({OnEntry.back(), Variable});
    }
    std::vector<Term> &Summary = System.Predicates[Called.Exit].Variables = OnEntry;
    append_range(Summary, concat<const Term>(Called.Results, ChangedGlobals));
    System.Clauses.push_back(std::move(Enter));
  }

  void addSteps(ProcedureId Owner, LocationId At) {
    const Location &Place = Automaton.Locations[At];
    Clause Step = {.Source = At, .Target = failureOf(Owner), .Guard = mkFalse()};
    for (const Input &Read : Place.Inputs)
      Step.Inputs.push_back(Read.Variable);
    if (!Place.Failures.empty()) {
      Clause &Fails = System.Clauses.emplace_back(Step);
      Fails.Failures = Place.Failures;
      for (const CheckCondition &Failure : Place.Failures)
        Fails.Guard = mkOr(Fails.Guard, Failure.Condition);
    }
    for (const Edge &Out : Place.Edges) {
      Clause Moves = Step;
      Moves.Guard = mkAnd(Place.Assumption, Out.Guard);
      Moves.Updates = Out.Updates;
      if (Out.Callee)
        addCall(Moves, *Out.Callee);
      Moves.Target = Out.Target;
      System.Clauses.push_back(std::move(Moves));
    }
  }

  /// Adds the clause in which the callee fails, and makes \p Moves the one in which it returns.
  void addCall(Clause &Moves, const Call &Made) {
    MapVector<Term, Term> After;
    for (const Assignment &Update : std::exchange(Moves.Updates, {}))
      After[Update.Variable] = Update.Value;
    Moves.Call = {failureOf(Made.Callee), Made.Arguments};
    for (Term Global : Automaton.Globals)
      Moves.Call->Arguments.push_back(After.contains(Global) ? After[Global] : Global);
    System.Clauses.push_back(Moves);

    Moves.Call->Of = Automaton.Procedures[Made.Callee].Exit;
    for (Term Variable : concat<const Term>(Made.Results, ChangedGlobals))
      Moves.Call->Arguments.push_back(Moves.Inputs.emplace_back(copyOf(Variable, ".returned")));
    // A result may be stored in a global, and then replaces what the callee left there.
    ArrayRef<Term> Returned =
        ArrayRef(Moves.Inputs).take_back(Made.Results.size() + ChangedGlobals.size());
    for (auto [Global, Value] : zip(ChangedGlobals, Returned.drop_front(Made.Results.size())))
      After[Global] = Value;
    for (auto [Result, Value] : zip(Made.Results, Returned))
      After[Result] = Value;
    for (auto [Variable, Value] : After)
      Moves.Updates.push_back({Variable, Value});
  }

  void findLiveVariables() {
    std::vector<std::vector<size_t>> Incoming(System.Predicates.size());
    std::vector<DenseSet<Term>> Seen(System.Clauses.size());
    std::vector<TermMap> Values(System.Clauses.size());
    SetVector<std::pair<PredicateId, Term>> Live;
    auto Read = [&](size_t Number, Term Root) {
      walk(
          Root, [&](Term T) { return Seen[Number].contains(T); },
          [&](Term T) {
            Seen[Number].insert(T);
            if (T.isVariable() && !T.node()->IsOpen)
              Live.insert({System.Clauses[Number].Source, T});
          });
    };
    for (auto [Id, Each] : enumerate(System.Predicates))
      for (Term Variable : std::exchange(Each.Variables, {}))
        Live.insert({Id, Variable});
    for (auto [Number, Each] : enumerate(System.Clauses)) {
      Incoming[Each.Target].push_back(Number);
      Seen[Number].insert_range(Each.Inputs);
      for (const Assignment &Update : Each.Updates)
        Values[Number][Update.Variable] = Update.Value;
      Read(Number, Each.Guard);
      for (const CheckCondition &Failure : Each.Failures)
        Read(Number, Failure.Condition);
      for (Term Argument : Each.Call ? ArrayRef(Each.Call->Arguments) : ArrayRef<Term>())
        Read(Number, Argument);
    }
    for (size_t Next = 0; Next < Live.size(); ++Next) {
      auto [Id, Variable] = Live[Next];
      System.Predicates[Id].Variables.push_back(Variable);
      for (size_t Number : Incoming[Id])
        Read(Number, Values[Number].lookup_or(Variable, Variable));
    }
    for (Clause &Each : System.Clauses)
      std::erase_if(Each.Updates, [&](const Assignment &Update) {
        return !Live.contains({Each.Target, Update.Variable});
      });
  }

  const Cfa &Automaton;
  /// What a called procedure may assign. Any other variable is its own value on entry.
  DenseSet<Term> Changed;
  std::vector<Term> ChangedGlobals;
  ClauseSystem System;
};

} // namespace

ClauseSystem clausesOf(const Cfa &Automaton) { return ClauseBuilder(Automaton).build(); }

void printClauses(raw_ostream &Out, const ClauseSystem &System) {
  SmtLibPrinter Printer;
  std::vector<std::string> Names;
  Out << "(set-logic HORN)\n";
  for (const ClauseSystem::Predicate &Each : System.Predicates) {
    Names.push_back(Printer.symbol(mkVariable(Sort::boolean(), Each.Name)));
    Out << "(declare-fun " << Names.back() << " (";
    interleave(Each.Variables, Out, [&](Term Variable) { Out << Variable.sort(); }, " ");
    Out << ") Bool)\n";
  }
  // The format wants distinct variables as arguments, and at least one variable in each clause.
  auto Print = [&](ArrayRef<ClauseSystem::Premise> Body, Term Guard,
                   const ClauseSystem::Premise *Head) {
    std::vector<Term> Bound;
    auto Apply = [&](const ClauseSystem::Premise &Each) {
      std::string Text = Names[Each.Of];
      for (Term Argument : Each.Arguments) {
        if (!Argument.isVariable() || is_contained(Bound, Argument)) {
          Term Name = mkVariable(Argument.sort(), "next");
          Guard = mkAnd(Guard, mkEqual(Name, Argument));
          Argument = Name;
        }
        Bound.push_back(Argument);
        Text += " " + Printer.symbol(Argument);
      }
      return Each.Arguments.empty() ? Text : "(" + Text + ")";
    };
    std::string Premises;
    for (const ClauseSystem::Premise &Each : Body)
      Premises += Apply(Each) + " ";
    std::string Conclusion = Head ? Apply(*Head) : "false";
    Bound.push_back(Guard);
    std::vector<Term> Variables = freeVariables(Bound);
    if (Variables.empty())
      Variables.push_back(mkVariable(Sort::boolean(), "unused"));
    Out << "(assert (forall (";
    interleave(
        Variables, Out, [&](Term T) { Out << '(' << Printer.symbol(T) << ' ' << T.sort() << ')'; },
        " ");
    Out << ")\n  (=> (and " << Premises;
    Printer.print(Out, Guard);
    Out << (Body.empty() ? " true" : "") << ")\n      " << Conclusion << ")))\n";
  };
  auto Itself = [&](PredicateId Id) {
    return ClauseSystem::Premise{Id, System.Predicates[Id].Variables};
  };
  ClauseSystem::Premise Start = Itself(System.Start);
  Print({}, mkTrue(), &Start);
  for (const Clause &Each : System.Clauses) {
    std::vector<ClauseSystem::Premise> Body = {Itself(Each.Source)};
    if (Each.Call)
      Body.push_back(*Each.Call);
    ClauseSystem::Premise Head = Itself(Each.Target);
    Substitution After = Each.after();
    for (Term &Argument : Head.Arguments)
      Argument = After(Argument);
    Print(Body, Each.Guard, &Head);
  }
  Print(Itself(System.Error), mkTrue(), nullptr);
  Out << "(check-sat)\n(exit)\n";
}

Substitution ClauseSystem::Clause::after() const {
  Substitution Result;
  for (const Assignment &Update : Updates)
    Result.bind(Update.Variable, Update.Value);
  return Result;
}

} // namespace vouch
