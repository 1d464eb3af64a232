// RUN: %vouch %s --emit ir | FileCheck %s --check-prefix=IR
// IR: define {{.*}}@__vouch_start
// IR: call void @__vouch_check

// RUN: %vouch %s --emit cfa | FileCheck %s --check-prefix=CFA
// CFA: procedure __vouch_start
// CFA: fail assertion at line [[#@LINE+21]]

// RUN: %vouch %s --emit dot | FileCheck %s --check-prefix=DOT
// DOT: digraph

// The definitions are valid SMT-LIB: there is a first step, and it does not fail.
// REQUIRES: z3
// RUN: %vouch %s --emit smt2 > %t.smt2
// RUN: echo '(assert init) (assert trans) (check-sat) (assert fails) (check-sat)' >> %t.smt2
// RUN: z3 %t.smt2 | FileCheck %s --check-prefix=SMT --match-full-lines
// SMT: sat
// SMT-NEXT: unsat

#include <assert.h>
int nondet_int(void);

int main(void) {
  unsigned count = 0;
  while (nondet_int())
    count += 2;
  // Only the third turn breaks this.
  assert(count != 6);
}
