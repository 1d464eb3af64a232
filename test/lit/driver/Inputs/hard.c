// Safe, but far beyond every engine: 2^127 - 1 has no factors.
#include <assert.h>
unsigned long long nondet_ulonglong(void);
int main(void) {
  for (int turn = 0; turn < 3; ++turn) {
    unsigned __int128 a = nondet_ulonglong(), b = nondet_ulonglong();
    assert(turn < 2 || a * b != ((unsigned __int128)1 << 127) - 1);
  }
}
