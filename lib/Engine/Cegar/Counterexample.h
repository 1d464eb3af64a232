// A path of the graph that ends in a failure, as formulas.
//
// A step's formula says that it starts in its node's state, goes the way that the graph says, and
// ends in the next node's state. The values that a state fixes are put in place of their variables,
// which leaves little of a large step, and nothing that refinement need learn again.
#pragma once
#include "Graph.h"
#include "vouch/Model/Verdict.h"

namespace vouch::cegar {

class Counterexample {
public:
  Counterexample(const Program &Code, const Abstraction &Space, const Graph &Explored,
                 llvm::ArrayRef<NodeNumber> Path)
      : Code(Code), Space(Space), Explored(Explored), Path(Path) {}

  /// An execution of the flat CFA along the path, if there is one.
  std::optional<Trace> concretise(Solvers &Answers);

  /// The value that a variable has at the nodes from `First` to `Last` of the path.
  struct Version {
    Term Variable;
    size_t First, Last;
  };
  struct Encoding {
    /// For each node, the step that leaves it.
    std::vector<Term> Steps;
    /// By the variables that stand for them in the steps.
    llvm::DenseMap<Term, Version> Versions;
  };
  /// Steps share only the versions of variables.
  Encoding encode();

private:
  struct Read {
    size_t Position;
    Term Input, Copy;
  };
  /// Gives what stands for a variable's value at a position.
  using Namer = llvm::function_ref<Term(size_t Position, Term Variable, Term Value, Term &Step)>;
  std::vector<Term> unroll(Namer Name);

  const Program &Code;
  const Abstraction &Space;
  const Graph &Explored;
  llvm::ArrayRef<NodeNumber> Path;
  // Of the latest unrolling.
  std::vector<Read> Reads;
  std::vector<CheckCondition> Failures;
};

} // namespace vouch::cegar
