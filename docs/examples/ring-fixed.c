// The ring buffer of ring.c, repaired. The loop has no bound, so this needs a proof.

int nondet_int(void);

struct ring {
  unsigned head;
  int items[4];
};

static void push(struct ring *ring, int item) {
  ring->items[ring->head] = item;
  ring->head = (ring->head + 1) % 4;
}

int main(void) {
  struct ring ring = {0};
  while (nondet_int())
    push(&ring, nondet_int());
}
