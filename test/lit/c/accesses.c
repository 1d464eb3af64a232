// RUN: %cases %s
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <vouch.h>

static int table[4][3];
void case_inner_dimension(void) { table[0][vouch_any_uchar() & 3] = 1; } // fails: deref
void case_one_past(void) { int a[2], *end = &a[2]; for (int *p = a; p != end; p++) *p = 0; }
void case_before_start(void) { int a[2], *p = a; p[-1] = 0; } // fails: deref
void case_wrapping_index(void) {
  int a[2], *p = a;
  size_t i = vouch_any_size();
  if (i * sizeof *p == 0) p[i] = 1; // fails: deref
}
void case_wide_read(void) { short s = 0; int n = *(int *)&s; } // fails: deref
void case_trailing_array(void) {
  struct { int n; char text[4]; } s[2], *p = s;
  p->text[4 + (vouch_any_uchar() & 1)] = 0; // fails: deref
}
void case_member_by_arithmetic(void) {
  struct { int a[3], after; } s;
  *(s.a + (vouch_any_uchar() & 3)) = 1; // fails: deref
}
void case_back_from_end(void) { int a[3], n = 3; (a + n)[-1] = 1; }
void case_struct_hack(void) {
  struct { int n; char text[1]; } *p = malloc(sizeof *p + 8);
  p->text[8] = 0;
}
void case_container_of(void) {
  struct Item { int key; char link; } item = {7};
  char *link = &item.link;
  assert(((struct Item *)(link - offsetof(struct Item, link)))->key == 7);
}
void case_offset_of_null(void) { struct S { int a, b; }; assert((size_t)&((struct S *)0)->b == 4); }
void case_constant_global(void) { static const int n = 1; *(int *)&n = 2; } // fails: deref
void case_struct_copy(void) { struct { int a[9]; } *p = malloc(8), s; s = *p; } // fails: deref
void case_pointer_through_bytes(void) {
  int x = 1, *p = &x, *q;
  for (size_t i = 0; i < sizeof p; i++) ((char *)&q)[i] = ((char *)&p)[i];
  *q = 2;
  assert(x == 2);
}
void case_pointer_through_integer(void) {
  int a[2] = {1, 2};
  assert(*(int *)((uintptr_t)a + sizeof(int)) == 2);
}
void case_volatile(void) { volatile int *p = 0; *p; } // fails: deref
void case_empty_copy(void) { char a[1]; memcpy(a + 1, a, vouch_any_uchar() >> 8); }
extern int defined_elsewhere, of_unknown_size[];
void case_extern(void) { assert(defined_elsewhere == 0); } // fails: assertion
void case_extern_array(void) { of_unknown_size[1] = 0; } // unknown
