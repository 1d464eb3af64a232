// ctype.h and wctype.h in the "C" locale, as functions and as the tables that glibc's macros index.

#define IN(c, first, last) ((unsigned)(c) - (first) <= (last) - (first))
#define IS_upper(c) IN(c, 'A', 'Z')
#define IS_lower(c) IN(c, 'a', 'z')
#define IS_alpha(c) (IS_upper(c) | IS_lower(c))
#define IS_digit(c) IN(c, '0', '9')
#define IS_xdigit(c) (IS_digit(c) | IN(c, 'a', 'f') | IN(c, 'A', 'F'))
#define IS_space(c) (IN(c, '\t', '\r') | ((c) == ' '))
#define IS_print(c) IN(c, ' ', '~')
#define IS_graph(c) IN(c, '!', '~')
#define IS_blank(c) (((c) == '\t') | ((c) == ' '))
#define IS_cntrl(c) (IN(c, 0, 31) | ((c) == 127))
#define IS_alnum(c) (IS_alpha(c) | IS_digit(c))
#define IS_punct(c) (IS_graph(c) & !IS_alnum(c))
#define TO_LOWER(c) (IS_upper(c) ? (c) + ('a' - 'A') : (c))
#define TO_UPPER(c) (IS_lower(c) ? (c) - ('a' - 'A') : (c))

/// Each class with its bit in glibc's table, on a little-endian machine.
// clang-format off
#define CLASSES(X, c)                                                                              \
  X(upper, 0x100, c) X(lower, 0x200, c) X(alpha, 0x400, c) X(digit, 0x800, c)                      \
  X(xdigit, 0x1000, c) X(space, 0x2000, c) X(print, 0x4000, c) X(graph, 0x8000, c)                 \
  X(blank, 0x1, c) X(cntrl, 0x2, c) X(punct, 0x4, c) X(alnum, 0x8, c)
// clang-format on

#define DEFINE_TEST(name, bit, c)                                                                  \
  int is##name(int c) { return IS_##name(c) ? bit : 0; }                                           \
  int isw##name(unsigned c) { return IS_##name(c) ? bit : 0; }
CLASSES(DEFINE_TEST, c)

int isascii(int c) { return IN(c, 0, 127); }
int toascii(int c) { return c & 127; }
int tolower(int c) { return TO_LOWER(c); }
int toupper(int c) { return TO_UPPER(c); }
ALIAS(towlower, tolower);
ALIAS(towupper, toupper);

/// The tables run from -128 to 255, so that a plain `char` may index them.
#define ROW4(X, c) X(c), X(c + 1), X(c + 2), X(c + 3)
#define ROW16(X, c) ROW4(X, c), ROW4(X, c + 4), ROW4(X, c + 8), ROW4(X, c + 12)
#define ROW64(X, c) ROW16(X, c), ROW16(X, c + 16), ROW16(X, c + 32), ROW16(X, c + 48)
#define DEFINE_TABLE(type, name, X)                                                                \
  static const type name##_table[] = {ROW64(X, -128), ROW64(X, -64), ROW64(X, 0),                  \
                                      ROW64(X, 64),   ROW64(X, 128), ROW64(X, 192)};               \
  static const type *const name##_origin = name##_table + 128;                                     \
  const type *const *__ctype_##name##_loc(void) { return &name##_origin; }

#define CLASS_BIT(name, bit, c) | (IS_##name(c) ? bit : 0)
#define CLASS_ENTRY(c) (0 CLASSES(CLASS_BIT, c))
#define LOWER_ENTRY(c) ((c) < EOF ? (c) + 256 : TO_LOWER(c))
#define UPPER_ENTRY(c) ((c) < EOF ? (c) + 256 : TO_UPPER(c))
DEFINE_TABLE(unsigned short, b, CLASS_ENTRY)
DEFINE_TABLE(int, tolower, LOWER_ENTRY)
DEFINE_TABLE(int, toupper, UPPER_ENTRY)
