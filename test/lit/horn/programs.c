// Word-level PDR proves loops without bounds and recursive functions.
// RUN: %vouch %s --entry related --engine pdr --check-steps | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --entry related --engine imc | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --entry recursive --engine pdr | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch %s --entry wraps --engine pdr | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 10 %vouch %s --entry deep --engine pdr | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 10 %vouch %s --entry bitwise --engine pdr | FileCheck %s --check-prefix=UNSAFE
// SAFE: VERDICT: safe
// UNSAFE: VERDICT: unsafe (assertion)
//
// Z3's own Horn solver agrees on the clauses that we write, and we read them back.
// REQUIRES: z3
// RUN: %vouch %s --entry wraps --emit chc | z3 -in | FileCheck %s --check-prefix=UNSAT
// RUN: %vouch %s --entry bounded --emit chc | z3 -in | FileCheck %s --check-prefix=SAT
// RUN: %vouch %s --entry deep --emit chc > %t.smt2
// RUN: %exit 10 %vouch %t.smt2 --engine pdr --format chc | FileCheck %s --check-prefix=UNSAT
// SAT: {{^}}sat
// UNSAT: {{^}}unsat
#include <assert.h>

int nondet_int(void);

void related(void) {
  int n = nondet_int(), up = 0, down = n;
  if (n < 0)
    return;
  while (down > 0)
    up++, down--;
  assert(up == n);
}

static int count(int n) { return n <= 0 ? 0 : count(n - 1) + 1; }

void recursive(void) {
  int n = nondet_int();
  assert(n < 0 || count(n) == n);
}

void deep(void) { assert(count(nondet_int()) != 3); }

void wraps(void) {
  unsigned char c = 250;
  while (nondet_int())
    c += 3;
  assert(c >= 250);
}

void bitwise(void) {
  unsigned x = 1;
  while (nondet_int())
    x ^= x << 1;
  assert(x != 15);
}

void bounded(void) {
  unsigned char c = 0;
  while (nondet_int())
    c = c < 3 ? c + 1 : 0;
  assert(c < 4);
}
