// Running out of memory is a reason for `unknown`, and no internal error.
// RUN: %exit 5 %vouch %s --memory 64M --engine bmc --format json | FileCheck %s
// CHECK: "internal_errors": [],
// CHECK: "reason": "out of memory",

#include <assert.h>
unsigned _BitInt(2048) nondet_wide(void);
int main(void) {
  unsigned _BitInt(2048) a = nondet_wide(), b = nondet_wide(), c = nondet_wide();
  assert(a * b / c != a + b + c || a * c != b * b + 12345 || a % b != c - 3);
}
