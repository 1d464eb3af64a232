// What has no model makes the verdict unknown if it is reached, unless there is a real violation.
// RUN: %vouch %s -DREACHED=0 -DBROKEN=0 | FileCheck %s --check-prefix=SAFE
// RUN: %exit 5 %vouch %s -DREACHED=1 -DBROKEN=0 | FileCheck %s --check-prefix=UNKNOWN
// RUN: %exit 10 %vouch %s -DREACHED=1 -DBROKEN=1 | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 5 %vouch %s -DREACHED=1 -DBROKEN=0 --keep-going | FileCheck %s --check-prefix=EACH
// SAFE: VERDICT: safe
// UNSAFE: VERDICT: unsafe (assertion)
// EACH: assertion check undecided

#include <assert.h>
#include <unistd.h>
unsigned nondet_uint(void);

int main(void) {
  unsigned n = nondet_uint();
  if (n * n == 3 + REACHED)
    // UNKNOWN: VERDICT: unknown ({{.*}}unsupported.c:[[#@LINE+1]]: {{.*}}'fork'
    fork();
  for (int turn = 0; turn < 5; ++turn)
    n *= 3;
  assert(n * n != 3 + 6 * BROKEN);
}
