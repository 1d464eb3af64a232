// Each function fails only if replay gets one aspect of memory right.
// DEFINE: %{replays} = %exit 10 %vouch %s --entry
// RUN: %{replays} copies | FileCheck %s
// RUN: %{replays} pointer_in_bytes | FileCheck %s
// RUN: %{replays} tagged_pointer | FileCheck %s
// RUN: %{replays} huge_object | FileCheck %s
// RUN: %{replays} chosen_address | FileCheck %s
// RUN: %{replays} descending | FileCheck %s
// RUN: %{replays} outside --check assertion | FileCheck %s
// RUN: %{replays} pointer_in_bytes --data-model ILP32 | FileCheck %s
// CHECK-NOT: internal error
// CHECK: VERDICT: unsafe (assertion)

// No layout lets two objects overlap, so this is never reported as a violation.
// RUN: %vouch %s --entry overlapping > %t || true
// RUN: FileCheck %s --check-prefix=OVERLAP < %t
// OVERLAP-NOT: internal error
// OVERLAP: VERDICT: {{safe|unknown .*depends on the addresses of objects}}

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void copies(void) {
  int original[4], copy[4];
  memcpy(copy, original, sizeof copy);
  assert(copy[2] != 77 || original[2] != 77 || ((char *)original)[5] != 3);
}

void pointer_in_bytes(void) {
  int target = 5, *from = &target, *to;
  for (unsigned at = 0; at < sizeof to; ++at)
    ((char *)&to)[at] = ((char *)&from)[at];
  assert(*to != 5);
}

void tagged_pointer(void) {
  int target[2] = {1, 2};
  uintptr_t tagged = (uintptr_t)target | 1;
  assert(*(int *)((tagged & ~(uintptr_t)3) + sizeof(int)) != 2);
}

void huge_object(size_t size, size_t at) {
  if (size < (size_t)1 << 36 || size > (size_t)1 << 37 || at >= size)
    return;
  char *block = malloc(size);
  memset(block, 7, size);
  assert(block[at] != 7);
}

void chosen_address(void) {
  int object;
  assert(((uintptr_t)&object & 0xfff0) != 0x1230);
}

void descending(void) {
  char *first = malloc(4), *second = malloc(4);
  assert(first < second);
}

void outside(void) {
  int *block = calloc(2, sizeof *block);
  assert(block[1] + block[5] != 9);
}

void overlapping(void) {
  char *first = malloc(64), *second = malloc(64);
  assert((uintptr_t)second - (uintptr_t)first != 16);
}
