// What the models can ask of the verifier. The primitives are those of Passes/Intrinsics.h; the
// other hooks are resolved by the passes.
#pragma once
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef ptrdiff_t ssize_t;

/// As in `CheckKind`.
enum { DEREF = 1, FREE = 2, OVERFLOW = 3, DIVISION = 4, UNSUPPORTED = 7, DEADLOCK = 10 };

void *__vouch_heap(size_t size, bool zeroed);
void *__vouch_stack(size_t size, bool zeroed);
void __vouch_release(const void *pointer);
bool __vouch_readable(const void *pointer, size_t size);
bool __vouch_writable(void *pointer, size_t size);
bool __vouch_freeable(const void *pointer);
size_t __vouch_remaining(const void *pointer);
void __vouch_assume(bool holds);
unsigned __vouch_self(void);
void __vouch_blocked(const void *object);
void __vouch_atomic_begin(void);
void __vouch_atomic_end(void);
void __vouch_locked(const void *mutex);
void __vouch_unlocking(const void *mutex);
void __vouch_lock_reset(const void *mutex);
void __vouch_thread_exit(void);

/// A check. The kind and the message must be literals.
void __vouch_require(bool holds, int kind, const char *message);
bool __vouch_enabled(int kind);
bool __vouch_malloc_may_fail(void);
/// Whether SV-COMP's rules apply.
bool __vouch_competition(void);
/// The length of a string that is plainly constant after inlining, and otherwise -1.
ssize_t __vouch_constant_length(const char *string);
/// What the system's own math library gives for arguments that are plainly constant after inlining,
/// and otherwise NaN. `name` is that for `double`, and `size` that of the type.
double __vouch_system_math(const char *name, size_t size, ...);
/// Says that what follows includes executions that the real library would not give. A fault that
/// comes later makes the verdict unknown.
void __vouch_approximate(void);
/// The extra arguments of the calling variadic function, for `next_argument`.
char *__vouch_extra_arguments(void);

/// Inputs.
void __vouch_arbitrary_bytes(void *pointer, size_t size);
bool __vouch_any_bool(void);
int __vouch_any_int(void);
long __vouch_any_long(void);
long long __vouch_any_long_long(void);
size_t __vouch_any_size(void);
float __vouch_any_float(void);
double __vouch_any_double(void);
long double __vouch_any_long_double(void);

#define unsupported(what) __vouch_require(false, UNSUPPORTED, what)
#define require_readable(pointer, size)                                                            \
  __vouch_require((size) == 0 | __vouch_readable(pointer, size), DEREF, "invalid read")
#define require_writable(pointer, size)                                                            \
  __vouch_require((size) == 0 | __vouch_writable(pointer, size), DEREF, "invalid write")
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wparentheses"

/// Another name for a model, such as those that glibc's headers redirect to.
#define ALIAS(name, model) extern typeof(model) name __attribute__((alias(#model)))

#define EOF (-1)
enum { ENOMEM = 12, EBUSY = 16, EINVAL = 22, EDOM = 33, ERANGE = 34, LAST_ERROR = 133 };

static _Thread_local int errno;
int *__errno_location(void) { return &errno; }

/// Starts an approximation of a function that may find its result out of range.
static void approximate(void) {
  __vouch_approximate();
  errno = __vouch_any_bool() ? ERANGE : errno;
}

static int any_int_in(int least, int most) {
  int value = __vouch_any_int();
  __vouch_assume(least <= value & value <= most);
  return value;
}

static size_t any_size_in(size_t least, size_t most) {
  size_t value = __vouch_any_size();
  __vouch_assume(least <= value & value <= most);
  return value;
}

/// Any string, in storage that the program does not own.
static char *any_string(void) {
  size_t last = any_size_in(0, INT_MAX - 1);
  char *string = __vouch_stack(last + 1, false);
  string[last] = 0;
  return string;
}

/// Variadic arguments lie in one object, as they would on the stack.
#ifdef __x86_64__
#define arguments_of(list) ((char *)(list)->overflow_arg_area)
#else
#define arguments_of(list) ((char *)(list))
#endif

static void *take_argument(char **cursor, size_t size) {
  if (size == 16)
    *cursor += -(uintptr_t)*cursor % 16;
  char *argument = *cursor;
  *cursor += size < sizeof(void *) ? sizeof(void *) : size;
  return argument;
}
#define next_argument(cursor, type) (*(type *)take_argument(cursor, sizeof(type)))
