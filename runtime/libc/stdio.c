// Streams. Input is arbitrary and may end or fail at any point. Output succeeds and is discarded.

typedef struct {
  /// What `ungetc` has put back, plus one, or zero.
  int pushed;
  int at_end;
  int failed;
  int descriptor;
} FILE;

static FILE standard_input = {.descriptor = 0};
static FILE standard_output = {.descriptor = 1};
static FILE standard_error = {.descriptor = 2};
FILE *stdin = &standard_input;
FILE *stdout = &standard_output;
FILE *stderr = &standard_error;

static void require_stream(FILE *stream) {
  __vouch_require(__vouch_readable(stream, sizeof *stream), DEREF, "use of an invalid stream");
}

static int fail_input(FILE *stream) {
  if (__vouch_any_bool())
    stream->at_end = true;
  else
    stream->failed = true;
  return EOF;
}

static int get_character(FILE *stream) {
  require_stream(stream);
  int pushed = stream->pushed;
  if (pushed) {
    stream->pushed = 0;
    return pushed - 1;
  }
  int c = any_int_in(EOF, UCHAR_MAX);
  return c == EOF ? fail_input(stream) : c;
}

/// Reads `size` bytes, which is at least one.
static void get_bytes(FILE *stream, char *bytes, size_t size) {
  __vouch_arbitrary_bytes(bytes, size);
  if (stream->pushed)
    bytes[0] = stream->pushed - 1;
  stream->pushed = 0;
}

/// Reads a line of `length` characters, of which only the last may be the delimiter. `most` bounds
/// the length. Saying that of a very long line would take a loop that no search gets to the end
/// of, so its tail is either one repeated character or an approximation.
static void get_line(FILE *stream, char *line, size_t length, size_t most, char delimiter) {
  enum { EXACT = 256 };
  get_bytes(stream, line, length);
  for (size_t at = 0; at + 1 < length & at + 1 < most & at < EXACT; ++at)
    __vouch_assume(line[at] != delimiter);
  if (most > EXACT + 1 && length > EXACT + 1) {
    if (__vouch_any_bool())
      __builtin_memset(line + EXACT, line[EXACT - 1], length - EXACT - 1);
    else
      __vouch_approximate();
  }
  if (length < most & line[length - 1] != delimiter)
    stream->at_end = true;
}

static bool input_fails(FILE *stream) {
  require_stream(stream);
  if (stream->pushed || __vouch_any_bool())
    return false;
  fail_input(stream);
  return true;
}

static FILE *open_stream(int descriptor) {
  if (__vouch_any_bool()) {
    errno = any_int_in(1, LAST_ERROR);
    return NULL;
  }
  FILE *stream = __vouch_stack(sizeof *stream, true);
  stream->descriptor = descriptor;
  return stream;
}

FILE *fopen(const char *path, const char *mode) {
  require_string(path);
  require_string(mode);
  return open_stream(any_int_in(3, INT_MAX));
}
ALIAS(fopen64, fopen);

FILE *fdopen(int descriptor, const char *mode) {
  require_string(mode);
  return open_stream(descriptor);
}

FILE *tmpfile(void) { return open_stream(any_int_in(3, INT_MAX)); }

int fclose(FILE *stream) {
  require_stream(stream);
  if (stream != &standard_input & stream != &standard_output & stream != &standard_error)
    __vouch_release(stream);
  return 0;
}

int fflush(FILE *stream) {
  if (stream)
    require_stream(stream);
  return 0;
}

int feof(FILE *stream) { return stream->at_end; }
int ferror(FILE *stream) { return stream->failed; }
int fileno(FILE *stream) { return stream->descriptor; }
void clearerr(FILE *stream) { stream->at_end = stream->failed = false; }
void rewind(FILE *stream) { stream->pushed = stream->at_end = stream->failed = 0; }
void setbuf(FILE *stream, char *buffer) { require_stream(stream); }

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
  require_stream(stream);
  return 0;
}

int fseek(FILE *stream, long offset, int origin) {
  stream->pushed = stream->at_end = 0;
  return any_int_in(-1, 0);
}

long ftell(FILE *stream) {
  require_stream(stream);
  return any_size_in(0, (size_t)LONG_MAX + 1) - 1;
}

int fgetc(FILE *stream) { return get_character(stream); }
ALIAS(getc, fgetc);
ALIAS(_IO_getc, fgetc);
ALIAS(getc_unlocked, fgetc);
int getchar(void) { return get_character(&standard_input); }
ALIAS(getchar_unlocked, getchar);

/// C guarantees room for one character.
int ungetc(int c, FILE *stream) {
  if (c == EOF)
    return EOF;
  if (stream->pushed)
    unsupported("putting back a second character");
  stream->pushed = (unsigned char)c + 1;
  stream->at_end = false;
  return (unsigned char)c;
}

char *fgets(char *line, int size, FILE *stream) {
  if (size == 1)
    line[0] = 0;
  if (size <= 1)
    return size == 1 ? line : NULL;
  if (input_fails(stream))
    return NULL;
  size_t length = any_size_in(1, size - 1);
  get_line(stream, line, length, size - 1, '\n');
  line[length] = 0;
  return line;
}

char *gets(char *line) {
  if (input_fails(&standard_input))
    return NULL;
  size_t length = any_size_in(1, INT_MAX);
  get_line(&standard_input, line, length, INT_MAX, '\n');
  line[length - (line[length - 1] == '\n')] = 0;
  return line;
}

static ssize_t get_delimited(char **line, size_t *size, int delimiter, FILE *stream) {
  if (input_fails(stream))
    return -1;
  size_t length = any_size_in(1, INT_MAX - 1);
  if (!*line || *size <= length) {
    char *larger = reallocate(*line, length + 1);
    if (!larger)
      return -1;
    *line = larger;
    *size = length + 1;
  }
  get_line(stream, *line, length, INT_MAX, delimiter);
  (*line)[length] = 0;
  return length;
}

ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream) {
  return get_delimited(line, size, delimiter, stream);
}

ssize_t getline(char **line, size_t *size, FILE *stream) {
  return get_delimited(line, size, '\n', stream);
}

size_t fread(void *items, size_t size, size_t count, FILE *stream) {
  require_stream(stream);
  if (size == 0 || count == 0)
    return 0;
  size_t got = any_size_in(0, count);
  if (got > 0)
    get_bytes(stream, items, got * size);
  if (got < count)
    fail_input(stream);
  return got;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
  require_stream(stream);
  require_readable(items, size * count);
  return size ? count : 0;
}

int fputc(int c, FILE *stream) {
  require_stream(stream);
  return (unsigned char)c;
}
ALIAS(putc, fputc);
ALIAS(_IO_putc, fputc);
ALIAS(putc_unlocked, fputc);

int putchar(int c) { return (unsigned char)c; }
ALIAS(putchar_unlocked, putchar);

int fputs(const char *text, FILE *stream) {
  require_stream(stream);
  require_string(text);
  return 1;
}
ALIAS(fputs_unlocked, fputs);

int puts(const char *text) {
  require_string(text);
  return 1;
}

void perror(const char *prefix) {
  if (prefix)
    require_string(prefix);
}
