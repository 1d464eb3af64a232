#include "vouch/Model/Slice.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/BitVector.h>

namespace vouch {
namespace {

using Graph = std::vector<llvm::SmallVector<LocationId, 2>>;

/// Adds to \p Marked all that it leads to.
void spread(const Graph &Successors, llvm::BitVector &Marked) {
  std::vector<LocationId> Work(Marked.set_bits_begin(), Marked.set_bits_end());
  while (!Work.empty()) {
    LocationId At = Work.back();
    Work.pop_back();
    for (LocationId Next : Successors[At])
      if (!Marked[Next]) {
        Marked.set(Next);
        Work.push_back(Next);
      }
  }
}

bool hasConditions(const Location &L) { return !L.Failures.empty() || !L.Recurrences.empty(); }

/// Removes the edges after which no check can come, and empties the locations that none leads to.
void pruneEdges(Cfa &Automaton) {
  size_t Count = Automaton.Locations.size();
  // Any step of one thread may lead to a check in another.
  bool KeepsAll = Automaton.MustExhaust || Automaton.IsThreaded;
  Graph Backward(Count), Forward(Count);
  llvm::BitVector Useful(Count, KeepsAll), Reached(Count);
  for (auto [At, L] : llvm::enumerate(Automaton.Locations)) {
    if (hasConditions(L))
      Useful.set(At);
    for (const Edge &E : L.Edges) {
      Backward[E.Target].push_back(At);
      if (E.Callee)
        Backward[Automaton.Procedures[E.Callee->Callee].Entry].push_back(At);
    }
  }
  spread(Backward, Useful);
  // A procedure without checks is needed only on the way to one.
  llvm::BitVector LeadsToCheck = Useful;
  for (const Location &L : Automaton.Locations)
    for (const Edge &E : L.Edges)
      if (E.Callee) {
        const Procedure &Callee = Automaton.Procedures[E.Callee->Callee];
        Backward[Callee.Entry].clear();
        Backward[E.Target].push_back(Callee.Exit);
      }
  spread(Backward, Useful);

  for (auto [At, L] : llvm::enumerate(Automaton.Locations)) {
    llvm::erase_if(L.Edges, [&](const Edge &E) {
      return !Useful[E.Target] &&
             !(E.Callee && LeadsToCheck[Automaton.Procedures[E.Callee->Callee].Entry]);
    });
    if (L.Edges.empty())
      L.Assumption = mkTrue();
    for (const Edge &E : L.Edges) {
      Forward[At].push_back(E.Target);
      if (E.Callee)
        Forward[At].push_back(Automaton.Procedures[E.Callee->Callee].Entry);
    }
  }
  Reached.set(Automaton.main().Entry);
  spread(Forward, Reached);
  for (auto [At, L] : llvm::enumerate(Automaton.Locations))
    if (!Reached[At])
      L = {.Name = L.Name, .Position = L.Position, .Assumption = mkTrue()};
}

void pruneVariables(Cfa &Automaton) {
  Relevance Needed(Automaton, [](CheckId) { return true; });
  auto IsUnused = [&](Term Variable) { return !Needed.isUsed(Variable); };
  llvm::DenseSet<Term> Passed;
  for (Location &L : Automaton.Locations) {
    // Traces count on the names of objects, whether or not they are used.
    llvm::erase_if(L.Inputs,
                   [&](const Input &Read) { return !Read.NamesObject && IsUnused(Read.Variable); });
    for (Edge &E : L.Edges) {
      llvm::erase_if(E.Updates, [&](const Assignment &Update) {
        return !Needed.isLive(E.Target, Update.Variable);
      });
      if (!E.Callee)
        continue;
      Passed.insert_range(E.Callee->Results);
      for (auto [Parameter, Argument] :
           llvm::zip_equal(Automaton.Procedures[E.Callee->Callee].Parameters, E.Callee->Arguments))
        if (IsUnused(Parameter))
          Argument = mkZero(Argument.sort());
    }
  }
  auto IsIdle = [&](Term Variable) { return IsUnused(Variable) && !Passed.contains(Variable); };
  llvm::erase_if(Automaton.Globals, IsIdle);
  for (Procedure &P : Automaton.Procedures) {
    Passed.insert_range(P.Parameters);
    Passed.insert_range(P.Results);
    llvm::erase_if(P.Locals, IsIdle);
  }
}

} // namespace

Cfa slice(const Cfa &Original, llvm::function_ref<bool(CheckId)> Wanted) {
  PhaseTimer Timer("cfa.slice");
  Cfa Sliced = {.Procedures = Original.Procedures,
                .Globals = Original.Globals,
                .Checks = Original.Checks,
                .MustExhaust = Original.MustExhaust,
                .IsThreaded = Original.IsThreaded};
  for (const Location &L : Original.Locations) {
    Location &Kept = Sliced.Locations.emplace_back(
        Location{L.Name, L.Position, L.Inputs, L.Failures, L.Recurrences, L.Assumption, L.Edges});
    Kept.Yields = L.Yields;
    for (auto *Conditions : {&Kept.Failures, &Kept.Recurrences})
      llvm::erase_if(*Conditions, [&](const CheckCondition &C) { return !Wanted(C.Check); });
  }
  pruneEdges(Sliced);
  pruneVariables(Sliced);
  return Sliced;
}

bool hasChecks(const Cfa &Automaton) {
  return Automaton.MustExhaust || llvm::any_of(Automaton.Locations, hasConditions);
}

} // namespace vouch
