// vouch.h works for the verifier and as ordinary C, which reads its inputs from standard input.
// RUN: %exit 10 %vouch %s | FileCheck %s
// RUN: %cc -std=c99 -I%root/runtime/include %s -o %t
// RUN: printf a | %t
// RUN: printf b | %t
// RUN: printf c | not --crash %t 2>&1 | FileCheck %s
// CHECK: header.c:13{{.*}}c != 'c'
#include <vouch.h>

int main(void) {
  char c = vouch_any_char();
  vouch_assume(c != 'a');
  vouch_assert(c != 'c');
  return c == 'a';
}
