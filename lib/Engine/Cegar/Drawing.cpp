#include "Graph.h"
#include <llvm/Support/GraphWriter.h>

namespace vouch::cegar {

/// No layout program copes with more.
static constexpr size_t MaxDrawn = 5000;

void printDot(llvm::raw_ostream &Out, const Graph &Explored, const Abstraction &Space,
              const Program &Code, std::optional<NodeNumber> Failing) {
  llvm::ArrayRef<Graph::Node> Drawn = Explored.nodes().take_front(MaxDrawn);
  Out << "digraph arg {\n  node [shape=box];\n";
  if (Drawn.size() < Explored.nodes().size())
    Out << "  label=\"the first " << Drawn.size() << " of " << Explored.nodes().size()
        << " nodes\";\n";
  for (auto [Number, Each] : llvm::enumerate(Drawn)) {
    const Location &Place = Code.cfa().Locations[Each.State.At];
    std::string Label;
    llvm::raw_string_ostream Text(Label);
    Text << 'L' << Each.State.At;
    if (Place.Position.Line)
      Text << ", line " << Place.Position.Line;
    for (Term Fact : Space.describe(Each.State))
      Text << '\n' << Fact;
    Out << "  n" << Number << " [label=\"" << llvm::DOT::EscapeString(Label) << '"'
        << (Each.IsOpen && Number != Failing ? ", style=dotted" : "") << "];\n";
    if (Number != 0)
      Out << "  n" << Each.Parent << " -> n" << Number << ";\n";
  }
  for (auto [From, To] : Explored.covers())
    if (std::max(From, To) < Drawn.size())
      Out << "  n" << From << " -> n" << To << " [style=dashed];\n";
  if (Failing && *Failing < Drawn.size())
    Out << "  failure [color=red];\n  n" << *Failing << " -> failure [color=red];\n";
  Out << "}\n";
}

} // namespace vouch::cegar
