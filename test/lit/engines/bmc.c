// RUN: %vouch %s --engine bmc --entry bounded | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --engine bmc --entry concrete | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --engine bmc --entry recursive | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --engine bmc --entry spinning | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch %s --engine bmc --entry deep | FileCheck %s --check-prefix=DEEP
// RUN: %exit 5 %vouch %s --engine bmc --entry endless --timeout 1 | FileCheck %s --check-prefix=ENDLESS
// SAFE: VERDICT: safe
#include <assert.h>
#include <vouch.h>

// Only the solver knows that the loop ends.
void bounded(void) {
  unsigned n = vouch_any_uint(), sum = 0;
  vouch_assume(n <= 12);
  for (unsigned i = 0; i < n; i++)
    sum += i;
  assert(sum <= 66);
}

// Constants decide every turn.
void concrete(void) {
  static int squares[5000];
  for (int i = 0; i < 5000; i++)
    squares[i] = i * i;
  assert(squares[4999] == 24990001);
}

static unsigned depth(unsigned n) { return n ? 1 + depth(n - 1) : 0; }

void recursive(void) {
  unsigned n = vouch_any_uint() % 10;
  assert(depth(n) == n);
}

// The loop never ends, but comes back to a state that it has been in.
void spinning(void) {
  for (int phase = 0;; phase = (phase + 1) % 5)
    assert(phase < 5);
}

void deep(void) {
  int turns = 0;
  while (vouch_any_bool())
    turns++;
  // DEEP: bmc.c:[[@LINE+1]]:{{.*}}[assertion]
  assert(turns != 150);
}

// A bound that is reached is no proof.
void endless(void) {
  unsigned even = 0;
  // ENDLESS: no bug within depth {{[0-9]+}}; most work went into the loop at {{.*}}bmc.c:[[@LINE+1]]
  while (vouch_any_bool())
    even += 2 * vouch_any_uint();
  assert(even * even != 2);
  // ENDLESS: VERDICT: unknown (timeout)
}
