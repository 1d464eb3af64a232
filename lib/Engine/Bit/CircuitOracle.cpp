#include "vouch/Engine/Bit/CircuitOracle.h"
#include "Localisation.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {

/// Lifting is repeated in another order while that shrinks the cube, up to this often.
static constexpr unsigned LiftingRounds = 3;
/// A solver is refilled when it has this many subsumed lemmas beyond half its live ones.
static constexpr size_t SpareLemmas = 200;

CircuitOracle::CircuitOracle(const Machine &Circuit, const PdrOptions &Settings)
    : Circuit(Circuit), Atoms(Circuit.Graph.size()), Encoding(encode(Settings.UsesInternalSignals)),
      Initial(Encoding.Solver), Inductive{Encoding.Solver} {
  assert(!(Settings.UsesInternalSignals && Settings.AbstractsLocally));
  for (const Latch &Each : Circuit.Latches)
    if (Each.Reset)
      Initial.constrain(Encoding[Each.Current ^ !*Each.Reset]);
  Initial.constrain(Encoding[Circuit.InitialConstraint]);
  Frames.push_back({Initial});
  for (Literal Constraint : Circuit.Constraints) {
    Frames.front().Sat.constrain(Encoding[Constraint]);
    Inductive.Sat.constrain(Encoding[Constraint]);
  }
  if (Settings.AbstractsLocally)
    Abstraction = std::make_unique<Localisation>(Circuit);
}

CircuitOracle::~CircuitOracle() = default;

GateEncoding CircuitOracle::encode(bool WithInternalSignals) {
  Word Roots = Circuit.Constraints;
  Roots.append({Circuit.Bad, Circuit.InitialConstraint});
  for (const Latch &Each : Circuit.Latches) {
    Atoms[Each.Current.node()] = {Each.Next, Each.Reset, true};
    Roots.push_back(Each.Next);
  }
  if (!Circuit.Clauses)
    Circuit.Clauses = std::make_shared<GateEncoding>(Circuit.Graph, Roots);
  if (!WithInternalSignals)
    return *Circuit.Clauses;
  Aig Graph = Circuit.Graph;
  addInternalSignals(Graph, Roots);
  return {Graph, Roots};
}

/// An internal signal is a gate over latches alone that outlasts elimination. The reset values
/// must settle it, so that its literals tell whether a cube has an initial state.
void CircuitOracle::addInternalSignals(Aig &Graph, Word &Roots) {
  AigCopier AfterStep(Circuit.Graph, Graph);
  std::vector<bool> ReadsInputs(Graph.size(), true);
  for (const Latch &Each : Circuit.Latches) {
    AfterStep.bind(Each.Current, Each.Next);
    ReadsInputs[Each.Current.node()] = false;
  }
  for (uint32_t Node = Circuit.leafCount() + 1; Node < Circuit.Graph.size(); ++Node) {
    Literal Left = Graph.left(Node), Right = Graph.right(Node), Self(Node, false);
    ReadsInputs[Node] = ReadsInputs[Left.node()] || ReadsInputs[Right.node()];
    AtomInfo &Info = Atoms[Node];
    if (contradictsReset(Left) || contradictsReset(Right))
      Info.Reset = false;
    else if (contradictsReset(~Left) && contradictsReset(~Right))
      Info.Reset = true;
    if (ReadsInputs[Node] || !Info.Reset || !Circuit.Clauses->has(Node))
      continue;
    Info.IsAtom = true;
    Info.Next = AfterStep(Self);
    Roots.append({Self, Info.Next});
  }
}

Word CircuitOracle::encoded(const pdr::Cube &States, bool Negate) const {
  Word Literals;
  for (Literal Atom : States.Literals)
    Literals.push_back(Encoding[Atom] ^ Negate);
  return Literals;
}

Word CircuitOracle::encodedNext(const pdr::Cube &States) const {
  Word Literals;
  for (Literal Atom : States.Literals)
    Literals.push_back(next(Atom));
  return Literals;
}

void CircuitOracle::exclude(const pdr::Cube &States, unsigned First, unsigned Last) {
  ++LemmaClock;
  for (Literal Atom : States.Literals)
    Atoms[Atom.node()].LastUse = LemmaClock;
  Word Clause = encoded(States, /*Negate=*/true);
  auto AddTo = [&](FrameSolver &Frame) {
    Frame.Sat.addLemma(Clause);
    ++Frame.LemmaCount;
  };
  for (unsigned Frame = First; Frame <= Last && Frame < Frames.size(); ++Frame)
    AddTo(Frames[Frame]);
  if (Last == pdr::Forever)
    AddTo(Inductive);
}

void CircuitOracle::tidy(const pdr::Frames &Current) {
  size_t Live = Current.at(pdr::Forever).size();
  for (unsigned Level = Current.last(); Level > 0; --Level) {
    Live += Current.at(Level).size();
    FrameSolver &Frame = Frames[Level];
    if (Frame.LemmaCount < Live + Live / 2 + SpareLemmas)
      continue;
    Frame.Sat.forgetLemmas();
    for (const pdr::Cube *States : Current.excludedBy(Level))
      Frame.Sat.addLemma(encoded(*States, /*Negate=*/true));
    Frame.LemmaCount = Live;
  }
}

bool CircuitOracle::meetsInitial(const pdr::Cube &States) {
  if (llvm::any_of(States.Literals, [&](Literal Atom) { return contradictsReset(Atom); }))
    return false;
  return Circuit.InitialConstraint.isTrue() ||
         Initial.solve(encoded(States, false), {}, {}) == Satisfiability::Sat;
}

Satisfiability CircuitOracle::findBad(unsigned Frame) {
  Asked = &solverOf(Frame);
  Target.reset();
  return Asked->solve(Encoding[Circuit.Bad], {}, Limit);
}

Satisfiability CircuitOracle::findPredecessor(unsigned Frame, const pdr::Cube &States,
                                              bool FromOutside) {
  Asked = &solverOf(Frame);
  Target = States;
  return Asked->solve(encodedNext(States), FromOutside ? encoded(States, /*Negate=*/true) : Word(),
                      Limit);
}

void CircuitOracle::focus(unsigned Frame, const pdr::Cube *States) {
  if (!States)
    return solverOf(Frame).unfocus();
  Word Roots = encoded(*States, false);
  Roots.append(encodedNext(*States));
  solverOf(Frame).focus(Roots);
}

pdr::Cube CircuitOracle::core() {
  auto Collect = [&](auto IsKept) {
    pdr::Cube Part;
    for (Literal Atom : Target->Literals)
      if (Asked->failed(next(Atom)) || IsKept(Atom))
        Part.Literals.push_back(Atom);
    return Part;
  };
  pdr::Cube Part = Collect([](Literal) { return false; });
  if (!meetsInitial(Part))
    return Part;
  auto Guard =
      llvm::find_if(Target->Literals, [&](Literal Atom) { return contradictsReset(Atom); });
  if (Guard != Target->Literals.end())
    return Collect([&](Literal Atom) { return Atom == *Guard; });
  [[maybe_unused]] bool IsInitial = meetsInitial(*Target);
  assert(!IsInitial && "a target has no initial state");
  return Collect([&](Literal Atom) { return Initial.failed(Encoding[Atom]); });
}

/// Says that the step of the last query is not taken.
Word CircuitOracle::escapeClause() const {
  Word Clause = {Target ? Literal::constant(false) : ~Encoding[Circuit.Bad]};
  if (Target)
    for (Literal Atom : Target->Literals)
      if (!Abstraction || Abstraction->tracksLatch(Atom.node()))
        Clause.push_back(~next(Atom));
  for (auto [Index, Constraint] : llvm::enumerate(Circuit.Constraints))
    if (!Abstraction || Abstraction->tracksConstraint(Index))
      Clause.push_back(~Encoding[Constraint]);
  return Clause;
}

/// With the inputs fixed, the state cannot escape the step. The core of that is the cube.
pdr::Predecessor CircuitOracle::lift() {
  GateSolver &Lifter = Encoding.Solver;
  Word Escape = escapeClause(), Assumptions;
  Lifter.focus(Escape);
  pdr::Predecessor Result;
  std::vector<Literal> &States = Result.States.Literals;
  for (uint32_t Variable : Lifter.domain()) {
    uint32_t Node = Encoding.Nodes[Variable];
    bool IsInput = Node > Circuit.Latches.size() && Node <= Circuit.leafCount();
    if (!IsInput && (Node >= Atoms.size() || !Atoms[Node].IsAtom))
      continue;
    Literal Value(Node, !Asked->isTrue({Variable, false}));
    if (!IsInput) {
      States.push_back(Value);
      continue;
    }
    Assumptions.push_back(Encoding[Value]);
    if (!Value.isNegated())
      Result.Inputs.push_back(Value);
  }
  // A core prefers what is assumed first: the deepest gates, then the latches of recent lemmas.
  std::ranges::sort(States, std::greater(), [&](Literal Atom) {
    uint64_t Rank = Circuit.isLatch(Atom.node()) ? Atoms[Atom.node()].LastUse : UINT32_MAX;
    return Rank << 32 | Atom.code();
  });
  size_t InputCount = Assumptions.size();
  for (unsigned Round = 0; Round < LiftingRounds; ++Round) {
    Assumptions.truncate(InputCount);
    llvm::append_range(Assumptions, encoded(Result.States, false));
    [[maybe_unused]] Satisfiability Escapes = Lifter.solve(Assumptions, Escape, {});
    assert(Escapes == Satisfiability::Unsat && "the state and inputs determine the step");
    if (std::erase_if(States, [&](Literal Atom) { return !Lifter.failed(Encoding[Atom]); }) == 0)
      break;
    std::ranges::reverse(States);
  }
  return Result;
}

Satisfiability CircuitOracle::confirm(llvm::ArrayRef<const pdr::Predecessor *> Path) {
  return Abstraction ? Abstraction->refine(Path.size(), Limit) : Satisfiability::Sat;
}

/// Starts with no lemma, and takes the shortest one that excludes each state that is in the way.
std::vector<const pdr::Cube *>
CircuitOracle::essentialLemmas(std::vector<const pdr::Cube *> Invariant) {
  PhaseTimer Timer("pdr.trimming");
  Frames.clear();
  Asked = &(Inductive.Sat = Encoding.Solver);
  Asked->unfocus();
  for (Literal Constraint : Circuit.Constraints)
    Asked->constrain(Encoding[Constraint]);
  for (const pdr::Cube *States : Invariant)
    Asked->keepInDomain(encoded(*States, false));
  std::ranges::stable_sort(Invariant, {}, [](const pdr::Cube *A) { return A->Literals.size(); });

  std::vector<const pdr::Cube *> Essential;
  auto Support = [&](WordRef Assumptions) {
    while (Asked->solve(Assumptions, {}, {}) == Satisfiability::Sat) {
      auto Found = llvm::find_if(Invariant, [&](const pdr::Cube *States) {
        return llvm::all_of(States->Literals, [&](Literal Atom) { return foundStateHas(0, Atom); });
      });
      assert(Found != Invariant.end() && "the invariant is inductive and has no bad state");
      Asked->addLemma(encoded(**Found, /*Negate=*/true));
      Essential.push_back(*Found);
      Invariant.erase(Found);
    }
  };
  Support(Encoding[Circuit.Bad]);
  for (size_t Index = 0; Index < Essential.size() && !Invariant.empty(); ++Index)
    Support(encodedNext(*Essential[Index]));
  return Essential;
}

Execution CircuitOracle::execution(llvm::ArrayRef<const pdr::Predecessor *> Path) {
  if (Abstraction)
    return Abstraction->execution();
  [[maybe_unused]] Satisfiability Starts = Initial.solve(encoded(Path[0]->States, false), {}, {});
  assert(Starts == Satisfiability::Sat && "a counterexample starts in an initial state");
  Execution Run;
  for (uint32_t Leaf = 1; Leaf <= Circuit.leafCount(); ++Leaf)
    if (Initial.isTrue(Encoding[{Leaf, false}]))
      Run.Initial.emplace_back(Leaf, false);
  for (const pdr::Predecessor *Step : Path)
    Run.Steps.push_back(Step->Inputs);
  return Run;
}

} // namespace vouch::bit
