// A trace is in source names and C values.
// RUN: %exit 10 %vouch %s | FileCheck %s

#include <assert.h>
#include <stdbool.h>
#include <stdlib.h>

enum colour { RED, GREEN };
struct cell {
  short x;
  unsigned char y[2][3];
  unsigned low : 3;
  int high : 5;
  union { int i; char c; } u;
} grid[3];

unsigned nondet_uint(void);
double nondet_double(void);
void touch(int *);

// CHECK: note: 'touch' has no body, and the trace has it write to touched; {{.*}} --pure touch
// CHECK-LABEL: Inputs:
// CHECK-NEXT: nondet_uint() = 4000000000
// CHECK-NEXT: nondet_double() = -2.5
// CHECK-NEXT: forgotten = 12 /* uninitialised */
// CHECK-NEXT: touched = -7 /* written by touch() */
// CHECK-LABEL: Trace:
int main(void) {
  unsigned large = nondet_uint(); // CHECK: values.c:[[#@LINE]] main large = 4000000000
  double real = nondet_double();  // CHECK: real = -2.5
  float tenth = 0.1f;             // CHECK: tenth = 0.1{{$}}
  long double wide = 1e300L;      // CHECK: wide = 1.0e+300
  char letter = 'a';              // CHECK: letter = 97 /* 'a' */
  bool truth = true;              // CHECK: truth = true
  enum colour shade = GREEN;      // CHECK: shade = GREEN
  grid[1].y[1][2] = 200;          // CHECK: grid[1].y[1][2] = 200
  grid[2].high = -3;              // CHECK: grid[2] = {.low = 0, .high = -3}
  grid[0].u.c = 1;                // CHECK: grid[0].u.c = 1
  short *field = &grid[2].x;      // CHECK: field = &grid[2].x
  struct cell *whole = grid + 1;  // CHECK: whole = &grid[1]{{$}}
  struct cell copy = *whole;      // CHECK: copies grid[1] to copy
  int *block = malloc(12);        // CHECK: allocates 'heap1' (12 bytes)
  block[2] = *field - 1;          // CHECK: heap1[2] = -1
  free(block);                    // CHECK: frees 'heap1'
  int touched = 0, forgotten;
  touch(&touched);
  assert(large != 4000000000u || real != -2.5 || touched != -7 || forgotten != 12);
}
