// RUN: %cases %s --native "%cc"
#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <vouch.h>

void case_double_free(void) { void *p = malloc(1); free(p); free(p); } // fails: free
void case_free_stack(void) { int n; free(&n); } // fails: free
void case_free_null(void) { free(0); free(malloc(0)); }
void case_empty_block(void) { *(char *)malloc(0) = 0; } // fails: deref
void case_calloc(void) { int *p = calloc(vouch_any_uchar() + 1, sizeof *p); assert(*p == 0); }
void case_calloc_overflow(void) { assert(!calloc(SIZE_MAX, 2) && errno == ENOMEM); }
void case_realloc_keeps(void) {
  int *p = realloc(0, 2 * sizeof *p);
  p[0] = 1, p[1] = 2;
  p = realloc(p, 3 * sizeof *p);
  p[2] = 3;
  assert(p[0] == 1 && p[1] == 2 && !realloc(p, 0));
}
void case_realloc_moves(void) { char *p = malloc(1); realloc(p, 2); *p = 0; } // fails: deref
void case_realloc_shrinks(void) { char *p = realloc(malloc(4), 2); p[2] = 0; } // fails: deref
void case_realloc_interior(void) { realloc((char *)malloc(4) + 1, 2); } // fails: free
void case_aligned(void) {
  void *p = aligned_alloc(64, 64), *q;
  assert((uintptr_t)p % 64 == 0 && posix_memalign(&q, 3, 1) == EINVAL);
}
