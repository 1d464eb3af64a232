// The harness stands in for every source of input, so the native program fails the same way.
// RUN: rm -f %t.c && %exit 10 %vouch %s --harness %t.c | not grep 'cannot control'
// RUN: %cc-sanitized %s %t.c -o %t && not --crash %t < /dev/null 2>&1 | FileCheck %s
// CHECK: harness: the error function is reached

#include <stdio.h>
#include <stdlib.h>

struct pair { long first; double second; };
struct floats { float x, y; };
struct large { long values[5]; };

extern int limit;
int shared;
void reach_error(void), __VERIFIER_assume(int), touch(int flags, short *target);
unsigned char nondet_uchar(void);
unsigned long long __VERIFIER_nondet_ulonglong(void);
__int128 nondet_int128(void);
float nondet_float(void);
long double nondet_long_double(void);
_Bool nondet_bool(void);
struct pair make_pair(void);
struct floats make_floats(void);
struct large make_large(void);

int only_in_dead_code(void);
int dead_code(void) { return only_in_dead_code(); }

int main(void) {
  __VERIFIER_assume(limit == -3);
  for (int turn = 0; turn < 3; ++turn)
    __VERIFIER_assume(nondet_uchar() == 200 + turn);
  __VERIFIER_assume(__VERIFIER_nondet_ulonglong() == 1ull << 63 && nondet_int128() == -5);
  __VERIFIER_assume(nondet_float() == 0.1f && nondet_long_double() == 0.1L && nondet_bool());
  __VERIFIER_assume(__builtin_isnan(nondet_float()));

  struct pair pair = make_pair();
  struct floats floats = make_floats();
  __VERIFIER_assume(pair.first == 4 && pair.second == 0.5 && floats.x == 1 && floats.y == 2);
  __VERIFIER_assume(make_large().values[3] == 11);
  short touched[2] = {0};
  touch(0, touched);
  __VERIFIER_assume(touched[1] == '"' * 257 && shared == 9);

  char line[8], *setting = getenv("SETTING");
  int number;
  __VERIFIER_assume(fgets(line, sizeof line, stdin) && line[0] == 'k' && getchar() == 'q');
  __VERIFIER_assume(scanf("%d", &number) == 1 && number == -5 && rand() == 77);
  __VERIFIER_assume(setting && setting[0] == 'e');
  reach_error();
}
