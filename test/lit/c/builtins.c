// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <limits.h>
#include <stdatomic.h>
#include <vouch.h>

void case_counting(void) {
  unsigned x = vouch_any_uint() | 0x100;
  assert(__builtin_ctz(x) <= 8 && __builtin_clz(x) <= 23 && __builtin_ffs(x) == __builtin_ctz(x) + 1);
  assert(__builtin_parity(x & 0x100) == 1 && __builtin_popcountll(x & 0x100) == 1);
}
void case_swapping(void) {
  volatile unsigned x = 0x11223344;
  assert(__builtin_bswap32(x) == 0x44332211 && __builtin_bitreverse8(x) == 0x22);
  assert(__builtin_rotateleft32(x, 8) == 0x22334411 && __builtin_rotateright32(x, 36) == 0x41122334);
}
void case_checked_product(void) {
  int product;
  unsigned long long wide;
  assert(__builtin_mul_overflow(INT_MAX, 2, &product) && product == -2);
  assert(__builtin_sub_overflow(0, 1, &wide));
}
void case_hints(void) {
  int x = vouch_any_int();
  __builtin_prefetch(&x);
  assert(__builtin_expect(x, 1) == x && __builtin_constant_p(3));
  assert(__builtin_assume_aligned(&x, 4) == &x);
}
void case_unreachable(void) { if (vouch_any_int()) __builtin_unreachable(); } // fails: assertion
void case_trap(void) { if (vouch_any_int()) __builtin_trap(); } // fails: assertion
void case_return_address(void) { assert(__builtin_return_address(0)); } // unknown
void case_atomics(void) {
  atomic_int n = 1;
  int expected = 3, plain = 5;
  assert(atomic_fetch_add(&n, 2) == 1 && atomic_compare_exchange_strong(&n, &expected, 7));
  assert(!atomic_compare_exchange_strong(&n, &expected, 9) && expected == 7);
  atomic_thread_fence(memory_order_seq_cst);
  assert(__sync_lock_test_and_set(&plain, 1) == 5 && __sync_fetch_and_or(&plain, 2) == 1);
  assert(plain == 3 && n++ == 7);
}
void case_thread_local(void) { static _Thread_local int n = 4; assert(++n == 5); }
void case_harmless_assembly(void) {
  int a = 1, b = 2, c;
  __asm__ volatile("nop; pause\n\tmfence" ::: "memory");
  __asm__("" : "+r"(a), "=r"(c), "+m"(b) : "1"(b));
  assert(a == 1 && b == 2 && c == 2);
}
void case_assembly(void) { int a = 1; __asm__("incl %0" : "+r"(a)); } // unknown
void case_assembly_not_reached(void) { if (vouch_any_uchar() > 255) __asm__("hlt"); }
typedef int Lanes __attribute__((vector_size(16)));
static Lanes offsets = {10, 20, 30, 40};
static Lanes shifted(Lanes v) { return v + offsets; }
void case_vectors(void) {
  Lanes v = {1, 2, vouch_any_uchar(), 4};
  v = shifted(v * 2);
  assert(v[0] == 12 && v[2] >= 30 && v[3] == 48);
}
