/*
 * Picks a block with the chance size / interval, so that one which is picked stands for the larger
 * of the two. Each call draws afresh, so the weights stay unbiased however the interval changes.
 * Java sets the interval and the credit, which samples spend by the time that they take.
 * Once the credit is spent, each sample lengthens the
 * interval by a thousandth. A burst then costs samples in proportion to the logarithm
 * of its size, and is still estimated to a few percent.
 *
 * Callers whose samples are released all the time get a longer interval, so that a library's
 * scratch memory does not use up the samples that a slow leak beside it needs.
 */
#ifndef LINGER_PICKER_H
#define LINGER_PICKER_H

#include <stdatomic.h>
#include <stdint.h>

enum {
  PICKER_STRIPE_BITS = 8,
  PICKER_GROUP_BITS = 9,
  PICKER_SAMPLES_PER_E = 1024,
  PICKER_RELEASES_PER_INTERVAL = 32,
  PICKER_NANOS_PER_CREDIT = 4000
};

struct picker {
  /* Zero picks nothing. */
  _Atomic uint32_t interval;
  _Alignas(64) _Atomic int32_t credit;
  /* How many samples of each group of callers have been released lately. */
  _Alignas(64) _Atomic uint32_t released[1 << PICKER_GROUP_BITS];
};

/* Threads share these without ordering: a lost update only repeats a draw. */
struct picker_stripe {
  _Alignas(64) _Atomic uint64_t state;
};

extern struct picker_stripe picker_stripes[1 << PICKER_STRIPE_BITS];

/* The size tells apart those that call through one wrapper, such as operator new. */
static inline _Atomic uint32_t *picker_group(struct picker *picker, uintptr_t caller, uint64_t size) {
  uint64_t key = caller << 6 | (uint64_t)__builtin_clzll(size | 1);
  return &picker->released[(key * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - PICKER_GROUP_BITS)];
}

/* The bytes that a block stands for if it is picked, else 0. */
static inline uint64_t picker_weigh(struct picker *picker, uintptr_t caller, uint64_t size) {
  uint64_t interval = atomic_load_explicit(&picker->interval, memory_order_relaxed);
  uint64_t released = atomic_load_explicit(picker_group(picker, caller, size), memory_order_relaxed);
  interval += interval * released / PICKER_RELEASES_PER_INTERVAL;
  interval = interval > UINT32_MAX ? UINT32_MAX : interval;
  /* The stack tells threads apart. Thread-local variables would need the dynamic linker. */
  uint64_t stack = (uintptr_t)__builtin_frame_address(0) >> 18;
  uint64_t stripe = (stack * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - PICKER_STRIPE_BITS);
  _Atomic uint64_t *state = &picker_stripes[stripe].state;
  uint64_t draw =
      atomic_load_explicit(state, memory_order_relaxed) * UINT64_C(6364136223846793005) +
      (stripe << 33 | UINT64_C(0x5851F42D00000001));
  atomic_store_explicit(state, draw, memory_order_relaxed);
  if (((draw >> 32) * interval) >> 32 >= size || interval == 0) {
    return 0;
  }
  return size > interval ? size : interval;
}

/* Pays for a sample of a block of this size, which took so long. */
void picker_charge(struct picker *picker, uint64_t size, int64_t nanos);

/* Sets the interval and the credit, and forgets an eighth of the releases. */
void picker_steer(struct picker *picker, uint32_t interval, int32_t credit);

#endif
