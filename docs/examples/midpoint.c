// One function, checked for all its arguments: vouch --entry midpoint midpoint.c
#include <assert.h>

int midpoint(int low, int high) {
  if (low < 0 || low > high)
    return -1;
  int middle = (low + high) / 2;
  assert(low <= middle && middle <= high);
  return middle;
}
