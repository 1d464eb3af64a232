// A block is lost only if replay finds that nothing leads to it.
// DEFINE: %{leaks} = %vouch %s --check leak --timeout 1 --entry
// RUN: %exit 10 %{leaks} dropped | FileCheck %s --check-prefix=LOST
// RUN: %exit 10 %{leaks} cycle | FileCheck %s --check-prefix=LOST
// RUN: %exit 10 %{leaks} dropped_before_exit | FileCheck %s --check-prefix=LOST
// LOST: VERDICT: unsafe (leak)

// RUN: %{leaks} chained > %t || true
// RUN: %{leaks} held_at_exit >> %t || true
// RUN: FileCheck %s --check-prefix=KEPT --implicit-check-not=error < %t
// KEPT-COUNT-2: VERDICT: {{safe|unknown}}

#include <stdlib.h>

struct node { struct node *next; } *root;

void dropped(void) {
  root = malloc(sizeof *root);
  root = NULL;
}

void cycle(void) {
  struct node *first = malloc(sizeof *first);
  first->next = first;
}

void dropped_before_exit(void) {
  struct node *local = malloc(sizeof *local);
  local = NULL;
  exit(0);
}

void chained(void) {
  root = malloc(sizeof *root);
  root->next = malloc(sizeof *root);
}

void held_at_exit(void) {
  struct node *local = malloc(sizeof *local);
  exit(0);
}
