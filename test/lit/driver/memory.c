// Running out of memory is a reason for `unknown`, and no internal error.
// RUN: %exit 5 %vouch %s --memory 64M --engine bmc --format json | FileCheck %s
// CHECK: "internal_errors": [],
// CHECK: "reason": "out of memory",

#include <assert.h>
unsigned _BitInt(1024) nondet_wide(void);
int main(void) {
  unsigned _BitInt(2048) a = nondet_wide(), b = nondet_wide(), one = 1;
  assert(a * b != (one << 1279) - 1);
}
