// RUN: %cases %s
#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <vouch.h>

void case_add(void) { int x = vouch_any_int(); x = x + 1; } // fails: overflow
void case_subtract(void) { long long x = vouch_any_longlong(); x -= 2; } // fails: overflow
void case_negate(void) { int x = vouch_any_int(); x = -x; } // fails: overflow
void case_increment(void) { int x = INT_MAX; x++; } // fails: overflow
void case_unsigned_wraps(void) { unsigned x = UINT_MAX; assert(++x == 0); }
void case_narrowing(void) { short s = SHRT_MAX; s++; assert(s == SHRT_MIN); }
void case_constant_condition(void) { if (INT_MAX + 1) return; } // fails: overflow
void case_constant_element(void) { int a[] = {1, INT_MAX + 1}; } // fails: overflow
void case_constant_shift_condition(void) { if (1 << 40) return; } // fails: shift
void case_constant_shift_element(void) { unsigned a[] = {1u << 32, 2}; } // fails: shift
void case_constant_sign_bit(void) { int a[] = {1 << 31}; } // fails: shift
void case_constant_variable(void) { const int x = INT_MAX + 1; } // fails: overflow
void case_constant_division(void) { int x = 1 / 0; } // fails: division
void case_constant_quotient(void) { int x = INT_MIN / -1; } // fails: overflow
void case_remainder(void) { unsigned x = 7 % vouch_any_uint(); } // fails: division
void case_float_division(void) { double x = 1 / vouch_any_double(); }
void case_negative_count(void) { unsigned x = 8u >> (vouch_any_int() % 4); } // fails: shift
void case_negative_shifted(void) { int x = -1; x <<= 1; } // fails: shift
void case_arithmetic_shift(void) { int x = -8; assert(x >> 1 == -4); }
void case_short_circuit(void) { int d = vouch_any_int(); assert(d <= 0 || 100 / d <= 100); }
void case_labs(void) { labs(vouch_any_long()); } // fails: overflow
void case_div(void) { div(1, vouch_any_int()); } // fails: division
void case_bool(void) { _Bool b = vouch_any_int(), c; assert(b <= 1 && c <= 1); }
void case_bit_field(void) {
  struct { int n : 3; unsigned u : 2; } s = {3, 3};
  s.n++, s.u++;
  assert(s.n == -4 && s.u == 0);
}
void case_complex(void) {
  double _Complex z = __builtin_complex(1.0, 2.0);
  z = z * z + 1;
  assert(__real__ z == -2 && __imag__ z == 4);
}
