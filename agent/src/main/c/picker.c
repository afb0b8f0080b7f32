#include "picker.h"

struct picker_stripe picker_stripes[1 << PICKER_STRIPE_BITS];

void picker_charge(struct picker *picker, uint64_t weight) {
  int32_t credit = atomic_fetch_sub(&picker->credit, 1);
  uint32_t interval = atomic_load(&picker->interval);
  if (credit <= 0 && interval != 0) {
    /* A few huge blocks must not hide all the small ones. */
    uint64_t step = weight < UINT64_C(32) * interval ? weight : UINT64_C(32) * interval;
    uint64_t longer = interval + step / PICKER_SAMPLES_PER_E + 1;
    atomic_compare_exchange_strong(&picker->interval, &interval,
                                   longer > INT32_MAX ? INT32_MAX : (uint32_t)longer);
  }
}
