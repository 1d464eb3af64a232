#include "MoveSystem.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Solver/Projection.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch::tpa {

static Term copyOfVariable(Term Variable) {
  return mkVariable(Variable.sort(), Variable.name() + "'");
}

static Term allEqual(ArrayRef<Assignment> Pairs) {
  Term All = mkTrue();
  for (auto [Variable, Value] : Pairs)
    All = mkAnd(All, mkEqual(Variable, Value));
  return All;
}

Composition::Composition(ArrayRef<const Move *> Moves) {
  for (const Move *Each : Moves) {
    Substitution Now = after();
    Move::Part &Part = Parts.emplace_back(Each);
    for (Term Input : Each->Inputs)
      Now.bind(Input, Part.Inputs.emplace_back(copyOfVariable(Input)));
    Guards.push_back(Now(Each->Guard));
    State = Each->Updates;
    for (Assignment &Update : State)
      Update.Value = Now(Update.Value);
  }
}

Substitution Composition::after() const {
  Substitution Result;
  for (auto [Variable, Value] : State)
    Result.bind(Variable, Value);
  return Result;
}

MoveSystem::MoveSystem(const SystemView &View, Abstraction Chosen)
    : System(View.system()), Chosen(std::move(Chosen)) {
  for (const TransitionSystem::State &Each : System.States)
    Later.push_back(copyOfVariable(Each.Variable));
  if (this->Chosen.ReadsIntegers)
    chooseReading(View.flat());
  for (Term Input : concat<const Term>(System.Inputs, System.InitialInputs))
    if (Term Number = read(Input))
      Originals[Number] = Input;
  addState();
  addInitial();
  addMoves(View.flat());
}

void MoveSystem::chooseReading(const Cfa &Flat) {
  std::vector<Term> Roots;
  std::vector<std::pair<Term, Term>> Alike;
  for (const Location &Place : Flat.Locations) {
    append_range(Roots, Place.terms());
    for (const Edge &Out : Place.Edges)
      for (auto [Variable, Value] : Out.Updates)
        Alike.emplace_back(Variable, Value);
  }
  for (auto [Each, Copy] : zip_equal(System.States, Later))
    Alike.emplace_back(Each.Variable, Copy);
  Reading.emplace(Roots, Alike);
}

void MoveSystem::addState() {
  auto Add = [&](Term Now, Term Next) {
    for (unsigned Copy = 0; Copy < Copies; ++Copy) {
      Term Variable = Copy == 0 ? Now : Copy == 1 ? Next : copyOfVariable(Now);
      States[Copy].push_back(Variable);
      CopyNumbers[Variable] = Copy;
      ToFirstCopy.bind(Variable, Now);
    }
    Identity = mkAnd(Identity, mkEqual(Now, Next));
  };
  Identity = mkTrue();
  for (auto [Each, Copy] : zip_equal(System.States, Later))
    if (Each.Variable == System.Counter) {
      for (unsigned Bit = 0; Bit < Copy.width(); ++Bit) {
        Term Now = LocationBits.emplace_back(mkVariable(Sort::boolean(), "location"));
        Add(Now, copyOfVariable(Now));
        ToCounter.bind(Now, mkBitToBool(mkExtract(System.Counter, Bit, 1)));
        ToCounter.bind(States[1].back(), mkBitToBool(mkExtract(Copy, Bit, 1)));
      }
    } else if (Term Now = kept(Each.Variable)) {
      Add(Now, read(Copy));
      if (!Each.Initial)
        Originals[Now] = Each.Variable;
    }
}

Term MoveSystem::boundsOf(ArrayRef<Term> Variables) const {
  Term All = mkTrue();
  for (Term Variable : Reading ? Variables : ArrayRef<Term>())
    All = mkAnd(All, Reading->boundsOf(Variable));
  return All;
}

void MoveSystem::addInputs(ArrayRef<Term> Variables) {
  for (Term Input : Variables)
    if (Inputs.insert(Input))
      for (auto &[Pair, Renaming] : Renamings)
        Renaming.bind(Input, copyOfVariable(Input));
}

/// The variables of \p Roots that are not part of the state, which are inputs from now on.
std::vector<Term> MoveSystem::inputsOf(ArrayRef<Term> Roots) {
  std::vector<Term> Found = freeVariables(Roots);
  erase_if(Found, [&](Term Variable) { return CopyNumbers.contains(Variable); });
  addInputs(Found);
  return Found;
}

void MoveSystem::addInitial() {
  Initial = read(System.InitialConstraint);
  for (const TransitionSystem::State &Each : System.States)
    if (Each.Variable == System.Counter)
      for (auto [Bit, Variable] : enumerate(LocationBits))
        Initial =
            mkAnd(Initial, mkEqual(Variable, read(mkBitToBool(mkExtract(Each.Initial, Bit, 1)))));
    else if (Term Now = kept(Each.Variable))
      Initial = mkAnd(Initial, Each.Initial ? mkEqual(Now, readAs(Each.Initial, Each.Variable))
                                            : boundsOf(Now));
  Initial = mkAnd(Initial, boundsOf(inputsOf(Initial)));
}

std::vector<Assignment> MoveSystem::arrivalAt(LocationId At) const {
  std::vector<Assignment> Bits;
  for (auto [Bit, Variable] : enumerate(LocationBits))
    Bits.push_back({Variable, mkBool((At >> Bit & 1) != 0)});
  return Bits;
}

/// Completes \p New with its inputs, and with the location and the bounds of what it reads.
const Move *MoveSystem::add(Move New) {
  std::vector<Term> Roots = {New.Guard};
  for (const Assignment &Update : New.Updates)
    if (Update.Value != Update.Variable)
      Roots.push_back(Update.Value);
  New.Inputs = inputsOf(Roots);
  New.Guard = mkAnd({allEqual(arrivalAt(New.Source)), boundsOf(freeVariables(Roots)), New.Guard});
  return &Moves.emplace_back(std::move(New));
}

void MoveSystem::addMoves(const Cfa &Flat) {
  Relevance Needed(Flat, [](CheckId) { return true; });
  Step = Failing = mkFalse();
  for (LocationId At : System.Locations) {
    const Location &Place = Flat.Locations[At];
    for (auto [Check, Condition] : Place.Failures) {
      if (Chosen.Ignored.contains(Check))
        continue;
      Failures.push_back(add({.Source = At, .Guard = read(Condition), .Check = Check}));
      Failing = mkOr(Failing, Failures.back()->Guard);
    }
    for (const Edge &Out : Place.Edges) {
      Move New = {.Source = At,
                  .Target = Out.Target,
                  .Guard = read(mkAnd(Place.Assumption, Out.Guard)),
                  .Updates = arrivalAt(Out.Target)};
      TermMap Values;
      for (auto [Variable, Value] : Out.Updates)
        Values[Variable] = Value;
      for (Term Variable : Flat.main().Locals)
        if (Needed.isLive(Out.Target, Variable) && kept(Variable))
          New.Updates.push_back(
              {read(Variable), readAs(Values.lookup_or(Variable, Variable), Variable)});
      Edges.push_back(add(std::move(New)));
      Step = mkOr(Step, relation(*Edges.back()));
    }
  }
}

std::optional<unsigned> MoveSystem::copyOf(Term Variable) const {
  auto Known = CopyNumbers.find(Variable);
  return Known == CopyNumbers.end() ? std::nullopt : std::optional(Known->second);
}

Term MoveSystem::relation(const Move &Of) {
  Term &Known = Relations[&Of];
  if (!Known) {
    Known = Of.Guard;
    for (auto [Variable, Value] : Of.Updates)
      Known = mkAnd(Known, mkEqual(at(Variable, 1), Value));
  }
  return Known;
}

const Move &MoveSystem::addShortcut(Move Shortcut) {
  ++counter("tpa.shortcuts");
  addInputs(Shortcut.Inputs);
  return *Shortcuts.emplace_back(&Moves.emplace_back(std::move(Shortcut)));
}

const Move &MoveSystem::takenIn(ArrayRef<const Move *> Options, Prover &Model) {
  const Move &General =
      **find_if(Options, [&](const Move *Each) { return Model(relation(*Each)).isTrue(); });
  if (General.isShortcut())
    return General;
  Move &Case = Moves.emplace_back(General);
  Implicant Reasons(Model);
  Reasons.justify(General.Guard);
  for (auto &[Variable, Value] : Case.Updates)
    if (Value.sort().isBool() && !Value.isVariable()) {
      Reasons.justify(Value);
      Value = Model(Value);
    } else {
      Value = Reasons.resolve(Value);
    }
  std::vector<Term> Literals = Reasons.literals();
  std::ranges::sort(Literals, {}, &Term::id);
  Case.Guard = mkAnd(Literals);
  const Move *Known = Cases.try_emplace({&General, relation(Case)}, &Case).first->second;
  if (Known != &Case) {
    Relations.erase(&Case);
    Moves.pop_back();
  }
  return *Known;
}

Term MoveSystem::between(Term Relation, unsigned From, unsigned To) {
  if (From == 0 && To == 1)
    return Relation;
  auto [Known, IsNew] = Renamings.try_emplace({From, To});
  Substitution &Renaming = Known->second;
  for (size_t Number = 0; IsNew && Number < States[0].size(); ++Number) {
    Renaming.bind(States[0][Number], States[From][Number]);
    Renaming.bind(States[1][Number], States[To][Number]);
  }
  for (Term Input : IsNew ? Inputs.getArrayRef() : ArrayRef<Term>())
    Renaming.bind(Input, copyOfVariable(Input));
  return Renaming(Relation);
}

Term MoveSystem::projectOnto(unsigned Copy, ArrayRef<Term> Formulas, Prover &Model) {
  return ToFirstCopy(
      mkAnd(project(Formulas, [&](Term Variable) { return copyOf(Variable) == Copy; }, Model)));
}

Term MoveSystem::originOf(Term Variable) const {
  Term Word = Reading ? Reading->originOf(Variable) : Term();
  return Word ? Word : Variable;
}

std::vector<Assignment> MoveSystem::initialValues(Prover &Model) {
  std::vector<Assignment> Values;
  std::vector<Term> Read = inputsOf(Initial);
  for (Term Variable : concat<const Term>(Read, States[0]))
    record(Variable, Model(Variable), Values);
  return Values;
}

void MoveSystem::record(Term Variable, Term Value, std::vector<Assignment> &Into) const {
  if (Term Origin = Originals.lookup(Variable))
    Into.push_back({Origin, Reading ? IntegerReading::valueOfSort(Value, Origin.sort()) : Value});
}

Term MoveSystem::original(Term Formula) {
  return ToCounter(Reading ? Reading->writeBack(Formula) : Formula);
}

} // namespace vouch::tpa
