// A witness circuit is the model with a stronger property that is inductive.
//
// Call a cycle good if it keeps the constraints, satisfies the invariant and is not bad. For a
// certificate of depth k the circuit also remembers the latches and inputs of the last k - 1
// cycles, each with a bit that says whether that cycle has happened. Its property is that this
// cycle and the remembered ones are good, that each leads to the next, and that the oldest is an
// initial one unless the memory is full. So the next cycle either follows k good ones or is among
// the first k, and the certificate says that it is good in both cases.
#include "Evidence.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Term/Walk.h"
#include <llvm/Support/LEB128.h>

using namespace llvm;

namespace vouch::hardware {
namespace {

using Literal = uint32_t;
constexpr Literal False = 0, True = 1;

/// An and-inverter graph, numbered as binary AIGER demands.
class Graph {
public:
  struct Latch {
    Literal Next = False, Reset = False;
  };

  Graph(size_t Inputs, size_t LatchCount) : Latches(LatchCount), Inputs(Inputs) {}

  Literal input(size_t Index) const { return 2 * (1 + Index); }
  Literal latch(size_t Index) const { return input(Inputs + Index); }

  Literal both(Literal A, Literal B) {
    if (A < B)
      std::swap(A, B);
    if (B <= True)
      return B == True ? A : False;
    Gates.emplace_back(A, B);
    return gate(Gates.size() - 1);
  }
  Literal implies(Literal A, Literal B) { return both(A, B ^ 1) ^ 1; }
  Literal ite(Literal Condition, Literal Then, Literal Else) {
    Literal IfSo = implies(Condition, Then);
    return both(IfSo, implies(Condition ^ 1, Else));
  }
  Literal equal(Literal A, Literal B) { return ite(A, B, B ^ 1); }

  std::string write(Literal Bad, ArrayRef<Literal> Constraints, bool IsBinary) const {
    std::string Text;
    raw_string_ostream Out(Text);
    Out << (IsBinary ? "aig " : "aag ") << Inputs + Latches.size() + Gates.size() << ' ' << Inputs
        << ' ' << Latches.size() << " 0 " << Gates.size() << " 1 " << Constraints.size() << '\n';
    for (size_t Index = 0; Index < Inputs && !IsBinary; ++Index)
      Out << input(Index) << '\n';
    for (auto [Index, Each] : enumerate(Latches)) {
      if (!IsBinary)
        Out << latch(Index) << ' ';
      Out << Each.Next << ' ' << Each.Reset << '\n';
    }
    Out << Bad << '\n';
    for (Literal Constraint : Constraints)
      Out << Constraint << '\n';
    for (auto [Index, Each] : enumerate(Gates)) {
      if (IsBinary) {
        encodeULEB128(gate(Index) - Each.first, Out);
        encodeULEB128(Each.first - Each.second, Out);
      } else {
        Out << gate(Index) << ' ' << Each.first << ' ' << Each.second << '\n';
      }
    }
    Out << "c\nThe first inputs and latches stand for the model's, in order.\n";
    return Text;
  }

  std::vector<Latch> Latches;

private:
  Literal gate(size_t Index) const { return latch(Latches.size() + Index); }

  size_t Inputs;
  std::vector<std::pair<Literal, Literal>> Gates;
};

/// A copy of the model's gates, over one cycle's latches and inputs.
class Frame {
public:
  /// The registers are the latches from \p FirstLatch on.
  Frame(const Netlist &Circuit, Graph &Witness, size_t FirstLatch, Literal FirstInput)
      : Literals(Circuit.size(), False) {
    for (NodeId Id = 1; Id < Circuit.size(); ++Id) {
      const Node &Of = Circuit[Id];
      auto [A, B, Unused] = Of.Operands;
      if (Of.Kind == Gate::Input)
        Literals[Id] = FirstInput + 2 * Of.Parameter;
      else if (Of.Kind == Gate::State)
        Literals[Id] = Witness.latch(FirstLatch + Of.Parameter);
      else if (Of.Kind == Gate::And)
        Literals[Id] = Witness.both(at(A), at(B));
      else if (Of.Kind == Gate::Or)
        Literals[Id] = Witness.implies(at(~A), at(B));
      else if (Of.Kind == Gate::Equal)
        Literals[Id] = Witness.equal(at(A), at(B));
      else
        llvm_unreachable("not a gate of an AIGER model");
    }
  }

  Literal at(Signal S) const { return Literals[S.node()] ^ S.isInverted(); }

private:
  std::vector<Literal> Literals;
};

class WitnessBuilder {
public:
  WitnessBuilder(const Netlist &Circuit, const Certificate &Proof)
      : Circuit(Circuit), Invariant(topologicalOrder({Proof.Invariant})),
        Remembered(std::max(Proof.Depth, 1U) - 1), Registers(Circuit.Registers.size()),
        Stride(Registers + Circuit.Inputs.size() + 1),
        Witness(Circuit.Inputs.size(), Registers + Remembered * Stride) {}

  /// Fails unless the invariant is a Boolean function of the registers and inputs.
  bool bindVariables(const DenseMap<StringRef, Signal> &ByName) {
    return all_of(Invariant, [&](Term T) {
      if (T.isVariable())
        return static_cast<bool>(Variables[T] = ByName.lookup(T.name()));
      return T.sort().isBool() &&
             is_contained({Op::Constant, Op::Not, Op::And, Op::Ite, Op::Equal}, T.op());
    });
  }

  std::string write(bool IsBinary) {
    Frame Newer(Circuit, Witness, 0, Witness.input(0));
    for (auto [Each, Latch] : zip(Circuit.Registers, Witness.Latches))
      Latch = {Newer.at(Each.Next), Newer.at(Each.Initial ? Each.Initial : Each.Value)};
    std::vector<Literal> Constraints;
    for (Signal Each : ArrayRef(Circuit.Constraints).take_front(Circuit.Declared.Constraints))
      Constraints.push_back(Newer.at(Each));

    Literal Holds = isGood(Newer), NewerHappened = True;
    auto Require = [&](Literal Condition, Literal Consequence) {
      Holds = Witness.both(Holds, Witness.implies(Condition, Consequence));
    };
    for (size_t Age = 0; Age < Remembered; ++Age) {
      size_t First = Registers + Age * Stride, Slot = First;
      for (const Register &Each : Circuit.Registers)
        Witness.Latches[Slot++].Next = Newer.at(Each.Value);
      for (const InputPort &Each : Circuit.Inputs)
        Witness.Latches[Slot++].Next = Newer.at(Each.Value);
      Witness.Latches[Slot].Next = NewerHappened;
      Literal Happened = Witness.latch(Slot);

      Frame Older(Circuit, Witness, First, Witness.latch(First + Registers));
      Require(Happened, NewerHappened);
      Require(Happened, isGood(Older));
      Literal NewerIsFirst = Witness.both(NewerHappened, Happened ^ 1);
      for (const Register &Each : Circuit.Registers) {
        Require(Happened, Witness.equal(Newer.at(Each.Value), Older.at(Each.Next)));
        if (Each.Initial)
          Require(NewerIsFirst, Witness.equal(Newer.at(Each.Value), Newer.at(Each.Initial)));
      }
      Newer = std::move(Older);
      NewerHappened = Happened;
    }
    return Witness.write(Holds ^ 1, Constraints, IsBinary);
  }

private:
  Literal invariantIn(const Frame &Cycle) {
    DenseMap<Term, Literal> Literals;
    for (Term T : Invariant) {
      auto At = [&](unsigned Index) { return Literals.at(T[Index]); };
      Literal Result = T.isTrue() ? True : False;
      if (T.isVariable())
        Result = Cycle.at(Variables.at(T));
      else if (T.op() == Op::Not)
        Result = At(0) ^ 1;
      else if (T.op() == Op::And)
        Result = Witness.both(At(0), At(1));
      else if (T.op() == Op::Equal)
        Result = Witness.equal(At(0), At(1));
      else if (T.op() == Op::Ite)
        Result = Witness.ite(At(0), At(1), At(2));
      Literals[T] = Result;
    }
    return Literals.at(Invariant.back());
  }

  Literal isGood(const Frame &Cycle) {
    Literal Good = invariantIn(Cycle);
    for (Signal Constraint : Circuit.Constraints)
      Good = Witness.both(Good, Cycle.at(Constraint));
    for (const Property &Each : Circuit.Properties)
      Good = Witness.both(Good, Cycle.at(~Each.Conditions.front()));
    return Good;
  }

  const Netlist &Circuit;
  /// Its nodes, the root last.
  std::vector<Term> Invariant;
  DenseMap<Term, Signal> Variables;
  size_t Remembered, Registers;
  /// The latches that one remembered cycle takes.
  size_t Stride;
  Graph Witness;
};

} // namespace

Expected<std::string> writeWitnessCircuit(const Netlist &Circuit, const Certificate &Proof,
                                          const DenseMap<StringRef, Signal> &Variables,
                                          bool IsBinary) {
  WitnessBuilder Builder(Circuit, Proof);
  if (!Builder.bindVariables(Variables))
    return inconclusive("the proof cannot be written as a witness circuit");
  return Builder.write(IsBinary);
}

} // namespace vouch::hardware
