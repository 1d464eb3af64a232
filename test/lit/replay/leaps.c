// Replay leaps over turns that add the same amounts. Each leap must stop where a turn would differ,
// or the trace would not end with these values.
// RUN: %exit 10 %vouch %s --engine tpa --entry overflows | FileCheck %s --check-prefix=OVERFLOWS
// RUN: %exit 10 %vouch %s --engine tpa --entry phases | FileCheck %s --check-prefix=PHASES
// RUN: %exit 10 %vouch %s --engine tpa --entry nest | FileCheck %s --check-prefix=NEST
// RUN: %exit 10 %vouch %s --engine tpa --entry steady | FileCheck %s --check-prefix=STEADY
// RUN: %exit 10 %vouch %s --engine sim --entry casts | FileCheck %s --check-prefix=CASTS

#include <assert.h>

// OVERFLOWS: 2147483646 + 2 does not fit in 32 bits
// OVERFLOWS: count = 1073741823
void overflows(void) {
  long count = 0;
  for (int even = 0;; even += 2)
    ++count;
}

// PHASES: the line above repeats 1823741822 more times
// PHASES: position = 4
// PHASES-EMPTY:
void phases(void) {
  unsigned position = 0;
  do
    position += position < 1000000000 ? 1 : 4;
  while (position != 0);
  position += 4;
  assert(position != 4);
}

// NEST: total = 3000000000
void nest(void) {
  long total = 0;
  for (int row = 0; row < 1000000000; ++row)
    for (int column = 0; column < 3; ++column)
      ++total;
  assert(total != 3000000000);
}

// STEADY: of 2147483648 inputs
int nondet_int(void);
void steady(void) {
  int count = 0;
  while (nondet_int() == 7)
    ++count;
}

// The narrow counter wraps many times, under both readings.
// CASTS: error: assertion {{.*}} fails
void casts(void) {
  unsigned short narrow = 0;
  long below = 0, negative = 0, multiples = 0;
  for (unsigned turn = 1000000; turn != 0; --turn) {
    narrow += 7;
    below += narrow <= 1000 ? 1 : 0;
    negative += (short)narrow < -5 ? 3 : 0;
    multiples += (turn * 4) % 4 == 0;
  }
  assert(below != 15300 || negative != 1497126 || multiples != 1000000);
}
