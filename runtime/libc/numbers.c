// Reading numbers from text.

static unsigned digit_value(char c) {
  return IS_digit(c) ? c - '0' : IS_alpha(c) ? (c | 0x20) - 'a' + 10 : UINT_MAX;
}

static size_t count_spaces(const char *text) {
  size_t at = 0;
  for (char c; c = text[at], IS_space(c);)
    ++at;
  return at;
}

/// Reads at most `limit` characters, and sets `*used` to the number that belong to the integer.
/// `most` is the largest value of the result's type.
static unsigned long long read_integer(const char *text, size_t limit, unsigned base,
                                       unsigned long long most, bool is_signed, size_t *used) {
  bool negative = text[0] == '-', overflowed = false;
  size_t at = negative | text[0] == '+';
  if ((base == 0 || base == 16) && at + 2 < limit && text[at] == '0' &&
      (text[at + 1] | 0x20) == 'x' && digit_value(text[at + 2]) < 16) {
    at += 2;
    base = 16;
  } else if (base == 0) {
    base = text[at] == '0' ? 8 : 10;
  }
  size_t first = at;
  unsigned long long magnitude = 0;
  for (unsigned digit; at < limit && (digit = digit_value(text[at])) < base; ++at) {
    overflowed |= magnitude > ULLONG_MAX / base | magnitude * base + digit < digit;
    magnitude = magnitude * base + digit;
  }
  *used = at == first ? 0 : at;
  most += is_signed & negative;
  if (overflowed | magnitude > most) {
    errno = ERANGE;
    return is_signed & negative ? -most : most;
  }
  return negative ? -magnitude : magnitude;
}

static unsigned long long convert_integer(const char *text, char **end, int base,
                                          unsigned long long most, bool is_signed) {
  if (base < 0 || base == 1 || base > 36) {
    errno = EINVAL;
    return 0;
  }
  size_t spaces = count_spaces(text), used;
  unsigned long long value = read_integer(text + spaces, SIZE_MAX, base, most, is_signed, &used);
  if (end)
    *end = (char *)text + (used ? spaces + used : 0);
  return value;
}

#define DEFINE_CONVERSION(type, name, most)                                                        \
  type name(const char *text, char **end, int base) {                                              \
    return convert_integer(text, end, base, most, (type) - 1 < 0);                                 \
  }                                                                                                \
  ALIAS(__isoc23_##name, name)
DEFINE_CONVERSION(long, strtol, LONG_MAX);
DEFINE_CONVERSION(unsigned long, strtoul, ULONG_MAX);
DEFINE_CONVERSION(long long, strtoll, LLONG_MAX);
DEFINE_CONVERSION(unsigned long long, strtoull, ULLONG_MAX);
DEFINE_CONVERSION(intmax_t, strtoimax, INTMAX_MAX);
DEFINE_CONVERSION(uintmax_t, strtoumax, UINTMAX_MAX);

int atoi(const char *text) { return convert_integer(text, NULL, 10, LONG_MAX, true); }
long atol(const char *text) { return convert_integer(text, NULL, 10, LONG_MAX, true); }
long long atoll(const char *text) { return convert_integer(text, NULL, 10, LLONG_MAX, true); }

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/// Reads a decimal number as a float of `size` bytes, and returns how many characters it has.
///
/// If the digits and the power of ten are both exact in that type, one multiplication or division
/// rounds correctly. Other numbers are approximated by any of their sign.
static size_t read_real(const char *text, size_t size, long double *value) {
  bool negative = text[0] == '-', has_point = false, has_digit = false, is_exact = true;
  size_t at = negative | text[0] == '+';
  if (compare_folded(text + at, "inf", 3) == 0 || compare_folded(text + at, "nan", 3) == 0 ||
      compare_folded(text + at, "0x", 2) == 0) {
    approximate();
    *value = __vouch_any_long_double();
    return any_size_in(1, length_of(text));
  }
  unsigned long long digits = 0, most = size == sizeof(float) ? 1 << 24 : 1ULL << 53;
  long long exponent = 0;
  for (char c; c = text[at], IS_digit(c) || (c == '.' && !has_point); ++at) {
    if (c == '.') {
      has_point = true;
      continue;
    }
    has_digit = true;
    digits = digits * 10 + (c - '0');
    exponent -= has_point;
    is_exact &= digits <= most;
  }
  *value = 0;
  if (!has_digit)
    return 0;
  if ((text[at] | 0x20) == 'e') {
    size_t used;
    exponent += read_integer(text + at + 1, SIZE_MAX, 10, INT_MAX, true, &used);
    at += used ? used + 1 : 0;
  }
  long long steps = exponent < 0 ? -exponent : exponent;
  if (!is_exact || steps > (size == sizeof(float) ? 10 : 22)) {
    approximate();
    long double any = size == sizeof(double) ? __vouch_any_double() : __vouch_any_long_double();
    __vouch_assume(negative ? any <= 0 : any >= 0);
    *value = any;
    return at;
  }
#define SCALED(type)                                                                               \
  (exponent < 0 ? (type)digits / (type)powers_of_ten[steps]                                        \
                : (type)digits * (type)powers_of_ten[steps])
  long double magnitude = size == sizeof(float)    ? SCALED(float)
                          : size == sizeof(double) ? SCALED(double)
                                                   : SCALED(long double);
  *value = negative ? -magnitude : magnitude;
  return at;
}

static long double convert_real(const char *text, char **end, size_t size) {
  long double value;
  size_t spaces = count_spaces(text), used = read_real(text + spaces, size, &value);
  if (end)
    *end = (char *)text + (used ? spaces + used : 0);
  return value;
}

float strtof(const char *text, char **end) { return convert_real(text, end, sizeof(float)); }
double strtod(const char *text, char **end) { return convert_real(text, end, sizeof(double)); }
double atof(const char *text) { return convert_real(text, NULL, sizeof(double)); }

long double strtold(const char *text, char **end) {
  return convert_real(text, end, sizeof(long double));
}
