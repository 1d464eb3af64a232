// RUN: %exit 10 %vouch %s --entry deadlock | FileCheck %s --check-prefix=DEADLOCK
// RUN: %exit 10 %vouch %s --entry race --check race | FileCheck %s --check-prefix=RACE
// RUN: %exit 5 %vouch %s --entry deadlock --engine tcbmc --context-bound 0 | FileCheck %s --check-prefix=BOUND
// RUN: %exit 10 %vouch %s --entry deadlock --engine tcbmc --context-bound 3
// RUN: %exit 10 %vouch %s --entry deadlock --engine bmc
// RUN: %vouch %s --entry crowd --engine modular --check assertion
// RUN: %exit 5 %vouch %s --entry late --engine ordering | FileCheck %s --check-prefix=CROWD
// RUN: %vouch %s --entry peterson --engine circuit
// RUN: %exit 10 %vouch %s --entry twice --keep-going | FileCheck %s --check-prefix=BOTH
#include <assert.h>
#include <pthread.h>

pthread_mutex_t a, b;
pthread_t thread;
int x;

// DEADLOCK: error: every thread waits in pthread_mutex_lock() [deadlock]
// BOUND: VERDICT: unknown (no check fails within 0 context switches)
void *backwards(void *unused) {
  pthread_mutex_lock(&b);
  // DEADLOCK-DAG: reports.c:[[@LINE+1]]:3: note: thread 1 (backwards) waits for 'a'
  pthread_mutex_lock(&a);
  pthread_mutex_unlock(&a);
  pthread_mutex_unlock(&b);
  return 0;
}

void deadlock(void) {
  pthread_create(&thread, 0, backwards, 0);
  pthread_mutex_lock(&a);
  // DEADLOCK-DAG: reports.c:[[@LINE+1]]:3: note: the main thread waits for 'b'
  pthread_mutex_lock(&b);
}
// DEADLOCK: creates thread 1 (backwards)
// DEADLOCK: switch to thread 1 (backwards)
// DEADLOCK: pthread_mutex_lock() changes 'b'

// RACE-DAG: reports.c:[[@LINE+1]]:{{.*}} note: thread 1 (writer) {{is about to write 'x'|accesses it}}
void *writer(void *unused) { return x = 1, NULL; }
// RACE-DAG: reports.c:[[@LINE+1]]:{{.*}} note: the main thread {{is about to read 'x'|accesses it}}
int race(void) { return pthread_create(&thread, 0, writer, 0), x; }

void *bounded(void *unused) {
  pthread_mutex_lock(&a);
  if (x < 100)
    ++x;
  pthread_mutex_unlock(&a);
  assert(x <= 100);
  return 0;
}

void crowd(void) {
  for (;;)
    pthread_create(&thread, 0, bounded, 0);
}

// CROWD: VERDICT: unknown (the program may create more than 31 threads)
void *idle(void *unused) { return 0; }
void late(void) {
  for (int i = 0; i < 40; ++i)
    pthread_create(&thread, 0, idle, 0);
  assert(0);
}

_Bool wants[2], turn, inside;
static void compete(_Bool self) {
  for (;;) {
    wants[self] = 1;
    turn = !self;
    while (wants[!self] && turn != self)
      continue;
    assert(!inside);
    inside = 1;
    inside = 0;
    wants[self] = 0;
  }
}
void *rival(void *unused) { return compete(1), NULL; }
void peterson(void) { pthread_create(&thread, 0, rival, 0), compete(0); }

// The second fault lies between the write and the first.
// BOTH-COUNT-2: error: assertion
void *faulty(void *unused) { x = 1; assert(unused); return 0; }
void twice(void) { pthread_create(&thread, 0, faulty, 0); assert(!x); }
