// math.h for one type, REAL. MATH adds its suffix to a name, LIMIT adds its prefix from float.h,
// and ANY gives an arbitrary value.
//
// Results that IEEE 754 fixes are exact. The others vary between libraries. Those functions know
// their special values, ask the system's library about constants, and otherwise know only a range.

#define BUILTIN(name) MATH(__builtin_##name)
#define ABS(x) BUILTIN(fabs)(x)
#define IS_NAN(x) ((x) != (x))
#define IS_INFINITE(x) (ABS(x) == INFINITE)
#define IS_FINITE(x) (ABS(x) < INFINITE)
#define INFINITE BUILTIN(inf)()
#define NOT_A_NUMBER BUILTIN(nan)("")
#define ESTIMATE(name, least, most, ...)                                                           \
  MATH(estimate)(__vouch_system_math(#name, sizeof(REAL), __VA_ARGS__), least, most)

static REAL MATH(domain_error)(void) {
  errno = EDOM;
  return NOT_A_NUMBER;
}

static REAL MATH(range_error)(REAL result) {
  errno = ERANGE;
  return result;
}

static REAL MATH(estimate)(REAL known, REAL least, REAL most) {
  if (ABS(known) >= LIMIT(MIN) && IS_FINITE(known))
    return known;
  approximate();
  REAL any = ANY();
  __vouch_assume(least <= any & any <= most);
  return any;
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

/// x * y if that is exact and well clear of underflow, and otherwise NaN.
static REAL MATH(exact_product)(REAL x, REAL y) {
  REAL product = x * y;
  bool is_exact = IS_FINITE(product) && BUILTIN(fma)(x, y, -product) == 0 &&
                  ABS(product) >= LIMIT(MIN) / LIMIT(EPSILON) / LIMIT(EPSILON);
  return is_exact ? product : NOT_A_NUMBER;
}

/// x^y if that is plainly representable, and otherwise NaN.
static REAL MATH(exact_power)(REAL x, REAL y) {
  if (y == (REAL)0.5)
    return MATH(exact_product)(BUILTIN(sqrt)(x), BUILTIN(sqrt)(x)) == x ? BUILTIN(sqrt)(x)
                                                                        : NOT_A_NUMBER;
  if (BUILTIN(trunc)(y) != y | ABS(y) > LIMIT(MAX_EXP))
    return NOT_A_NUMBER;
  REAL power = 1;
  for (unsigned n = ABS(y); n > 0; n /= 2) {
    if (n % 2)
      power = MATH(exact_product)(power, x);
    if (n > 1)
      x = MATH(exact_product)(x, x);
  }
  return y > 0 ? power : MATH(exact_product)(1 / power, power) == 1 ? 1 / power : NOT_A_NUMBER;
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
  REAL power = MATH(exact_power)(x, y);
  if (!IS_NAN(power))
    return power;
  bool is_negative = x < 0 & is_odd;
  return ESTIMATE(pow, is_negative ? -INFINITE : 0, is_negative ? 0 : INFINITE, x, y);
}

REAL MATH(hypot)(REAL x, REAL y) {
  if (IS_INFINITE(x) | IS_INFINITE(y))
    return INFINITE;
  if (IS_NAN(x) | IS_NAN(y) | x == 0 | y == 0)
    return ABS(x) + ABS(y);
  REAL a = MATH(exact_product)(x, x), b = MATH(exact_product)(y, y), root = BUILTIN(sqrt)(a + b);
  REAL square = MATH(exact_product)(root, root);
  return square - a == b & square - b == a ? root : ESTIMATE(hypot, 0, INFINITE, x, y);
}

#define EXPONENTIAL(name, x)                                                                       \
  (x == -INFINITE ? 0 : !IS_FINITE(x) ? x : ESTIMATE(name, x > 0, x > 0 ? INFINITE : 1, x))

REAL MATH(exp)(REAL x) { return x == 0 ? 1 : EXPONENTIAL(exp, x); }

REAL MATH(exp2)(REAL x) {
  return BUILTIN(trunc)(x) == x & ABS(x) < (1 << 30) ? MATH(scale_checked)(1, x)
                                                     : EXPONENTIAL(exp2, x);
}

/// No logarithm of a finite number exceeds this in size.
#define LOG_LIMIT (LIMIT(MAX_EXP) + LIMIT(MANT_DIG))
#define LOGARITHM(name, x)                                                                         \
  (x < 0           ? MATH(domain_error)()                                                          \
   : x == 0        ? MATH(range_error)(-INFINITE)                                                  \
   : x == 1        ? 0                                                                             \
   : !IS_FINITE(x) ? x                                                                             \
                   : ESTIMATE(name, x > 1 ? 0 : -LOG_LIMIT, x > 1 ? LOG_LIMIT : 0, x))

REAL MATH(log)(REAL x) { return LOGARITHM(log, x); }
REAL MATH(log10)(REAL x) { return LOGARITHM(log10, x); }

REAL MATH(log2)(REAL x) {
  if (x > 0 && IS_FINITE(x) && MATH(scale)(1, MATH(exponent_of)(x)) == x)
    return MATH(exponent_of)(x);
  return LOGARITHM(log2, x);
}

/// A function that is `at_zero` at zero, undefined where `outside`, and otherwise within a range.
#define DEFINE_RANGED(name, at_zero, outside, least, most)                                         \
  REAL MATH(name)(REAL x) {                                                                        \
    if (IS_NAN(x) | x == 0)                                                                        \
      return IS_NAN(x) ? x : at_zero;                                                              \
    return outside ? MATH(domain_error)() : ESTIMATE(name, least, most, x);                        \
  }
/// The same for one that has the sign of its argument, and at most `size` in magnitude.
#define DEFINE_SIGNED(name, outside, size)                                                         \
  DEFINE_RANGED(name, x, outside, x < 0 ? -(size) : 0, x < 0 ? 0 : size)
#define PI ((REAL)3.14159265358979323846264338327950288L)

DEFINE_RANGED(sin, x, IS_INFINITE(x), -1, 1)
DEFINE_RANGED(cos, 1, IS_INFINITE(x), -1, 1)
DEFINE_RANGED(tan, x, IS_INFINITE(x), -LIMIT(MAX), LIMIT(MAX))
DEFINE_RANGED(cosh, 1, false, 1, INFINITE)
DEFINE_RANGED(expm1, x, false, -1, INFINITE)
DEFINE_SIGNED(asin, ABS(x) > 1, PI / 2)
DEFINE_SIGNED(atan, false, PI / 2)
DEFINE_SIGNED(sinh, false, INFINITE)
DEFINE_SIGNED(tanh, false, 1)
DEFINE_SIGNED(asinh, false, INFINITE)
DEFINE_SIGNED(atanh, ABS(x) > 1, INFINITE)
DEFINE_SIGNED(log1p, x < -1, INFINITE)
DEFINE_SIGNED(cbrt, false, INFINITE)
DEFINE_SIGNED(erf, false, 1)

DEFINE_RANGED(erfc, 1, false, 0, 2)
DEFINE_RANGED(lgamma, INFINITE, false, -INFINITE, INFINITE)
DEFINE_RANGED(tgamma, BUILTIN(copysign)(INFINITE, x), x < 0 & BUILTIN(trunc)(x) == x, -INFINITE,
              INFINITE)

REAL MATH(acos)(REAL x) {
  return IS_NAN(x) ? x : x == 1 ? 0 : ABS(x) > 1 ? MATH(domain_error)() : ESTIMATE(acos, 0, PI, x);
}

REAL MATH(acosh)(REAL x) {
  return IS_NAN(x) ? x
         : x == 1  ? 0
         : x < 1   ? MATH(domain_error)()
                   : ESTIMATE(acosh, 0, INFINITE, x);
}

REAL MATH(atan2)(REAL y, REAL x) {
  if (IS_NAN(x) | IS_NAN(y))
    return NOT_A_NUMBER;
  return y == 0 & !MATH(is_negative)(x) ? y : ESTIMATE(atan2, -PI, PI, y, x);
}

#undef REAL
#undef MATH
#undef LIMIT
#undef ANY
