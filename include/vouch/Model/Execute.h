#pragma once
#include "vouch/Model/Step.h"
#include "vouch/Model/Verdict.h"
#include <map>

namespace vouch {

/// One concrete execution of a CFA, a step at a time.
class Execution {
public:
  explicit Execution(const Cfa &Automaton);
  Execution(const Execution &) = delete;

  LocationId location() const { return At; }
  /// Starts the next step, with these values for its inputs and a trace's defaults for the others.
  void begin(llvm::ArrayRef<Assignment> Inputs);
  /// The value of a term of the current location.
  Term valueOf(Term T);
  bool fails(CheckId Check);
  /// Ends the step, and returns from the procedures that this completes. Gives the number of the
  /// edge taken, or nothing if the execution ends here.
  std::optional<unsigned> advance();

  /// Whether the running thread is at a yield, or has ended.
  bool isBetweenTurns() const;
  /// Goes on with another thread. Returns whether that one is at a yield.
  bool switchTo(uint32_t Thread);

private:
  struct Frame {
    const Edge *From;
    Variables CallerLocals;
  };

  struct Suspended {
    LocationId At;
    Variables Locals;
    std::vector<Frame> Stack;
  };

  const Cfa &Automaton;
  StepEvaluator Evaluator;
  Valuation State;
  LocationId At;
  std::vector<Frame> Stack;
  uint32_t Running = 0;
  std::map<uint32_t, Suspended> Others;
  uint64_t NextName = FirstObjectName;
  TermMap InputValues;
  std::function<Value(Term)> ReadInput;
};

/// Called before each step takes its edge. \p ValueOf evaluates the location's terms.
using StepObserver =
    llvm::function_ref<void(size_t Step, LocationId At, llvm::function_ref<Term(Term)> ValueOf)>;

/// Runs \p Automaton on the inputs of \p Steps. Succeeds if the execution fails the trace's check
/// as the trace says, and otherwise tells where the two part.
llvm::Error execute(const Cfa &Automaton, const Trace &Steps, StepObserver Observer = nullptr);

} // namespace vouch
