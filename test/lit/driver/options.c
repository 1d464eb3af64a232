// RUN: %vouch --version | FileCheck %s --check-prefix=VERSION
// VERSION: vouch {{[0-9]+\.[0-9]+\.[0-9]+$}}
// RUN: %vouch --help | FileCheck %s --check-prefix=HELP
// HELP: Usage: vouch [options] FILE... [-- COMPILER FLAGS]

// SAFE: VERDICT: safe
// UNSAFE: VERDICT: unsafe (assertion)
// RUN: %vouch %s | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch -DBROKEN %s | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 10 %vouch -D OTHER -D BROKEN=1 %s | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 10 %vouch %s -- -DBROKEN | FileCheck %s --check-prefix=UNSAFE
// RUN: %vouch -DBROKEN -UBROKEN %s | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch -std=c99 %s | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 10 %vouch --data-model ILP32 %s | FileCheck %s --check-prefix=UNSAFE
// RUN: %vouch -DBROKEN --check deref,free %s | FileCheck %s --check-prefix=SAFE
// RUN: %vouch -DBROKEN --check=-assertion %s | FileCheck %s --check-prefix=SAFE
// RUN: %exit 10 %vouch -DBROKEN --check +leak %s | FileCheck %s --check-prefix=UNSAFE
// RUN: %exit 10 %vouch -DBROKEN %s --engine kind --solver z3 --timeout 0 --memory 2G -j 3 \
// RUN:   | FileCheck %s --check-prefix=UNSAFE

// RUN: rm -rf %t && mkdir -p '%t/a folder' && echo '#define BROKEN' > '%t/a folder/setting.h'
// RUN: %exit 10 %vouch -I '%t/a folder' %s | FileCheck %s --check-prefix=UNSAFE

// RUN: %exit 10 %vouch -DBROKEN %s --stats 2>&1 | FileCheck %s --check-prefix=STATS
// STATS-DAG: {{[0-9]+}} frontend.microseconds
// STATS-DAG: {{[0-9]+}} replay.microseconds

#include <assert.h>
#if __has_include("setting.h")
#include "setting.h"
#endif

int main(void) {
#ifdef BROKEN
  assert(0);
#endif
  assert(sizeof(long) == 8 && __STDC_VERSION__ > 199901);
}
