// RUN: %cases %s
#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <vouch.h>

static int twice(int n) { return 2 * n; }
static double half(double x) { return x / 2; }
static int first(int *p) { return *p; }
void case_null_callee(void) { int (*f)(int) = vouch_any_bool() ? twice : 0; f(1); } // fails: deref
void case_data_callee(void) { int n; ((void (*)(void))&n)(); } // fails: deref
void case_wrong_type(void) { ((int (*)(int))(vouch_any_bool() ? (void *)half : twice))(1); } // unknown
void case_generic_callback(void) { int n = 3, (*f)(void *) = (void *)first; assert(f(&n) == 3); }
static int ignores() { return 5; }
void case_ignored_argument(void) { int (*f)(int) = (void *)ignores; assert(f(1) == 5); }
void case_library_callee(void) {
  void (*release)(void *) = free;
  int *p = malloc(4);
  release(p);
  *p = 1; // fails: deref
}
void case_exit_by_pointer(void) { void (*quit)(int) = exit; quit(0); assert(0); }
static int is_odd(unsigned n);
static int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
static int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }
void case_mutual_recursion(void) { unsigned n = vouch_any_uchar() % 6; assert(is_odd(n) == n % 2); }

struct Small { int a; float b; };
struct Large { long long a[4]; };
static long double mixed(int n, ...) {
  va_list list;
  va_start(list, n);
  long double sum = va_arg(list, int);
  sum += va_arg(list, double);
  sum += va_arg(list, struct Small).b;
  sum += va_arg(list, long double);
  sum += va_arg(list, struct Large).a[3];
  sum += *va_arg(list, char *);
  va_end(list);
  return sum;
}
void case_variadic_types(void) {
  assert(mixed(0, 1, 2.0f, (struct Small){0, 4}, 8.0L, (struct Large){{0, 0, 0, 16}}, " ") == 63);
}
static int sum(int n, ...) {
  va_list list;
  va_start(list, n);
  int total = 0;
  while (n--) total += va_arg(list, int);
  return total;
}
void case_variadic_pointer(void) { int (*f)(int, ...) = sum; assert(f(8, 1, 1, 1, 1, 1, 1, 1, 1) == 8); }
void case_too_few_arguments(void) {
  extern int second(int, ...);
  second(1);
}
int second(int n, ...) { va_list list; va_start(list, n); return va_arg(list, int); } // fails: deref

int old();
void case_extra_argument(void) { assert(old(1, 2, 3) == 3); }
int old(a, b) char a; short b; { return a + b; }
implicit_int(n) { if (n) return 4; }
void case_missing_return(void) { implicit_int(0); assert(implicit_int(1) == 4); }
inline int only_inline(int n) { return n + 1; }
void case_inline_definition(void) { assert(only_inline(1) == 2); }
int aliased(int) __attribute__((alias("twice")));
void case_alias(void) { assert(aliased(2) == 4); }
long long llabs(long long n) { return 7; }
void case_own_library_function(void) { assert(llabs(-1) == 7); }
struct Point { float x, y; };
static struct Point flip(struct Point p) { return (struct Point){p.y, p.x}; }
void case_floats_in_registers(void) {
  struct Point (*f)(struct Point) = flip;
  assert(f((struct Point){1, 2}).x == 2);
}
