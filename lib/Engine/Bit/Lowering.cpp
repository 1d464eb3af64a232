#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Solver/CircuitSolver.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Walk.h"
#include <deque>

namespace vouch::bit {
namespace {

constexpr uint32_t LargestGraph = 20'000'000;
constexpr unsigned WidestExpandedIndex = 20;
/// Enough to see that a circuit's bad signal has its constraints as conjuncts.
constexpr int ImplicationConflicts = 100;

/// Blasts a system from its failures backwards, so that only their cone of influence is built.
class Lowerer : BitBlaster {
public:
  Lowerer(const TransitionSystem &System, uint64_t LargestArray, Lowered &Result)
      : BitBlaster(Result.Circuit.Graph), System(System), LargestArray(LargestArray),
        Result(Result), Circuit(Result.Circuit) {
    for (const TransitionSystem::State &State : System.States)
      StateOf[State.Variable] = &State;
  }

  bool run();

private:
  /// A state variable or one of its cells.
  struct StateWord {
    Term Whole, Initial, Next;
  };

  Term prepare(Term T) override;
  void noteInputs(Term Whole, WordRef Bits) override { Found.emplace_back(Whole, Bits); }
  bool isExpanded(Sort Type);
  const std::vector<Term> &cellsOf(Term Array);
  Term readCells(Term Array, Term Index);
  void addLatches(const StateWord &State);
  void addConstraints();

  const TransitionSystem &System;
  uint64_t LargestArray;
  Lowered &Result;
  Machine &Circuit;
  llvm::DenseMap<Term, const TransitionSystem::State *> StateOf;
  std::map<uint32_t, std::vector<Term>> Cells;
  std::deque<std::pair<Term, llvm::SmallVector<Literal, 2>>> Found;
  Word InitialConjuncts;
  bool IsUnsupported = false;
};

bool Lowerer::isExpanded(Sort Type) {
  if (!hasBits(Type.index()) || !hasBits(Type.element())) {
    IsUnsupported = true;
    return false;
  }
  uint64_t Size = Type.index().isBits() && Type.index().width() <= WidestExpandedIndex
                      ? uint64_t{bitCount(Type.element())} << Type.index().width()
                      : UINT64_MAX;
  if (Size > LargestArray)
    Result.SmallestAbstracted = std::min(Size, Result.SmallestAbstracted.value_or(Size));
  return Size <= LargestArray;
}

const std::vector<Term> &Lowerer::cellsOf(Term Root) {
  unsigned Width = Root.sort().index().width();
  auto IsDone = [&](Term T) { return T.sort() != Root.sort() || Cells.contains(T.id()); };
  walk(Root, IsDone, [&](Term Array) {
    std::vector<Term> &Elements = Cells[Array.id()];
    for (uint64_t Cell = 0; Cell < uint64_t{1} << Width; ++Cell) {
      auto Of = [&](unsigned Operand) { return Cells[Array[Operand].id()][Cell]; };
      Term Index = mkBits(Width, Cell);
      if (Array.op() == Op::Store)
        Elements.push_back(mkIte(mkEqual(Array[1], Index), Array[2], Of(0)));
      else if (Array.op() == Op::Ite)
        Elements.push_back(mkIte(Array[0], Of(1), Of(2)));
      else
        Elements.push_back(Array.isVariable() ? mkSelect(Array, Index) : lowerSelect(Array, Index));
    }
  });
  return Cells[Root.id()];
}

Term Lowerer::readCells(Term Array, Term Index) {
  if (Index.isConstant())
    return cellsOf(Array)[Index.bits().getZExtValue()];
  std::vector<Term> Choices = cellsOf(Array);
  for (unsigned Bit = 0; Choices.size() > 1; ++Bit) {
    Term IsOdd = mkBitToBool(mkExtract(Index, Bit, 1));
    for (size_t Pair = 0; 2 * Pair < Choices.size(); ++Pair)
      Choices[Pair] = mkIte(IsOdd, Choices[2 * Pair + 1], Choices[2 * Pair]);
    Choices.resize(Choices.size() / 2);
  }
  return Choices.front();
}

Term Lowerer::prepare(Term T) {
  IsUnsupported |= Circuit.Graph.size() > LargestGraph ||
                   llvm::any_of(T.operands(), [](Term A) { return A.sort().isArithmetic(); });
  if (IsUnsupported)
    return {};
  if (!T[0].sort().isArray())
    return BitBlaster::prepare(T);
  if (!isExpanded(T[0].sort()))
    return {};
  if (T.op() == Op::Select)
    return T[0].isVariable() && T[1].isConstant() ? Term() : readCells(T[0], T[1]);
  std::vector<Term> Same;
  for (auto [A, B] : llvm::zip_equal(cellsOf(T[0]), cellsOf(T[1])))
    Same.push_back(mkEqual(A, B));
  return mkAnd(Same);
}

void Lowerer::addLatches(const StateWord &State) {
  WordRef Current = blast(State.Whole), Next = blast(State.Next);
  WordRef Initial = State.Initial ? blast(State.Initial) : WordRef();
  for (unsigned Bit = 0; Bit < Current.size(); ++Bit) {
    Latch &New = Circuit.Latches.emplace_back(Latch{{Current[Bit], {State.Whole, Bit}}, Next[Bit]});
    if (State.Initial && Initial[Bit].isConstant())
      New.Reset = Initial[Bit].isTrue();
    else if (State.Initial)
      InitialConjuncts.push_back(~Circuit.Graph.makeXor(Current[Bit], Initial[Bit]));
  }
}

/// A step of the system may fail although its constraint does not hold. A machine's constraints
/// hold in the last step as well, so they are widened by the bad signal unless that implies them.
void Lowerer::addConstraints() {
  Aig &Graph = Circuit.Graph;
  Word Conjuncts;
  for (Term Conjunct : conjuncts(System.Constraint))
    Conjuncts.push_back(blastFormula(Conjunct));
  Literal All = Graph.makeAnd(Conjuncts);
  if (All.isTrue() || CircuitSolver(Graph).solve({Circuit.Bad, ~All}, {}, ImplicationConflicts) ==
                          Satisfiability::Unsat)
    Circuit.Constraints = Conjuncts;
  else
    Circuit.Constraints = {Graph.makeOr(All, Circuit.Bad)};
}

bool Lowerer::run() {
  Circuit.Bad = blastFormula(System.fails());
  addConstraints();
  InitialConjuncts.push_back(blastFormula(System.InitialConstraint));
  for (size_t Next = 0; Next < Found.size() && !IsUnsupported; ++Next) {
    const auto &[Whole, Bits] = Found[Next];
    bool IsCell = Whole.op() == Op::Select && isExpanded(Whole[0].sort());
    const TransitionSystem::State *State = StateOf.lookup(IsCell ? Whole[0] : Whole);
    if (State && IsCell) {
      addLatches({Whole, State->Initial ? readCells(State->Initial, Whole[1]) : Term(),
                  readCells(State->Next, Whole[1])});
    } else if (State) {
      addLatches({Whole, State->Initial, State->Next});
    } else {
      for (auto [Bit, Signal] : llvm::enumerate(Bits))
        Circuit.Inputs.push_back({Signal, {Whole, static_cast<unsigned>(Bit)}});
    }
  }
  Circuit.InitialConstraint = Circuit.Graph.makeAnd(InitialConjuncts);
  // Neighbours in the source are neighbours in the machine, whatever order found them.
  std::ranges::stable_sort(Circuit.Latches, {}, [](const Latch &A) { return A.Source.Whole.id(); });
  return !IsUnsupported;
}

} // namespace

std::optional<Lowered> lower(const TransitionSystem &System, uint64_t LargestArray) {
  PhaseTimer Timer("circuit.lowering");
  Lowered Result;
  if (!Lowerer(System, LargestArray, Result).run())
    return std::nullopt;
  Result.Circuit = reduce(Result.Circuit);
  return Result;
}

} // namespace vouch::bit
