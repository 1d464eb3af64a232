// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
#include <wctype.h>
#include <vouch.h>

void case_copy_and_append(void) {
  char s[8];
  strcat(strcpy(s, "ab"), "cd");
  strncat(s, "efgh", 3);
  assert(strlen(s) == 7 && !strcmp(s, "abcdefg") && strnlen(s, 2) == 2);
  strncpy(s, "x", 4);
  assert(s[3] == 0 && s[4] == 'e' && stpcpy(s, "yz") == s + 2);
}
void case_copy_overruns(void) { char s[3]; strcpy(s, "abc"); } // fails: deref
void case_append_overruns(void) { char s[4] = "ab"; strncat(s, "cde", 2); } // fails: deref
void case_null_string(void) { strlen(0); } // fails: deref
void case_compare(void) {
  assert(strcmp("a", "b") < 0 && strcmp("\xff", "a") > 0 && strcmp("ab", "a") > 0);
  assert(!strncmp("abc", "abd", 2) && memcmp("a\0b", "a\0c", 3) < 0 && !strcasecmp("aB", "Ab"));
}
void case_compare_overruns(void) { char a[2] = "a", b[4] = "bcd"; memcmp(a, b, 3); } // fails: deref
void case_search(void) {
  char s[] = "a,b;a";
  assert(strchr(s, 'b') == s + 2 && strrchr(s, 'a') == s + 4 && strchr(s, 0) == s + 5);
  assert(!strchr(s, 'z') && strstr(s, ";a") == s + 3 && !strstr(s, "ab") && strstr(s, "") == s);
  assert(strspn(s, ",a") == 2 && strcspn(s, ";") == 3 && strpbrk(s, ";,") == s + 1);
  assert(memchr(s, ';', 5) == s + 3 && !memchr(s, ';', 3));
}
void case_tokens(void) {
  char s[] = ",a,,bc", t[] = "x::y", *rest = t;
  assert(!strcmp(strtok(s, ","), "a") && !strcmp(strtok(0, ","), "bc") && !strtok(0, ","));
  assert(*strsep(&rest, ":") == 'x' && !*strsep(&rest, ":") && *strsep(&rest, ":") == 'y' && !rest);
}
void case_token_in_literal(void) { strtok("a b", " "); } // fails: deref
void case_duplicate(void) { char *s = strndup("abc", 2); assert(!strcmp(s, "ab")); free(s); }
void case_duplicate_size(void) { strdup("ab")[3] = 0; } // fails: deref
void case_arbitrary_string(void) {
  char s[5];
  vouch_any_bytes(s, 4);
  s[4] = 0;
  assert(strlen(s) <= 4 && strchr(s, 0) == s + strlen(s));
}
void case_wide(void) {
  wchar_t s[4];
  wcscat(wcscpy(s, L"a"), L"\x100z");
  assert(wcslen(s) == 3 && wcscmp(s, L"ab") > 0 && wcschr(s, L'z') == s + 2);
}
void case_recoding(void) {
  wchar_t wide[3];
  char narrow[3];
  assert(mbstowcs(wide, "a1", 3) == 2 && iswalpha(wide[0]) && towupper(wide[0]) == L'A');
  assert(wcstombs(narrow, wide, 3) == 2 && !strcmp(narrow, "a1"));
}
void case_wide_overruns(void) { wchar_t s[2]; wmemset(s, 0, 3); } // fails: deref
void case_classes(void) {
  int c = vouch_any_uchar();
  assert(!isalpha(c) == !(isupper(c) || islower(c)) && !(isspace)(c) == !isspace(c));
  assert(!ispunct(c) == !(isgraph(c) && !isalnum(c)) && !(isxdigit)(c) == !isxdigit(c));
  assert(toupper('q') == 'Q' && tolower('[') == '[' && !isprint(-1) && iscntrl(127));
}
void case_class_out_of_range(void) { isalpha(256); } // fails: deref
