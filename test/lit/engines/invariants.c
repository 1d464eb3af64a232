// Each function is proved as it stands, and must not be once BREAK has put a fault into it.
// DEFINE: %{prove} = %vouch %s --engine invariants --check assertion,deref --entry
// RUN: %{prove} congruence && %exit 5 %{prove} congruence -DBREAK
// RUN: %{prove} linear && %exit 5 %{prove} linear -DBREAK
// RUN: %{prove} polynomial && %exit 5 %{prove} polynomial -DBREAK
// RUN: %{prove} phases && %exit 5 %{prove} phases -DBREAK
// RUN: %{prove} fill_and_copy && %exit 5 %{prove} fill_and_copy -DBREAK
// RUN: %{prove} maximum && %exit 5 %{prove} maximum -DBREAK
// RUN: %{prove} buffer && %exit 5 %{prove} buffer -DBREAK
#include <assert.h>
#include <stdlib.h>
#include <vouch.h>

#ifndef BREAK
#define BREAK 0
#endif

void congruence(void) {
  unsigned x = 1;
  while (vouch_any_bool())
    x += (4 - BREAK) * vouch_any_uint();
  assert(x != 7);
}

void linear(void) {
  unsigned total = 0, heads = 0, tails = 0;
  while (vouch_any_bool()) {
    total += 2;
    if (vouch_any_bool())
      heads += 2;
    else
      tails += 1 + (BREAK && total == 4000000);
  }
  assert(heads + 2 * tails == total);
}

void polynomial(void) {
  unsigned long n = 0, square = 0, cube = 0;
  while (vouch_any_bool()) {
    cube += 3 * square + 3 * n + 1;
    square += 2 * n + 1 + (BREAK && n == 4000000);
    n++;
  }
  assert(cube == n * n * n);
}

void phases(void) {
  int n = vouch_any_int(), x = 0, y = 0;
  vouch_assume(n > 0 && n < 1000000);
  for (; x < 2 * n; x++)
    y += x < n + BREAK ? 1 : -1;
  assert(y == 0);
}

enum { Large = 1000000 };
static int from[Large], to[Large];

void fill_and_copy(void) {
  for (int i = 0; i < Large; i++)
    from[i] = i + 7;
  for (int i = BREAK; i < Large; i++)
    to[i] = from[i];
  for (int i = 0; i < Large; i++)
    assert(to[i] == i + 7);
}

void maximum(void) {
  for (int i = 0; i < Large; i++)
    from[i] = vouch_any_int();
  int greatest = 0;
  for (int i = 0; i < Large - BREAK; i++)
    if (from[i] > greatest)
      greatest = from[i];
  for (int i = 0; i < Large; i++)
    assert(from[i] <= greatest);
}

void buffer(void) {
  int length = vouch_any_int();
  vouch_assume(length > 0);
  int *items = malloc(length * sizeof *items);
  for (int i = 0; i < length; i++)
    items[i + BREAK] = 0;
}
