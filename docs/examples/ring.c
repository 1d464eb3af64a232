// A ring buffer that wraps one element too late.

int nondet_int(void);

struct ring {
  unsigned head;
  int items[4];
};

static void push(struct ring *ring, int item) {
  ring->items[ring->head] = item;
  ring->head = ring->head < 4 ? ring->head + 1 : 0;
}

int main(void) {
  struct ring ring = {0};
  for (int item = nondet_int(); item > 0; item -= 10)
    push(&ring, item);
}
