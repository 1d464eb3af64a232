// RUN: %cases %s --pure peek
#include <assert.h>
#include <stdlib.h>
#include <unistd.h>
#include <vouch.h>

struct Node { int value; struct Node *next; const int *fixed; };
int shared;
static int private;
int sense(void), peek(int *), nondet_int(void);
void fill(int *), show(const int *), walk(struct Node *), subscribe(void (*)(void));
_Noreturn void die(void);
void case_result(void) { assert(sense() == sense()); } // fails: assertion
void case_writes_argument(void) { int n = 0; fill(&n); assert(n == 0); } // fails: assertion
void case_const_argument(void) { int n = 0; show(&n); assert(n == 0); }
void case_null_and_constant(void) { static const int n = 1; fill(0); fill((int *)&n); assert(n == 1); }
void case_writes_global(void) { shared = 0; sense(); assert(shared == 0); } // fails: assertion
void case_static_global(void) { private = 1; sense(); assert(private == 1); }
void case_writes_deep(void) {
  struct Node c = {0}, b = {0, &c}, a = {0, &b};
  walk(&a);
  assert(c.value == 0); // fails: assertion
}
void case_cycle_and_const_member(void) {
  int n = 1;
  struct Node a = {0, &a, &n};
  walk(&a);
  assert(n == 1);
}
void case_pure(void) { int n = shared = 0; peek(&n); nondet_int(); assert(n == 0 && shared == 0); }
void case_callback(void) { subscribe(case_pure); } // unknown
void case_no_return(void) { die(); assert(0); }
void case_library_without_model(void) { fork(); } // unknown
int recv(void);
void case_own_function_with_library_name(void) { assert(recv() != 3); } // fails: assertion
int pthread_create();
void case_ill_typed_spawn(void) { pthread_create(0, 0); } // unknown
