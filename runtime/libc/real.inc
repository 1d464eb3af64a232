// math.h for one type, REAL. MATH adds its suffix to a name, and LIMIT its prefix from float.h.
//
// Results that IEEE 754 fixes are exact. The others vary between libraries, so those functions
// know only the arguments whose result is certain.

#define BUILTIN(name) MATH(__builtin_##name)
#define ABS(x) BUILTIN(fabs)(x)
#define IS_NAN(x) ((x) != (x))
#define IS_INFINITE(x) (ABS(x) == INFINITE)
#define IS_FINITE(x) (ABS(x) < INFINITE)
#define INFINITE BUILTIN(inf)()
#define NOT_A_NUMBER BUILTIN(nan)("")
#define INEXACT() (unsupported("an argument whose result IEEE 754 does not fix"), (REAL)0)

static REAL MATH(domain_error)(void) {
  errno = EDOM;
  return NOT_A_NUMBER;
}

static REAL MATH(range_error)(REAL result) {
  errno = ERANGE;
  return result;
}

static bool MATH(is_negative)(REAL x) { return BUILTIN(copysign)(1, x) < 0; }

/// 2^n, for n in the normal range, from its bits. x87 stores the leading one.
static REAL MATH(power_of_two)(int n) {
  enum { IS_X87 = LIMIT(MANT_DIG) == 64, WIDTH = IS_X87 ? 80 : 8 * sizeof(REAL) };
  typedef unsigned _BitInt(WIDTH) bits;
  union {
    bits word;
    REAL real;
  } number = {(bits)(n + LIMIT(MAX_EXP) - 1) << (LIMIT(MANT_DIG) - 1 + IS_X87) |
              (bits)IS_X87 << (LIMIT(MANT_DIG) - 1)};
  return number.real;
}

/// x * 2^n, rounded once. Steps down stop short of the subnormals, so only the last one rounds.
static REAL MATH(scale)(REAL x, long n) {
  enum { UP = LIMIT(MAX_EXP) - 1, LEAST = LIMIT(MIN_EXP) - 1, DOWN = LEAST + LIMIT(MANT_DIG) };
#define SCALE_STEP()                                                                               \
  if (n > UP) {                                                                                    \
    x *= MATH(power_of_two)(UP);                                                                   \
    n -= UP;                                                                                       \
  } else if (n < LEAST) {                                                                          \
    x *= MATH(power_of_two)(DOWN);                                                                 \
    n -= DOWN;                                                                                     \
  }
  SCALE_STEP()
  SCALE_STEP()
  return x * MATH(power_of_two)(n > UP ? UP : n < LEAST ? LEAST : n);
}

/// floor(log2 |x|), for a finite x other than zero.
static int MATH(exponent_of)(REAL x) {
  bool is_tiny = ABS(x) < LIMIT(MIN);
  union {
    REAL real;
    unsigned _BitInt(LIMIT(MANT_DIG) == 64 ? 80 : 8 * sizeof(REAL)) word;
  } number = {ABS(is_tiny ? x * MATH(power_of_two)(LIMIT(MANT_DIG)) : x)};
  int biased = number.word >> (LIMIT(MANT_DIG) - (LIMIT(MANT_DIG) != 64));
  return biased - (LIMIT(MAX_EXP) - 1) - (is_tiny ? LIMIT(MANT_DIG) : 0);
}

/// x mod y, for finite x >= 0 and y > 0. While the quotient is well below 2^precision, its rounded
/// value is the true one or one more, and a fused multiply-add gives the exact remainder.
static REAL MATH(reduce)(REAL x, REAL y) {
  const REAL step = 1 / (4 * LIMIT(EPSILON));
  REAL divisor = y;
  while (x / divisor >= step)
    divisor *= step;
  for (;; divisor /= step) {
    if (x >= divisor) {
      REAL quotient = BUILTIN(trunc)(x / divisor), rest = BUILTIN(fma)(-quotient, divisor, x);
      x = rest < 0 ? rest + divisor : rest;
    }
    if (divisor == y)
      return x;
  }
}

REAL MATH(fabs)(REAL x) { return ABS(x); }
REAL MATH(copysign)(REAL x, REAL y) { return BUILTIN(copysign)(x, y); }
REAL MATH(floor)(REAL x) { return BUILTIN(floor)(x); }
REAL MATH(ceil)(REAL x) { return BUILTIN(ceil)(x); }
REAL MATH(trunc)(REAL x) { return BUILTIN(trunc)(x); }
REAL MATH(round)(REAL x) { return BUILTIN(round)(x); }
REAL MATH(rint)(REAL x) { return BUILTIN(rint)(x); }
REAL MATH(nearbyint)(REAL x) { return BUILTIN(rint)(x); }
REAL MATH(roundeven)(REAL x) { return BUILTIN(rint)(x); }
long MATH(lround)(REAL x) { return BUILTIN(round)(x); }
long long MATH(llround)(REAL x) { return BUILTIN(round)(x); }
long MATH(lrint)(REAL x) { return BUILTIN(rint)(x); }
long long MATH(llrint)(REAL x) { return BUILTIN(rint)(x); }
REAL MATH(fma)(REAL x, REAL y, REAL z) { return BUILTIN(fma)(x, y, z); }
REAL MATH(fmin)(REAL x, REAL y) { return x < y | IS_NAN(y) ? x : y; }
REAL MATH(fmax)(REAL x, REAL y) { return x > y | IS_NAN(y) ? x : y; }
REAL MATH(fdim)(REAL x, REAL y) { return x <= y ? 0 : x - y; }
REAL MATH(nan)(const char *payload) { return NOT_A_NUMBER; }

REAL MATH(sqrt)(REAL x) {
  if (x < 0)
    errno = EDOM;
  return BUILTIN(sqrt)(x);
}

int MATH(__isnan)(REAL x) { return IS_NAN(x); }
int MATH(isnan)(REAL x) { return IS_NAN(x); }
int MATH(__isinf)(REAL x) { return (x == INFINITE) - (x == -INFINITE); }
int MATH(isinf)(REAL x) { return (x == INFINITE) - (x == -INFINITE); }
int MATH(__finite)(REAL x) { return IS_FINITE(x); }
int MATH(finite)(REAL x) { return IS_FINITE(x); }
int MATH(__signbit)(REAL x) { return MATH(is_negative)(x); }

/// glibc numbers the classes NaN, infinite, zero, subnormal and normal from zero up.
int MATH(__fpclassify)(REAL x) { return __builtin_fpclassify(0, 1, 4, 3, 2, x); }

REAL MATH(modf)(REAL x, REAL *whole) {
  *whole = BUILTIN(trunc)(x);
  return BUILTIN(copysign)(IS_INFINITE(x) ? 0 : x - BUILTIN(trunc)(x), x);
}

static REAL MATH(scale_checked)(REAL x, long n) {
  REAL result = MATH(scale)(x, n);
  return IS_FINITE(x) & x != 0 & (IS_INFINITE(result) | result == 0) ? MATH(range_error)(result)
                                                                     : result;
}
REAL MATH(ldexp)(REAL x, int n) { return MATH(scale_checked)(x, n); }
REAL MATH(scalbn)(REAL x, int n) { return MATH(scale_checked)(x, n); }
REAL MATH(scalbln)(REAL x, long n) { return MATH(scale_checked)(x, n); }

REAL MATH(frexp)(REAL x, int *exponent) {
  int n = IS_FINITE(x) & x != 0 ? MATH(exponent_of)(x) + 1 : 0;
  *exponent = n;
  return MATH(scale)(x, -n);
}

int MATH(ilogb)(REAL x) {
  return IS_INFINITE(x) ? INT_MAX : IS_NAN(x) | x == 0 ? INT_MIN : MATH(exponent_of)(x);
}

REAL MATH(logb)(REAL x) {
  return x == 0 ? -INFINITE : IS_FINITE(x) ? MATH(exponent_of)(x) : ABS(x);
}

REAL MATH(nextafter)(REAL x, REAL toward) {
  if (IS_NAN(x) | IS_NAN(toward) | x == toward)
    return IS_NAN(x) ? x : toward;
  if (x == 0 | IS_INFINITE(x))
    return x == 0 ? BUILTIN(copysign)(LIMIT(TRUE_MIN), toward) : BUILTIN(copysign)(LIMIT(MAX), x);
  // Below a power of two the numbers are twice as dense.
  bool shrinks = (x < toward) == (x < 0);
  int exponent = MATH(exponent_of)(x);
  exponent -= shrinks & ABS(x) == MATH(scale)(1, exponent);
  REAL unit = MATH(scale)(1, exponent - (LIMIT(MANT_DIG) - 1));
  unit = unit < LIMIT(TRUE_MIN) ? LIMIT(TRUE_MIN) : unit;
  return BUILTIN(copysign)(shrinks ? ABS(x) - unit : ABS(x) + unit, x);
}

REAL MATH(fmod)(REAL x, REAL y) {
  if (IS_NAN(x) | IS_NAN(y))
    return NOT_A_NUMBER;
  if (IS_INFINITE(x) | y == 0)
    return MATH(domain_error)();
  return BUILTIN(copysign)(MATH(reduce)(ABS(x), ABS(y)), x);
}

/// Reducing by 2|y| first leaves the parity of the quotient, which breaks a tie.
REAL MATH(remainder)(REAL x, REAL y) {
  if (IS_NAN(x) | IS_NAN(y))
    return NOT_A_NUMBER;
  if (IS_INFINITE(x) | y == 0)
    return MATH(domain_error)();
  y = ABS(y);
  REAL rest = MATH(reduce)(ABS(x), y + y);
  bool is_odd = rest >= y;
  if (is_odd)
    rest -= y;
  if (rest > y - rest | rest == y - rest & is_odd)
    rest -= y;
  return MATH(is_negative)(x) ? -rest : rest;
}

/// x * y, which must be exact and well clear of underflow.
static REAL MATH(exact_product)(REAL x, REAL y) {
  REAL product = x * y;
  bool is_exact = IS_FINITE(product) && BUILTIN(fma)(x, y, -product) == 0 &&
                  ABS(product) >= LIMIT(MIN) / LIMIT(EPSILON) / LIMIT(EPSILON);
  return is_exact ? product : INEXACT();
}

/// Where the true result is representable, a library that errs by less than one unit returns it.
REAL MATH(pow)(REAL x, REAL y) {
  if (y == 0 | x == 1)
    return 1;
  if (IS_NAN(x) | IS_NAN(y))
    return NOT_A_NUMBER;
  if (IS_INFINITE(y))
    return x == -1 ? 1 : (ABS(x) < 1) == (y < 0) ? INFINITE : 0;
  bool is_integer = BUILTIN(trunc)(y) == y, is_odd = is_integer & BUILTIN(trunc)(y / 2) != y / 2;
  if (x == 0 | IS_INFINITE(x)) {
    REAL size = (x == 0) == (y < 0) ? INFINITE : 0;
    return is_odd ? BUILTIN(copysign)(size, x) : size;
  }
  if (x < 0 & !is_integer)
    return MATH(domain_error)();
  if (y == (REAL)0.5)
    return MATH(exact_product)(BUILTIN(sqrt)(x), BUILTIN(sqrt)(x)) == x ? BUILTIN(sqrt)(x)
                                                                        : INEXACT();
  if (!is_integer | ABS(y) > LIMIT(MAX_EXP))
    return INEXACT();
  REAL power = 1;
  for (unsigned n = ABS(y); n > 0; n /= 2) {
    if (n % 2)
      power = MATH(exact_product)(power, x);
    if (n > 1)
      x = MATH(exact_product)(x, x);
  }
  return y > 0 ? power : MATH(exact_product)(1 / power, power) == 1 ? 1 / power : INEXACT();
}

REAL MATH(hypot)(REAL x, REAL y) {
  if (IS_INFINITE(x) | IS_INFINITE(y))
    return INFINITE;
  if (IS_NAN(x) | IS_NAN(y) | x == 0 | y == 0)
    return ABS(x) + ABS(y);
  REAL a = MATH(exact_product)(x, x), b = MATH(exact_product)(y, y), root = BUILTIN(sqrt)(a + b);
  REAL square = MATH(exact_product)(root, root);
  return square - a == b & square - b == a ? root : INEXACT();
}

REAL MATH(exp)(REAL x) { return x == 0 ? 1 : x == -INFINITE ? 0 : !IS_FINITE(x) ? x : INEXACT(); }

REAL MATH(exp2)(REAL x) {
  if (!IS_FINITE(x))
    return x == -INFINITE ? 0 : x;
  return BUILTIN(trunc)(x) == x & ABS(x) < INT_MAX / 2 ? MATH(scale_checked)(1, x) : INEXACT();
}

static REAL MATH(logarithm)(REAL x) {
  if (x < 0)
    return MATH(domain_error)();
  return x == 0 ? MATH(range_error)(-INFINITE) : x == 1 ? 0 : !IS_FINITE(x) ? x : INEXACT();
}
REAL MATH(log)(REAL x) { return MATH(logarithm)(x); }
REAL MATH(log10)(REAL x) { return MATH(logarithm)(x); }

REAL MATH(log2)(REAL x) {
  if (x > 0 && IS_FINITE(x) && MATH(scale)(1, MATH(exponent_of)(x)) == x)
    return MATH(exponent_of)(x);
  return MATH(logarithm)(x);
}

/// A function that is `at_zero` at zero and undefined where `outside`.
#define DEFINE_PARTIAL(name, at_zero, outside)                                                     \
  REAL MATH(name)(REAL x) {                                                                        \
    return IS_NAN(x) ? x : x == 0 ? at_zero : outside ? MATH(domain_error)() : INEXACT();          \
  }
DEFINE_PARTIAL(sin, x, IS_INFINITE(x))
DEFINE_PARTIAL(cos, 1, IS_INFINITE(x))
DEFINE_PARTIAL(tan, x, IS_INFINITE(x))
DEFINE_PARTIAL(asin, x, ABS(x) > 1)
DEFINE_PARTIAL(atan, x, false)
DEFINE_PARTIAL(sinh, x, false)
DEFINE_PARTIAL(cosh, 1, false)
DEFINE_PARTIAL(tanh, x, false)
DEFINE_PARTIAL(asinh, x, false)
DEFINE_PARTIAL(atanh, x, ABS(x) > 1)
DEFINE_PARTIAL(expm1, x, false)
DEFINE_PARTIAL(log1p, x, x < -1)
DEFINE_PARTIAL(cbrt, x, false)
DEFINE_PARTIAL(erf, x, false)

REAL MATH(acos)(REAL x) {
  return IS_NAN(x) ? x : x == 1 ? 0 : ABS(x) > 1 ? MATH(domain_error)() : INEXACT();
}

REAL MATH(atan2)(REAL y, REAL x) {
  return IS_NAN(x) | IS_NAN(y) ? NOT_A_NUMBER : y == 0 & !MATH(is_negative)(x) ? y : INEXACT();
}

#undef REAL
#undef MATH
#undef LIMIT
