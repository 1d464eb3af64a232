// Cuts each function into large blocks, and joins their terms into a CFA.
//
// A large block starts at a function's entry, at a loop head, after a call, at a yield, and where
// the paths from two other blocks meet. Each instruction thus lies in exactly one.
#include "vouch/Passes/BuildCfa.h"
#include "Names.h"
#include "Operators.h"
#include "Translator.h"
#include "vouch/Support/Statistics.h"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace vouch {
namespace {

class CfaBuilder {
public:
  CfaBuilder(const Module &M, const SiteMap &Sites)
      : M(M), Current(Automaton),
        Meaning(M, Sites, Automaton, Current, [this](const Value *V) { return valueOf(V); }) {}

  Cfa build(CfaOrigins *Origins) &&;

private:
  /// A value, as terms of the location that defines it.
  struct Definition {
    Scalars Terms;
    LocationId At;
  };

  /// A path that leaves the large block \p From.
  struct Arrival {
    LocationId From;
    BlockState State;
  };

  /// A term that later locations use, and the variable that brings it there.
  struct Carrier {
    Term Variable;
    SmallVector<LocationId, 2> Users;
  };

  /// What is known of the function being built.
  struct FunctionState {
    ProcedureId Id = 0;
    DenseMap<const Value *, Definition> Definitions;
    DenseMap<const BasicBlock *, std::vector<Arrival>> Arrivals;
    DenseMap<const BasicBlock *, LocationId> Heads;
    /// Blocks from which the execution can only come to an end.
    DenseSet<const BasicBlock *> Doomed;
    std::map<std::pair<LocationId, LocationId>, std::vector<BlockState>> Exits;
    std::map<LocationId, Call> CallsBefore;
    MapVector<std::pair<LocationId, Term>, Carrier> Carriers;
    /// Locals keep their value for as long as the SSA value that they stand for can be used.
    DenseSet<Term> Locals;
    DenseMap<const Value *, uint32_t> PhiNumbers;
  };

  LocationId addLocation(const Twine &Name, const Instruction *First);
  ProcedureId procedureOf(const Function &F);
  Term addLocal(Procedure &Owner, Sort Type, const Twine &Name);
  Scalars addLocals(Procedure &Owner, const Value &For, Type *T,
                    function_ref<bool(unsigned)> HasObject);
  Scalars addLocals(const Value &For);
  Scalars valueOf(const Value *V);
  Term carry(Term T, LocationId From, const Value &Of);

  void buildFunction(const Function &F);
  void findHeads(const Function &F, ArrayRef<const BasicBlock *> Order);
  void startLocation(LocationId At);
  void enterBlock(const BasicBlock &B);
  void buildCall(const CallInst &Site);
  void buildYield(const Instruction &Site);
  void continueAt(LocationId Next);
  void buildTerminator(const Instruction &Last);
  void branch(const BasicBlock &From, Term Condition, const BasicBlock &Then, bool FromIsDoomed);
  void goTo(const BasicBlock &From, const BasicBlock &To, BlockState State);
  void forEachPhiSlot(const PHINode &Phi, Scalars &Terms,
                      function_ref<void(const Slot &, Term &)> Visit);
  BlockState join(MutableArrayRef<BlockState> Arrivals);
  void buildEdges();
  void assignCarriers();

  bool hasObject(const Value &V, unsigned Leaf) const {
    return Meaning.pointsTo().cellOf(&V, Leaf).has_value();
  }
  Procedure &procedure() { return Automaton.Procedures[Now.Id]; }

  const Module &M;
  Cfa Automaton;
  Block Current;
  Translator Meaning;
  /// In the order of their procedures.
  SetVector<const Function *> Functions;
  /// For each procedure, the locals of its parameters and of its result.
  std::vector<std::vector<Scalars>> Parameters;
  std::vector<Scalars> Results;
  FunctionState Now;
};

/// Pairs each variable in \p Variables with its part of \p Values.
void forEachPair(const Scalars &Variables, const Scalars &Values,
                 function_ref<void(Term, Term)> Visit) {
  for (auto [Variable, Value] : zip_equal(Variables, Values)) {
    Visit(Variable.Bits, Value.Bits);
    if (Variable.Object)
      Visit(Variable.Object, Value.object());
  }
}

void appendTerms(std::vector<Term> &To, const Scalars &Variables) {
  forEachPair(Variables, Variables, [&](Term Variable, Term) { To.push_back(Variable); });
}

const Function *calledProcedure(const Instruction &I) {
  const auto *Site = dyn_cast<CallInst>(&I);
  const Function *Callee = Site ? Site->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

bool endsLargeBlock(const Instruction &I) {
  return calledProcedure(I) || primitiveOf(I) == Primitive::Yield;
}

Slot localSlot(uint32_t Number, uint64_t Part) {
  return {Slot::Plane::Local, Number, false, 0, Part};
}

LocationId CfaBuilder::addLocation(const Twine &Name, const Instruction *First) {
  Location &New =
      Automaton.Locations.emplace_back(Location{.Name = Name.str(), .Assumption = mkTrue()});
  for (const Instruction *I = First; I && !New.Position.Line; I = I->getNextNode())
    if (!isa<PHINode>(I))
      New.Position = positionOf(userLocation(I->getDebugLoc()));
  return Automaton.Locations.size() - 1;
}

Term CfaBuilder::addLocal(Procedure &Owner, Sort Type, const Twine &Name) {
  Term Variable = Owner.Locals.emplace_back(mkVariable(Type, Name));
  if (&Owner == &procedure())
    Now.Locals.insert(Variable);
  return Variable;
}

Scalars CfaBuilder::addLocals(Procedure &Owner, const Value &For, Type *T,
                              function_ref<bool(unsigned)> HasObject) {
  Scalars Variables;
  for (auto [Leaf, Part] : enumerate(leavesOf(T))) {
    Scalar &New = Variables.emplace_back();
    New.Bits = addLocal(Owner, sortOf(Part, M.getDataLayout()), sourceNameOf(For));
    if (T->isIntegerTy() && !isa<Function>(For))
      Current.Origins.Variables[New.Bits] = {&For};
    if (HasObject(Leaf))
      New.Object = addLocal(Owner, Sort::bits(ObjectBits), sourceNameOf(For) + ".object");
  }
  return Variables;
}

Scalars CfaBuilder::addLocals(const Value &For) {
  return addLocals(procedure(), For, For.getType(),
                   [&](unsigned Leaf) { return hasObject(For, Leaf); });
}

ProcedureId CfaBuilder::procedureOf(const Function &F) {
  if (!Functions.insert(&F))
    return find(Functions, &F) - Functions.begin();
  Procedure &New = Automaton.Procedures.emplace_back(Procedure{.Name = F.getName().str()});
  New.Entry = addLocation(F.getName(), &F.getEntryBlock().front());
  New.Exit = addLocation(F.getName() + ".exit", nullptr);
  std::vector<Scalars> &Formals = Parameters.emplace_back();
  for (const Argument &Formal : F.args()) {
    Formals.push_back(addLocals(New, Formal, Formal.getType(),
                                [&](unsigned Leaf) { return hasObject(Formal, Leaf); }));
    appendTerms(New.Parameters, Formals.back());
  }
  Results.push_back(addLocals(New, F, F.getReturnType(), [&](unsigned Leaf) {
    return Meaning.pointsTo().resultCell(F, Leaf).has_value();
  }));
  appendTerms(New.Results, Results.back());
  return Automaton.Procedures.size() - 1;
}

Term CfaBuilder::carry(Term T, LocationId From, const Value &Of) {
  if (!T || T.isConstant() || Now.Locals.contains(T))
    return T;
  // Values with equal terms share a carrier: a use always sees the latest visit of `From`.
  auto [Known, IsNew] = Now.Carriers.try_emplace({From, T});
  Carrier &Bringer = Known->second;
  if (IsNew) {
    Bringer.Variable = addLocal(procedure(), T.sort(), sourceNameOf(Of));
    if (Of.getType()->isIntegerTy() && T == Now.Definitions.find(&Of)->second.Terms.front().Bits)
      Current.Origins.Variables[Bringer.Variable] = {&Of};
  }
  if (Bringer.Users.empty() || Bringer.Users.back() != Current.At)
    Bringer.Users.push_back(Current.At);
  return Bringer.Variable;
}

Scalars CfaBuilder::valueOf(const Value *V) {
  auto Found = Now.Definitions.find(V);
  assert(Found != Now.Definitions.end() && "a definition dominates its uses");
  auto [Terms, At] = Found->second;
  if (At != Current.At)
    for (Scalar &Part : Terms)
      Part = {carry(Part.Bits, At, *V), carry(Part.Object, At, *V)};
  return Terms;
}

void CfaBuilder::findHeads(const Function &F, ArrayRef<const BasicBlock *> Order) {
  // The large block that each basic block ends in is named by its first instruction.
  DenseMap<const BasicBlock *, const Instruction *> EndsIn;
  DenseSet<const BasicBlock *> Reachable(Order.begin(), Order.end());
  for (const BasicBlock *B : Order) {
    SmallPtrSet<const Instruction *, 2> Sources;
    for (const BasicBlock *Before : predecessors(B))
      if (Reachable.contains(Before))
        Sources.insert(EndsIn.lookup(Before));
    const Instruction *In = Sources.size() == 1 ? *Sources.begin() : nullptr;
    if (!In) {
      In = &B->front();
      std::string Name = F.getName().str() + "." +
                         (B->hasName() ? B->getName().str() : std::to_string(Now.Heads.size()));
      Now.Heads[B] = B->isEntryBlock() ? procedure().Entry : addLocation(Name, In);
      Current.Origins.Heads[Name] = B;
    }
    for (const Instruction &I : *B)
      if (endsLargeBlock(I))
        In = I.getNextNode();
    EndsIn[B] = In;
  }
  for (const BasicBlock *B : reverse(Order))
    if (!Now.Heads.contains(B) && !isa<ReturnInst>(B->getTerminator()) &&
        none_of(*B, endsLargeBlock) &&
        all_of(successors(B), [&](const BasicBlock *Next) { return Now.Doomed.contains(Next); }))
      Now.Doomed.insert(B);
}

void CfaBuilder::forEachPhiSlot(const PHINode &Phi, Scalars &Terms,
                                function_ref<void(const Slot &, Term &)> Visit) {
  uint32_t Number = Now.PhiNumbers.try_emplace(&Phi, Now.PhiNumbers.size() + 1).first->second;
  for (auto [Leaf, Part] : enumerate(Terms)) {
    Visit(localSlot(Number, 2 * Leaf), Part.Bits);
    if (hasObject(Phi, Leaf))
      Visit(localSlot(Number, 2 * Leaf + 1), Part.Object);
  }
}

BlockState CfaBuilder::join(MutableArrayRef<BlockState> Arrivals) {
  return BlockState::join(Arrivals, [&](CellMap::Key At) { return Current.variableAt(At); });
}

void CfaBuilder::startLocation(LocationId At) {
  Current.At = At;
  Current.State = {};
}

/// Takes up the translation at the start of \p B.
void CfaBuilder::enterBlock(const BasicBlock &B) {
  if (auto Head = Now.Heads.find(&B); Head != Now.Heads.end()) {
    startLocation(Head->second);
    for (const PHINode &Phi : B.phis()) {
      Scalars Variables = addLocals(Phi);
      forEachPhiSlot(Phi, Variables,
                     [&](const Slot &S, Term &Variable) { Current.bindLocal(S, Variable); });
      Now.Definitions[&Phi] = {Variables, Current.At};
    }
    return;
  }
  // A block that no path reaches is still translated, since later ones may name its values.
  std::vector<BlockState> States;
  for (Arrival &Way : std::exchange(Now.Arrivals[&B], {})) {
    Current.At = Way.From;
    if (States.empty() || !Way.State.Path.isFalse())
      States.push_back(std::move(Way.State));
    if (States.size() == 2 && States.front().Path.isFalse())
      States.erase(States.begin());
  }
  Current.State = join(States);
  for (const PHINode &Phi : B.phis()) {
    Scalars Terms(leavesOf(Phi.getType()).size());
    forEachPhiSlot(Phi, Terms, [&](const Slot &S, Term &Value) {
      Value = Current.get(S);
      Current.State.Values.erase(S.key(), S.key());
    });
    Now.Definitions[&Phi] = {Terms, Current.At};
  }
}

void CfaBuilder::goTo(const BasicBlock &From, const BasicBlock &To, BlockState State) {
  // A constant expression may add assumptions, which belong to this path alone.
  std::swap(Current.State, State);
  for (const PHINode &Phi : To.phis()) {
    Scalars Terms = Meaning.valuesOf(Phi.getIncomingValueForBlock(&From));
    forEachPhiSlot(Phi, Terms, [&](const Slot &S, Term &Value) {
      Current.set(S, Value ? Value : mkBits(ObjectBits, 0));
    });
  }
  std::swap(Current.State, State);
  if (auto Head = Now.Heads.find(&To); Head == Now.Heads.end())
    Now.Arrivals[&To].push_back({Current.At, std::move(State)});
  else if (!State.Path.isFalse())
    Now.Exits[{Current.At, Head->second}].push_back(std::move(State));
}

/// Sends the path to \p Then if \p Condition holds, and leaves the current state for the rest.
///
/// A branch to a doomed block does not split the path: the other side assumes that it was not
/// taken. That keeps assertions and aborts out of the conditions under which paths are joined.
void CfaBuilder::branch(const BasicBlock &From, Term Condition, const BasicBlock &Then,
                        bool FromIsDoomed) {
  BlockState Taken = Current.State;
  if (Now.Doomed.contains(&Then) && !FromIsDoomed) {
    Taken.Path = Taken.Path & Taken.Assumed.term() & Condition;
    Taken.Assumed = {};
    Current.assume(mkNot(Condition));
  } else {
    Taken.Path = Taken.Path & Condition;
    Current.State.Path = Current.State.Path & mkNot(Condition);
  }
  goTo(From, Then, std::move(Taken));
}

void CfaBuilder::buildTerminator(const Instruction &Last) {
  const BasicBlock &From = *Last.getParent();
  if (const auto *Return = dyn_cast<ReturnInst>(&Last)) {
    uint64_t Part = 0;
    if (const Value *Result = Return->getReturnValue())
      forEachPair(Results[Now.Id], Meaning.valuesOf(Result), [&](Term Variable, Term Value) {
        Current.bindLocal(localSlot(0, Part), Variable);
        Current.set(localSlot(0, Part++), Value);
      });
    if (!Current.State.Path.isFalse())
      Now.Exits[{Current.At, procedure().Exit}].push_back(Current.State);
    return;
  }
  if (Last.getNumSuccessors() == 0)
    return;

  const BasicBlock *Otherwise = Last.getSuccessor(0);
  if (Last.getNumSuccessors() > 1) {
    Term Tested = Meaning.bitsOf(Last.getOperand(0));
    Meaning.record(Event::Type::Branch, Last, Tested);
    bool IsDoomed = Now.Doomed.contains(&From);
    if (const auto *Switch = dyn_cast<SwitchInst>(&Last)) {
      for (const auto &Case : Switch->cases())
        branch(From, mkEqual(Tested, Meaning.bitsOf(Case.getCaseValue())), *Case.getCaseSuccessor(),
               IsDoomed);
    } else {
      unsigned First = Now.Doomed.contains(Last.getSuccessor(1));
      branch(From, First ? mkNot(Tested) : Tested, *Last.getSuccessor(First), IsDoomed);
      Otherwise = Last.getSuccessor(1 - First);
    }
  }
  // All paths into doomed blocks carry their assumptions with them, so that they exclude each
  // other.
  if (Now.Doomed.contains(Otherwise) && !Now.Doomed.contains(&From))
    branch(From, mkTrue(), *Otherwise, false);
  else
    goTo(From, *Otherwise, Current.State);
}

void CfaBuilder::buildCall(const CallInst &Site) {
  Call Made = {.Callee = procedureOf(*Site.getCalledFunction()),
               .Spawns = isThreadBody(*Site.getCalledFunction())};
  for (auto [Formals, Actual] : zip_equal(Parameters[Made.Callee], Site.args()))
    forEachPair(Formals, Meaning.valuesOf(Actual),
                [&](Term, Term Value) { Made.Arguments.push_back(Value); });
  Scalars Returned = addLocals(procedure(), Site, Site.getType(), [&](unsigned Leaf) {
    return static_cast<bool>(Results[Made.Callee][Leaf].Object);
  });
  appendTerms(Made.Results, Returned);

  LocationId After =
      addLocation(procedure().Name + ".after." + Site.getCalledFunction()->getName(), &Site);
  Now.CallsBefore[After] = std::move(Made);
  continueAt(After);
  Now.Definitions[&Site] = {Returned, After};
}

void CfaBuilder::continueAt(LocationId Next) {
  if (!Current.State.Path.isFalse())
    Now.Exits[{Current.At, Next}].push_back(Current.State);
  startLocation(Next);
}

void CfaBuilder::buildYield(const Instruction &Site) {
  const BasicBlock *In = Site.getParent();
  if (!Now.Heads.contains(In) || Site.getIterator() != In->getFirstNonPHIIt())
    continueAt(addLocation(procedure().Name + ".yield" + Twine(Automaton.Locations.size()), &Site));
  Current.location().Yields = true;
}

void CfaBuilder::buildEdges() {
  std::map<LocationId, std::vector<BlockState>> Leaving;
  for (auto &[Ends, States] : Now.Exits) {
    BlockState State = join(States);
    Edge New = {.Target = Ends.second, .Guard = State.Path.term()};
    for (auto [Key, Value] : State.Values.entries())
      if (Term Variable = Current.variableAt(Key); Variable != Value)
        New.Updates.push_back({Variable, Value});
    if (auto Made = Now.CallsBefore.find(New.Target); Made != Now.CallsBefore.end())
      New.Callee = std::move(Made->second);
    Automaton.Locations[Ends.first].Edges.push_back(std::move(New));
    Leaving[Ends.first].push_back(std::move(State));
  }
  for (auto &[From, States] : Leaving)
    Automaton.Locations[From].Assumption = BlockState::assumption(std::move(States));
}

/// Assigns each carrier on the edges that lead from its location toward one of its users.
void CfaBuilder::assignCarriers() {
  DenseMap<LocationId, SmallVector<LocationId, 2>> Before;
  for (const auto &[Ends, States] : Now.Exits)
    Before[Ends.second].push_back(Ends.first);
  for (const auto &[Carried, Bringer] : Now.Carriers) {
    auto [From, Value] = Carried;
    SmallSetVector<LocationId, 16> Live(Bringer.Users.begin(), Bringer.Users.end());
    for (size_t Next = 0; Next < Live.size(); ++Next)
      for (LocationId Earlier : Before[Live[Next]])
        if (Earlier != From)
          Live.insert(Earlier);
    for (Edge &Out : Automaton.Locations[From].Edges)
      if (Live.contains(Out.Target))
        Out.Updates.push_back({Bringer.Variable, Value});
  }
}

void CfaBuilder::buildFunction(const Function &F) {
  Now.Locals.insert_range(procedure().Locals);
  Now.Definitions.reserve(F.getInstructionCount());
  for (auto [Formal, Variables] : zip_equal(F.args(), Parameters[Now.Id]))
    Now.Definitions[&Formal] = {Variables, procedure().Entry};
  std::vector<const BasicBlock *> Order;
  append_range(Order, ReversePostOrderTraversal(&F));
  findHeads(F, Order);

  for (const BasicBlock *B : Order) {
    enterBlock(*B);
    if (Now.Id == 0 && B->isEntryBlock())
      Meaning.initialiseMemory(M);
    for (const Instruction &I : make_range(B->getFirstNonPHIIt(), B->end())) {
      Meaning.noteVariables(I);
      if (I.isTerminator())
        buildTerminator(I);
      else if (calledProcedure(I))
        buildCall(cast<CallInst>(I));
      else if (endsLargeBlock(I))
        buildYield(I);
      else if (Scalars Terms = Meaning.translate(I); !I.getType()->isVoidTy())
        Now.Definitions[&I] = {std::move(Terms), Current.At};
    }
  }
  buildEdges();
  assignCarriers();
}

Cfa CfaBuilder::build(CfaOrigins *Origins) && {
  Automaton.IsThreaded = isThreaded(M);
  procedureOf(*M.getFunction(StartFunction));
  for (ProcedureId Id = 0; Id < Functions.size(); ++Id) {
    Now = FunctionState();
    Now.Id = Id;
    buildFunction(*Functions[Id]);
  }
  auto Declares = [&](Primitive Which, bool AndUses) {
    return any_of(M, [&](const Function &F) {
      return primitiveOf(F) == Which && !(AndUses && F.use_empty());
    });
  };
  Automaton.MustExhaust = Declares(Primitive::Lost, false) && Declares(Primitive::Heap, true);
  if (Origins)
    *Origins = std::move(Current.Origins);
  return std::move(Automaton);
}

} // namespace

Cfa buildCfa(const Module &M, const SiteMap &Sites, CfaOrigins *Origins) {
  PhaseTimer Timer("cfa.build");
  return CfaBuilder(M, Sites).build(Origins);
}

PreservedAnalyses PrintCfaPass::run(Module &M, ModuleAnalysisManager &) {
  printCfa(outs(), buildCfa(M, numberSites(M)));
  return PreservedAnalyses::all();
}

} // namespace vouch
