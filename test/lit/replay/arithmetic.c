// The automaton and the interpreter must agree on each operation for this to replay.
// RUN: %exit 10 %vouch %s --check assertion | FileCheck %s
// RUN: %exit 10 %vouch %s --check assertion --no-optimise --data-model ILP32 | FileCheck %s
// CHECK-NOT: internal error
// CHECK: error: assertion '!"reached"' fails

#include <assert.h>
#include <math.h>
#include <vouch.h>

// Hides a constant from the front end.
#define OPAQUE(value) ((volatile __typeof__(value)){value})

struct pair { long long low; double high; };
static struct pair swap(struct pair given, int times) {
  return times ? swap((struct pair){given.high, given.low}, times - 1) : given;
}

int main(void) {
  int minus7 = OPAQUE(-7), sum;
  __VERIFIER_assume(minus7 / 2 == -3 && minus7 % 2 == -1 && minus7 >> 1 == -4);
  __VERIFIER_assume((unsigned)minus7 / 2 == 0x7ffffffc && (unsigned)minus7 >> 28 == 15);
  __VERIFIER_assume(__builtin_mul_overflow(minus7, 1 << 30, &sum) && sum == 1 << 30);

  double two = OPAQUE(2.0), half = OPAQUE(-2.5);
  __VERIFIER_assume(__builtin_sqrt(two) == 0x1.6a09e667f3bcdp+0 && sqrt(two * 8) == 4);
  __VERIFIER_assume(sqrtf(two) == 0x1.6a09e6p+0f && sqrtl(two) == 0xb.504f333f9de6484p-3L);
  __VERIFIER_assume(sqrt(OPAQUE(0x1p-1074)) == 0x1p-537 && isnan(sqrt(half)));
  __VERIFIER_assume(floor(half) == -3 && ceil(half) == -2 && round(half) == -3 && rint(half) == -2);
  __VERIFIER_assume(fabs(half) == 2.5 && copysign(two, half) == -2 && fma(two, half, 1) == -4);
  __VERIFIER_assume((int)half == -2 && (float)(two / 3) == 0x1.555556p-1f && (double)minus7 == -7);

  struct pair swapped = swap((struct pair){minus7, two}, 3);
  __VERIFIER_assume(swapped.low == 2 && swapped.high == -7);
  assert(!"reached");
}
