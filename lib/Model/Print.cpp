#include "vouch/Model/Cfa.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/SetVector.h>

namespace vouch {
namespace {

/// Prints the terms of one location, giving a name to each compound term that it uses twice.
class LocationPrinter {
public:
  LocationPrinter(const Cfa &Automaton, const Location &L) : Automaton(Automaton), L(L) {
    std::vector<Term> Roots = L.terms();
    std::vector<Term> All = topologicalOrder(Roots);
    llvm::DenseMap<Term, unsigned> Uses;
    for (Term Root : Roots)
      ++Uses[Root];
    for (Term T : All)
      for (Term Operand : T.operands())
        ++Uses[Operand];
    for (Term T : All) {
      if (T.operands().empty() || Uses[T] == 1 || (T.op() == Op::Not && T[0].isVariable()))
        continue;
      Term Name = mkVariable(T.sort(), "t" + llvm::Twine(&L - Automaton.Locations.data()) + "." +
                                           llvm::Twine(Definitions.size() + 1));
      llvm::SmallVector<Term, 3> Operands;
      for (Term Operand : T.operands())
        Operands.push_back(Named(Operand));
      Definitions.push_back({Name, rebuild(T, Operands)});
      Named.bind(T, Name);
    }
  }

  void printBody(llvm::raw_ostream &Out, llvm::StringRef Indent) {
    for (const Input &Read : L.Inputs)
      Out << Indent << "input " << Read.Variable << " : " << Read.Variable.sort() << '\n';
    for (const Assignment &Definition : Definitions)
      Out << Indent << Definition.Variable.name() << " = " << Definition.Value << '\n';
    auto PrintConditions = [&](llvm::StringRef Verb, llvm::ArrayRef<CheckCondition> Conditions) {
      for (const CheckCondition &C : Conditions) {
        const Check &Of = Automaton.Checks[C.Check];
        Out << Indent << Verb << ' ' << checkName(Of.Kind);
        if (Of.Position.Line)
          Out << " at line " << Of.Position.Line;
        Out << " if " << Named(C.Condition) << '\n';
      }
    };
    PrintConditions("fail", L.Failures);
    PrintConditions("recur for", L.Recurrences);
    if (!L.Assumption.isTrue())
      Out << Indent << "assume " << Named(L.Assumption) << '\n';
  }

  void printEdge(llvm::raw_ostream &Out, const Edge &E, llvm::StringRef Indent) {
    if (!E.Guard.isTrue())
      Out << Indent << "if " << Named(E.Guard) << '\n';
    for (const Assignment &Update : E.Updates)
      Out << Indent << Update.Variable << " := " << Named(Update.Value) << '\n';
    if (!E.Callee)
      return;
    Out << Indent << (E.Callee->Spawns ? "spawn " : "call ")
        << Automaton.Procedures[E.Callee->Callee].Name << '(';
    llvm::interleaveComma(E.Callee->Arguments, Out, [&](Term Argument) { Out << Named(Argument); });
    Out << ") -> (";
    llvm::interleaveComma(E.Callee->Results, Out);
    Out << ")\n";
  }

private:
  const Cfa &Automaton;
  const Location &L;
  std::vector<Assignment> Definitions;
  Substitution Named;
};

/// The locations that a procedure's entry leads to.
std::vector<LocationId> locationsOf(const Cfa &Automaton, const Procedure &P) {
  llvm::SetVector<LocationId> Found;
  Found.insert(P.Entry);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const Edge &E : Automaton.Locations[Found[Next]].Edges)
      Found.insert(E.Target);
  return {Found.begin(), Found.end()};
}

std::string dotLabel(llvm::function_ref<void(llvm::raw_ostream &)> Print) {
  std::string Text, Label;
  llvm::raw_string_ostream Out(Text);
  Print(Out);
  for (char C : Text)
    Label += C == '\n' ? "\\l" : C == '"' || C == '\\' ? std::string{'\\', C} : std::string{C};
  return '"' + Label + '"';
}

} // namespace

void printCfa(llvm::raw_ostream &Out, const Cfa &Automaton) {
  for (Term Global : Automaton.Globals)
    Out << "global " << Global << " : " << Global.sort() << '\n';
  for (const Procedure &P : Automaton.Procedures) {
    Out << "procedure " << P.Name << '(';
    llvm::interleaveComma(P.Parameters, Out);
    Out << ")\n";
    for (Term Local : P.Locals)
      Out << "  local " << Local << " : " << Local.sort() << '\n';
    for (LocationId At : locationsOf(Automaton, P)) {
      const Location &L = Automaton.Locations[At];
      LocationPrinter Printer(Automaton, L);
      Out << "  location L" << At << " (" << L.Name << (L.Yields ? "), yields\n" : ")\n");
      Printer.printBody(Out, "    ");
      for (const Edge &E : L.Edges) {
        Out << "    goto L" << E.Target << '\n';
        Printer.printEdge(Out, E, "      ");
      }
    }
  }
}

void printDot(llvm::raw_ostream &Out, const Cfa &Automaton) {
  Out << "digraph cfa {\n  node [shape=box, fontname=monospace];\n  edge [fontname=monospace];\n";
  for (const Procedure &P : Automaton.Procedures)
    for (LocationId At : locationsOf(Automaton, P)) {
      const Location &L = Automaton.Locations[At];
      LocationPrinter Printer(Automaton, L);
      Out << "  L" << At << " [label=" << dotLabel([&](llvm::raw_ostream &Label) {
        Label << L.Name << '\n';
        Printer.printBody(Label, "");
      }) << (L.Failures.empty() ? "" : ", color=red")
          << "];\n";
      for (const Edge &E : L.Edges)
        Out << "  L" << At << " -> L" << E.Target << " [label="
            << dotLabel([&](llvm::raw_ostream &Label) { Printer.printEdge(Label, E, ""); })
            << "];\n";
    }
  Out << "}\n";
}

} // namespace vouch
