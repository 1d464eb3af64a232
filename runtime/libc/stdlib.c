// The rest of stdlib.h: arithmetic, searching and sorting, exit handlers and the environment.
// `exit`, `_Exit` and `abort` come from the pass that builds the program's start and ends.

[[noreturn]] void exit(int status);

// The library's variables start as it defines them, also in a program that has its own `getopt`.
char *optarg;
int optind = 1, opterr = 1, optopt = '?';

#define DEFINE_ARITHMETIC(type, prefix, least)                                                     \
  type prefix##abs(type value) {                                                                   \
    __vouch_require(value != least, OVERFLOW, "signed overflow");                                  \
    return value < 0 ? -value : value;                                                             \
  }                                                                                                \
  typedef struct {                                                                                 \
    type quot, rem;                                                                                \
  } prefix##div_t;                                                                                 \
  prefix##div_t prefix##div(type dividend, type divisor) {                                         \
    __vouch_require(divisor != 0, DIVISION, "division by zero");                                   \
    __vouch_require(dividend != least | divisor != -1, OVERFLOW, "signed overflow");               \
    return (prefix##div_t){dividend / divisor, dividend % divisor};                                \
  }
DEFINE_ARITHMETIC(int, , INT_MIN)
DEFINE_ARITHMETIC(long, l, LONG_MIN)
DEFINE_ARITHMETIC(long long, ll, LLONG_MIN)
DEFINE_ARITHMETIC(intmax_t, imax, INTMAX_MIN)

void *bsearch(const void *key, const char *base, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    int order = compare(key, base + middle * size);
    if (order == 0)
      return (char *)base + middle * size;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

/// Insertion sort, which like glibc's merge sort is stable. Every pass runs to the front, so that
/// the addresses do not depend on the data.
#define SORT(out_of_order)                                                                         \
  require_writable(base, count *size);                                                             \
  char *spare = __vouch_stack(size, false);                                                        \
  for (size_t sorted = 1; sorted < count; ++sorted)                                                \
    for (size_t at = sorted; at > 0; --at) {                                                       \
      char *left = base + (at - 1) * size, *right = base + at * size;                              \
      if (out_of_order) {                                                                          \
        __builtin_memcpy(spare, left, size);                                                       \
        __builtin_memcpy(left, right, size);                                                       \
        __builtin_memcpy(right, spare, size);                                                      \
      }                                                                                            \
    }                                                                                              \
  __vouch_release(spare)

void qsort(char *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  SORT(compare(left, right) > 0);
}

void qsort_r(char *base, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context) {
  SORT(compare(left, right, context) > 0);
}

/// As many as C guarantees.
enum { MAX_EXIT_HANDLERS = 32 };
static void (*exit_handlers[MAX_EXIT_HANDLERS])(void);
static unsigned exit_handler_count;

int atexit(void (*handler)(void)) {
  if (exit_handler_count >= MAX_EXIT_HANDLERS)
    unsupported("more than 32 exit handlers");
  exit_handlers[exit_handler_count++] = handler;
  return 0;
}

void __vouch_exit_handlers(void) {
  while (exit_handler_count > 0)
    exit_handlers[--exit_handler_count]();
}

int rand(void) { return any_int_in(0, INT_MAX); }
long random(void) { return any_int_in(0, INT_MAX); }
long lrand48(void) { return any_int_in(0, INT_MAX); }
long mrand48(void) { return __vouch_any_int(); }
unsigned arc4random(void) { return __vouch_any_int(); }
unsigned arc4random_uniform(unsigned bound) { return bound ? any_size_in(0, bound - 1) : 0; }
void srand(unsigned seed) {}
void srandom(unsigned seed) {}
void srand48(long seed) {}

int rand_r(unsigned *seed) {
  *seed = __vouch_any_int();
  return any_int_in(0, INT_MAX);
}

double drand48(void) {
  double value = __vouch_any_double();
  __vouch_assume(value >= 0 & value < 1);
  return value;
}

char *getenv(const char *name) {
  require_string(name);
  return __vouch_any_bool() ? any_string() : NULL;
}
ALIAS(secure_getenv, getenv);

/// `count` strings and a null pointer, for `main`. The program reads only the first `used`.
char **__vouch_argv(int count, int used) {
  __vouch_assume((size_t)count < PTRDIFF_MAX / sizeof(char *));
  char **vector = __vouch_stack(((size_t)count + 1) * sizeof(char *), false);
  for (int at = 0; at < used && at < count; ++at)
    vector[at] = any_string();
  vector[count] = NULL;
  return vector;
}
