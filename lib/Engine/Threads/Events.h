// The guarded events of a threaded automaton: what its threads do when each is unrolled alone and a
// read of shared memory may give anything. An `Encoding` then says which reads see which writes.
#pragma once
#include "vouch/Model/Verdict.h"
#include "vouch/Solver/Solver.h"
#include <map>

namespace vouch::threads {

/// Each list is in the order of unrolling: a thread's items lie together, in program order, and
/// after those of the thread that spawns it. A guard holds if the execution includes its item.
struct Events {
  struct Thread {
    /// As the program sees it.
    uint32_t Number = 0;
    /// The visit that spawns it. The first thread has none.
    std::optional<uint32_t> Spawn;
  };

  /// The visits from one yield up to the next.
  struct Turn {
    uint32_t Thread;
    Term Guard;
  };

  struct Visit {
    uint32_t Turn;
    LocationId At;
    Term Guard;
    std::vector<Assignment> Inputs;
  };

  /// A read that another thread's write may reach.
  struct Read {
    uint32_t Visit;
    /// A scalar has no index.
    Term Variable, Index;
    /// A new variable, and what it is if no other thread has written since this one did.
    Term Value, Own;
  };

  /// A write made while there may be other threads.
  struct Write {
    uint32_t Visit;
    Term Variable, Guard;
    /// For an array: stores into `Variable` itself, which stands for what is not written.
    Term New;
  };

  struct Failure {
    uint32_t Visit;
    CheckId Check;
    Term Condition;
  };

  std::vector<Thread> Threads;
  std::vector<Turn> Turns;
  std::vector<Visit> Visits;
  std::vector<Read> Reads;
  std::vector<Write> Writes;
  std::vector<Failure> Failures;
  /// Every turn that starts is completed, unless it fails a check or is cut.
  std::vector<Term> Constraints;
  /// When a thread meets the bound of a loop or a recursion, which its first location names.
  std::map<LocationId, Term> Cuts;
  /// When a thread spawns more threads than there is room for.
  Term Crowded;
  /// When a cut leaves a turn half done. What other threads do after that is not real.
  Term Torn;

  uint32_t threadOf(uint32_t Visit) const { return Turns[Visits[Visit].Turn].Thread; }
  /// The visit of thread \p Ancestor that \p Descendant goes back to, if there is one.
  std::optional<uint32_t> spawnIn(uint32_t Ancestor, uint32_t Descendant) const;
  /// Whether what visit \p Earlier writes is part of the own values of visit \p Later.
  bool isInherited(uint32_t Earlier, uint32_t Later) const;
};

/// What a write does to one scalar or element.
struct Effect {
  Term Happens, Value;
};
Effect effectOn(const Events::Write &Made, Term Index);

/// A read with the writes that may reach it.
struct Dependence {
  struct Source : Effect {
    uint32_t Visit;
  };
  const Events::Read *Of;
  /// In the order of unrolling. Reads of one place share the list.
  std::shared_ptr<const std::vector<Source>> Sources;
};

/// The events whose order matters.
struct Dependences {
  explicit Dependences(const Events &Unrolled);

  std::vector<Dependence> Reads;
  /// The turns that hold those reads and writes, in the order of unrolling.
  std::vector<uint32_t> Turns;
};

/// Constrains the reads to what some schedule would give them.
class Encoding {
public:
  virtual ~Encoding() = default;

  /// Adds constraints that the solver's model breaks. Returns whether there were any.
  virtual bool refine() { return false; }
  /// Once nothing is left to refine: the turns of `Dependences` that the model runs, in order.
  virtual std::vector<uint32_t> schedule() = 0;
};

/// All schedules.
std::unique_ptr<Encoding> encodeOrder(const Events &Unrolled, const Dependences &Shared,
                                      Solver &Prover);
/// The schedules that consist of at most \p Count blocks, each run by one thread.
std::unique_ptr<Encoding> encodeBlocks(const Events &Unrolled, const Dependences &Shared,
                                       Solver &Prover, unsigned Count);

/// The execution, up to its first failure, of a model in which some failure holds.
Trace traceOf(const Cfa &Automaton, const Events &Unrolled, llvm::ArrayRef<uint32_t> Schedule,
              Solver &Prover);

} // namespace vouch::threads
