// RUN: %cases %s --check +leak
#include <assert.h>
#include <stdlib.h>
#include <vouch.h>

static void *kept;
void case_freed(void) { free(malloc(1)); }
void case_reachable(void) { kept = malloc(1); }
void case_frame_is_live_at_exit(void) { void *p = malloc(1); exit(0); }
void case_lost(void) { void *p = malloc(1); } // fails: leak
void case_overwritten(void) { kept = malloc(1); kept = 0; exit(0); } // fails: leak
void case_overwritten_on_one_path(void) { void *p = malloc(1); if (vouch_any_bool()) p = 0; exit(0); } // fails: leak
void case_held_on_each_path(void) { void *p; if (vouch_any_bool()) p = malloc(1); else p = malloc(2); exit(0); }
