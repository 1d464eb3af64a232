// Frees each node of a list, and then reads its link.
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

static struct node *prepend(struct node *rest, int value) {
  struct node *first = malloc(sizeof *first);
  first->value = value;
  first->next = rest;
  return first;
}

int main(void) {
  struct node *list = prepend(prepend(NULL, 1), 2);
  for (struct node *at = list; at; at = at->next)
    free(at);
}
