// Small random automata, and their verdicts by exhaustive search.
#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include <random>
#include <set>

namespace vouch::test {

/// Three globals of a few bits, an input at each location, and any control flow, irreducible
/// included. With \p WithCalls, `main` calls a second procedure that has a parameter and a result.
class RandomCfa {
public:
  RandomCfa(unsigned Seed, bool WithCalls) : Random(Seed) {
    Automaton.Checks.emplace_back();
    for (const char *Name : {"x", "y", "z"})
      Automaton.Globals.push_back(mkVariable(Sort::bits(Width), Name));
    Automaton.Procedures.resize(WithCalls ? 2 : 1);
    if (WithCalls) {
      Procedure &Callee = Automaton.Procedures[1];
      Callee.Parameters = {mkVariable(Sort::bits(Width), "p")};
      Callee.Results = {mkVariable(Sort::bits(Width), "r")};
      Callee.Locals = {Callee.Parameters[0], Callee.Results[0]};
    }
    for (ProcedureId Id = 0; Id < Automaton.Procedures.size(); ++Id)
      addProcedure(Id);
  }

  const Cfa &cfa() const { return Automaton; }

  bool canFail() const {
    // The values of all variables, then the location, then the location to return to.
    using State = std::vector<uint64_t>;
    std::vector<Term> Variables = Automaton.Globals;
    llvm::append_range(Variables, Automaton.Procedures.back().Locals);
    size_t Count = Variables.size();
    auto SlotOf = [&](Term V) { return llvm::find(Variables, V) - Variables.begin(); };
    std::set<State> Seen = {State(Count + 2)};
    for (std::vector<State> Work = {*Seen.begin()}; !Work.empty();) {
      State Now = Work.back();
      Work.pop_back();
      const Location &L = Automaton.Locations[Now[Count]];
      for (uint64_t Input : {0, 1}) {
        Evaluator ValueOf([&](Term V) {
          return V.sort().isBool() ? mkBool(Input) : mkBits(Width, Now[SlotOf(V)]);
        });
        if (!L.Failures.empty() && ValueOf(L.Failures[0].Condition).isTrue())
          return true;
        for (const Edge &E : L.Edges) {
          if (!ValueOf(mkAnd(L.Assumption, E.Guard)).isTrue())
            continue;
          State Next = Now;
          for (const Assignment &Update : E.Updates)
            Next[SlotOf(Update.Variable)] = ValueOf(Update.Value).bits().getZExtValue();
          Next[Count] = E.Target;
          const Procedure &Callee = Automaton.Procedures.back();
          if (E.Callee) {
            Next[SlotOf(Callee.Parameters[0])] =
                ValueOf(E.Callee->Arguments[0]).bits().getZExtValue();
            Next[Count] = Callee.Entry;
            Next[Count + 1] = E.Target;
          } else if (!Callee.Results.empty() && E.Target == Callee.Exit) {
            Next[0] = Next[SlotOf(Callee.Results[0])];
            Next[Count] = std::exchange(Next[Count + 1], 0);
          }
          if (Seen.insert(Next).second)
            Work.push_back(Next);
        }
      }
    }
    return false;
  }

private:
  static constexpr unsigned Width = 3;

  unsigned below(unsigned Limit) { return Random() % Limit; }
  Term constant() { return mkBits(Width, below(1 << Width)); }
  Term variable() { return Readable[below(Readable.size())]; }

  Term number(Term Input) {
    Term A = variable(), B = below(2) ? variable() : constant();
    switch (below(6)) {
    case 0:
      return B;
    case 1:
      return mkIte(condition(Input), mkAdd(A, mkBits(Width, 1)), A);
    case 2:
      return mkBitAnd(A, B);
    case 3:
      return mkSub(A, B);
    default:
      return mkAdd(A, mkBits(Width, 1 + below(2)));
    }
  }

  Term condition(Term Input) {
    Term A = variable(), B = below(3) ? constant() : variable();
    Term Choices[] = {Input, mkUlt(A, B), mkSlt(A, B), mkEqual(A, B)};
    return Choices[below(4)];
  }

  void addProcedure(ProcedureId Id) {
    Procedure &P = Automaton.Procedures[Id];
    unsigned Inner = 1 + below(Id ? 2 : 4);
    P.Entry = Automaton.Locations.size();
    P.Exit = P.Entry + Inner + 1;
    Readable = Automaton.Globals;
    llvm::append_range(Readable, P.Parameters);
    for (LocationId At = P.Entry; At < P.Exit; ++At) {
      Term Input = mkVariable(Sort::boolean(), "in");
      Location L = {.Inputs = {{Input}}, .Assumption = mkTrue()};
      if (At == 0) {
        Edge &Start = L.Edges.emplace_back(Edge{.Target = 1, .Guard = mkTrue()});
        for (Term Global : Automaton.Globals)
          Start.Updates.push_back(
              {Global, below(4) ? constant() : mkIte(Input, mkBits(Width, 1), constant())});
        Automaton.Locations.push_back(L);
        continue;
      }
      if (below(2)) {
        Term First = condition(Input);
        L.Failures.push_back({0, mkAnd(First, mkEqual(Automaton.Globals[below(3)], constant()))});
      }
      if (below(5) == 0)
        L.Assumption = mkNot(condition(Input));
      Term Guard = condition(Input);
      for (Term Side : {Guard, mkNot(Guard)}) {
        Edge &E = L.Edges.emplace_back(
            Edge{.Target = Side == Guard ? At + 1 : P.Entry + 1 + below(Inner), .Guard = Side});
        for (Term Variable : llvm::concat<Term>(Automaton.Globals, P.Results))
          if (below(3) == 0 || llvm::is_contained(P.Results, Variable))
            E.Updates.push_back({Variable, number(Input)});
        if (Id == 0 && Automaton.Procedures.size() > 1 && E.Target != P.Exit && below(3) == 0)
          E.Callee = Call{1, {number(Input)}, {Automaton.Globals[0]}};
      }
      Automaton.Locations.push_back(L);
    }
    Automaton.Locations.push_back({.Assumption = mkTrue()});
  }

  std::mt19937 Random;
  Cfa Automaton;
  std::vector<Term> Readable;
};

} // namespace vouch::test
