// C11's threads.h, on top of the POSIX models.

enum { THRD_SUCCESS, THRD_BUSY, THRD_ERROR, THRD_TIMEDOUT = 4 };

static int thread_status(int error) {
  return !error               ? THRD_SUCCESS
         : error == EBUSY     ? THRD_BUSY
         : error == ETIMEDOUT ? THRD_TIMEDOUT
                              : THRD_ERROR;
}

static void for_caller_store_status(int *to, int status) { *to = status; }

int thrd_join(pthread_t handle, int *status) {
  int error = await_thread(handle);
  if (status && !error)
    for_caller_store_status(status, (intptr_t)results[(handle - 1) % THREADS]);
  return thread_status(error);
}

void thrd_exit(int status) { exit_thread((void *)(intptr_t)status); }
void thrd_yield(void) {}
int thrd_sleep(const void *duration, void *remaining) { return 0; }
ALIAS(thrd_current, pthread_self);
ALIAS(thrd_equal, pthread_equal);
ALIAS(thrd_detach, pthread_detach);
void call_once(int *state, void (*routine)(void)) { run_once(state, routine); }

int mtx_init(struct mutex *mutex, int kind) { return make_mutex(mutex, kind & RECURSIVE); }
void mtx_destroy(struct mutex *mutex) {}
int mtx_lock(struct mutex *mutex) { return thread_status(lock_mutex(mutex)); }
int mtx_trylock(struct mutex *mutex) { return thread_status(try_mutex(mutex, EBUSY)); }
int mtx_timedlock(struct mutex *mutex, const void *deadline) {
  return thread_status(try_mutex(mutex, ETIMEDOUT));
}
int mtx_unlock(struct mutex *mutex) { return thread_status(unlock_mutex(mutex)); }

int cnd_init(unsigned *waiters) { return make_condition(waiters); }
void cnd_destroy(unsigned *waiters) {}
int cnd_wait(unsigned *waiters, struct mutex *mutex) { return await_signal(waiters, mutex, false); }
int cnd_timedwait(unsigned *waiters, struct mutex *mutex, const void *deadline) {
  return thread_status(await_signal(waiters, mutex, true));
}
int cnd_signal(unsigned *waiters) { return send_signal(waiters, false); }
int cnd_broadcast(unsigned *waiters) { return send_signal(waiters, true); }

int tss_create(unsigned *key, void (*destructor)(void *)) { return create_key(key, destructor); }
void tss_delete(unsigned key) { delete_key(key); }
int tss_set(unsigned key, void *value) { return set_specific(key, value); }
ALIAS(tss_get, pthread_getspecific);
