// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <vouch.h>

static int ascending(const void *a, const void *b) {
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}
void case_sort(void) {
  int a[3] = {vouch_any_int(), vouch_any_int(), 4};
  qsort(a, 3, sizeof *a, ascending);
  assert(a[0] <= a[1] && a[1] <= a[2] && *(int *)bsearch(&(int){4}, a, 3, sizeof *a, ascending) == 4);
}
void case_sort_overruns(void) { int a[2] = {0}; qsort(a, 3, sizeof *a, ascending); } // fails: deref
static int by_difference(const void *a, const void *b);
void case_fault_in_callback(void) { qsort((int[]){vouch_any_int(), 1}, 2, sizeof(int), by_difference); }
static int by_difference(const void *a, const void *b) { return *(int *)a - *(int *)b; } // fails: overflow
void case_integers(void) {
  char *text = " -0x1Fz", *end;
  assert(strtol(text, &end, 0) == -31 && end == text + 6 && atoi("+12a") == 12);
  assert(strtol("0x", &end, 16) == 0 && *end == 'x' && strtoul("-1", 0, 10) == ULONG_MAX);
  assert(strtol(text = " z", &end, 10) == 0 && end == text && strtol("017", 0, 0) == 15);
  errno = 0;
  assert(strtoll("-9223372036854775808", 0, 10) == LLONG_MIN && errno == 0);
  assert(strtoll("99999999999999999999", 0, 10) == LLONG_MAX && errno == ERANGE);
}
void case_unterminated_number(void) { char digits[2] = "12"; atoi(digits); } // fails: deref
void case_reals(void) {
  char *end;
  assert(atof("0.1") == 0.1 && strtof("-2.5e1x", &end) == -25 && *end == 'x');
  assert(strtod("1e", &end) == 1 && *end == 'e');
}
void case_hard_real(void) { assert(atof("1e300") > 1); } // unknown
void case_division(void) { assert(div(-7, 2).quot == -3 && lldiv(-7, 2).rem == -1); }
void case_random(void) { srand(1); assert(rand() >= 0); }
void case_random_varies(void) { assert(rand() != 77); } // fails: assertion
void case_environment(void) { char c = *getenv("HOME"); } // fails: deref
extern char *optarg, **environ;
extern int optind;
void case_option_variables(void) { assert(!optarg && optind == 1); }
void case_environ(void) { assert(*environ != (char *)1); } // unknown
