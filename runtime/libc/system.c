// File descriptors, clocks, byte order, and locks as one thread sees them.

static int fail_call(void) {
  errno = any_int_in(1, ERANGE);
  return -1;
}

int open(const char *path, int flags, ...) {
  require_string(path);
  return __vouch_any_bool() ? any_int_in(0, INT_MAX) : fail_call();
}
ALIAS(open64, open);

int close(int descriptor) { return __vouch_any_bool() ? 0 : fail_call(); }
int isatty(int descriptor) { return __vouch_any_bool(); }

static ssize_t transfer(size_t size) {
  return __vouch_any_bool() ? (ssize_t)any_size_in(0, size < PTRDIFF_MAX ? size : PTRDIFF_MAX)
                            : fail_call();
}

ssize_t read(int descriptor, void *bytes, size_t size) {
  ssize_t got = transfer(size);
  if (got > 0)
    __vouch_arbitrary_bytes(bytes, got);
  return got;
}

ssize_t recv(int socket, void *bytes, size_t size, int flags) {
  ssize_t got = transfer(size);
  __vouch_arbitrary_bytes(bytes, got > 0 ? got : 0);
  return got;
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
  require_readable(bytes, size);
  return transfer(size);
}

int remove(const char *path) {
  require_string(path);
  return __vouch_any_bool() ? 0 : fail_call();
}
ALIAS(unlink, remove);

int getpid(void) {
  static int process;
  return process ? process : (process = any_int_in(1, INT_MAX));
}

unsigned sleep(unsigned seconds) { return 0; }
int usleep(unsigned microseconds) { return 0; }
int sched_yield(void) { return 0; }

static long any_time(void) { return any_size_in(0, LONG_MAX); }

long time(long *result) {
  long now = any_time();
  if (result)
    *result = now;
  return now;
}

long clock(void) { return any_time(); }
double difftime(long end, long start) { return (long double)end - start; }

int gettimeofday(long time[2], void *zone) {
  if (time) {
    time[0] = any_time();
    time[1] = any_int_in(0, 999'999);
  }
  return 0;
}

int clock_gettime(int clock, long time[2]) {
  time[0] = any_time();
  time[1] = any_int_in(0, 999'999'999);
  return 0;
}

uint16_t htons(uint16_t value) { return __builtin_bswap16(value); }
uint32_t htonl(uint32_t value) { return __builtin_bswap32(value); }
ALIAS(ntohs, htons);
ALIAS(ntohl, htonl);

/// glibc keeps a mutex's state in its first word, which is zero when it is free. What locking it
/// again does depends on its kind.
int pthread_mutex_init(int *mutex, const void *attributes) { return *mutex = 0; }
int pthread_mutex_destroy(int *mutex) { return *mutex ? EBUSY : 0; }
int pthread_mutex_unlock(int *mutex) { return *mutex = 0; }

int pthread_mutex_lock(int *mutex) {
  if (*mutex)
    unsupported("locking a mutex that is held");
  *mutex = 1;
  return 0;
}
