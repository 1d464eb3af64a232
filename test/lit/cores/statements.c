// RUN: %vouch --ivc all %s | FileCheck %s
// RUN: %vouch --ivc all --ivc-k inf --no-optimise %s | FileCheck %s
// CHECK: Core 1 (7 elements, minimal):
#include <assert.h>
#include <vouch.h>

struct limits {
  unsigned low, high;
};

static unsigned clamp(unsigned value, const struct limits *range) {
  // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} condition: if (value > range->high)
  if (value > range->high)
    // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} assignment:
    value = range->high;
  return value;
}

int main(void) {
  // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} assignment:
  struct limits range = {1, 9};
  // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} assignment:
  const struct limits *chosen = &range;
  unsigned step = vouch_any_uint();
  // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} assumption:
  vouch_assume(step > 0 && step < 3);
  // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} assignment:
  unsigned level = 0;
  unsigned turns = 0;
  while (vouch_any_bool()) {
    // CHECK-NEXT: statements.c:[[@LINE+1]]:{{.*}} assignment:
    level = clamp(level + step, chosen);
    turns++;
  }
  assert((level <= 9 || step == 0) && step != 0);
  // CHECK-NEXT: The list of 1 core is complete.
  // CHECK: 4 needed by no proof
  // CHECK-NOT: vacuous
}
