// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <vouch.h>

void case_rounding(void) {
  assert(floor(-1.5) == -2 && ceilf(1.25f) == 2 && truncl(-1.75L) == -1 && round(2.5) == 3);
  assert(rint(2.5) == 2 && nearbyint(3.5) == 4 && lround(-2.5) == -3 && lrint(0.5) == 0);
}
void case_floor_bounds(void) { float x = vouch_any_float(); assert(isnan(x) || floorf(x) <= x); }
void case_classes(void) {
  volatile double tiny = DBL_MIN / 2, zero = -0.0;
  assert(fpclassify(tiny) == FP_SUBNORMAL && !isnormal(tiny) && signbit(zero) && isfinite(zero));
  assert(isinf(1 / zero) && isnan(zero / zero) && isnan(nan("")) && copysign(1, zero) == -1);
}
void case_extremes(void) { assert(fmin(NAN, 1) == 1 && fmax(2, NAN) == 2 && fdim(1, 3) == 0); }
void case_root(void) { assert(sqrt(6.25) == 2.5 && isnan(sqrt(-1)) && errno == EDOM); }
void case_remainders(void) {
  assert(fmod(-7.5, 2) == -1.5 && fmod(1e300, 7) == 1 && fmodf(1, INFINITY) == 1);
  assert(fmod(1, 0.1) == 0.09999999999999995 && isnan(fmod(1, 0)) && signbit(fmod(-4, 2)));
  assert(remainder(5, 2) == 1 && remainder(7, 2) == -1 && remainderl(-5.5L, 2) == 0.5L);
}
void case_exponents(void) {
  int n;
  double whole;
  assert(frexp(-12, &n) == -0.75 && n == 4 && frexpl(LDBL_TRUE_MIN, &n) == 0.5 && n == -16444);
  assert(ldexp(3, -1075) == 2 * DBL_TRUE_MIN && isinf(ldexpf(1, 128)) && ilogb(0.3) == -2);
  assert(modf(-2.25, &whole) == -0.25 && whole == -2);
}
void case_neighbours(void) {
  assert(nextafter(1, 2) == 1 + DBL_EPSILON && nextafter(1, 0) == 1 - DBL_EPSILON / 2);
  assert(nextafterf(0, -1) == -FLT_TRUE_MIN && nextafter(DBL_TRUE_MIN, 0) == 0);
}
void case_exact_powers(void) {
  assert(pow(3, 4) == 81 && pow(-2, -3) == -0.125 && pow(9, 0.5) == 3 && pow(NAN, 0) == 1);
  assert(exp(0) == 1 && log(1) == 0 && log2(8) == 3 && exp2(-1) == 0.5 && hypot(3, 4) == 5);
  assert(sin(0) == 0 && cos(0) == 1 && isnan(log(-1)));
}
void case_inexact(void) { assert(sin(vouch_any_uchar() + 1) != 0.5); } // unknown
void case_ranges(void) {
  float x = vouch_any_float();
  assert(!isfinite(x) || (fabsf(sinf(x)) <= 1 && expf(x) >= 0 && (x < 1 || logf(x) >= 0)));
}
void case_special_value(void) { float x = vouch_any_float(); assert(!isnan(cosf(x))); } // fails: assertion
void case_rounding_mode(void) { fesetround(FE_UPWARD); } // unknown
