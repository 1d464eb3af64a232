// RUN: %vouch %s --show-invariants --engine kind > %t.out && FileCheck %s < %t.out
// RUN: %vouch %s --show-invariants --format json | FileCheck %s --check-prefix=JSON
// JSON: "proof": [
// JSON: "message": "loop invariant

// What is printed is C, and true: it holds as an assertion at the head of its loop.
// RUN: sed -nE 's/.*:([0-9]+):[0-9]+: note: loop invariant[^:]*: /#define AT\1 /p' %t.out > %t.h
// RUN: %vouch %s --check assertion -DASSERTED -- -include %t.h -fwrapv | FileCheck %s --check-prefix=SAFE
// SAFE: VERDICT: safe

// RUN: %vouch %s --entry straight --show-invariants | FileCheck %s --check-prefix=NONE
// NONE: note: the proof needs no invariant

#include <assert.h>
#define PASTE(a, b) a##b
#define AT(line) PASTE(AT, line)
#ifdef ASSERTED
#define HEAD assert(AT(__LINE__))
#else
#define HEAD (void)0
#endif

int nondet_int(void);

struct {
  unsigned char level;
  short slots[3];
} state;

int main(void) {
  int limit = nondet_int();
  if (limit < -5 || limit > 100)
    return 0;
  // From here on, only `saved` has the value that `limit` had.
  int saved = limit;
  limit = 1000;
  // CHECK: invariants.c:[[#@LINE+4]]:{{.*}} note: loop invariant
  // CHECK-DAG: state.level < 10
  // CHECK-DAG: saved < 101
  // CHECK-NOT: limit
  while (HEAD, nondet_int())
    state.level = state.level < 9 ? state.level + 1 : 0;
  assert(state.level + saved < 110);
}

void straight(unsigned n) { assert(n * n != 2); }
// CHECK: VERDICT: safe
