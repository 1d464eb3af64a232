// RUN: %cases %s
#include <assert.h>
#include <alloca.h>
#include <stdlib.h>
#include <vouch.h>

void case_earlier_iteration(void) {
  int *last = 0;
  while (1) {
    int inner = 1;
    if (last)
      inner = *last; // fails: deref
    last = &inner;
  }
}
void case_continue(void) {
  int *last = 0;
  for (;;) {
    int inner[2] = {0};
    if (!last) {
      last = inner;
      continue;
    }
    return (void)(*last = 1); // fails: deref
  }
}
void case_break(void) {
  int *p;
  do { int inner = 1; p = &inner; break; } while (1);
  *p = 2; // fails: deref
}
void case_for_variable(void) {
  int *p = 0;
  for (int i = 0; i < 2; i++) {
    if (p) assert(*p == 1);
    p = &i;
  }
  *p = 0; // fails: deref
}
void case_jump_past_declaration(void) {
  int *p;
  goto inside;
  { int skipped; inside: skipped = 3; p = &skipped; assert(*p == 3); }
  *p = 1; // fails: deref
}
void case_jump_back_keeps_object(void) {
  int *p = 0;
  {
  again:;
    int kept = 1;
    if (!p) { p = &kept; goto again; }
    assert(p == &kept && *p == 1);
  }
}
void case_jump_back_leaves_block(void) {
  int *p = 0;
again:
  {
    int fresh = 1;
    if (!p) { p = &fresh; goto again; }
    *p = 1; // fails: deref
  }
}
void case_switch_body(void) {
  int n = 0;
  switch (vouch_any_int()) {
    int shared[2];
  case 0: shared[0] = 5; n = 1;
  case 1: n *= 2;
  default: assert(n == 0 || shared[0] == 5);
  }
}
void case_conditional_literal(void) {
  int other = 2;
  { int *p = vouch_any_bool() ? (int[]){1} : &other; if (*p == 1) other = 3; assert(*p >= 1); }
}
void case_statement_expression(void) {
  struct Pair { int a[2]; } pair = ({ struct Pair inner = {{1, 2}}; inner; });
  int *p = ({ int inner = pair.a[1]; &inner; });
  *p = 1; // fails: deref
}
static int total;
static void add(int **p) { total += **p; }
static int leave_early(int how) {
  { int value = 3; __attribute__((cleanup(add))) int *a = &value, *b = &value; if (how) return 1; }
  return 0;
}
void case_cleanup_sees_its_block(void) { leave_early(vouch_any_int()); assert(total == 6); }
struct Big { long a[8]; };
static long *escape(struct Big copy) { long *p = copy.a; return p; }
void case_by_value_copy(void) { struct Big b = {0}; *escape(b) = 1; } // fails: deref
static long *returned;
static struct Big make(void) { struct Big own = {0}; returned = own.a; return own; }
void case_returned_variable(void) { struct Big b = make(); *returned = 1; } // fails: deref
static long *parameter(long n) { long *p = &n; return p; }
void case_parameter(void) { *parameter(1) = 1; } // fails: deref
void case_variable_array(void) {
  int *p;
  { int a[vouch_any_uchar() + 1]; p = a; *p = 1; }
  *p = 2; // fails: deref
}
void case_variable_array_in_loop(void) {
  for (int n = 1; n < 4; n++) { int a[n], b[n + 1]; a[n - 1] = b[n] = n; assert(a[n - 1] == n); }
}
void case_variable_array_size(void) { int a[vouch_any_char()]; } // fails: deref
static int *chain(void) {
  int *first = 0;
  for (int i = 0; i < 3; i++) { int *p = alloca(sizeof *p); *p = i; first = first ? first : p; }
  assert(*first == 0);
  return first;
}
void case_alloca_in_loop(void) { *chain() = 1; } // fails: deref
void case_uninitialised_each_time(void) {
  for (int i = 0; i < 2; i++) {
    int x;
    if (i) assert(x == 1); // fails: assertion
    x = 1;
  }
}
void case_uninitialised_is_stable(void) { int x; if (vouch_any_bool()) x = 1; assert(x == x); }
void case_uninitialised_merge(void) { int x; if (vouch_any_bool()) x = 1; assert(x == 1); } // fails: assertion
void case_uninitialised_pointer(void) { int *p; *p = 1; } // fails: deref
