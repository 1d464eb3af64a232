// Safety is proved only if every input has few values that matter, and the states are few.
// RUN: %vouch --engine sim %s | FileCheck %s --check-prefix=SAFE
// RUN: %vouch --engine sim %s -DNO_INPUT | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch --engine sim %s -DGOAL=1008 | FileCheck %s --check-prefix=BUG
// RUN: %exit 5 %vouch --engine sim --timeout 0.5 %s -DWIDE | FileCheck %s --check-prefix=OPEN
// RUN: %exit 5 %vouch --engine sim --timeout 0.5 %s -DMEMORY | FileCheck %s --check-prefix=OPEN
// SAFE: VERDICT: safe
// BUG: VERDICT: unsafe (assertion)
// OPEN: VERDICT: unknown
#include <assert.h>
#ifndef GOAL
#define GOAL 0
#endif
int __VERIFIER_nondet_int(void);

int main(void) {
  unsigned state = 1;
  int unset[1000];
  for (;;) {
#if defined(NO_INPUT)
    int input = 3;
#elif defined(MEMORY)
    int input = unset[state % 1000] ? 3 : 5;
#else
    int input = __VERIFIER_nondet_int();
#endif
#ifdef WIDE
    if (input % 1009 == 0 || input < 0)
      return 0;
#else
    if (input != 3 && input != 5 && input != 11)
      return 0;
#endif
    state = state * (input % 1009) % 1009;
    assert(state != GOAL);
  }
}
