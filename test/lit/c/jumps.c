// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <setjmp.h>
#include <vouch.h>

static jmp_buf outer, inner;
static void throw(jmp_buf to, int value) { longjmp(to, value); }
static int nested(int which) {
  if (setjmp(inner)) return 1;
  throw(which ? outer : inner, 5);
  return 2;
}
void case_nested(void) {
  int which = vouch_any_bool();
  switch (setjmp(outer)) {
  case 0: assert(nested(which) == 1 && !which); break;
  case 5: assert(which); break;
  default: assert(0);
  }
}
void case_retry(void) {
  volatile int tries[1] = {0};
  setjmp(outer);
  if (++tries[0] < 3) throw(outer, 1);
  assert(tries[0] == 3);
}
static int recurse(int depth, jmp_buf *target) {
  jmp_buf own;
  if (setjmp(own)) return depth;
  if (depth == 0) longjmp(*target, 1);
  return recurse(depth - 1, depth == 2 ? &own : target);
}
void case_right_activation(void) { assert(recurse(3, 0) == 2); }
static int *escaped;
static void abandon(void) { int local = 1; escaped = &local; longjmp(outer, 1); }
void case_frames_end(void) {
  if (!setjmp(outer)) abandon();
  *escaped = 1; // fails: deref
}
static void arm(void) { setjmp(outer); }
void case_returned(void) { arm(); longjmp(outer, 1); } // unknown
void case_signal_forms(void) { static sigjmp_buf to; if (!sigsetjmp(to, 1)) { siglongjmp(to, 2); assert(0); } }
void case_label_offsets(void) {
  static const int offsets[] = {0, &&second - &&first};
  int which = vouch_any_bool();
  goto *(&&first + offsets[which]);
first: assert(!which); return;
second: assert(which);
}
void case_no_label(void) { void *to = vouch_any_bool() ? &&end : 0; goto *to; end:; } // fails: deref
void case_irreducible(void) {
  int n = 0;
  if (vouch_any_bool()) goto middle;
  while (n < 4) { n++; middle: n++; }
  assert(n == 4 || n == 5);
}
