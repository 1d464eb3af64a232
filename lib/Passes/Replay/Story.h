// What replay keeps of an execution. Nothing is put into words until the execution has ended.
#pragma once
#include "Code.h"
#include "vouch/Support/Folding.h"

namespace vouch::replay {

/// How the message of a check on an array's index begins.
inline constexpr llvm::StringLiteral IndexMessage = "array index";

/// One operation that a report may show.
struct Moment {
  const Operation *Step = nullptr;
  /// The user's own position.
  const llvm::DILocation *Where = nullptr;
  Datum Value;
  /// Of an operation on memory.
  Datum Address;
  uint64_t Length = 0;
  /// Of a load that was the first to read arbitrary bytes: their source.
  uint32_t Source = 0;
  bool IsInMarkedCall = false;
};

struct MemoryWrite {
  Datum Address;
  Run Written;
};

/// A call that was marked for the harness.
struct ExternalCall {
  llvm::StringRef Name;
  std::vector<Moment> Arguments;
  std::vector<Moment> Results;
  std::vector<MemoryWrite> Writes;
  bool HasReturned = false;
};

/// A test of a pointer that came out false.
struct FailedQuery {
  Primitive Which = Primitive::None;
  Datum Pointer;
  uint64_t Length = 0;
};

struct Story {
  enum class End : uint8_t { FailedCheck, FailedAssumption, Finished, Endless };

  End Ending = End::Finished;
  /// The check that failed, or else the last operation.
  Moment Last;
  /// The user's calls that are in progress, outermost first.
  std::vector<const llvm::DILocation *> Callers;
  /// Since the last check that passed.
  std::optional<FailedQuery> Query;
  /// The comparison or overflow test that the failed check rests on, and its operands.
  const Operation *Test = nullptr;
  std::vector<llvm::APInt> Tested;
  /// The block that the last test for leaks found.
  ObjectId Leaked = 0;
  bool HasTestedLoss = false;

  /// Each `nondet` call, and each load that was the first to read some arbitrary byte.
  std::vector<Moment> Inputs;
  uint64_t ForgottenInputs = 0;
  /// The latest assignments, allocations and releases.
  std::deque<Folder<Moment>::Entry> Recent;
  uint64_t Forgotten = 0;
  std::vector<ExternalCall> Calls;

  /// Each thread's number in the program and its start routine, in order of creation. A moment
  /// that is about a thread has its place here as its `Length`.
  std::vector<std::pair<uint32_t, llvm::StringRef>> Threads = {{0, ""}};
  /// The thread that ran last, and where the others that stopped for good did so.
  uint32_t Running = 0;
  std::vector<Moment> Stopped;
};

} // namespace vouch::replay
