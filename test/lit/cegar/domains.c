// DEFINE: %{cegar} = %vouch %s --engine cegar --check assertion
// SAFE: VERDICT: safe
// UNSAFE: VERDICT: unsafe (assertion)
// STUCK: VERDICT: unknown (refinement makes no progress
#include <assert.h>
#include <vouch.h>

// The explicit domain tries the inputs that the assumption allows, and asks no solver.
// RUN: %{cegar} --entry machine --cegar-domain explicit --stats 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MACHINE --implicit-check-not=cegar.queries
// MACHINE: 3 cegar.precision
// MACHINE: VERDICT: safe
// RUN: %exit 5 %{cegar} --entry machine --cegar-domain location | FileCheck %s --check-prefix=STUCK
void machine(void) {
  int floor = 0, target = 0, open = 1;
  for (;;) {
    int button = vouch_any_int();
    vouch_assume(button >= 0 && button < 5);
    if (open) {
      target = 2 * button;
      open = 0;
    } else if (floor == target) {
      open = 1;
    } else {
      floor += floor < target ? 1 : -1;
    }
    assert(!open || floor % 2 == 0);
  }
}

// RUN: %exit 10 %{cegar} --entry deep --cegar-domain explicit | FileCheck %s --check-prefix=UNSAFE
void deep(void) {
  for (int count = 0;; count++)
    assert(count != 20000);
}

// No values tell that the two counters stay one apart.
// RUN: %exit 5 %{cegar} --entry lockstep --cegar-domain explicit | FileCheck %s --check-prefix=STUCK
// RUN: %{cegar} --entry lockstep --cegar-domain predicate | FileCheck %s --check-prefix=SAFE
// RUN: %{cegar} --entry lockstep --cegar-domain predicate-cartesian | FileCheck %s --check-prefix=SAFE
// RUN: %{cegar} --entry lockstep --cegar-initial empty --stats 2>&1 | FileCheck %s --check-prefix=STATS
// STATS-DAG: {{[1-9][0-9]*}} cegar.refinements
// STATS-DAG: {{[1-9][0-9]*}} cegar.precision
// STATS-DAG: cegar.explore.microseconds
// STATS-DAG: cegar.refine.microseconds
// STATS-DAG: VERDICT: safe
void lockstep(void) {
  unsigned sent = vouch_any_uint(), received = sent;
  for (int phase = 0;; phase = !phase) {
    if (phase)
      received++;
    else
      sent++;
    assert(!phase || sent == received);
  }
}

// The composition gives up the values of the counters, and relates them instead.
// RUN: %{cegar} --entry counting | FileCheck %s --check-prefix=SAFE
// RUN: %{cegar} --entry counting --cegar-domain zone | FileCheck %s --check-prefix=SAFE
void counting(void) {
  int ahead = 0, behind = 0;
  while (ahead < 1000000000) {
    ahead++;
    if (vouch_any_bool())
      behind++;
    assert(behind <= ahead);
  }
}

// With unbounded numbers `ahead - behind == 1` would be a zone that proves this.
// RUN: %exit 10 %{cegar} --entry wrapping --cegar-domain zone | FileCheck %s --check-prefix=UNSAFE
void wrapping(void) {
  signed char behind = 123, ahead = 124;
  for (;;) {
    assert(behind < ahead);
    behind = (signed char)(behind + 1);
    ahead = (signed char)(ahead + 1);
  }
}

// RUN: %exit 5 %{cegar} --entry recursive | FileCheck %s --check-prefix=RECURSION
// RECURSION: VERDICT: unknown (CEGAR cannot follow recursion
static unsigned height(unsigned n) { return n ? 1 + height(n - 1) : 0; }
void recursive(void) { assert(height(vouch_any_uint()) != 7); }
