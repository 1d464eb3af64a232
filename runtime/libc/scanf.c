// The scanf family. A stream yields any values that the conversions can, and may stop matching at
// any of them. A string is parsed exactly.

static void store_real(void *target, int length, long double value) {
  if (length & IS_LONG_DOUBLE)
    *(long double *)target = value;
  else if (length & IS_LONG)
    *(double *)target = value;
  else
    *(float *)target = value;
}

/// The `]` that closes the set of a `%[` conversion.
static const char *end_of_set(const char *set) {
  set += *set == '^';
  return find_or_end(set + (*set == ']'), ']');
}

/// Whether `%s`, or `%[` if there is a set, accepts `c`.
static bool accepts(const char *set, unsigned char c) {
  if (!set)
    return c != 0 & !IS_space(c);
  const char *end = end_of_set(set);
  bool negated = *set == '^', found = false;
  for (set += negated; set != end; ++set) {
    unsigned char first = *set, last = *set;
    if (set[1] == '-' && set + 2 != end)
      last = *(set += 2);
    found |= first <= c & c <= last;
  }
  return c != 0 & found != negated;
}

/// Stores any value that the conversion can read. A width of zero is none.
static void store_arbitrary(char conversion, int length, int width, const char *set, char *target) {
  if (conversion == 'c') {
    __vouch_arbitrary_bytes(target, width ? width : 1);
  } else if (conversion == 's' || conversion == '[') {
    size_t size = any_size_in(1, width ? width : INT_MAX);
    __vouch_arbitrary_bytes(target, size + 1);
    target[size] = 0;
    for (size_t at = 0; at < size; ++at)
      __vouch_assume(accepts(set, target[at]));
  } else if (is_real_conversion(conversion)) {
    if (length & IS_LONG_DOUBLE)
      *(long double *)target = __vouch_any_long_double();
    else if (length & IS_LONG)
      *(double *)target = __vouch_any_double();
    else
      *(float *)target = __vouch_any_float();
  } else {
    long long value = (length & SIZE_MASK) < 8 ? __vouch_any_int() : __vouch_any_long_long();
    // The width counts the sign.
    if (width > 0 && width < 16 && conversion != 'i') {
      long long base = base_of(conversion);
      long long limit =
          base == 10 ? (long long)powers_of_ten[width] : 1LL << (base == 8 ? 3 : 4) * width;
      __vouch_assume(value<limit & value> - (limit / base));
    }
    store_integer(target, length, value);
  }
}

/// Converts the start of `text`, and returns how many characters that takes, or zero if it does
/// not match. A null target discards the value.
static size_t store_parsed(char conversion, int length, int width, const char *set, char *target,
                           const char *text) {
  size_t limit = width ? (size_t)width : conversion == 'c' ? 1 : SIZE_MAX, used = 0;
  if (conversion == 'c' || conversion == 's' || conversion == '[') {
    while (used < limit && (conversion == 'c' ? text[used] != 0 : accepts(set, text[used])))
      ++used;
    if (target && used > 0) {
      __builtin_memcpy(target, text, used);
      if (conversion != 'c')
        target[used] = 0;
    }
  } else if (is_real_conversion(conversion)) {
    long double value;
    used = read_real(text,
                     length & IS_LONG_DOUBLE ? sizeof(long double)
                     : length & IS_LONG      ? sizeof(double)
                                             : sizeof(float),
                     &value);
    if (used > limit)
      unsupported("a float that is longer than its field");
    if (target && used > 0)
      store_real(target, length, value);
  } else {
    bool is_signed = conversion == 'd' | conversion == 'i';
    unsigned base = conversion == 'i' ? 0 : base_of(conversion);
    unsigned long long most = (length & SIZE_MASK) == sizeof(long long) ? ULLONG_MAX : ULONG_MAX;
    long long value = read_integer(text, limit, base, most >> is_signed, is_signed, &used);
    if (target && used > 0)
      store_integer(target, length, value);
  }
  return used;
}

static bool is_scan_conversion(char c, int length) {
  if (c == 'c' || c == 's' || c == '[')
    return length == sizeof(int);
  return c == 'd' | c == 'i' | c == 'u' | c == 'o' | c == 'x' | c == 'X' | is_real_conversion(c);
}

/// Scans `text`, or arbitrary input if `is_stream`.
static int scan(bool is_stream, const char *text, const char *format, char *arguments) {
  int stored = 0;
  size_t at = 0;
  for (char c; (c = *format++);) {
    if (IS_space(c)) {
      at += is_stream ? 0 : count_spaces(text + at);
      continue;
    }
    if (c != '%' || *format == '%') {
      format += c == '%';
      if (!is_stream && text[at++] != c)
        return stored == 0 && !text[at - 1] ? EOF : stored;
      continue;
    }
    bool discards = *format == '*';
    format += discards;
    int width = read_decimal(&format), length = read_length(&format);
    char conversion = *format++;
    const char *set = conversion == '[' ? format : NULL;
    if (set)
      format = end_of_set(set) + 1;
    char *target = discards ? NULL : next_argument(&arguments, char *);
    if (!discards)
      require_writable(target, 1);
    if (conversion == 'n' && !is_stream) {
      if (!discards)
        store_integer(target, length, at);
      continue;
    }
    if (!is_scan_conversion(conversion, length))
      unsupported("this conversion in a format");
    if (is_stream) {
      if (__vouch_any_bool())
        return stored;
      if (!discards)
        store_arbitrary(conversion, length, width, set, target);
    } else {
      if (conversion != 'c' && !set)
        at += count_spaces(text + at);
      size_t used = store_parsed(conversion, length, width, set, target, text + at);
      if (used == 0)
        return stored == 0 && !text[at] ? EOF : stored;
      at += used;
    }
    stored += !discards;
  }
  return stored;
}

static int start_scan(FILE *stream) {
  if (input_fails(stream))
    return EOF;
  if (stream->pushed)
    unsupported("scanning after ungetc");
  stream->at_end |= __vouch_any_bool();
  return 0;
}

static int scan_stream(FILE *stream, const char *format, char *arguments) {
  return start_scan(stream) == EOF ? EOF : scan(true, NULL, format, arguments);
}

DEFINE_VARIADIC(scanf, vscanf, scan_stream(&standard_input, format, arguments))
DEFINE_VARIADIC(fscanf, vfscanf, scan_stream(stream, format, arguments), FILE *stream)
DEFINE_VARIADIC(sscanf, vsscanf, (require_string(text), scan(false, text, format, arguments)),
                const char *text)

#define ALIAS_STANDARDS(name)                                                                      \
  ALIAS(__isoc99_##name, name);                                                                    \
  ALIAS(__isoc23_##name, name)
ALIAS_STANDARDS(scanf);
ALIAS_STANDARDS(vscanf);
ALIAS_STANDARDS(fscanf);
ALIAS_STANDARDS(vfscanf);
ALIAS_STANDARDS(sscanf);
ALIAS_STANDARDS(vsscanf);

/// What the passes call instead for a simple, constant format: a start, and then one step for each
/// conversion. Each gives the result of the scan so far.
int __vouch_scanf_start(void) { return start_scan(&standard_input); }
int __vouch_fscanf_start(FILE *stream) { return start_scan(stream); }

int __vouch_scanf_step(int stored, int index, int conversion, int width, char modifier,
                       bool doubled, void *target) {
  if (stored != index || __vouch_any_bool())
    return stored;
  store_arbitrary(conversion, length_for(modifier, doubled), width, NULL, target);
  return stored + 1;
}
