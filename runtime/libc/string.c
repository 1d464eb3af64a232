// string.h, strings.h, and the string functions of wchar.h.

#define CHAR char
#define ORDERED unsigned char
#define SOUGHT int
#define STR(name) str##name
#define MEM(name) mem##name
#define OWN(name) name
#include "text.inc"

#define CHAR wchar_t
#define ORDERED wchar_t
#define SOUGHT wchar_t
#define STR(name) wcs##name
#define MEM(name) wmem##name
#define OWN(name) wide_##name
#include "text.inc"

ALIAS(strcoll, strcmp);
ALIAS(index, strchr);
ALIAS(rindex, strrchr);
ALIAS(bcmp, memcmp);
ALIAS(__strdup, strdup);

/// For a string that the function only passes on to the outside world.
static void require_string(const char *string) {
  if (__vouch_enabled(DEREF))
    length_of(string);
}

void *memset(void *bytes, int value, size_t size) { return __builtin_memset(bytes, value, size); }
void bzero(void *bytes, size_t size) { __builtin_memset(bytes, 0, size); }
ALIAS(explicit_bzero, bzero);
void bcopy(const void *from, void *to, size_t size) { __builtin_memmove(to, from, size); }

wchar_t *wmemset(wchar_t *characters, wchar_t value, size_t count) {
  for (size_t at = 0; at < count; ++at)
    characters[at] = value;
  return characters;
}

void *mempcpy(char *to, const void *from, size_t size) {
  __builtin_memcpy(to, from, size);
  return to + size;
}

void *memccpy(char *to, const char *from, int last, size_t size) {
  for (size_t at = 0; at < size; ++at)
    if ((to[at] = from[at]) == (char)last)
      return to + at + 1;
  return NULL;
}

void *memrchr(const char *bytes, int sought, size_t size) {
  while (size-- > 0)
    if (bytes[size] == (char)sought)
      return (char *)bytes + size;
  return NULL;
}

void *memmem(const char *text, size_t text_size, const char *part, size_t part_size) {
  for (size_t start = 0; part_size <= text_size && start <= text_size - part_size; ++start) {
    size_t at = 0;
    while (at < part_size && text[start + at] == part[at])
      ++at;
    if (at == part_size)
      return (char *)text + start;
  }
  return NULL;
}

char *stpcpy(char *to, const char *from) { return copy_terminated(to, from, length_of(from)); }
char *stpncpy(char *to, const char *from, size_t size) { return copy_padded(to, from, size); }

char *strndup(const char *string, size_t limit) {
  return duplicate(string, bounded_length(string, limit));
}

static size_t copy_truncated(char *to, const char *from, size_t size) {
  size_t length = length_of(from);
  if (size > 0)
    copy_terminated(to, from, length < size ? length : size - 1);
  return length;
}

size_t strlcpy(char *to, const char *from, size_t size) { return copy_truncated(to, from, size); }
ALIAS(strxfrm, strlcpy);

size_t strlcat(char *to, const char *from, size_t size) {
  size_t used = bounded_length(to, size);
  return used + copy_truncated(to + used, from, size - used);
}

static int compare_folded(const char *left, const char *right, size_t limit) {
  for (size_t at = 0; at < limit; ++at) {
    unsigned char a = left[at], b = right[at];
    int difference = TO_LOWER(a) - TO_LOWER(b);
    if (difference || !a)
      return difference;
  }
  return 0;
}

int strcasecmp(const char *left, const char *right) {
  return compare_folded(left, right, SIZE_MAX);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
  return compare_folded(left, right, limit);
}

char *strcasestr(const char *text, const char *part) {
  for (size_t length = length_of(part); compare_folded(text, part, length) != 0; ++text)
    if (!*text)
      return NULL;
  return (char *)text;
}

char *strtok(char *string, const char *separators) {
  static char *rest;
  return next_token(string, separators, &rest);
}

char *strtok_r(char *string, const char *separators, char **rest) {
  return next_token(string, separators, rest);
}

wchar_t *wcstok(wchar_t *string, const wchar_t *separators, wchar_t **rest) {
  return wide_next_token(string, separators, rest);
}

char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (!token)
    return NULL;
  char *end = token + span(token, separators, false);
  *rest = *end ? end + 1 : NULL;
  if (*end)
    *end = 0;
  return token;
}

/// In the "C" locale only ASCII is certain to convert.
#define DEFINE_RECODING(name, TO, FROM)                                                            \
  size_t name(TO *to, const FROM *from, size_t size) {                                             \
    size_t at = 0;                                                                                 \
    for (; !to || at < size; ++at) {                                                               \
      if (!IN(from[at], 0, 127))                                                                   \
        unsupported("a character outside ASCII");                                                  \
      if (to)                                                                                      \
        to[at] = from[at];                                                                         \
      if (!from[at])                                                                               \
        break;                                                                                     \
    }                                                                                              \
    return at;                                                                                     \
  }
DEFINE_RECODING(mbstowcs, wchar_t, char)
DEFINE_RECODING(wcstombs, char, wchar_t)

/// The text depends on the system. glibc's are all shorter than this.
char *strerror(int number) {
  enum { MESSAGE_SIZE = 64 };
  char *message = __vouch_stack(MESSAGE_SIZE, false);
  message[MESSAGE_SIZE - 1] = 0;
  __vouch_assume(message[0] != 0);
  return message;
}

int ffs(int value) { return __builtin_ffs(value); }
int ffsl(long value) { return __builtin_ffsl(value); }
int ffsll(long long value) { return __builtin_ffsll(value); }

/// The forms that `_FORTIFY_SOURCE` calls. Our own checks cover the size that they are given.
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
  return __builtin_memcpy(to, from, size);
}

void *__memmove_chk(void *to, const void *from, size_t size, size_t room) {
  return __builtin_memmove(to, from, size);
}

void *__memset_chk(void *bytes, int value, size_t size, size_t room) {
  return __builtin_memset(bytes, value, size);
}
