#include "Flatten.h"
#include "vouch/Model/Execute.h"
#include "vouch/Model/Path.h"
#include "vouch/Model/Slice.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <map>

namespace vouch {

/// Past these sizes no proof engine gets anywhere, and BMC needs the time and memory.
static constexpr size_t MaxCopies = 200'000;
static constexpr size_t MaxNewTerms = 8'000'000;

bool Flattening::inlineCalls() {
  struct Activation {
    ProcedureId Of;
    const Call *Made;
    /// The activation and the location that it returns to.
    uint32_t Caller;
    LocationId Continuation;
  };
  std::vector<Activation> Activations = {{0, nullptr, 0, 0}};
  std::vector<uint32_t> Owners;
  llvm::DenseMap<std::pair<uint32_t, LocationId>, uint32_t> Numbers;
  std::vector<bool> IsCopied(Original->Locations.size());
  auto CopyOf = [&](uint32_t Owner, LocationId At) {
    auto [Known, IsNew] = Numbers.try_emplace({Owner, At}, Copies.size());
    if (IsNew) {
      Copy &New = Copies.emplace_back(Copy{At});
      for (const Input &Read : Original->Locations[At].Inputs)
        New.Inputs.push_back(IsCopied[At] ? mkVariable(Read.Variable.sort(), Read.Variable.name())
                                          : Read.Variable);
      IsCopied[At] = true;
      Owners.push_back(Owner);
    }
    return Known->second;
  };

  CopyOf(0, Original->main().Entry);
  for (uint32_t Number = 0; Number < Copies.size(); ++Number) {
    uint32_t Owner = Owners[Number];
    LocationId At = Copies[Number].Origin;
    Activation Running = Activations[Owner];
    auto &Next = Successors.emplace_back();
    if (Running.Made && At == Original->Procedures[Running.Of].Exit) {
      Copies[Number].Returns = Running.Made;
      Next.push_back(CopyOf(Running.Caller, Running.Continuation));
    }
    for (const Edge &E : Original->Locations[At].Edges) {
      if (!E.Callee) {
        Next.push_back(CopyOf(Owner, E.Target));
        continue;
      }
      for (uint32_t Active = Owner; Active != 0; Active = Activations[Active].Caller)
        if (Activations[Active].Of == E.Callee->Callee)
          return false;
      Activations.push_back({E.Callee->Callee, &*E.Callee, Owner, E.Target});
      Next.push_back(CopyOf(Activations.size() - 1, Original->Procedures[E.Callee->Callee].Entry));
    }
    if (Copies.size() > MaxCopies + Original->Locations.size())
      return false;
  }
  return true;
}

/// Builds the locations of the flat CFA in order. A variable that has one constant value on all
/// edges into a loop, and is not assigned in it, is replaced by that value there.
class Flattening::Composer {
public:
  explicit Composer(Flattening &Result)
      : Result(Result), Original(*Result.Original), Order(Result.Successors, {0}),
        Reads(Original.Locations.size()) {}

  bool run() {
    Cfa &Flat = Result.Flat;
    Procedure Main = {.Name = Original.main().Name, .Locals = Original.Globals};
    for (const Procedure &P : Original.Procedures)
      llvm::append_range(Main.Locals, P.Locals);
    for (Term Variable : Main.Locals)
      ById[Variable.id()] = Variable;
    for (uint32_t Number : Order.nodes())
      if (Number == 0 || Order.isHead(Number)) {
        const Location &Origin = Original.Locations[Result.Copies[Number].Origin];
        Result.Copies[Number].Starts = Flat.Locations.size();
        Flat.Locations.push_back({.Name = Origin.Name, .Position = Origin.Position});
      }
    Main.Exit = Flat.Locations.size();
    Flat.Locations.push_back({.Name = "exit", .Assumption = mkTrue()});
    Flat.Procedures = {Main};
    Flat.Checks = Original.Checks;

    Constants.resize(Flat.Locations.size());
    uint32_t TermsBefore = termCount();
    for (auto [Position, Number] : llvm::enumerate(Order.nodes())) {
      if (Result.Copies[Number].Starts)
        compose(Order.nodes().drop_front(Position));
      if (termCount() - TermsBefore > MaxNewTerms)
        return false;
    }
    Flat = slice(Flat, [](CheckId) { return true; });
    return true;
  }

private:
  using Arrivals = std::vector<BlockState>;

  /// The variables that the copy assigns, with their values at the start of its step.
  void forEachAssignment(const Copy &Of, unsigned EdgeNumber,
                         llvm::function_ref<void(Term, Term)> Visit) const {
    if (Of.Returns) {
      for (auto [To, From] :
           llvm::zip_equal(Of.Returns->Results, Original.Procedures[Of.Returns->Callee].Results))
        Visit(To, From);
      return;
    }
    const Edge &E = Original.Locations[Of.Origin].Edges[EdgeNumber];
    for (const Assignment &Update : E.Updates)
      Visit(Update.Variable, Update.Value);
    if (E.Callee)
      for (auto [To, From] :
           llvm::zip_equal(Original.Procedures[E.Callee->Callee].Parameters, E.Callee->Arguments))
        Visit(To, From);
  }

  /// \p From starts with the loop's head, and goes on in order.
  CellMap constantsIn(llvm::ArrayRef<uint32_t> From) const {
    const std::optional<CellMap> &Entering = Constants[*Result.Copies[From.front()].Starts];
    CellMap Known = Entering && Order.isReducible() ? *Entering : CellMap();
    for (uint32_t Number :
         From.take_while([&](uint32_t N) { return Order.isInLoop(From.front(), N); }))
      for (auto [EdgeNumber, Next] : llvm::enumerate(Result.Successors[Number]))
        if (Order.isInLoop(From.front(), Next))
          forEachAssignment(Result.Copies[Number], EdgeNumber, [&](Term Variable, Term) {
            Known.erase(Variable.id(), Variable.id());
          });
    return Known;
  }

  void noteConstants(LocationId Target, const CellMap &Values) {
    std::optional<CellMap> &Known = Constants[Target];
    if (Known) {
      CellMap::compare(CellMap(*Known), Values,
                       [&](CellMap::Key At, Term, Term) { Known->erase(At, At); });
      return;
    }
    Known = Values;
    for (auto [At, Value] : Values.entries())
      if (!Value.isConstant())
        Known->erase(At, At);
  }

  const std::vector<Term> &readsOf(const Copy &Of) {
    std::optional<std::vector<Term>> &Known = Reads[Of.Origin];
    if (!Known) {
      Known = Of.Returns ? Original.Procedures[Of.Returns->Callee].Results
                         : freeVariables(Original.Locations[Of.Origin].terms());
    }
    return *Known;
  }

  BlockState join(Arrivals &States) const {
    return BlockState::join(States, [&](CellMap::Key Id) { return ById.lookup(Id); });
  }

  /// Carries \p State through one copy, and gives \p Leave the state on each of its edges.
  void pass(const Copy &Through, BlockState State, Location &Into,
            llvm::function_ref<void(unsigned, BlockState)> Leave) {
    const Location &L = Original.Locations[Through.Origin];
    TermMap Replacements;
    for (auto [Read, Variable] : llvm::zip_equal(L.Inputs, Through.Inputs)) {
      Into.Inputs.push_back({Variable, Read.NamesObject});
      if (Variable != Read.Variable)
        Replacements[Read.Variable] = Variable;
    }
    if (!State.Values.empty())
      for (Term Variable : readsOf(Through))
        if (Term Value = State.Values.lookup(Variable.id()))
          Replacements[Variable] = Value;
    bool IsPlain = Replacements.empty();
    Substitution Substitute(std::move(Replacements));
    auto Now = [&](Term T) { return IsPlain ? T : Substitute(T); };

    for (const CheckCondition &Failure : L.Failures)
      if (Term Fails = mkAnd(State.reached(), Now(Failure.Condition)); !Fails.isFalse())
        Into.Failures.push_back({Failure.Check, Fails});
    for (const CheckCondition &Recurrence : L.Recurrences)
      Into.Recurrences.push_back(
          {Recurrence.Check, mkAnd(State.reached(), Now(Recurrence.Condition))});
    State.Assumed = State.Assumed & Now(L.Assumption);
    for (unsigned Number = 0; Number < (Through.Returns ? 1 : L.Edges.size()); ++Number) {
      BlockState After = State;
      if (!Through.Returns)
        After.Path = After.Path & Now(L.Edges[Number].Guard);
      if (After.Path.isFalse() || After.Assumed.isFalse())
        continue;
      forEachAssignment(Through, Number, [&](Term Variable, Term Value) {
        After.Values.set(Variable.id(), Now(Value));
      });
      Leave(Number, std::move(After));
    }
  }

  void compose(llvm::ArrayRef<uint32_t> From) {
    Location &Into = Result.Flat.Locations[*Result.Copies[From.front()].Starts];
    std::map<std::pair<uint32_t, uint32_t>, Arrivals> Pending;
    std::map<LocationId, Arrivals> Exits;
    Pending[{0, From.front()}].push_back({.Values = constantsIn(From)});
    while (!Pending.empty()) {
      auto Entry = Pending.extract(Pending.begin());
      uint32_t Number = Entry.key().second;
      pass(Result.Copies[Number], join(Entry.mapped()), Into,
           [&](unsigned EdgeNumber, BlockState After) {
             uint32_t Next = Result.Successors[Number][EdgeNumber];
             std::optional<LocationId> Head = Result.Copies[Next].Starts;
             (Head ? Exits[*Head] : Pending[{Order.rank(Next), Next}]).push_back(std::move(After));
           });
    }
    Arrivals Leaving;
    for (auto &[Target, States] : Exits) {
      const BlockState &State = Leaving.emplace_back(join(States));
      noteConstants(Target, State.Values);
      Edge &New = Into.Edges.emplace_back(Edge{.Target = Target, .Guard = State.Path.term()});
      for (auto [Id, Value] : State.Values.entries())
        if (Term Variable = ById.lookup(Id); Variable != Value)
          New.Updates.push_back({Variable, Value});
    }
    Into.Assumption = BlockState::assumption(std::move(Leaving));
  }

  Flattening &Result;
  const Cfa &Original;
  LoopOrder Order;
  llvm::DenseMap<uint32_t, Term> ById;
  std::vector<std::optional<std::vector<Term>>> Reads;
  std::vector<std::optional<CellMap>> Constants;
};

std::optional<Flattening> Flattening::create(const Cfa &Original) {
  Flattening Result(Original);
  if (!Result.inlineCalls() || !Composer(Result).run())
    return std::nullopt;
  return Result;
}

Trace Flattening::lift(const Trace &OfFlat) const {
  if (llvm::all_of(Copies,
                   [&](const Copy &C) {
                     return C.Starts || (!C.Returns && C.Origin == Original->main().Exit);
                   }) &&
      Original->Procedures.size() == 1)
    return OfFlat;
  Trace Lifted = {.Check = OfFlat.Check};
  Execution Run(*Original);
  uint32_t At = 0;
  uint64_t Number = 0, Length = OfFlat.length(), LiftedLength = 0;
  for (const Trace::Step &Given : OfFlat.Steps) {
    TermMap Values;
    for (const Assignment &Read : Given)
      Values[Read.Variable] = Read.Value;
    for (uint64_t End = Number + Given.Count; Number < End; ++Number) {
      if (OfFlat.LoopStart == Number)
        Lifted.LoopStart = LiftedLength;
      do {
        Trace::Step Inputs;
        for (auto [Read, Variable] :
             llvm::zip_equal(Original->Locations[Copies[At].Origin].Inputs, Copies[At].Inputs))
          if (Term Value = Values.lookup(Variable))
            Inputs.push_back({Read.Variable, Value});
        Run.begin(Inputs);
        Lifted.append(std::move(Inputs));
        ++LiftedLength;
        if (!OfFlat.LoopStart && Number + 1 == Length && Run.fails(OfFlat.Check))
          return Lifted;
        std::optional<unsigned> Taken = Run.advance();
        // A trace that is wrong stays wrong, for its check to say so.
        if (!Taken)
          return Lifted;
        for (At = Successors[At][*Taken]; Copies[At].Returns && !Copies[At].Starts;)
          At = Successors[At].front();
      } while (!Copies[At].Starts);
    }
  }
  return Lifted;
}

} // namespace vouch
