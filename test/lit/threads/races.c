// RUN: %cases %s --check race
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static int x, cells[4];
static atomic_int ready;
static pthread_mutex_t a, b;
static pthread_t thread;

static void *write_x(void *unused) { x = 1; return 0; }
static void *locked(void *unused) { pthread_mutex_lock(&a), ++x, pthread_mutex_unlock(&a); return 0; }
static void *publish(void *unused) { x = 1, ready = 1; return 0; }
static void *clear(void *unused) { memset(cells, 0, 2 * sizeof *cells); return 0; }

void case_joined(void) { x = 2; pthread_create(&thread, 0, write_x, 0); pthread_join(thread, 0); ++x; }
void case_published(void) { pthread_create(&thread, 0, publish, 0); if (ready) ++x; }
void case_any_number(void) { for (pthread_t each;;) pthread_create(&each, 0, locked, 0); }
void case_other_bytes(void) { pthread_create(&thread, 0, clear, 0); cells[2] = 1; }

// One end is atomic in each of these, so the other is the one that waits.
void case_mixed(void) {
  pthread_create(&thread, 0, write_x, 0);
  __atomic_load_n(&x, __ATOMIC_SEQ_CST); // fails: race
}
void case_other_mutex(void) {
  pthread_create(&thread, 0, locked, 0);
  pthread_mutex_lock(&b);
  __atomic_store_n(&x, 2, __ATOMIC_SEQ_CST); // fails: race
}
void case_overlap(void) {
  pthread_create(&thread, 0, clear, 0);
  __atomic_store_n(&cells[1], 2, __ATOMIC_SEQ_CST); // fails: race
}
