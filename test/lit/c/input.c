// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <vouch.h>

void case_character(void) { int c = getchar(); assert(c >= EOF && c <= 255); }
void case_end_of_input(void) { assert(getchar() != EOF); } // fails: assertion
void case_end_is_reported(void) { if (getchar() == EOF) assert(feof(stdin) || ferror(stdin)); }
void case_put_back(void) { ungetc('x', stdin); assert(getchar() == 'x'); }
void case_line(void) { char s[5]; if (fgets(s, sizeof s, stdin)) assert(strlen(s) < 5); }
void case_line_overruns(void) { char s[4]; fgets(s, 5, stdin); } // fails: deref
void case_line_starts_with_nul(void) {
  char s[4];
  if (fgets(s, sizeof s, stdin)) s[strlen(s) - 1] = 0; // fails: deref
}
void case_growing_line(void) {
  char *line = 0;
  size_t size = 0;
  ssize_t length = getline(&line, &size, stdin);
  assert(length == -1 || line[length] == 0);
  free(line);
}
void case_long_line(void) { char s[1000]; if (fgets(s, sizeof s, stdin)) s[0] = 0; }
void case_date(void) { time_t t = 0; struct tm *d = localtime(&t); assert(!d || d->tm_mon < 12); }
void case_scan(void) { int n = 0; if (scanf("%d", &n) == 1) assert(n != 42); } // fails: assertion
void case_scan_stops(void) {
  int a = 1;
  double b = 2;
  int got = scanf("%2d %lf", &a, &b);
  assert(got >= EOF && got <= 2 && (got > 0 || a == 1) && (got > 1 || b == 2) && a < 100);
}
void case_scan_wrong_size(void) { short n; scanf("%d", &n); } // fails: deref
void case_scan_word(void) { char s[4]; if (scanf("%3s", s) == 1) assert(s[0] && strlen(s) < 4); }
void case_scan_unbounded(void) { char s[4]; scanf("%s", s); } // fails: deref
void case_scan_set(void) { char s[3]; if (scanf("%*d%2[a-c]", s) == 1) assert(s[0] <= 'c'); }
void case_scan_string(void) {
  int a, b, used;
  char word[4];
  float f;
  assert(sscanf("12:ff abc 1.5", "%d:%x %3s%n %f", &a, &b, word, &used, &f) == 4);
  assert(a == 12 && b == 255 && !strcmp(word, "abc") && used == 9 && f == 1.5);
  assert(sscanf("x", "%d", &a) == 0 && sscanf(" ", "%d", &a) == EOF);
}
void case_read(void) { char s[4] = {0}; ssize_t n = read(0, s, 3); assert(n <= 3 && s[3] == 0); }
void case_read_overruns(void) { char s[4]; read(0, s, 5); } // fails: deref
void case_read_items(void) { int n = 0; if (fread(&n, sizeof n, 1, stdin)) assert(n != 9); } // fails: assertion
void case_closed_stream(void) {
  FILE *file = fopen("data", "r");
  if (!file) return;
  fclose(file);
  fgetc(file); // fails: deref
}
void case_time(void) { time_t t; assert(time(&t) == t && t >= 0); }
