// RUN: %exit 10 %vouch %s --engine tpa --entry nest | FileCheck %s --check-prefixes=FAILS,NEST
// RUN: %exit 10 %vouch %s --engine tpa --entry chain | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry wraps | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry nearer | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry amounts | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry counted | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry products | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry summed | FileCheck %s --check-prefix=FAILS
// RUN: %exit 10 %vouch %s --engine tpa --entry strides | FileCheck %s --check-prefix=FAILS
// RUN: %vouch %s --engine tpa --entry phases | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --engine split-tpa --entry masks | FileCheck %s --check-prefix=SAFE
// RUN: %vouch %s --engine tpa --entry twins --no-acceleration --show-invariants \
// RUN:   | FileCheck %s --check-prefixes=PAIRS,SAFE

// NEST: lines above repeat 99{{[0-9]}} more times
// FAILS: VERDICT: unsafe (assertion)
// PAIRS: the proof relates pairs of states
// SAFE: VERDICT: safe

#include <assert.h>

unsigned nondet_uint(void);

void nest(unsigned start) {
  unsigned sum = start;
  for (unsigned row = 0; row < 1000; ++row)
    for (unsigned column = 0; column < 1000; ++column)
      sum += 3;
  assert(sum != 5);
}

void chain(unsigned size, _Bool twice) {
  long level = 0;
  for (unsigned turn = 0; turn < size; ++turn)
    level += 3;
  if (twice)
    for (unsigned turn = 0; turn < size; ++turn)
      level += 2;
  while (level > 1000000)
    level -= 7;
  assert(size < 400000 || !twice || level != 999996);
}

void wraps(unsigned char step) {
  unsigned position = 4294000000U;
  while (position != 40000 && step == 2)
    position += step;
  assert(step != 2);
}

// The counter also overflows, but only after two billion turns.
void nearer(void) {
  int count = 0, level = 0;
  while (nondet_uint()) {
    level += count < 500000 ? 1 : -1;
    ++count;
    assert(level != -7);
  }
}

void amounts(void) {
  unsigned sum = 0;
  for (int turn = 0; turn < 200000; ++turn) {
    unsigned amount = nondet_uint();
    if (amount > 100)
      return;
    sum += amount;
  }
  assert(sum != 19000003);
}

void strides(int stride) {
  if (stride < 1 || stride > 5000)
    return;
  int early = 0, late = 0;
  for (int turn = 0; turn < 200000; ++turn)
    *(turn < 50000 ? &early : &late) += stride;
  assert(late - early != 377700000);
}

// Each turn needs an input of its own.
void counted(void) {
  for (unsigned turn = 0; turn < 20000; ++turn)
    if (nondet_uint() != 3 * turn)
      return;
  assert(0);
}

// The sum has no linear closed form, and matters only to its own check for overflow.
void summed(int size) {
  long sum = 0;
  int late = 0;
  for (int turn = 0; turn < size; ++turn) {
    sum += turn;
    late += turn >= 500000;
    assert(late <= 500000);
  }
}

// As integers, the product could be anything, and the first trace is not real.
void products(unsigned char factor) {
  unsigned char value = 1;
  for (int turn = 0; turn < 3; ++turn)
    value *= factor;
  assert(value != 125);
}

void phases(int half) {
  if (half < 0 || half > 100000000)
    return;
  int level = half;
  for (int turn = 0; turn < 2 * half; ++turn)
    if (turn >= half)
      ++level;
  assert(level == 2 * half);
}

void masks(unsigned mask) {
  unsigned value = 0;
  while (nondet_uint())
    value = (value | nondet_uint()) & mask & 6;
  assert(value != 1);
}

void twins(unsigned start) {
  unsigned left = start, right = start;
  while (nondet_uint() && left < 1000000000) {
    left += 2;
    right += 2;
  }
  assert(left == right);
}
