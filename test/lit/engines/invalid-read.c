// With no check on accesses, a link read through the null pointer may be anything, for every engine.
// RUN: %exit 10 %vouch %s --check assertion --engine bmc | FileCheck %s
// RUN: %exit 10 %vouch %s --check assertion --engine kind | FileCheck %s
// RUN: %exit 10 %vouch %s --check assertion --engine pdr | FileCheck %s
// CHECK-NOT: internal error
// CHECK: VERDICT: unsafe (assertion)
#include <assert.h>
#include <stdlib.h>
#include <vouch.h>

struct node {
  struct node *next;
};

int main(void) {
  struct node *list = 0;
  while (vouch_any_bool()) {
    struct node *added = malloc(sizeof *added);
    added->next = 0;
    list = added;
  }
  assert(!list->next);
}
