// The prepared IR: what the front ends produce, and what the CFA builder and replay consume.
//
// Execution starts in `void @__vouch_start()`. Values are integers, floats, pointers and hardware
// arrays; structs of those occur only in `insertvalue`, `extractvalue`, `phi`, `select`, calls and
// returns. There are no vectors, allocas, atomics, varargs, `byval`, `frem`, `freeze`, `undef`,
// `poison`, `indirectbr`, inline assembly or indirect calls, and every call matches its callee's
// type. Every global variable has an initialiser, in which `undef` stands for arbitrary bytes.
//
// Operations are total. Flags and attributes mean nothing, division and shifts have their SMT-LIB
// values, conversions of floats to integers saturate, and `unreachable` ends the execution. Loads,
// stores and memory intrinsics check nothing: checks are explicit calls before them.
//
// Of LLVM's intrinsics only these remain: `memcpy`, `memmove`, `memset`, `*.with.overflow`,
// `fabs`, `copysign`, `sqrt`, `fma`, `floor`, `ceil`, `trunc`, `round` and `roundeven`. The only
// other functions without a body are the primitives below.
#pragma once
#include "vouch/Model/Check.h"
#include <llvm/IR/IRBuilder.h>

namespace vouch {

inline constexpr llvm::StringLiteral StartFunction = "__vouch_start";

/// Primitives are called `__vouch_NAME`, with `.SUFFIX` added where the types vary.
enum class Primitive : uint8_t {
  None,
  /// `T nondet.T()`: an arbitrary integer, float or array, or a pointer to no object.
  Nondet,
  /// `void assume(i1)`: the execution goes on only if the operand holds.
  Assume,
  /// `void check(i1)`: fails the call's check unless the operand holds, and then ends.
  Check,
  /// `void monitor(i1)`: fails the call's check unless the operand holds, and goes on regardless.
  Monitor,
  /// `void recur(i1)`: one of the conditions of the call's liveness check.
  Recur,
  /// `void observe.T(T)`: shows a value in traces. The call's label names it.
  Observe,
  /// `ptr heap(size, i1 zeroed)`: a new object that `free` accepts. Never null.
  Heap,
  /// `ptr stack(size, i1 zeroed)`: a new object that `free` does not accept. The result's `align`
  /// attribute gives its alignment, which is otherwise 16 for both.
  Stack,
  /// `void release(ptr)`: ends the life of the heap or stack object pointed into, if any.
  Release,
  /// `i1 readable(ptr, size)`: the bytes lie within one live object.
  Readable,
  /// `i1 writable(ptr, size)`: they do, and the object is not a constant.
  Writable,
  /// `i1 freeable(ptr)`: the pointer is the start of a live heap object.
  Freeable,
  /// `size remaining(ptr)`: the bytes from the pointer to the end of its live object, else 0.
  Remaining,
  /// `void havoc(ptr, size)`: gives the bytes arbitrary values, which point to no object.
  Havoc,
  /// `i1 allocated()`: some heap object is live.
  Allocated,
  /// `i1 lost(i1 frames)`: some live heap object cannot be reached from the globals, nor from the
  /// call stack if `frames` is true. The CFA may answer true too often; replay is exact.
  Lost,
  /// `E read.T(array, I)`, `array write.T(array, I, E)`, `array fill.T(E)`, `i1 same.T(array,
  /// array)`: a circuit's arrays, of type `target("vouch.array", I, E)`.
  Read,
  Write,
  Fill,
  Same,
  /// `void yield()`: other threads may run here, and nowhere else.
  Yield,
  /// `i32 self()` and `i32 new_thread()`: the number of this thread, and one for the next spawn.
  Self,
  NewThread,
  /// `i1 watched(ptr, size)`: the bytes include the one arbitrary byte on which this execution
  /// looks for a race.
  Watched,
  /// `void blocked(ptr)`: tells reports that the thread stops for good, waiting for that object or
  /// about to access it.
  Blocked,
  /// `void atomic_begin()`, `void atomic_end()`, and `void locked(ptr)`, `void unlocking(ptr)`,
  /// `void lock_reset(ptr)` of a mutex, and `void thread_exit()`: these only tell preparation where
  /// yields belong, and are gone after it.
  AtomicBegin,
  AtomicEnd,
  Locked,
  Unlocking,
  LockReset,
  ThreadExit,
};

/// A call of a function whose name begins so spawns a thread. Its first argument is `new_thread()`.
inline constexpr llvm::StringLiteral ThreadPrefix = "__vouch_thread.";
bool isThreadBody(const llvm::Function &F);
bool isThreaded(const llvm::Module &M);

/// The primitive that \p I calls, if any.
Primitive primitiveOf(const llvm::Instruction &I);
Primitive primitiveOf(const llvm::Function &F);

/// Emits a call of \p Which, declaring it if need be.
llvm::CallInst *emitPrimitive(llvm::IRBuilderBase &Builder, Primitive Which, llvm::Type *Result,
                              llvm::ArrayRef<llvm::Value *> Arguments = {});

/// Says which check a `check`, `monitor` or `recur` call belongs to.
void setCheck(llvm::Instruction &Call, CheckKind Kind, llvm::StringRef Message);

/// The check of such a call, at the innermost position in its inlining chain that is the user's.
Check checkOf(const llvm::Instruction &Call);

/// The name under which a trace shows a `nondet` or `observe` call.
void setLabel(llvm::Instruction &Call, llvm::StringRef Label);
llvm::StringRef labelOf(const llvm::Instruction &Call);

/// Whether \p File is part of the library models, whose lines reports never show.
bool isModelFile(llvm::StringRef File);

/// The innermost position in \p Location's inlining chain that is outside the library models.
const llvm::DILocation *userLocation(const llvm::DILocation *Location);
SourcePosition positionOf(const llvm::DILocation *Location);

/// Numbers the instructions of a module in order, and so relates a CFA's events to them.
using SiteMap = llvm::DenseMap<const llvm::Instruction *, uint32_t>;
SiteMap numberSites(const llvm::Module &M);

} // namespace vouch
