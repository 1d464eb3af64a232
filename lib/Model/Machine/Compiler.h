#pragma once
#include "Schedule.h"
#include "vouch/Model/Machine/Program.h"

namespace vouch::machine {

/// Compiles one block. CompileTerms.cpp has the values, and CompileStep.cpp what a step does with
/// them.
class Program::Compiler {
public:
  explicit Compiler(Program &Into) : Into(Into) {}
  Block compile(BlockId Id) &&;

private:
  static unsigned wordsOf(Term T) { return T.sort().isArray() ? 1 : wordsFor(bitsIn(T.sort())); }
  void emit(Opcode Code, unsigned Width, Register Result, Register A = 0, Register B = 0,
            uint32_t C = 0) {
    Out.Code.push_back({Code, static_cast<uint8_t>(Width), Result, A, B, C});
  }
  void emitTest(Opcode Code, Term Condition, bool Holds, uint32_t C = 0);
  /// Makes the jump at \p From lead to the next instruction.
  void land(size_t From) { Out.Code[From].C = Out.Code.size(); }
  void emitMove(Register To, Register From, unsigned Words);

  void compileTerms(llvm::ArrayRef<Demand> Demands);
  /// Where a computed term lies.
  Register valueOf(Term T);
  Register pinnedValueOf(Term T);
  /// Where a term is to be computed.
  Register resultFor(Term T);
  Register pin(Register First, unsigned Words);
  IndexRegisters indexOf(Term Whole);
  void compute(Term T);
  void computeVariable(Term Variable);
  void computeArray(Term T);
  void computeConjunction(Term T);
  bool computeNatively(Term T);

  void compileStep(LocationId At);
  std::vector<Assignment> updatesOf(const Edge &E) const;
  void compileEdge(const Edge &E, ProcedureId Owner);
  void assignArrays(llvm::ArrayRef<Assignment> Updates);
  void assignScalars(llvm::ArrayRef<Assignment> Updates);
  void compileCall(const Edge &E, ProcedureId Caller, llvm::ArrayRef<Register> Arguments);
  void compileReturn(const Continuation &After);
  void transfer(LocationId Target, ProcedureId Owner, bool EndsStep);
  Register copyOf(Register From, Term Like);
  Register scalarHome(Term Variable);
  /// Whether \p Array is made of no variable of the state but \p Variable.
  bool isMadeOnlyOf(Term Array, Term Variable) const;

  Program &Into;
  Block Out;
  llvm::DenseMap<Term, Register> Values;
  TermMap Destinations;
  /// For each input that names an object, how many come before it.
  llvm::DenseMap<Term, unsigned> Names;
  bool DrawsScalars = false;
  bool IsUnsupported = false;
};

} // namespace vouch::machine
