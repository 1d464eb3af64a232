// Mutexes, condition variables, read-write locks, spin locks, barriers and semaphores. Each keeps
// its state in the user's object, laid out so that glibc's static initialisers work.

enum { RECURSIVE = 1, ERROR_CHECKING = 2 };

struct mutex {
  /// The holder's handle, or zero.
  unsigned holder;
  /// How often a recursive mutex was locked again.
  unsigned depth;
  int unused[sizeof(void *) / 4];
  int kind;
};

static int make_mutex(struct mutex *mutex, int kind) {
  begin_waking();
  __vouch_lock_reset(mutex);
  mutex->holder = mutex->depth = 0;
  mutex->kind = kind;
  __vouch_atomic_end();
  return 0;
}

/// Gives `failure` if the mutex is held, or waits if that is zero.
static int take_mutex(struct mutex *mutex, int failure) {
  __vouch_atomic_begin();
  int kind = mutex->kind, result = 0;
  unsigned self = __vouch_self() + 1;
  if (kind == RECURSIVE && mutex->holder == self) {
    ++mutex->depth;
  } else if (kind == ERROR_CHECKING && failure != EBUSY && mutex->holder == self) {
    result = EDEADLK;
  } else if (failure && mutex->holder) {
    result = failure;
  } else {
    await(!mutex->holder, mutex);
    mutex->holder = self;
  }
  __vouch_atomic_end();
  return result;
}

/// The analysis of locks counts on nothing seeing a mutex but to wait for it, so it is told to
/// distrust this one.
static int try_mutex(struct mutex *mutex, int failure) {
  __vouch_lock_reset(mutex);
  return take_mutex(mutex, failure);
}

static int lock_mutex(struct mutex *mutex) {
  int result = take_mutex(mutex, 0);
  __vouch_locked(mutex);
  return result;
}

static int unlock_mutex(struct mutex *mutex) {
  __vouch_unlocking(mutex);
  begin_waking();
  int kind = mutex->kind, result = 0;
  if ((kind == RECURSIVE | kind == ERROR_CHECKING) && mutex->holder != __vouch_self() + 1)
    result = EPERM;
  else if (kind == RECURSIVE && mutex->depth)
    --mutex->depth;
  else
    mutex->holder = 0;
  __vouch_atomic_end();
  return result;
}

int pthread_mutex_init(struct mutex *mutex, const int *attributes) {
  return make_mutex(mutex, attributes ? *attributes : 0);
}
int pthread_mutex_destroy(struct mutex *mutex) { return mutex->holder ? EBUSY : 0; }
int pthread_mutex_lock(struct mutex *mutex) { return lock_mutex(mutex); }
int pthread_mutex_trylock(struct mutex *mutex) { return try_mutex(mutex, EBUSY); }
int pthread_mutex_timedlock(struct mutex *mutex, const void *deadline) {
  return try_mutex(mutex, ETIMEDOUT);
}
int pthread_mutex_unlock(struct mutex *mutex) { return unlock_mutex(mutex); }

int pthread_mutexattr_init(int *attributes) { return *attributes = 0; }
int pthread_mutexattr_destroy(int *attributes) { return 0; }
int pthread_mutexattr_setpshared(int *attributes, int shared) { return 0; }

int pthread_mutexattr_settype(int *attributes, int kind) {
  *attributes = kind;
  return 0;
}

int pthread_mutexattr_gettype(const int *attributes, int *kind) {
  *kind = *attributes;
  return 0;
}

// A condition variable has a bit for each thread that waits and has not been signalled. Any wait
// may end spuriously, so only the deadlock check needs to know.

static int make_condition(unsigned *waiters) { return *waiters = 0; }

static int await_signal(unsigned *waiters, struct mutex *mutex, bool is_timed) {
  unsigned self = 1u << __vouch_self() % THREADS;
  require_writable(waiters, sizeof *waiters);
  __vouch_atomic_begin();
  unlock_mutex(mutex);
  if (__vouch_enabled(DEADLOCK))
    *waiters |= self;
  __vouch_atomic_end();
  if (__vouch_enabled(DEADLOCK)) {
    __vouch_atomic_begin();
    await(is_timed | !(*waiters & self) | __vouch_any_bool(), waiters);
    *waiters &= ~self;
    __vouch_atomic_end();
  }
  lock_mutex(mutex);
  return is_timed && __vouch_any_bool() ? ETIMEDOUT : 0;
}

static int send_signal(unsigned *waiters, bool to_all) {
  require_writable(waiters, sizeof *waiters);
  if (!__vouch_enabled(DEADLOCK))
    return 0;
  begin_waking();
  unsigned woken = to_all ? ~0u : 1u << (unsigned)__vouch_any_int() % THREADS;
  __vouch_assume(!*waiters | (*waiters & woken) != 0);
  *waiters &= ~woken;
  __vouch_atomic_end();
  return 0;
}

int pthread_cond_init(unsigned *waiters, const void *attributes) { return make_condition(waiters); }
int pthread_cond_destroy(unsigned *waiters) { return 0; }
int pthread_cond_wait(unsigned *waiters, struct mutex *mutex) {
  return await_signal(waiters, mutex, false);
}
int pthread_cond_timedwait(unsigned *waiters, struct mutex *mutex, const void *deadline) {
  return await_signal(waiters, mutex, true);
}
int pthread_cond_signal(unsigned *waiters) { return send_signal(waiters, false); }
int pthread_cond_broadcast(unsigned *waiters) { return send_signal(waiters, true); }
int pthread_condattr_init(void *attributes) { return 0; }
int pthread_condattr_destroy(void *attributes) { return 0; }

// A read-write lock counts its readers, and is -1 while it has a writer. A spin lock is one that
// has only writers.

static int take_rwlock(int *readers, bool writes, int failure) {
  __vouch_atomic_begin();
  bool is_free = writes ? *readers == 0 : *readers >= 0;
  if (is_free || !failure) {
    await(is_free, readers);
    *readers = writes ? -1 : *readers + 1;
    failure = 0;
  }
  __vouch_atomic_end();
  return failure;
}

static int release_rwlock(int *readers) {
  begin_waking();
  *readers = *readers > 0 ? *readers - 1 : 0;
  __vouch_atomic_end();
  return 0;
}

int pthread_rwlock_init(int *readers, const void *attributes) { return *readers = 0; }
int pthread_rwlock_destroy(int *readers) { return 0; }
int pthread_rwlock_rdlock(int *readers) { return take_rwlock(readers, false, 0); }
int pthread_rwlock_wrlock(int *readers) { return take_rwlock(readers, true, 0); }
int pthread_rwlock_tryrdlock(int *readers) { return take_rwlock(readers, false, EBUSY); }
int pthread_rwlock_trywrlock(int *readers) { return take_rwlock(readers, true, EBUSY); }
int pthread_rwlock_unlock(int *readers) { return release_rwlock(readers); }

int pthread_spin_init(int *lock, int shared) { return *lock = 0; }
int pthread_spin_destroy(int *lock) { return 0; }
int pthread_spin_lock(int *lock) { return take_rwlock(lock, true, 0); }
int pthread_spin_trylock(int *lock) { return take_rwlock(lock, true, EBUSY); }
int pthread_spin_unlock(int *lock) { return release_rwlock(lock); }

struct barrier {
  unsigned count, arrived, round;
};

int pthread_barrier_init(struct barrier *barrier, const void *attributes, unsigned count) {
  barrier->count = count;
  barrier->arrived = barrier->round = 0;
  return count ? 0 : EINVAL;
}

int pthread_barrier_destroy(struct barrier *barrier) { return 0; }

/// The last thread to arrive is the serial one, as in glibc.
int pthread_barrier_wait(struct barrier *barrier) {
  begin_waking();
  unsigned round = barrier->round;
  bool is_last = ++barrier->arrived == barrier->count;
  if (is_last) {
    barrier->arrived = 0;
    ++barrier->round;
  }
  __vouch_atomic_end();
  if (is_last)
    return -1;
  __vouch_atomic_begin();
  await(barrier->round != round, barrier);
  __vouch_atomic_end();
  return 0;
}

static int take_unit(unsigned *units, int failure) {
  __vouch_atomic_begin();
  bool takes = !failure || *units;
  if (takes) {
    await(*units, units);
    --*units;
  }
  __vouch_atomic_end();
  if (!takes)
    errno = failure;
  return takes ? 0 : -1;
}

int sem_init(unsigned *units, int shared, unsigned count) {
  *units = count;
  return 0;
}

int sem_destroy(unsigned *units) { return 0; }
int sem_wait(unsigned *units) { return take_unit(units, 0); }
int sem_trywait(unsigned *units) { return take_unit(units, EAGAIN); }
int sem_timedwait(unsigned *units, const void *deadline) { return take_unit(units, ETIMEDOUT); }

int sem_post(unsigned *units) {
  begin_waking();
  ++*units;
  __vouch_atomic_end();
  return 0;
}

int sem_getvalue(unsigned *units, int *count) {
  *count = *units;
  return 0;
}
