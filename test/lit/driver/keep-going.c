// RUN: %exit 10 %vouch %s --keep-going | FileCheck %s
// RUN: %exit 10 %vouch %s | grep error: | count 1
// RUN: %exit 10 %vouch %s --keep-going --format json | FileCheck %s --check-prefix=JSON
// JSON: "checks": [
// JSON-DAG: "result": "safe"
// JSON-DAG: "result": "unsafe"

#include <assert.h>
unsigned nondet_uint(void);

int main(void) {
  unsigned n = nondet_uint();
  // CHECK-DAG: keep-going.c:[[#@LINE+2]]:{{.*}} error: division by zero [division]
  // CHECK-DAG: keep-going.c:[[#@LINE+1]]:{{.*}} note: division check fails
  unsigned share = 10 / n;
  // CHECK-DAG: keep-going.c:[[#@LINE+1]]:{{.*}} error: assertion 'n != 7' fails
  assert(n != 7);
  // An execution ends at its first violation, so this one cannot follow.
  // CHECK-DAG: keep-going.c:[[#@LINE+1]]:{{.*}} note: assertion check holds
  assert(n * 3 != 21);
}
// CHECK: VERDICT: unsafe
