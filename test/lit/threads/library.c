// RUN: %cases %s
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <threads.h>

static int x, y;
static pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;

static pthread_t start(void *(*routine)(void *), void *argument) {
  pthread_t thread;
  pthread_create(&thread, 0, routine, argument);
  return thread;
}

static void both(void *(*first)(void *), void *(*second)(void *)) {
  pthread_t one = start(first, 0), other = start(second, 0);
  pthread_join(one, 0);
  pthread_join(other, 0);
}

static void *increment(void *unused) { return ++x, NULL; }
static void *guarded(void *unused) { pthread_mutex_lock(&a), ++x, pthread_mutex_unlock(&a); return 0; }
void case_lost_update(void) { both(increment, increment); assert(x == 2); } // fails: assertion
void case_mutex(void) { both(guarded, guarded); assert(x == 2); }

// A mutex that another thread may unlock protects nothing.
static void *steal(void *unused) { pthread_mutex_unlock(&a); return 0; }
void case_stolen_mutex(void) { start(steal, 0); both(guarded, guarded); assert(x == 2); } // fails: assertion

static void *leave(void *value) { pthread_exit(value); }
static void *relay(void *value) { pthread_join(start(leave, value), &value); return value; }
void case_results(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, relay, &x);
  pthread_join(thread, &result);
  assert(result == &x && !pthread_equal(thread, pthread_self()));
}

// What a thread writes just before it stops is still seen.
static void *write_and_abort(void *unused) { x = 1; abort(); }
static void *write_and_spin(void *unused) { x = 1; for (;;); }
void case_abort(void) { start(write_and_abort, 0); assert(!x); } // fails: assertion
void case_endless(void) { start(write_and_spin, 0); assert(!x); } // fails: assertion

static void *publish(void *unused) { y = 7, x = 1; return 0; }
void case_spin(void) { start(publish, 0); while (!x); assert(y == 7); }

static void *release(void *block) { free(block); return 0; }
void case_use_after_free(void) {
  int *block = malloc(sizeof *block);
  start(release, block);
  *block = 1; // fails: deref
}

static int *escaped;
static void *exit_with_local(void *unused) { int local; escaped = &local; pthread_exit(0); }
void case_dead_frame(void) { pthread_join(start(exit_with_local, 0), 0); *escaped = 1; } // fails: deref

static void *set(void *flag) { *(int *)flag = 1; return 0; }
void case_main_returns(void) { int flag; start(set, &flag); }

void case_trylock(void) {
  start(guarded, 0);
  assert(pthread_mutex_trylock(&a) == 0); // fails: assertion
}

void case_error_checking(void) {
  static pthread_mutex_t m = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  assert(pthread_mutex_unlock(&m) == EPERM && !pthread_mutex_lock(&m));
  assert(pthread_mutex_lock(&m) == EDEADLK && pthread_mutex_trylock(&m) == EBUSY);
}

void case_relock(void) { pthread_mutex_lock(&b); pthread_mutex_lock(&b); } // fails: deadlock

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static void *announce(void *unused) {
  pthread_mutex_lock(&a), x = 1, pthread_cond_broadcast(&changed), pthread_mutex_unlock(&a);
  return 0;
}
void case_spurious_wake_up(void) {
  pthread_mutex_lock(&a);
  start(announce, 0);
  pthread_cond_wait(&changed, &a);
  assert(x); // fails: assertion
}

static pthread_barrier_t barrier;
static void *left(void *unused) { x = 1; pthread_barrier_wait(&barrier); assert(y); return 0; }
static void *right(void *unused) { y = 1; pthread_barrier_wait(&barrier); assert(x); return 0; }
void case_barrier(void) { pthread_barrier_init(&barrier, 0, 2); both(left, right); }

static sem_t units;
static void *post(void *unused) { x = 1; sem_post(&units); return 0; }
void case_semaphore(void) {
  sem_init(&units, 0, 0);
  start(post, 0);
  sem_wait(&units);
  assert(x && sem_trywait(&units) == -1 && errno == EAGAIN);
  sem_wait(&units); // fails: deadlock
}

static pthread_spinlock_t spin;
static void *spinning(void *unused) { pthread_spin_lock(&spin), ++x, pthread_spin_unlock(&spin); return 0; }
void case_spin_lock(void) { pthread_spin_init(&spin, 0); both(spinning, spinning); assert(x == 2); }

static pthread_once_t once = PTHREAD_ONCE_INIT;
static void initialise(void) { ++x; }
static void *use(void *unused) { pthread_once(&once, initialise); assert(x == 1); return 0; }
void case_once(void) { both(use, use); }

static pthread_key_t key;
static void destroy(void *value) { *(int *)value = 5; }
static void *keep(void *value) { assert(!pthread_getspecific(key)); pthread_setspecific(key, value); return 0; }
void case_keys(void) {
  pthread_t thread;
  pthread_key_create(&key, destroy);
  pthread_setspecific(key, &x);
  pthread_create(&thread, 0, keep, &y);
  pthread_join(thread, 0);
  assert(pthread_getspecific(key) == &x && x == 0 && y == 5);
}

static _Thread_local int own = 3;
static void *change(void *unused) { assert(own++ == 3); errno = 9; return 0; }
void case_thread_local(void) { own = errno = 1; both(change, change); assert(own == 1 && errno == 1); }

static atomic_int counter;
static void *add(void *unused) { ++counter, __sync_fetch_and_add(&x, 1); return 0; }
void case_atomics(void) { both(add, add); assert(counter == 2 && x == 2); }
static void *relaxed(void *unused) { atomic_store_explicit(&counter, 1, memory_order_relaxed); return 0; }
void case_weak_order(void) { start(relaxed, 0); } // unknown

static int depth(int n) { return n ? ++x, depth(n - 1) : 0; }
void __VERIFIER_atomic_twice(void) { depth(2); }
static void *twice(void *unused) { __VERIFIER_atomic_twice(); return 0; }
void case_atomic_recursion(void) { start(twice, 0); assert(x != 1); }

static double total;
static void *halve(void *unused) { total /= 2; return 0; }
void case_floats(void) { total = 3; start(halve, 0); assert(total + 1 == 4 || total + 1 == 2.5); }

static mtx_t lock;
static int worker(void *unused) { mtx_lock(&lock), ++x, mtx_unlock(&lock); return 4; }
void case_c11(void) {
  thrd_t thread;
  int status;
  mtx_init(&lock, mtx_plain);
  thrd_create(&thread, worker, 0);
  worker(0);
  thrd_join(thread, &status);
  assert(x == 2 && status == 4);
}
