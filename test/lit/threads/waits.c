// Without the deadlock check, a loop that only waits needs no bound.
// RUN: %vouch %s --check assertion --engine ordering -DLEAST=2
// RUN: %exit 10 %vouch %s --check assertion --engine ordering -DLEAST=1
#include <assert.h>
#include <pthread.h>

pthread_mutex_t mutex;
pthread_cond_t changed;
int stock;

void *supply(void *unused) {
  for (int i = 0; i < 2; ++i) {
    pthread_mutex_lock(&mutex);
    ++stock;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
  }
  return 0;
}

int main(void) {
  pthread_t thread;
  pthread_mutex_lock(&mutex);
  pthread_create(&thread, 0, supply, 0);
  while (stock < LEAST)
    pthread_cond_wait(&changed, &mutex);
  assert(stock == 2);
}
