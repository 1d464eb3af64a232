// The printf family. Text that goes to a buffer, or whose length is used, is formatted exactly.

/// Where text goes. The first `room` characters are stored, and all are counted.
#define SINK char *buffer, size_t room, size_t *count
#define TO_SINK buffer, room, count

static size_t storable(size_t room, size_t count, size_t length) {
  return count >= room ? 0 : length < room - count ? length : room - count;
}

static void put_text(SINK, const char *text, size_t length) {
  if (room > 0)
    __builtin_memcpy(buffer + *count, text, storable(room, *count, length));
  *count += length;
}

static void put_repeated(SINK, char c, size_t times) {
  if (room > 0 && times > 0)
    __builtin_memset(buffer + *count, c, storable(room, *count, times));
  *count += times;
}

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16, GROUPED = 32 };

static int flag_of(char c) {
  return c == '-'    ? LEFT
         : c == '+'  ? PLUS
         : c == ' '  ? SPACE
         : c == '#'  ? ALTERNATE
         : c == '0'  ? ZEROS
         : c == '\'' ? GROUPED
                     : 0;
}

/// A sign or a base, then zeros, then the text, all padded to `width`.
static void put_field(SINK, int flags, size_t width, const char *prefix, size_t zeros,
                      const char *text, size_t length) {
  size_t prefix_length = !prefix[0] ? 0 : !prefix[1] ? 1 : 2;
  size_t filled = prefix_length + zeros + length, padding = width > filled ? width - filled : 0;
  put_repeated(TO_SINK, ' ', flags & (LEFT | ZEROS) ? 0 : padding);
  put_text(TO_SINK, prefix, prefix_length);
  put_repeated(TO_SINK, '0', zeros + ((flags & (LEFT | ZEROS)) == ZEROS ? padding : 0));
  put_text(TO_SINK, text, length);
  put_repeated(TO_SINK, ' ', flags & LEFT ? padding : 0);
}

static const char *sign_of(bool negative, int flags) {
  return negative ? "-" : flags & PLUS ? "+" : flags & SPACE ? " " : "";
}

/// Writes the digits of `value` so that they end at `end`, and returns how many there are. Zero
/// has none. Most numbers fit 32 bits, and narrow division is far cheaper to reason about.
static size_t write_digits(char *end, unsigned long long value, bool is_narrow, unsigned base,
                           char ten) {
  size_t length = 0;
  while (value != 0) {
    unsigned long long rest = base == 10 ? (is_narrow ? (unsigned)value / 10 : value / 10)
                                         : value >> (base == 16 ? 4 : 3);
    unsigned digit = value - rest * base;
    end[-++length] = digit < 10 ? '0' + digit : ten + (digit - 10);
    value = rest;
  }
  return length;
}

enum { MAX_DIGITS = 24, MAX_DECIMALS = 18 };

/// Formats `%f` of a number below 2^63, to at most MAX_DECIMALS places.
///
/// The fraction is held exactly in fixed point, except that of a number so small
/// that it rounds to zero anyway. Returns the length of the text, which ends at `end`.
static size_t write_fixed(char *end, double magnitude, int decimals, int flags) {
  typedef unsigned _BitInt(128) fixed;
  enum { POINT = 124 };
  unsigned long long whole = magnitude, digits = 0, unit = 1;
  fixed one = (fixed)1 << POINT, fraction = (magnitude - whole) * 0x1p124;
  for (int at = 0; at < decimals; ++at) {
    fraction *= 10;
    digits = digits * 10 + (unsigned)(fraction >> POINT);
    fraction &= one - 1;
    unit *= 10;
  }
  digits += fraction > one / 2 | fraction == one / 2 & (decimals ? digits : whole) % 2;
  whole += digits == unit;
  size_t length = 0;
  if (decimals > 0 || flags & ALTERNATE) {
    length = write_digits(end, digits == unit ? unit : digits + unit, false, 10, 0);
    end[-length] = '.';
  }
  end[-length - 1] = '0';
  return length + (whole ? write_digits(end - length, whole, false, 10, 0) : 1);
}

static int read_decimal(const char **format) {
  int value = 0;
  for (char c; c = **format, IS_digit(c); ++*format)
    value = value * 10 + (c - '0');
  return value;
}

/// What a length modifier says. `long` and `L` are told apart from other types of their size.
enum { SIZE_MASK = 15, IS_LONG = 16, IS_LONG_DOUBLE = 32 };

static int length_for(char modifier, bool doubled) {
  if (modifier == 'h')
    return doubled ? sizeof(char) : sizeof(short);
  if (modifier == 'z' || modifier == 't' || (modifier == 'l' && !doubled))
    return sizeof(long) | (modifier == 'l' ? IS_LONG : 0);
  return !modifier ? sizeof(int) : sizeof(long long) | (modifier == 'L' ? IS_LONG_DOUBLE : 0);
}

static int read_length(const char **format) {
  char c = **format;
  if (c != 'h' && c != 'l' && c != 'L' && c != 'q' && c != 'j' && c != 'z' && c != 't')
    return sizeof(int);
  bool doubled = (c == 'h' || c == 'l') && (*format)[1] == c;
  *format += 1 + doubled;
  return length_for(c, doubled);
}

static unsigned base_of(char conversion) {
  return conversion == 'o' ? 8 : (conversion | 0x20) == 'x' ? 16 : 10;
}

static void store_integer(void *target, int length, long long value) {
  int size = length & SIZE_MASK;
  if (size == sizeof(char))
    *(char *)target = value;
  else if (size == sizeof(short))
    *(short *)target = value;
  else if (size == sizeof(int))
    *(int *)target = value;
  else
    *(long long *)target = value;
}

static long long next_integer(char **arguments, int size, bool is_signed) {
  if (size == sizeof(long long))
    return next_argument(arguments, long long);
  int value = next_argument(arguments, int);
  if (size == sizeof(char))
    return is_signed ? (signed char)value : (unsigned char)value;
  if (size == sizeof(short))
    return is_signed ? (short)value : (unsigned short)value;
  return is_signed ? (long long)value : (unsigned)value;
}

static bool is_real_conversion(char c) {
  c |= 0x20;
  return c == 'a' | IN(c, 'e', 'g');
}

/// Formats one conversion. Unless `exact`, only checks its argument.
static void convert(SINK, bool exact, char **arguments, char conversion, int flags, size_t width,
                    int precision, int length) {
  char digits[MAX_DIGITS + MAX_DECIMALS], *end = digits + sizeof digits;
  const char *prefix = "", *text = NULL;
  size_t zeros = 0, used = 0;
  if (conversion == 's' && !(length & IS_LONG)) {
    text = next_argument(arguments, const char *);
    used = bounded_length(text, precision < 0 ? SIZE_MAX : (size_t)precision);
    flags &= ~ZEROS;
  } else if (conversion == 'c' && !(length & IS_LONG)) {
    end[-++used] = next_argument(arguments, int);
    flags &= ~ZEROS;
  } else if (conversion == 'd' || conversion == 'i' || conversion == 'u' || conversion == 'o' ||
             conversion == 'x' || conversion == 'X') {
    bool is_signed = conversion == 'd' | conversion == 'i';
    long long value = next_integer(arguments, length & SIZE_MASK, is_signed);
    if (!exact)
      return;
    bool negative = is_signed & value < 0;
    unsigned base = base_of(conversion);
    used = write_digits(end, negative ? -value : value, (length & SIZE_MASK) < 8, base,
                        conversion == 'X' ? 'A' : 'a');
    size_t least = precision < 0 ? 1 : precision;
    zeros = least > used ? least - used : base == 8 && flags & ALTERNATE;
    if (is_signed)
      prefix = sign_of(negative, flags);
    else if (base == 16 && flags & ALTERNATE && value != 0)
      prefix = conversion == 'X' ? "0X" : "0x";
    if (precision >= 0)
      flags &= ~ZEROS;
  } else if (conversion == 'p') {
    void *pointer = next_argument(arguments, void *);
    if (!exact)
      return;
    prefix = pointer ? "0x" : "";
    text = pointer ? NULL : "(nil)";
    used = pointer ? write_digits(end, (uintptr_t)pointer, false, 16, 'a') : 5;
  } else if (is_real_conversion(conversion)) {
    bool is_long = length & IS_LONG_DOUBLE, is_fixed = (conversion | 0x20) == 'f';
    double value =
        is_long ? next_argument(arguments, long double) : next_argument(arguments, double);
    if (!exact)
      return;
    int decimals = precision < 0 ? 6 : precision;
    if (is_fixed && !is_long && decimals <= MAX_DECIMALS && __builtin_fabs(value) < 0x1p63) {
      prefix = sign_of(__builtin_signbit(value), flags);
      used = write_fixed(end, __builtin_fabs(value), decimals, flags);
    } else {
      // Room for the sign, the point, and the whole digits or the exponent.
      size_t others = !is_fixed                        ? ((conversion | 0x20) == 'a' ? 24
                                                          : is_long                  ? 9
                                                                                     : 8)
                      : __builtin_fabs(value) < 0x1p63 ? 21
                      : is_long                        ? 4935
                                                       : 311;
      __vouch_approximate();
      used = any_size_in(1, others + decimals);
      text = __vouch_stack(used, false);
    }
  } else if (conversion == 'n' && exact) {
    store_integer(next_argument(arguments, void *), length, *count);
    return;
  } else if (conversion == 's' && !exact) {
    wide_bounded_length(next_argument(arguments, const wchar_t *),
                        precision < 0 ? SIZE_MAX : (size_t)precision);
  } else if (conversion != 'm' || exact) {
    unsupported("this conversion in a format");
  }
  if (exact)
    put_field(TO_SINK, flags, width, prefix, zeros, text ? text : end - used, used);
}

static size_t format_to(char *buffer, size_t room, bool exact, const char *format,
                        char *arguments) {
  size_t count = 0;
  for (char c; (c = *format++);) {
    if (c != '%' || *format == '%') {
      format += c == '%';
      if (count < room)
        buffer[count] = c;
      ++count;
      continue;
    }
    int flags = 0, precision = -1;
    for (int flag; (flag = flag_of(*format)); ++format)
      flags |= flag;
    int width = *format == '*' ? ++format, next_argument(&arguments, int) : read_decimal(&format);
    if (*format == '.')
      precision = *++format == '*'   ? ++format,
      next_argument(&arguments, int) : read_decimal(&format);
    int length = read_length(&format);
    convert(buffer, room, &count, exact, &arguments, *format++, flags | (width < 0 ? LEFT : 0),
            width < 0 ? -(size_t)width : (size_t)width, precision, length);
  }
  return count;
}

static int print_to_buffer(char *buffer, size_t size, const char *format, char *arguments) {
  size_t room = size ? size - 1 : 0, length = format_to(buffer, room, true, format, arguments);
  if (size > 0)
    buffer[length < room ? length : room] = 0;
  return length;
}

static int print_to_heap(char **result, const char *format, char *arguments) {
  size_t size = format_to(NULL, 0, true, format, arguments) + 1;
  *result = allocate(size, false);
  return *result ? print_to_buffer(*result, size, format, arguments) : -1;
}

static int print_to_stream(FILE *stream, bool exact, const char *format, char *arguments) {
  require_stream(stream);
  return format_to(NULL, 0, exact, format, arguments);
}

/// Defines `name` and its twin that takes a `va_list`. `result` may use `format` and `arguments`.
#define DEFINE_VARIADIC(name, twin, result, ...)                                                   \
  int name(__VA_ARGS__ __VA_OPT__(, ) const char *format, ...) {                                   \
    char *arguments = __vouch_extra_arguments();                                                   \
    return result;                                                                                 \
  }                                                                                                \
  int twin(__VA_ARGS__ __VA_OPT__(, ) const char *format, va_list list) {                          \
    char *arguments = arguments_of(list);                                                          \
    return result;                                                                                 \
  }

DEFINE_VARIADIC(printf, vprintf, print_to_stream(&standard_output, true, format, arguments))
DEFINE_VARIADIC(fprintf, vfprintf, print_to_stream(stream, true, format, arguments), FILE *stream)
DEFINE_VARIADIC(dprintf, vdprintf, format_to(NULL, 0, true, format, arguments), int descriptor)
DEFINE_VARIADIC(sprintf, vsprintf, print_to_buffer(buffer, SIZE_MAX, format, arguments),
                char *buffer)
DEFINE_VARIADIC(snprintf, vsnprintf, print_to_buffer(buffer, size, format, arguments), char *buffer,
                size_t size)
DEFINE_VARIADIC(asprintf, vasprintf, print_to_heap(result, format, arguments), char **result)

/// What the passes call instead when the result is not used.
DEFINE_VARIADIC(__vouch_printf, __vouch_vprintf,
                print_to_stream(&standard_output, false, format, arguments))
DEFINE_VARIADIC(__vouch_fprintf, __vouch_vfprintf,
                print_to_stream(stream, false, format, arguments), FILE *stream)
void __vouch_fprintf_stream(FILE *stream) { require_stream(stream); }
void __vouch_printf_string(const char *string) { require_string(string); }

/// Wide text is not formatted. Its arguments could be invalid only where `deref` is checked.
int swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...) {
  if (__vouch_enabled(DEREF))
    unsupported("a wide format");
  __vouch_approximate();
  __vouch_arbitrary_bytes(buffer, size * sizeof *buffer);
  return __vouch_any_int();
}

#define DEFINE_WARNING(name, then, ...)                                                            \
  void name(__VA_ARGS__ __VA_OPT__(, ) const char *format, ...) {                                  \
    if (format)                                                                                    \
      format_to(NULL, 0, false, format, __vouch_extra_arguments());                                \
    then;                                                                                          \
  }
DEFINE_WARNING(warn, )
DEFINE_WARNING(warnx, )
DEFINE_WARNING(syslog, , int priority)
DEFINE_WARNING(err, exit(status), int status)
DEFINE_WARNING(errx, exit(status), int status)
