#include "picker.h"

/* A sample that takes longer has waited for a safepoint or for the processor. */
enum { MOST_CREDITS = 16, LARGEST_STEP = 32 };

struct picker_stripe picker_stripes[1 << PICKER_STRIPE_BITS];

void picker_charge(struct picker *picker, uint64_t size, int64_t nanos) {
  int64_t cost = 1 + nanos / PICKER_NANOS_PER_CREDIT;
  int32_t credit = atomic_fetch_sub(&picker->credit, cost > MOST_CREDITS ? MOST_CREDITS : (int32_t)cost);
  uint32_t interval = atomic_load(&picker->interval);
  if (credit <= 0 && interval != 0) {
    /* Large blocks get the interval to their size sooner, but a few must not hide all small ones. */
    uint64_t most = (uint64_t)LARGEST_STEP * interval;
    uint64_t step = size < interval ? interval : size < most ? size : most;
    uint64_t longer = interval + step / PICKER_SAMPLES_PER_E + 1;
    atomic_compare_exchange_strong(&picker->interval, &interval,
                                   longer > INT32_MAX ? INT32_MAX : (uint32_t)longer);
  }
}

void picker_steer(struct picker *picker, uint32_t interval, int32_t credit) {
  atomic_store(&picker->credit, credit);
  atomic_store(&picker->interval, interval);
  for (int group = 0; group < 1 << PICKER_GROUP_BITS; group++) {
    uint32_t released = atomic_load_explicit(&picker->released[group], memory_order_relaxed);
    if (released != 0) {
      atomic_store(&picker->released[group], released - (released + 7) / 8);
    }
  }
}
