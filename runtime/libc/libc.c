// The models of the C library, as one translation unit. A program gets only those that it calls.
//
// A model is exact, or it draws on an input where the real function draws on the outside world.
// Where it can do neither it calls `__vouch_approximate` or `unsupported`, so that it never causes
// a false alarm. Models share code through static functions, since a program may define any public
// name itself.
#include "model.h"

// Each file may use the static functions of those above it.
// clang-format off
#include "allocation.c"
#include "ctype.c"
#include "string.c"
#include "numbers.c"
#include "stdlib.c"
#include "stdio.c"
#include "printf.c"
#include "scanf.c"
#include "system.c"
#include "math.c"
#include "threads.c"
#include "locks.c"
#include "threads11.c"
// clang-format on
