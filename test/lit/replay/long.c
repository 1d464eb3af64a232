// Of a long execution, the report has the end.
// RUN: %exit 10 %vouch %s | FileCheck %s
// CHECK: Trace:
// CHECK-NEXT: ... {{[0-9]+}} earlier steps
// CHECK: turn = 100000
// CHECK-EMPTY:

#include <assert.h>

int main(void) {
  unsigned state = 1;
  for (int turn = 0; turn < 100000; ++turn)
    state = state * 1103515245 + 12345;
  assert(state == 0);
}
