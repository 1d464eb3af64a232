// A report says what is wrong with a pointer, at the user's own line.
// RUN: %exit 10 %vouch %s --keep-going --check +leak | FileCheck %s

#include <stdlib.h>
#include <string.h>
int nondet_int(void);

struct pair { int first, second; };
static int second(struct pair *pair) {
  // CHECK-DAG: pointers.c:[[#@LINE+1]]:{{.*}} note: the pointer is null, plus 4 bytes
  return pair->second;
}

int main(void) {
  char local[4] = "abc", *block = malloc(8), *stale, *text = "text";
  {
    char inner[2];
    stale = inner;
  }
  int choice = nondet_int();
  switch (choice) {
  case 0: // CHECK-DAG: pointers.c:[[#@LINE+1]]:{{.*}} note: 'second' is called here
    return second(NULL);
  case 1: // CHECK-DAG: pointers.c:[[#@LINE+1]]:{{.*}} note: 'inner' (2 bytes) is out of scope
    return *stale;
  case 2: // CHECK-DAG: pointers.c:[[#@LINE+1]]:{{.*}} note: 'heap1' is freed here
    free(block);
    // CHECK-DAG: pointers.c:[[#@LINE+1]]:{{.*}} note: 'heap1' (8 bytes) has been freed
    return *block;
  case 3: // CHECK-DAG: note: the read of 1 byte at offset -1 is outside 'heap1' (8 bytes)
    return block[-1];
  case 4: // CHECK-DAG: note: "text" (5 bytes) is read-only
    return *text = 0;
  case 5: // CHECK-DAG: note: the pointer is at offset 2 of 'heap1' (8 bytes), not at its start
    free(block + 2);
    break;
  case 6: // CHECK-DAG: note: 'local' (4 bytes) is not on the heap
    free(local);
    break;
  case 7: // CHECK-DAG: pointers.c:[[#@LINE+1]]:{{.*}} error: {{.*}} in strcpy() [deref]
    strcpy(local, text);
    break;
  case 8: // CHECK-DAG: note: the index is 8, and the array has 4 elements
    return local[choice];
  case 9: // CHECK-DAG: note: the write of 9 bytes at offset 0 is outside 'local' (4 bytes)
    memset(local, 0, choice);
    break;
  case 10: // CHECK-DAG: note: 10 + 2147483647 does not fit in 32 bits
    return choice + 2147483647;
  case 11: // CHECK-DAG: note: 'heap1' (8 bytes) is allocated here, and never freed
    return 0;
  }
  free(block);
}
