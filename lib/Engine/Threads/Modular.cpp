// Thread-modular reasoning with interference intervals (Miné).
//
// The abstraction follows one thread at a time: at a spawn it goes on with either the caller or the
// new thread. Before each yield, a global may take any value within the bounds of what other
// threads write to it. Those bounds are found by interpreting the abstraction until it stays within
// them. Nothing counts threads, so a proof holds for any number.
#include "../Invariants/Facts.h"
#include "../Invariants/Intervals.h"
#include "Sequential.h"
#include "vouch/Engine/Threads.h"
#include "vouch/Model/Interleave.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace vouch::threads {
namespace {

/// Bounds move this often before they are widened. Once stable, they are narrowed so often.
constexpr unsigned ExactRounds = 3, NarrowingRounds = 2;
/// How many nested choices of a written value are read one side at a time.
constexpr unsigned MaxWriteConditions = 4;

/// By procedure and global. The bounds mean nothing for a sort that they do not cover.
using Interference = llvm::MapVector<std::pair<ProcedureId, Term>, Bounds>;

/// Sends an end that has moved half way to its limit, where sums do not yet wrap, and then to it.
Bounds widen(const Bounds &Old, Bounds New, unsigned Width) {
  Range All = Range::full(Width);
  auto Move = [](auto &End, auto Was, auto Last) {
    if (End != Was)
      End = (Last > 0 ? End <= Last / 2 : End >= Last / 2) ? Last / 2 : Last;
  };
  Move(New.Interval.SignedMax, Old.Interval.SignedMax, All.SignedMax);
  Move(New.Interval.SignedMin, Old.Interval.SignedMin, All.SignedMin);
  Move(New.Interval.UnsignedMax, Old.Interval.UnsignedMax, All.UnsignedMax);
  if (New.Interval.UnsignedMin != Old.Interval.UnsignedMin)
    New.Interval.UnsignedMin = 0;
  return New;
}

/// Keeping the old value on one side of a choice is no write.
void addWrite(Interference &Written, std::pair<ProcedureId, Term> Key, Term New, Facts &Known,
              unsigned Depth) {
  if (New == Key.second || Known.isContradictory())
    return;
  if (New.op() == Op::Ite && Depth > 0) {
    for (bool Truth : {true, false}) {
      Facts Branch = Known.under(New[0], Truth);
      addWrite(Written, Key, New[Truth ? 1 : 2], Branch, Depth - 1);
    }
    return;
  }
  Bounds Values = Bounds::covers(New.sort()) ? Known.boundsOf(New) : Bounds::of(true);
  Bounds &All = Written.insert({Key, Values}).first->second;
  All = All.join(Values);
}

class Modular {
public:
  explicit Modular(const Cfa &Threaded)
      : Threaded(Threaded), Globals(llvm::from_range, Threaded.Globals),
        Owners(Threaded.Locations.size()), Reads(Threaded.Procedures.size()),
        IsSingle(Threaded.Procedures.size(), true) {
    std::vector<unsigned> SpawnCounts(IsSingle.size());
    for (auto [Id, P] : llvm::enumerate(Threaded.Procedures))
      for (LocationId At : reachedFrom(P.Entry)) {
        const Location &Here = Threaded.Locations[At];
        Owners[At] = Id;
        Reads[Id].insert_range(freeVariables(Here.terms()));
        if (Id != 0)
          Concurrent.insert(At);
        for (const Edge &E : Here.Edges)
          if (E.Callee) {
            llvm::SetVector<LocationId> Later = reachedFrom(E.Target);
            Concurrent.insert_range(Later);
            if (Id != 0 || Later.contains(At) || SpawnCounts[E.Callee->Callee]++)
              IsSingle[E.Callee->Callee] = false;
          }
      }
  }

  Verdict run(Problem &Task, const Budget &Limit) {
    Interference Assumed;
    for (unsigned Round = 0; absorb(Assumed, writesUnder(Assumed, Limit), Round); ++Round)
      if (Limit.isSpent())
        return Unknown{"timeout"};
    // What the threads write under a sound interference is a sound interference too.
    for (unsigned Round = 0; Round < NarrowingRounds && !IsProved; ++Round)
      Assumed = writesUnder(Assumed, Limit);
    if (IsProved || std::holds_alternative<Safe>(
                        runOnStandIn(runInvariants, abstraction(Assumed), Task, Limit)))
      return Safe{};
    return Unknown{"the threads cannot be proved safe one at a time"};
  }

private:
  llvm::SetVector<LocationId> reachedFrom(LocationId Start) const {
    llvm::SetVector<LocationId> Reached;
    Reached.insert(Start);
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      for (const Edge &E : Threaded.Locations[Reached[Next]].Edges)
        Reached.insert(E.Target);
    return Reached;
  }

  /// Returns whether \p Assumed had to grow.
  static bool absorb(Interference &Assumed, const Interference &Written, unsigned Round) {
    bool Grew = false;
    for (const auto &[Key, Values] : Written) {
      auto [Known, IsNew] = Assumed.insert({Key, Values});
      Grew |= IsNew;
      if (Bounds &Old = Known->second, New = Old.join(Values); New != Old) {
        Old = Round < ExactRounds ? New : widen(Old, New, Bounds::widthOf(Key.second));
        Grew = true;
      }
    }
    return Grew;
  }

  Interference writesUnder(const Interference &Assumed, const Budget &Limit) {
    ++counter("modular.rounds");
    Cfa Abstract = abstraction(Assumed);
    AbstractInvariant Found = interpretAbstractly(Abstract, Limit);
    IsProved = llvm::all_of(Found.Undischarged, [](const auto &Open) { return Open.empty(); });
    Interference Written;
    for (LocationId At : Concurrent)
      for (const Edge &E : Threaded.Locations[At].Edges) {
        Facts Known;
        for (Term Fact : Found.Holds[At])
          Known.assume(Fact);
        Known.assume(mkAnd(E.Guard, Abstract.Locations[At].Assumption));
        Known.refresh();
        for (auto [Variable, New] : E.Updates)
          if (Globals.contains(Variable))
            addWrite(Written, {Owners[At], Variable}, New, Known, MaxWriteConditions);
      }
    return Written;
  }

  /// The step of the other threads, before \p Reader goes on at \p Target.
  Location interfere(const Interference &Assumed, ProcedureId Reader, LocationId Target) const {
    llvm::MapVector<Term, Bounds> Others;
    for (const auto &[Key, Values] : Assumed)
      if (auto [Writer, Variable] = Key;
          (Writer != Reader || !IsSingle[Reader]) && Reads[Reader].contains(Variable)) {
        Bounds &All = Others.insert({Variable, Values}).first->second;
        All = All.join(Values);
      }
    Location Step = {.Name = "others", .Assumption = mkTrue(), .Edges = {{Target, mkTrue()}}};
    auto Arbitrary = [&](Sort Type) {
      return Step.Inputs.emplace_back(mkVariable(Type, "interference")).Variable;
    };
    for (const auto &[Variable, Values] : Others) {
      Term New = Arbitrary(Variable.sort());
      if (Bounds::covers(Variable.sort())) {
        Step.Assumption = mkAnd(Step.Assumption, Values.describe(New));
        New = mkIte(Arbitrary(Sort::boolean()), New, Variable);
      }
      Step.Edges.front().Updates.push_back({Variable, New});
    }
    return Step;
  }

  /// Makes the names of threads and objects ordinary inputs.
  static void loosenInputs(Location &Place, bool IsFirstThread) {
    Term Possible = mkTrue();
    for (Input &Read : Place.Inputs) {
      Term Name = Read.Variable;
      if (Read.NamesObject)
        Possible = mkAnd(Possible, mkUle(mkBits(Name.width(), FirstObjectName), Name));
      else if (Read.Thread == Input::Names::OwnThread && IsFirstThread)
        Possible = mkAnd(Possible, mkEqual(Name, mkZero(Name.sort())));
      else if (Read.Thread != Input::Names::NoThread)
        Possible = mkAnd(Possible, mkSlt(mkZero(Name.sort()), Name));
      Read = {Name};
    }
    Place.Assumption = mkAnd(Possible, Place.Assumption);
    for (CheckCondition &Failure : Place.Failures)
      Failure.Condition = mkAnd(Possible, Failure.Condition);
  }

  /// Keeps the numbers of the locations.
  Cfa abstraction(const Interference &Assumed) const {
    const Procedure &Main = Threaded.main();
    Cfa Abstract = {.Locations = Threaded.Locations,
                    .Procedures = {{Main.Name, Main.Entry, Main.Exit, Threaded.Globals}},
                    .Checks = Threaded.Checks};
    for (const Procedure &P : Threaded.Procedures)
      llvm::append_range(Abstract.Procedures[0].Locals, P.Locals);
    std::vector<LocationId> Before;
    for (auto [At, Place] : llvm::enumerate(Threaded.Locations)) {
      Before.push_back(Place.Yields ? Abstract.Locations.size() : At);
      if (Place.Yields)
        Abstract.Locations.push_back(interfere(Assumed, Owners[At], At));
    }
    for (auto [Place, Owner] : llvm::zip(Abstract.Locations, Owners)) {
      Place.Yields = false;
      loosenInputs(Place, Owner == 0);
      for (Edge E : std::exchange(Place.Edges, {})) {
        E.Target = Before[E.Target];
        if (std::optional<Call> Spawn = std::exchange(E.Callee, std::nullopt)) {
          const Procedure &Body = Threaded.Procedures[Spawn->Callee];
          Term Follows = Place.Inputs.emplace_back(mkVariable(Sort::boolean(), "follow")).Variable;
          Edge &Into =
              Place.Edges.emplace_back(Before[Body.Entry], mkAnd(E.Guard, Follows), E.Updates);
          for (auto [Parameter, Argument] : llvm::zip_equal(Body.Parameters, Spawn->Arguments))
            Into.Updates.push_back({Parameter, Argument});
          E.Guard = mkAnd(E.Guard, mkNot(Follows));
        }
        Place.Edges.push_back(std::move(E));
      }
    }
    return Abstract;
  }

  const Cfa &Threaded;
  llvm::DenseSet<Term> Globals;
  /// The procedure of each location.
  std::vector<ProcedureId> Owners;
  /// For each procedure: its variables, and whether at most one thread runs it.
  std::vector<llvm::DenseSet<Term>> Reads;
  std::vector<bool> IsSingle;
  /// The locations whose writes another thread may see without having inherited them.
  llvm::SetVector<LocationId> Concurrent;
  /// The latest interpretation ruled out every failure.
  bool IsProved = false;
};

} // namespace

Verdict runModular(Problem &Task, const Budget &Limit) {
  if (Task.cfa().MustExhaust || !onlySpawns(Task.cfa()))
    return Unknown{"thread-modular reasoning covers neither leaks nor recursion"};
  return Modular(Task.cfa()).run(Task, Limit);
}

} // namespace vouch::threads
