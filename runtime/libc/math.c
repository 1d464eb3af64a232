// math.h and the rounding mode of fenv.h.
#include <float.h>

#define REAL float
#define MATH(name) name##f
#define LIMIT(name) FLT_##name
#define ANY __vouch_any_float
#include "real.inc"

#define REAL double
#define MATH(name) name
#define LIMIT(name) DBL_##name
#define ANY __vouch_any_double
#include "real.inc"

#define REAL long double
#define MATH(name) name##l
#define LIMIT(name) LDBL_##name
#define ANY __vouch_any_long_double
#include "real.inc"

enum { FE_TONEAREST = 0 };

int fegetround(void) { return FE_TONEAREST; }

int fesetround(int mode) {
  if (mode != FE_TONEAREST)
    unsupported("a rounding mode other than to nearest");
  return 0;
}
