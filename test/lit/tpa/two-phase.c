// The assertion fails only after a million turns, and only if the inputs of both phases add up.
// RUN: rm -f %t.c && %exit 10 %vouch %s --engine tpa --harness %t.c | FileCheck %s
// RUN: %cc-sanitized %s %t.c -o %t && not --crash %t 2>&1 | FileCheck %s --check-prefix=NATIVE
// RUN: %exit 10 %vouch %s --engine split-tpa | FileCheck %s

// CHECK: error: assertion {{.*}} fails [assertion]
// CHECK: Trace:
// CHECK: lines above repeat {{[0-9][0-9][0-9][0-9][0-9]+}} more times
// CHECK: turn = 1{{[0-9][0-9][0-9][0-9][0-9][0-9]$}}
// CHECK-EMPTY:
// NATIVE: Assertion `level != 2 * half || score != 3U * half + 7' failed

#include <assert.h>

int nondet_int(void);

int main(void) {
  int half = nondet_int();
  if (half < 500000 || half > 600000)
    return 0;
  int level = half;
  unsigned score = 0;
  for (int turn = 0; turn < 2 * half; ++turn) {
    if (turn >= half)
      ++level;
    score += nondet_int() ? 2 : 1;
  }
  assert(level != 2 * half || score != 3U * half + 7);
}
