// A program without inputs is decided by running it. The hot loop is compiled.
// RUN: %vouch --engine sim --stats %s -DLAST=149999999 2>&1 | FileCheck %s --check-prefix=SAFE
// RUN: %vouch --engine sim --stats %s -DLAST=99 -DTURNS=100 2>&1 | FileCheck %s --check-prefix=COLD
// RUN: %exit 10 %vouch --engine sim %s -DLAST=0 -DTURNS=1000000 | FileCheck %s --check-prefix=BUG
// SAFE-DAG: sim.jit.instructions
// SAFE-DAG: VERDICT: safe
// COLD-NOT: sim.jit
// COLD: VERDICT: safe
// COLD-NOT: sim.jit
// BUG: VERDICT: unsafe (assertion)
#include <assert.h>
#include <stdlib.h>
#ifndef TURNS
#define TURNS 150000000
#endif

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct node {
  struct node *next;
  double value;
};

int main(void) {
  struct node *list = 0;
  for (int i = 0; i < 1000; i++) {
    struct node *fresh = malloc(sizeof *fresh);
    fresh->next = list;
    fresh->value = i / 2.0;
    list = fresh;
  }
  double sum = 0;
  for (struct node *at = list; at; at = at->next)
    sum += at->value;
  assert(sum == 249750 && fibonacci(20) == 6765);

  unsigned last = 0, hash = 1;
  for (unsigned i = 0; i < TURNS; i++) {
    hash = hash * 31 + 2 * (last ^ i);
    last = i;
  }
  assert(last == LAST && hash % 2 == 1);
}
