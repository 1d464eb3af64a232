// The lives of POSIX threads, their keys, and waiting. The passes turn `pthread_create` into a
// spawn and calls of the hooks here.

/// `THREADS` is `MaxThreads` of Model/Cfa.h.
enum { THREADS = 32, KEYS = 8, DESTRUCTOR_ROUNDS = 4 };
enum { EPERM = 1, ESRCH = 3, EAGAIN = 11, EDEADLK = 35, ETIMEDOUT = 110 };

/// A handle is one more than the thread's number.
typedef unsigned long pthread_t;

static char running[THREADS] = {true};
static void *results[THREADS];
/// Only for the deadlock check: the threads that have not ended, and those that wait for good.
static unsigned char living = 1, parked;

/// Within an atomic section: goes on only if `ready`. To find deadlocks, a thread that is not ready
/// may instead park for good, and the last one to do so fails the check.
static void await(bool ready, const void *object) {
  if (__vouch_enabled(DEADLOCK) && !ready) {
    __vouch_blocked(object);
    __vouch_require(++parked != living, DEADLOCK, "every thread waits");
    __vouch_atomic_end();
    __vouch_assume(false);
  }
  __vouch_assume(ready);
}

/// Begins an atomic section that could make a waiting thread ready. None follows a parking, so a
/// parked thread really cannot go on.
static void begin_waking(void) {
  __vouch_atomic_begin();
  if (__vouch_enabled(DEADLOCK))
    __vouch_assume(parked == 0);
}

// The race check leaves out the accesses of the models of threads and locks, other than
// those of functions whose names begin so.
static void for_caller_store_handle(pthread_t *to, pthread_t handle) { *to = handle; }
static void for_caller_store_result(void **to, void *result) { *to = result; }

/// Runs in one atomic section with the spawn.
void __vouch_thread_created(pthread_t *handle, unsigned number) {
  for_caller_store_handle(handle, number + 1);
  running[number % THREADS] = true;
  if (__vouch_enabled(DEADLOCK))
    ++living;
}

static void finish_thread(void *result) {
  begin_waking();
  unsigned number = __vouch_self() % THREADS;
  results[number] = result;
  running[number] = false;
  if (__vouch_enabled(DEADLOCK))
    --living;
  __vouch_atomic_end();
}

void __vouch_thread_finished(void *result) { finish_thread(result); }

static void exit_thread(void *result) {
  __vouch_thread_exit();
  finish_thread(result);
  __vouch_assume(false);
}

static int await_thread(pthread_t handle) {
  if (handle - 1 >= THREADS)
    return ESRCH;
  if (handle - 1 == __vouch_self())
    return EDEADLK;
  __vouch_atomic_begin();
  await(!running[(handle - 1) % THREADS], (void *)handle);
  __vouch_atomic_end();
  return 0;
}

int pthread_join(pthread_t handle, void **result) {
  int error = await_thread(handle);
  if (result && !error)
    for_caller_store_result(result, results[(handle - 1) % THREADS]);
  return error;
}

void pthread_exit(void *result) { exit_thread(result); }
pthread_t pthread_self(void) { return __vouch_self() + 1; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }
int pthread_detach(pthread_t handle) { return 0; }
int pthread_yield(void) { return 0; }

// No attribute of a thread changes what it may do.
int pthread_attr_init(void *attributes) { return 0; }
int pthread_attr_destroy(void *attributes) { return 0; }
int pthread_attr_setdetachstate(void *attributes, int state) { return 0; }
int pthread_attr_setscope(void *attributes, int scope) { return 0; }
int pthread_attr_setstacksize(void *attributes, size_t size) { return 0; }

static int run_once(int *state, void (*routine)(void)) {
  enum { FRESH, RUNNING, DONE };
  __vouch_atomic_begin();
  await(*state != RUNNING, state);
  bool is_first = *state == FRESH;
  if (is_first)
    *state = RUNNING;
  __vouch_atomic_end();
  if (is_first) {
    routine();
    begin_waking();
    *state = DONE;
    __vouch_atomic_end();
  }
  return 0;
}

int pthread_once(int *state, void (*routine)(void)) { return run_once(state, routine); }

static unsigned key_count;
static void (*destructors[KEYS])(void *);
static _Thread_local void *specifics[KEYS];

static int create_key(unsigned *key, void (*destructor)(void *)) {
  __vouch_atomic_begin();
  if (key_count >= KEYS)
    unsupported("more than 8 keys");
  destructors[key_count % KEYS] = destructor;
  *key = key_count++;
  __vouch_atomic_end();
  return 0;
}

static int delete_key(unsigned key) {
  destructors[key % KEYS] = NULL;
  return 0;
}

static int set_specific(unsigned key, void *value) {
  specifics[key % KEYS] = value;
  return 0;
}

int pthread_key_create(unsigned *key, void (*destructor)(void *)) {
  return create_key(key, destructor);
}
int pthread_key_delete(unsigned key) { return delete_key(key); }
int pthread_setspecific(unsigned key, void *value) { return set_specific(key, value); }
void *pthread_getspecific(unsigned key) { return specifics[key % KEYS]; }

/// Runs when a thread of a program with keys ends. A destructor may set a key again.
void __vouch_thread_destructors(void) {
  bool again = true;
  for (int round = 0; again && round < DESTRUCTOR_ROUNDS; ++round) {
    again = false;
    for (unsigned key = 0; key < KEYS && key < key_count; ++key) {
      void *value = specifics[key];
      if (value && destructors[key]) {
        specifics[key] = NULL;
        destructors[key](value);
        again = true;
      }
    }
  }
}
