// Each procedure's locals have fixed registers. A call pushes the caller's live locals and then the
// block to return to, so that a state is the globals, the running procedure's locals and the stack.
#include "Compiler.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch::machine {

/// What an instruction that leaves the interpreter's loop costs, in ordinary ones.
static constexpr unsigned PerformedCost = 8;

void Program::compile(BlockId Id) {
  PhaseTimer Timer("machine.compile");
  Block Compiled = Compiler(*this).compile(Id);
  counter("machine.instructions") += Compiled.Code.size();
  Blocks[Id] = std::move(Compiled);
}

Block Program::Compiler::compile(BlockId Id) && {
  if (size_t Locations = Into.Automaton.Locations.size(); Id < Locations)
    compileStep(Id);
  else
    compileReturn(Into.Continuations[Id - Locations]);
  if (IsUnsupported)
    Out.Code = {{.Code = Opcode::Stop, .C = static_cast<uint32_t>(Outcome::Unsupported)}};
  for (const Instruction &Each : Out.Code)
    Out.Cost += isPerformed(Each.Code) ? PerformedCost : 1;
  Out.Covered.resize(Out.Code.size());
  return std::move(Out);
}

std::vector<Assignment> Program::Compiler::updatesOf(const Edge &E) const {
  std::vector<Assignment> Updates;
  for (const Assignment &Update : E.Updates)
    if (Into.isLive(E.Target, Update.Variable))
      Updates.push_back(Update);
  return Updates;
}

void Program::Compiler::compileStep(LocationId At) {
  const Location &Here = Into.Automaton.Locations[At];
  for (const Input &Read : Here.Inputs)
    if (Read.NamesObject)
      Names.try_emplace(Read.Variable, Names.size());

  std::vector<Demand> Demands;
  auto Need = [&](Term Value, Term When = mkTrue()) { Demands.push_back({Value, When}); };
  auto Observed = llvm::make_filter_range(Here.Events, [&](const Event &Each) {
    return Into.Only && Into.Only->Observes && Into.Only->Observes(Each);
  });
  auto Failures = llvm::make_filter_range(Here.Failures, [&](const CheckCondition &Failure) {
    return !Into.Only || Into.Only->Check == Failure.Check;
  });
  // With a single edge its guard is one more assumption, whose parts are worth telling apart.
  std::vector<Term> Required = conjuncts(Here.Edges.empty() ? mkTrue() : Here.Assumption);
  if (Here.Edges.size() == 1)
    llvm::append_range(Required, conjuncts(Here.Edges.front().Guard));
  for (Term Condition : Required)
    Need(Condition);
  for (const CheckCondition &Failure : Failures)
    Need(Failure.Condition);
  for (const Event &Each : Observed) {
    Need(Each.Condition);
    Need(Each.Value, Each.Condition);
  }
  for (const Edge &E : Here.Edges) {
    Term When = Here.Edges.size() == 1 ? mkTrue() : E.Guard;
    Need(When);
    for (const Assignment &Update : updatesOf(E))
      Need(Update.Value, When);
    if (E.Callee)
      for (Term Argument : E.Callee->Arguments)
        Need(Argument, When);
  }

  compileTerms(Demands);
  if (IsUnsupported)
    return;
  if (DrawsScalars) {
    Out.Code.insert(Out.Code.begin(), {Opcode::Checkpoint});
    for (Instruction &Each : Out.Code)
      Each.C += Each.Code == Opcode::Jump || Each.Code == Opcode::JumpIf;
  }
  for (const Event &Each : Observed) {
    Register Condition = pinnedValueOf(Each.Condition), Value = pinnedValueOf(Each.Value);
    emit(Opcode::Observe, 0, At, Condition, Value, &Each - Here.Events.data());
  }
  for (const CheckCondition &Failure : Failures)
    emitTest(Opcode::FailIf, Failure.Condition, true, Failure.Check);
  for (Term Condition : Required) {
    emitTest(Opcode::BlockIf, Condition, false, Into.Blockers.size());
    Into.Blockers.push_back(Condition);
  }
  if (Here.Edges.size() == 1)
    return compileEdge(Here.Edges.front(), Into.Owners[At]);
  for (const Edge &E : Here.Edges) {
    size_t Test = Out.Code.size();
    emitTest(Opcode::JumpIf, E.Guard, false);
    compileEdge(E, Into.Owners[At]);
    land(Test);
  }
  emit(Opcode::Stop, 0, 0, 0, 0, static_cast<uint32_t>(Outcome::Blocked));
}

Register Program::Compiler::copyOf(Register From, Term Like) {
  Register Copy = Into.allocate(wordsOf(Like));
  emitMove(Copy, From, wordsOf(Like));
  return Copy;
}

Register Program::Compiler::scalarHome(Term Variable) {
  std::optional<Register> Home = Into.homeOf(Variable);
  IsUnsupported |= !Home || Variable.sort().isArray();
  return Home.value_or(0);
}

void Program::Compiler::compileEdge(const Edge &E, ProcedureId Owner) {
  std::vector<Register> Arguments;
  if (E.Callee)
    for (Term Argument : E.Callee->Arguments)
      Arguments.push_back(copyOf(valueOf(Argument), Argument));
  std::vector<Assignment> Updates = updatesOf(E);
  auto Scalars = std::stable_partition(Updates.begin(), Updates.end(), [](const Assignment &U) {
    return U.Variable.sort().isArray();
  });
  // Layers refer to the registers of scalars, so the arrays go first.
  size_t ArrayCount = Scalars - Updates.begin();
  assignArrays(llvm::ArrayRef(Updates).take_front(ArrayCount));
  assignScalars(llvm::ArrayRef(Updates).drop_front(ArrayCount));
  if (!Names.empty())
    emit(Opcode::Add, WordBits, NextNameRegister, NextNameRegister, Into.constant(Names.size()));
  if (E.Callee)
    compileCall(E, Owner, Arguments);
  else
    transfer(E.Target, Owner, true);
}

bool Program::Compiler::isMadeOnlyOf(Term Array, Term Variable) const {
  llvm::SmallSetVector<Term, 8> Parts;
  Parts.insert(Array);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    Term Part = Parts[Next];
    if (Part != Variable && Into.homeOf(Part))
      return false;
    for (Term Operand : Part.operands())
      if (Operand.sort().isArray())
        Parts.insert(Operand);
  }
  return true;
}

/// An array that is made of others is built aside, before any of those changes in place.
void Program::Compiler::assignArrays(llvm::ArrayRef<Assignment> Updates) {
  std::vector<std::pair<uint32_t, Register>> InPlace, FromAside;
  for (const auto &[Variable, Value] : Updates) {
    uint32_t Slot = *Into.homeOf(Variable);
    if (isMadeOnlyOf(Value, Variable)) {
      InPlace.emplace_back(Slot, pinnedValueOf(Value));
      continue;
    }
    uint32_t Aside = Into.addSlot(Variable.sort());
    emit(Opcode::Assign, 0, Aside, pinnedValueOf(Value));
    FromAside.emplace_back(Slot, Into.constant(Into.SlotLayers[Aside]));
  }
  llvm::append_range(InPlace, FromAside);
  for (auto [Slot, Value] : InPlace)
    emit(Opcode::Assign, 0, Slot, Value);
}

void Program::Compiler::assignScalars(llvm::ArrayRef<Assignment> Updates) {
  llvm::DenseSet<Register> Overwritten;
  std::vector<Register> Sources;
  for (const auto &[Variable, Value] : Updates) {
    Register Source = valueOf(Value);
    Sources.push_back(Overwritten.contains(Source) ? copyOf(Source, Value) : Source);
    Overwritten.insert(scalarHome(Variable));
  }
  if (!IsUnsupported)
    for (auto [Update, Source] : llvm::zip_equal(Updates, Sources))
      emitMove(scalarHome(Update.Variable), Source, wordsOf(Update.Variable));
}

void Program::Compiler::compileCall(const Edge &E, ProcedureId Caller,
                                    llvm::ArrayRef<Register> Arguments) {
  Continuation &After = Into.Continuations.emplace_back(Continuation{&E, Caller});
  for (Term Local : Into.Automaton.Procedures[Caller].Locals)
    if (Into.isLive(E.Target, Local) && !llvm::is_contained(E.Callee->Results, Local))
      for (unsigned Part = 0; Part < wordsOf(Local); ++Part)
        After.Saved.push_back(scalarHome(Local) + Part);
  for (Register Saved : After.Saved)
    emit(Opcode::Push, 0, 0, Saved);
  emit(Opcode::Push, 0, 0, Into.constant(Into.Blocks.size()));
  Into.Blocks.emplace_back();

  // What the callee reads before assigning it must not be left over from some other run.
  const Procedure &Callee = Into.Automaton.Procedures[E.Callee->Callee];
  for (Term Local : Callee.Locals)
    if (Into.Needed && Into.isLive(Callee.Entry, Local) &&
        !llvm::is_contained(Callee.Parameters, Local))
      for (unsigned Part = 0; Part < wordsOf(Local); ++Part)
        emitMove(scalarHome(Local) + Part, Into.constant(0), 1);
  for (auto [Parameter, Argument] : llvm::zip_equal(Callee.Parameters, Arguments))
    emitMove(scalarHome(Parameter), Argument, wordsOf(Parameter));
  transfer(Callee.Entry, E.Callee->Callee, true);
}

void Program::Compiler::compileReturn(const Continuation &After) {
  const Call &Made = *After.From->Callee;
  std::vector<Register> Results;
  for (Term Result : Into.Automaton.Procedures[Made.Callee].Results)
    Results.push_back(copyOf(scalarHome(Result), Result));
  for (Register Saved : llvm::reverse(After.Saved))
    emit(Opcode::Pop, 0, Saved);
  for (auto [Variable, Result] : llvm::zip_equal(Made.Results, Results))
    emitMove(scalarHome(Variable), Result, wordsOf(Variable));
  transfer(After.From->Target, After.Caller, false);
}

void Program::Compiler::transfer(LocationId Target, ProcedureId Owner, bool EndsStep) {
  bool Returns = Owner != 0 && Target == Into.Automaton.Procedures[Owner].Exit;
  emit(Returns ? Opcode::Return : Opcode::Goto, EndsStep, 0, 0, 0, Target);
}

} // namespace vouch::machine
