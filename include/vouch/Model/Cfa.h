// Control-flow automata in SSA form with large blocks.
//
// A state is a location, a call stack and a value for each variable. One step reads the location's
// inputs, and may then fail checks and take an edge. Every term of a location speaks of the
// values at the start of the step. Given the inputs, a step is deterministic. A variable, or an
// element of an array, is assigned before its value can matter; until then it may be taken as any.
//
// In a threaded automaton each thread has a location, a call stack and locals. Threads take turns,
// and a turn lasts until the next location that yields. A turn that cannot be completed does not
// happen, though it may fail a check on the way.
#pragma once
#include "vouch/Model/Check.h"
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch {

using LocationId = uint32_t;
using ProcedureId = uint32_t;

struct Assignment {
  Term Variable;
  Term Value;
};

/// A variable that gets an arbitrary value at each visit of its location.
struct Input {
  Term Variable;
  /// The value names a new memory object. All that matters about it is that it is greater than
  /// the names before it, so a search may take any one such value for all of them.
  bool NamesObject = false;
  /// The value is not arbitrary, but the number of the running thread or of the next new one.
  enum class Names : uint8_t { NoThread, OwnThread, NewThread } Thread = Names::NoThread;
};

/// The first thread is number zero, and the library models have room for this many.
inline constexpr uint32_t MaxThreads = 32;

/// Names from here on are greater than those that the automaton gives out by itself.
inline constexpr uint64_t FirstObjectName = uint64_t(1) << 24;
/// An array index wider than this is an object's name in this many bits, and then an offset.
inline constexpr unsigned ObjectBits = 64;

/// Runs a procedure between an edge's updates and its target.
struct Call {
  ProcedureId Callee = 0;
  /// Like the updates, over the values at the start of the step.
  std::vector<Term> Arguments;
  /// The variables that receive the callee's results.
  std::vector<Term> Results;
  /// The callee runs as a new thread, whose number is the first argument. The caller goes on.
  bool Spawns = false;
};

struct Edge {
  LocationId Target = 0;
  /// The guards of one location exclude each other. If none holds, the execution ends.
  Term Guard;
  /// Simultaneous. Other variables keep their values.
  std::vector<Assignment> Updates;
  std::optional<Call> Callee;
};

/// A condition that belongs to a check.
struct CheckCondition {
  CheckId Check = 0;
  Term Condition;
};

/// A step's work in the user's terms. Engines ignore events; reports and replay read them.
struct Event {
  enum class Type : uint8_t { Input, Assign, Branch, Read, Write, Allocate };
  Type Kind = Type::Assign;
  /// The event touches memory that another thread could reach.
  bool IsShared = false;
  /// The front end's number for the instruction behind it.
  uint32_t Site = 0;
  /// An index into `Cfa::Positions`.
  uint32_t Position = 0;
  /// Whether the step's path includes the event.
  Term Condition;
  Term Value;
};

struct Location {
  std::string Name;
  SourcePosition Position;
  std::vector<Input> Inputs;
  /// The step fails a check when its condition holds. A condition is complete in itself: it
  /// includes the branches and assumptions that precede the check.
  std::vector<CheckCondition> Failures;
  /// A liveness check fails if an endless execution makes each of its conditions true again and
  /// again. All conditions of one check are at one location.
  std::vector<CheckCondition> Recurrences;
  /// No edge is taken unless this holds. Never null.
  Term Assumption;
  std::vector<Edge> Edges;
  /// In order of execution.
  std::vector<Event> Events;
  /// Other threads may run before this step.
  bool Yields = false;

  /// The roots of all its terms, other than those of events.
  std::vector<Term> terms() const;
};

struct Procedure {
  std::string Name;
  /// No edge leads to the entry.
  LocationId Entry = 0;
  /// Reaching the exit returns to the caller. It has no inputs, failures or edges.
  LocationId Exit = 0;
  /// Each activation has its own locals.
  std::vector<Term> Locals;
  /// Both among the locals.
  std::vector<Term> Parameters;
  std::vector<Term> Results;
};

struct Cfa {
  std::vector<Location> Locations;
  /// Execution starts in the first procedure, which has no parameters and is never called.
  std::vector<Procedure> Procedures;
  /// The variables that all procedures share.
  std::vector<Term> Globals;
  std::vector<Check> Checks;
  std::vector<SourcePosition> Positions;
  /// An endless execution could go wrong without failing a check, as when it loses a heap block.
  /// The automaton is then safe only if every execution ends.
  bool MustExhaust = false;
  /// Some call spawns. The names of new objects are then distinct, but in no particular order.
  bool IsThreaded = false;

  const Procedure &main() const { return Procedures.front(); }
};

void printCfa(llvm::raw_ostream &Out, const Cfa &Automaton);
void printDot(llvm::raw_ostream &Out, const Cfa &Automaton);

} // namespace vouch
