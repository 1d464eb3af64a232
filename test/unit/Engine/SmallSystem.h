#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include <random>

namespace vouch {

/// A random system of five Bool states and two inputs, with its graph spelled out. A set of states
/// is a mask, in which a state's place is the number that its variables form.
struct SmallSystem {
  static constexpr unsigned Variables = 5, StateCount = 1 << Variables, InputCount = 4;
  using Set = uint32_t;

  explicit SmallSystem(unsigned Seed) : Random(Seed) {
    for (unsigned Index = 0; Index < Variables; ++Index)
      Leaves.push_back(System.States.emplace_back(mkVariable(Sort::boolean())).Variable);
    for (unsigned Index = 0; Index < 2; ++Index)
      Leaves.push_back(System.Inputs.emplace_back(mkVariable(Sort::boolean())));
    Term Choice = System.InitialInputs.emplace_back(mkVariable(Sort::boolean()));
    System.InitialConstraint = mkTrue();
    Term Carry = Leaves.back();
    for (TransitionSystem::State &State : System.States) {
      // Parts of a counter make the graph deep.
      State.Next = Random() % 2 == 0 ? mkXor(State.Variable, Carry) : formula(2);
      Carry = mkAnd(Carry, State.Variable);
      unsigned Kind = Random() % 12;
      State.Initial = Kind == 0 ? Term() : Kind < 3 ? Choice : mkBool(Kind == 3);
    }
    System.Constraint = Random() % 2 == 0 ? mkTrue() : mkOr(formula(1), formula(1));
    System.Failures = {{0, mkAnd({formula(0), formula(0), formula(0), formula(1)})}};

    for (unsigned State = 0; State < StateCount; ++State) {
      for (unsigned Input = 0; Input < InputCount; ++Input) {
        Evaluator Value = at(State, Input);
        unsigned Next = 0;
        for (unsigned Index = 0; Index < Variables; ++Index)
          Next |= unsigned{Value(System.States[Index].Next).isTrue()} << Index;
        Successor[State][Input] = Value(System.Constraint).isTrue() ? Set{1} << Next : 0;
      }
    }
    Bad = statesOf(System.fails());
    for (bool Chosen : {false, true}) {
      Term Starts = mkTrue();
      for (const TransitionSystem::State &State : System.States)
        if (State.Initial)
          Starts = mkAnd(Starts, mkEqual(State.Variable,
                                         State.Initial == Choice ? mkBool(Chosen) : State.Initial));
      Initial |= statesOf(Starts);
    }
  }

  Term formula(unsigned Depth) {
    Term Result = Leaves[Random() % Leaves.size()];
    if (Depth > 0) {
      Term A = formula(Depth - 1), B = formula(Depth - 1);
      Result = Random() % 3 == 0 ? mkIte(Result, A, B) : mkAnd(A, B);
    }
    return Random() % 2 == 0 ? Result : mkNot(Result);
  }

  Evaluator at(unsigned State, unsigned Input) const {
    return Evaluator([this, Bits = State | Input << Variables](Term Variable) {
      return mkBool((Bits >> (llvm::find(Leaves, Variable) - Leaves.begin()) & 1) != 0);
    });
  }

  /// The states in which \p Formula holds for some input.
  Set statesOf(Term Formula) const {
    Set Result = 0;
    for (unsigned Row = 0; Row < StateCount * InputCount; ++Row)
      if (at(Row % StateCount, Row / StateCount)(Formula).isTrue())
        Result |= Set{1} << Row % StateCount;
    return Result;
  }

  Set predecessors(Set Targets) const {
    Set Result = 0;
    for (unsigned State = 0; State < StateCount; ++State)
      for (Set Next : Successor[State])
        Result |= Set{(Next & Targets) != 0} << State;
    return Result;
  }

  Set successors(Set Sources) const {
    Set Result = 0;
    for (; Sources != 0; Sources &= Sources - 1)
      for (Set Next : Successor[std::countr_zero(Sources)])
        Result |= Next;
    return Result;
  }

  /// The states from which \p Targets can be reached.
  Set ancestors(Set Targets) const {
    for (unsigned Round = 0; Round < StateCount; ++Round)
      Targets |= predecessors(Targets);
    return Targets;
  }

  bool isSafe() const { return (ancestors(Bad) & Initial) == 0; }

  std::mt19937 Random;
  std::vector<Term> Leaves;
  TransitionSystem System;
  /// Empty where the constraint fails.
  Set Successor[StateCount][InputCount] = {};
  Set Initial = 0, Bad = 0;
};

} // namespace vouch
