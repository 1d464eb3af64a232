// Abstract interpretation discharges these checks before anything is guessed.
// RUN: %vouch %s --engine invariants --stats 2>&1 | FileCheck %s --implicit-check-not=houdini
// CHECK-DAG: {{[1-9][0-9]*}} intervals.discharged
// CHECK-DAG: VERDICT: safe
#include <vouch.h>

int counts[1000];

int main(void) {
  int limit = vouch_any_int();
  for (int i = 0; i < limit; i++)
    counts[i % 1000] = 100 / (2 * (i & 0xff) + 1);
  for (int i = 999; i >= 0; i -= 3)
    counts[i] = i * i;
}
