// RUN: %vouch %s --engine kind --timeout 20 --entry rotation | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --engine kind --timeout 20 --entry needs_intervals | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch %s --engine kind --timeout 20 --entry base_case | FileCheck %s --check-prefix=UNSAFE
// SAFE: VERDICT: safe
#include <assert.h>
#include <vouch.h>

// Three steps are needed, because the assertion speaks of two of the three values.
void rotation(void) {
  int a = 1, b = 2, c = 3;
  for (;;) {
    assert(a != b);
    int first = a;
    a = b;
    b = c;
    c = first;
  }
}

// From a state above the limit, any number of harmless steps may come before a failure.
void needs_intervals(void) {
  unsigned level = 0;
  while (vouch_any_bool())
    if (level != 100 && vouch_any_bool())
      level++;
    else if (level > 0)
      level--;
  assert(level < 200);
}

void base_case(void) {
  for (unsigned x = 1;; x *= 3)
    // UNSAFE: kind.c:[[@LINE+1]]:{{.*}}[assertion]
    assert(x != 729);
}
