// A location of the result is a location for each thread, and either the thread whose turn it is or
// a choice of one.
//
// Partial-order reduction: suppose a thread's next turn is independent of all that the others can
// still do. An execution either takes that turn at some time, and may as well take it first, or
// never runs the thread again. So the only choices are that turn, and halting the thread. Since
// halting is always on offer, neither a loop nor a turn that blocks can starve the others.
#include "vouch/Model/Interleave.h"
#include "vouch/Model/Execute.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>
#include <map>

namespace vouch {

/// Past these sizes no sequential engine gets anywhere.
static constexpr size_t MaxLocations = 20'000, MaxNewTerms = 1'000'000;
/// The location of a thread that has ended or halted.
static constexpr LocationId Gone = ~LocationId(0);
static constexpr uint32_t Anyone = ~uint32_t(0);

bool onlySpawns(const Cfa &Automaton) {
  return llvm::all_of(Automaton.Locations, [](const Location &Place) {
    return llvm::all_of(Place.Edges, [](const Edge &E) { return !E.Callee || E.Callee->Spawns; });
  });
}

class Interleaving::Builder {
public:
  Builder(Interleaving &Result, uint32_t Room)
      : Result(Result), Threaded(*Result.Threaded), Out(Result.Sequential), Room(Room) {
    for (auto [Slot, Variable] : llvm::enumerate(Threaded.Globals))
      GlobalSlots[Variable] = Slot;
    for (const Procedure &P : Threaded.Procedures) {
      Locals.insert_range(P.Locals);
      Exits.insert(P.Exit);
    }
  }

  bool run() {
    Out = {.Procedures = {{.Name = Threaded.main().Name}},
           .Globals = Threaded.Globals,
           .Checks = Threaded.Checks,
           .MustExhaust = Threaded.MustExhaust};
    Out.Checks.push_back({.Kind = CheckKind::Unsupported, .Message = "too many threads"});
    Out.Globals.push_back(LatestName);
    uint32_t TermsBefore = termCount();
    locationOf({{Threaded.main().Entry}, 0});
    for (LocationId Next = 0; Next < Nodes.size(); ++Next) {
      if (Nodes.size() > MaxLocations || termCount() - TermsBefore > MaxNewTerms)
        return false;
      Node Now = Nodes[Next];
      Result.Origins.emplace_back();
      Out.Locations.push_back(Now.second == Anyone ? choose(Now.first) : copyStep(Now));
    }
    Out.Procedures[0].Exit = Out.Locations.size();
    Out.Locations.push_back({.Name = "exit", .Assumption = mkTrue()});
    counter("interleaving.locations") += Out.Locations.size();
    return true;
  }

private:
  using Places = std::vector<LocationId>;
  using Node = std::pair<Places, uint32_t>;

  struct Footprint {
    llvm::BitVector Reads, Writes;
    bool Spawns = false;

    void add(const Footprint &More) {
      Reads |= More.Reads;
      Writes |= More.Writes;
      Spawns |= More.Spawns;
    }
    /// Spawns do not commute, since they number the threads.
    bool isIndependentOf(const Footprint &Other) const {
      return !Writes.anyCommon(Other.Reads) && !Writes.anyCommon(Other.Writes) &&
             !Reads.anyCommon(Other.Writes) && !(Spawns && Other.Spawns);
    }
  };

  LocationId locationOf(const Node &Wanted) {
    auto [Known, IsNew] = Numbers.try_emplace(Wanted, Nodes.size());
    if (IsNew)
      Nodes.push_back(Wanted);
    return Known->second;
  }

  /// \p Thread may be `Anyone`.
  const Footprint &footprintOfStep(uint32_t Thread, LocationId At) {
    auto [Known, IsNew] = Steps.try_emplace({Thread, At});
    Footprint &Found = Known->second;
    if (!IsNew)
      return Found;
    Found.Reads = Found.Writes = llvm::BitVector(Threaded.Globals.size());
    const Location &Here = Threaded.Locations[At];
    Substitution Own;
    for (const Input &Read : Here.Inputs)
      if (Read.Thread == Input::Names::OwnThread && Thread != Anyone)
        Own.bind(Read.Variable, mkBits(Read.Variable.width(), Thread));
    std::vector<Term> Roots = {Own(Here.Assumption)};
    for (const CheckCondition &Failure : Here.Failures)
      Roots.push_back(Own(Failure.Condition));
    for (const Edge &E : Here.Edges) {
      Roots.push_back(Own(E.Guard));
      for (auto [Variable, New] : E.Updates)
        if (Own(New) != Variable) {
          Roots.push_back(Own(New));
          if (GlobalSlots.contains(Variable))
            Found.Writes.set(GlobalSlots[Variable]);
        }
      if (E.Callee) {
        Found.Spawns = true;
        llvm::append_range(Roots, E.Callee->Arguments);
      }
    }
    for (Term Variable : freeVariables(Roots))
      if (GlobalSlots.contains(Variable))
        Found.Reads.set(GlobalSlots[Variable]);
    return Found;
  }

  /// Of the turn that begins at \p Start, or of all that follows it, new threads included.
  const Footprint &footprintFrom(uint32_t Thread, LocationId Start, bool IsWholeFuture) {
    auto [Known, IsNew] = Closures.try_emplace({Thread, Start, IsWholeFuture});
    llvm::SetVector<std::pair<uint32_t, LocationId>> Reached;
    if (IsNew)
      Reached.insert({Thread, Start});
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      auto [By, At] = Reached[Next];
      Known->second.add(footprintOfStep(By, At));
      for (const Edge &E : Threaded.Locations[At].Edges) {
        if (IsWholeFuture || !Threaded.Locations[E.Target].Yields)
          Reached.insert({By, E.Target});
        if (IsWholeFuture && E.Callee)
          Reached.insert({Anyone, Threaded.Procedures[E.Callee->Callee].Entry});
      }
    }
    return Known->second;
  }

  bool isIndependent(const Places &At, uint32_t Thread) {
    const Footprint &Turn = footprintFrom(Thread, At[Thread], false);
    return llvm::all_of(llvm::enumerate(At), [&](const auto &Other) {
      return Other.index() == Thread || Other.value() == Gone ||
             Turn.isIndependentOf(footprintFrom(Other.index(), Other.value(), true));
    });
  }

  std::vector<Node> optionsAt(const Places &At) {
    std::vector<Node> Options;
    for (uint32_t Thread = 0; Thread < At.size(); ++Thread)
      if (At[Thread] != Gone)
        Options.emplace_back(At, Thread);
    auto Alone = llvm::find_if(Options, [&](const Node &N) { return isIndependent(At, N.second); });
    if (Options.size() < 2 || Alone == Options.end())
      return Options;
    Places Halted = At;
    Halted[Alone->second] = Gone;
    return {*Alone, {Halted, Anyone}};
  }

  Location choose(const Places &At) {
    Location Here = {.Name = "choice" + std::to_string(Out.Locations.size()),
                     .Assumption = mkTrue()};
    Term Rest = mkTrue();
    std::vector<Node> Options = optionsAt(At);
    for (const Node &Option : Options) {
      Term Takes = mkTrue();
      if (&Option != &Options.back())
        Takes = Here.Inputs.emplace_back(mkVariable(Sort::boolean(), "schedule")).Variable;
      Here.Edges.push_back({locationOf(Option), mkAnd(Rest, Takes)});
      Rest = mkAnd(Rest, mkNot(Takes));
    }
    return Here;
  }

  Term localOf(uint32_t Thread, Term Variable) {
    if (!Locals.contains(Variable))
      return Variable;
    Term &Copy = Copies[{Thread, Variable}];
    if (!Copy)
      Copy = Out.Procedures[0].Locals.emplace_back(
          mkVariable(Variable.sort(), Variable.name() + "@" + llvm::Twine(Thread)));
    return Copy;
  }

  /// Gives \p Copy inputs of its own. Returns the name of the latest object after the step.
  Term copyInputs(const Node &Now, Location &Copy, Substitution &Own) {
    const auto &[At, Thread] = Now;
    Origin &From = Result.Origins.back().emplace(Origin{Thread, At[Thread]});
    Term Latest =
        Out.Locations.empty() ? mkBits(LatestName.width(), FirstObjectName - 1) : LatestName;
    for (const Input &Read : Threaded.Locations[From.At].Inputs) {
      Term Variable = Read.Variable, Instance;
      if (Read.Thread != Input::Names::NoThread)
        Instance =
            mkBits(Variable.width(), Read.Thread == Input::Names::OwnThread ? Thread : At.size());
      else
        Instance =
            Copy.Inputs.emplace_back(mkVariable(Variable.sort(), Variable.name()), Read.NamesObject)
                .Variable;
      if (Read.NamesObject) {
        Term Name = mkZeroExtend(Instance, Latest.width());
        Copy.Assumption = mkAnd(Copy.Assumption, mkUlt(std::exchange(Latest, Name), Name));
      }
      Own.bind(Variable, Instance);
      From.Inputs.push_back(Instance);
    }
    return Latest;
  }

  Location copyStep(const Node &Now) {
    const auto &[At, Thread] = Now;
    const Location &Here = Threaded.Locations[At[Thread]];
    Location Copy = {.Name = Here.Name + "@" + std::to_string(Out.Locations.size()),
                     .Position = Here.Position,
                     .Assumption = mkTrue()};
    Substitution Own;
    for (Term Variable : freeVariables(Here.terms()))
      if (Locals.contains(Variable))
        Own.bind(Variable, localOf(Thread, Variable));
    Term Latest = copyInputs(Now, Copy, Own);
    for (const CheckCondition &Failure : Here.Failures)
      if (Term Fails = mkAnd(Copy.Assumption, Own(Failure.Condition)); !Fails.isFalse())
        Copy.Failures.push_back({Failure.Check, Fails});
    Copy.Assumption = mkAnd(Copy.Assumption, Own(Here.Assumption));

    for (const Edge &E : Here.Edges) {
      Edge New = {.Guard = Own(E.Guard)};
      if (New.Guard.isFalse())
        continue;
      if (E.Callee && At.size() >= Room) {
        Copy.Failures.push_back({Result.crowded(), mkAnd(Copy.Assumption, New.Guard)});
        continue;
      }
      if (Latest != LatestName)
        New.Updates.push_back({LatestName, Latest});
      for (auto [Variable, Value] : E.Updates)
        if (Own(Value) != localOf(Thread, Variable))
          New.Updates.push_back({localOf(Thread, Variable), Own(Value)});
      Places After = At;
      After[Thread] = Exits.contains(E.Target) ? Gone : E.Target;
      if (E.Callee) {
        const Procedure &Body = Threaded.Procedures[E.Callee->Callee];
        for (auto [Parameter, Argument] : llvm::zip_equal(Body.Parameters, E.Callee->Arguments))
          New.Updates.push_back({localOf(At.size(), Parameter), Own(Argument)});
        After.push_back(Body.Entry);
      }
      bool Continues = After[Thread] != Gone && !Threaded.Locations[E.Target].Yields;
      New.Target = locationOf({After, Continues ? Thread : Anyone});
      Copy.Edges.push_back(std::move(New));
    }
    return Copy;
  }

  Interleaving &Result;
  const Cfa &Threaded;
  Cfa &Out;
  uint32_t Room;
  llvm::DenseMap<Term, uint32_t> GlobalSlots;
  llvm::DenseSet<Term> Locals;
  llvm::DenseSet<LocationId> Exits;
  /// Keeps the names of new objects distinct.
  Term LatestName = mkVariable(Sort::bits(ObjectBits), "latest.object");
  std::vector<Node> Nodes;
  std::map<Node, LocationId> Numbers;
  llvm::DenseMap<std::pair<uint32_t, Term>, Term> Copies;
  std::map<std::pair<uint32_t, LocationId>, Footprint> Steps;
  std::map<std::tuple<uint32_t, LocationId, bool>, Footprint> Closures;
};

std::optional<Interleaving> Interleaving::create(const Cfa &Threaded, uint32_t Room) {
  PhaseTimer Timer("interleaving");
  Interleaving Result(Threaded);
  if (!onlySpawns(Threaded) || !Builder(Result, Room).run())
    return std::nullopt;
  return Result;
}

llvm::Expected<Trace> Interleaving::lift(const Trace &Interleaved) const {
  Trace Lifted = {.Check = Interleaved.Check};
  auto Record = [&](size_t, LocationId At, llvm::function_ref<Term(Term)> ValueOf) {
    const std::optional<Origin> &From = Origins[At];
    if (!From)
      return;
    const Location &Original = Threaded->Locations[From->At];
    if (Original.Yields)
      Lifted.Schedule.push_back(From->Thread);
    Trace::Step &Given = Lifted.Steps.emplace_back();
    for (auto [Read, Instance] : llvm::zip_equal(Original.Inputs, From->Inputs))
      Given.push_back({Read.Variable, ValueOf(Instance)});
  };
  if (llvm::Error Failure = execute(Sequential, Interleaved, Record))
    return Failure;
  return Lifted;
}

} // namespace vouch
