/* The system's clocks in nanoseconds. The monotonic one is that of System.nanoTime. */
#ifndef LINGER_CLOCK_H
#define LINGER_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t clock_nanos(clockid_t clock) {
  struct timespec now = {0, 0};
  clock_gettime(clock, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
