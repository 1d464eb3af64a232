/* Assumptions, assertions and arbitrary values for Vouch harnesses.
 *
 * The header also compiles as ordinary C with GCC or Clang. Arbitrary values are then read from
 * standard input, unless a file written by `vouch --harness` is linked in to supply them, and a
 * false assumption ends the program quietly. */
#ifndef VOUCH_H
#define VOUCH_H

#include <stddef.h>

#ifdef __VOUCH__

void __VERIFIER_assume(int);
void __VERIFIER_nondet_memory(void *, size_t);
void __CPROVER_assert(int, const char *);
#define VOUCH_INPUT(type, name) type __VERIFIER_nondet_##name(void);
#define vouch_assert(condition) __CPROVER_assert(!!(condition), #condition)

#else

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __inline__ void vouch_read_input(void *bytes, size_t size) {
  size_t got = fread(bytes, 1, size, stdin);
  memset((char *)bytes + got, 0, size - got);
}

static __inline__ void vouch_fail(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: Assertion `%s' failed.\n", file, line, condition);
  abort();
}

__attribute__((weak)) void __VERIFIER_assume(int holds) {
  if (!holds)
    exit(0);
}

__attribute__((weak)) void __VERIFIER_nondet_memory(void *bytes, size_t size) {
  vouch_read_input(bytes, size);
}

#define VOUCH_INPUT(type, name)                                                                    \
  __attribute__((weak)) type __VERIFIER_nondet_##name(void) {                                      \
    type value;                                                                                    \
    vouch_read_input(&value, sizeof value);                                                        \
    return value;                                                                                  \
  }
#define vouch_assert(condition) ((condition) ? (void)0 : vouch_fail(__FILE__, __LINE__, #condition))

#endif

VOUCH_INPUT(char, char)
VOUCH_INPUT(unsigned char, uchar)
VOUCH_INPUT(short, short)
VOUCH_INPUT(unsigned short, ushort)
VOUCH_INPUT(int, int)
VOUCH_INPUT(unsigned, uint)
VOUCH_INPUT(long, long)
VOUCH_INPUT(unsigned long, ulong)
VOUCH_INPUT(long long, longlong)
VOUCH_INPUT(unsigned long long, ulonglong)
VOUCH_INPUT(size_t, size_t)
VOUCH_INPUT(float, float)
VOUCH_INPUT(double, double)
#undef VOUCH_INPUT

/* Only executions in which the condition holds go on. */
#define vouch_assume(condition) __VERIFIER_assume(!!(condition))

/* A new arbitrary value at each call. */
#define vouch_any_bool() (__VERIFIER_nondet_uchar() & 1)
#define vouch_any_char() __VERIFIER_nondet_char()
#define vouch_any_uchar() __VERIFIER_nondet_uchar()
#define vouch_any_short() __VERIFIER_nondet_short()
#define vouch_any_ushort() __VERIFIER_nondet_ushort()
#define vouch_any_int() __VERIFIER_nondet_int()
#define vouch_any_uint() __VERIFIER_nondet_uint()
#define vouch_any_long() __VERIFIER_nondet_long()
#define vouch_any_ulong() __VERIFIER_nondet_ulong()
#define vouch_any_longlong() __VERIFIER_nondet_longlong()
#define vouch_any_ulonglong() __VERIFIER_nondet_ulonglong()
#define vouch_any_size() __VERIFIER_nondet_size_t()
#define vouch_any_float() __VERIFIER_nondet_float()
#define vouch_any_double() __VERIFIER_nondet_double()

/* Gives `size` bytes arbitrary values. */
#define vouch_any_bytes(bytes, size) __VERIFIER_nondet_memory(bytes, size)

#endif
