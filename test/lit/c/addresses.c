// RUN: %cases %s
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <vouch.h>

void case_live_objects_differ(void) {
  int x, y;
  assert((uintptr_t)&x != (uintptr_t)&y);
}

void case_freed_address_may_come_again(void) {
  int *first = malloc(sizeof *first);
  uintptr_t was = (uintptr_t)first;
  free(first);
  assert(was != (uintptr_t)malloc(sizeof *first)); // fails: assertion
}

void case_objects_may_be_neighbours(void) {
  int x, y;
  assert((uintptr_t)(&x + 1) != (uintptr_t)&y); // fails: assertion
}

void case_xor_link(void) {
  int x = 1, y = 2;
  uintptr_t link = (uintptr_t)&x ^ (uintptr_t)&y;
  int *from = vouch_any_bool() ? &x : &y;
  assert(*from + *(int *)(link ^ (uintptr_t)from) == 3);
}
