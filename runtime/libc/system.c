// File descriptors, clocks, signals, and byte order.

static int fail_call(void) {
  errno = any_int_in(1, LAST_ERROR);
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

int rename(const char *from, const char *to) {
  require_string(from);
  require_string(to);
  return __vouch_any_bool() ? 0 : fail_call();
}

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

/// glibc's `struct tm`.
struct calendar {
  int second, minute, hour, day, month, year, weekday, day_of_year, is_summer;
  long offset;
  const char *zone;
};

static struct calendar *any_date(const long *when, struct calendar *date) {
  require_readable(when, sizeof *when);
  __vouch_approximate();
  *date = (struct calendar){any_int_in(0, 60),  any_int_in(0, 59),  any_int_in(0, 23),
                            any_int_in(1, 31),  any_int_in(0, 11),  __vouch_any_int(),
                            any_int_in(0, 6),   any_int_in(0, 365), any_int_in(0, 1),
                            __vouch_any_long(), any_string()};
  return __vouch_any_bool() ? date : NULL;
}

struct calendar *localtime(const long *when) {
  static struct calendar shared;
  return any_date(when, &shared);
}
ALIAS(gmtime, localtime);
struct calendar *localtime_r(const long *when, struct calendar *date) {
  return any_date(when, date);
}
ALIAS(gmtime_r, localtime_r);

long mktime(struct calendar *date) {
  long when = __vouch_any_long();
  any_date(&when, date);
  return when;
}

size_t strftime(char *text, size_t size, const char *format, const struct calendar *date) {
  require_string(format);
  require_readable(date, sizeof *date);
  __vouch_approximate();
  __vouch_arbitrary_bytes(text, size);
  if (size == 0)
    return 0;
  size_t length = any_size_in(0, size - 1);
  text[length] = length > 0 ? 0 : text[0];
  return length;
}

/// The text has this size until the year 9999.
char *ctime(const long *when) {
  enum { DATE_SIZE = 26 };
  static char text[DATE_SIZE];
  require_readable(when, sizeof *when);
  __vouch_approximate();
  __vouch_arbitrary_bytes(text, DATE_SIZE - 2);
  text[DATE_SIZE - 2] = '\n';
  return text;
}

/// Ignoring a signal, or not, makes no difference. A handler would have to run at any point.
void *signal(int number, void *handler) {
  enum { DEFAULT, IGNORE, SIGNALS = 65 };
  static bool ignored[SIGNALS];
  if ((uintptr_t)handler > IGNORE | number < 1 | number >= SIGNALS)
    unsupported("a signal handler");
  bool before = ignored[number];
  ignored[number] = handler;
  return (void *)(uintptr_t)before;
}

char *setlocale(int category, const char *name) {
  if (name && !(name[0] == 'C' && !name[1]))
    unsupported("a locale other than \"C\"");
  return "C";
}

uint16_t htons(uint16_t value) { return __builtin_bswap16(value); }
uint32_t htonl(uint32_t value) { return __builtin_bswap32(value); }
ALIAS(ntohs, htons);
ALIAS(ntohl, htonl);
