// Bugs behind assumptions, a combination lock, a long loop that reads inputs, and unset memory.
// RUN: %exit 10 %vouch --engine sim --entry lock %s > %t.first
// RUN: %exit 10 %vouch --engine sim --entry lock %s > %t.second
// RUN: FileCheck %s < %t.first
// RUN: grep -v ' s$\| ms\| s)' %t.first > %t.a; grep -v ' s$\| ms\| s)' %t.second > %t.b; diff %t.a %t.b
// RUN: %exit 10 %vouch --engine sim --entry patient %s | FileCheck %s
// RUN: %exit 10 %vouch --engine sim --entry unset %s | FileCheck %s
// CHECK: VERDICT: unsafe (assertion)
#include <assert.h>
unsigned __VERIFIER_nondet_uint(void);
void __VERIFIER_assume(int);

void lock(void) {
  unsigned noise = 0;
  for (unsigned stage = 0;;) {
    unsigned key = __VERIFIER_nondet_uint(), other = __VERIFIER_nondet_uint();
    __VERIFIER_assume(key < 16);
    __VERIFIER_assume(other > 5000 && other < 9000);
    noise += other;
    stage = key == stage * 7 % 16 ? stage + 1 : 0;
    assert(stage < 60 || noise == 0);
  }
}

void patient(void) {
  unsigned turns = 0;
  while (__VERIFIER_nondet_uint() > turns % 2)
    turns++;
  assert(turns < 500000);
}

void unset(void) {
  int cells[20000];
  unsigned rises = 0;
  for (int i = 1; i < 20000; i++)
    rises += cells[i - 1] < cells[i];
  assert(rises < 5000);
}
