// Of a long loop, the report has the first turn and the last.
// RUN: %exit 10 %vouch %s | FileCheck %s
// CHECK: Trace:
// CHECK: state = 1103527590
// CHECK: ... the 2 lines above repeat 9999{{[0-9]}} more times
// CHECK: turn = 100000
// CHECK-EMPTY:

#include <assert.h>

int main(void) {
  unsigned state = 1;
  for (int turn = 0; turn < 100000; ++turn)
    state = state * 1103515245 + 12345;
  assert(state == 0);
}
