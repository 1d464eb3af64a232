// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vouch.h>

#define FORMATS(text, ...)                                                                         \
  do {                                                                                             \
    char s[40];                                                                                    \
    assert(sprintf(s, __VA_ARGS__) == sizeof text - 1 && !strcmp(s, text));                        \
  } while (0)
void case_integers(void) {
  FORMATS("-5|  7|7  |-07|+0", "%d|%3u|%-3i|%03d|%+d", -5, 7, 7, -7, 0);
  FORMATS("0xff|FF|010||  012", "%#x|%X|%#o|%.0d|%*.*d", 255, 255, 8, 0, 5, 3, 12);
  FORMATS("-9223372036854775807 1 %", "%lld %hhu %%", -9223372036854775807LL, 257);
}
void case_text(void) { FORMATS("a|  bc|de |(nil)", "%c|%4s|%-3.2s|%p", 'a', "bc", "def", NULL); }
void case_reals(void) { FORMATS("0.100000 -2 0.12 10.0", "%f %.0f %.2f %.1f", 0.1, -2.5, 0.125, 9.96); }
void case_exponent_form_fits(void) { char s[16]; sprintf(s, "%e", vouch_any_double()); }
void case_exponent_form_text(void) { FORMATS("1", "%g", 1.0); } // unknown
void case_truncation(void) {
  char s[4];
  assert(snprintf(s, sizeof s, "%s-%d", "ab", 123) == 6 && !strcmp(s, "ab-"));
  assert(snprintf(0, 0, "%d", 1000) == 4);
}
void case_fits(void) { char s[4]; sprintf(s, "%u", vouch_any_uchar()); }
void case_overruns(void) { char s[3]; sprintf(s, "%u", vouch_any_uchar()); } // fails: deref
void case_size_too_large(void) { char s[3]; snprintf(s, 8, "abc"); } // fails: deref
void case_unterminated(void) { char s[2] = "ab"; printf("%d %s\n", 1, s); } // fails: deref
void case_precision_bounds_string(void) { char s[2] = "ab"; printf("%.2s %g %Lf\n", s, 1.0, 2.0L); }
void case_freed_string(void) { char *s = calloc(1, 1); free(s); puts(s); } // fails: deref
void case_missing_argument(void) { printf("%d %d\n", 1); } // fails: deref
void case_count(void) { int n; assert(printf("%3d%n\n", 1, &n) == 4 && n == 3); }
void case_null_stream(void) { fprintf(fopen("log", "w"), "text"); } // fails: deref
static int format(char *s, const char *how, ...) {
  va_list list;
  va_start(list, how);
  return vsnprintf(s, 8, how, list);
}
void case_list(void) { char s[8]; assert(format(s, "%s%d", "a", 1) == 2 && s[1] == '1'); }
