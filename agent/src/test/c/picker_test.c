#include "picker.c"

#include "check.h"

static int is_near(double value, double expected, double tolerance) {
  return value > expected * (1 - tolerance) && value < expected * (1 + tolerance);
}

static void small_blocks_keep_their_share_between_large_ones(void) {
  struct picker picker = {.interval = 1 << 16, .credit = INT32_MAX};
  double small = 0, large = 0;
  for (int i = 0; i < 10000000; i++) {
    small += (double)picker_weigh(&picker, 1, 100);
    large += (double)picker_weigh(&picker, 1, 200000);
  }
  CHECK(is_near(small, 1e9, 0.05));
  CHECK(large == 2e12);
}

static void a_burst_takes_few_samples_and_is_still_estimated_well(void) {
  struct picker picker = {.interval = 8192, .credit = 1000};
  double total = 0;
  int samples = 0;
  for (int i = 0; i < 1000000; i++) {
    uint64_t weight = picker_weigh(&picker, 1, 1000);
    if (weight != 0) {
      picker_charge(&picker, 1000, 0);
      total += (double)weight;
      samples++;
    }
  }
  CHECK(is_near(total, 1e9, 0.1));
  CHECK(samples < 7000);
}

static void an_interval_of_zero_picks_nothing_and_stays(void) {
  struct picker picker = {.credit = -5};
  picker_charge(&picker, 1 << 20, 0);
  CHECK(picker.interval == 0 && picker_weigh(&picker, 1, UINT64_MAX) == 0);
}

static void a_caller_that_releases_everything_leaves_samples_for_one_that_does_not(void) {
  struct picker picker = {.interval = 8192, .credit = INT32_MAX};
  int scratch = 0, kept = 0;
  double scratch_bytes = 0;
  for (int i = 0; i < 1000000; i++) {
    uint64_t weight = picker_weigh(&picker, 1, 5000);
    *picker_group(&picker, 1, 5000) += weight != 0;
    scratch += weight != 0;
    scratch_bytes += (double)weight;
    kept += picker_weigh(&picker, 2, 10) != 0;
    if (i % 10000 == 0) {
      picker_steer(&picker, 8192, INT32_MAX);
    }
  }
  CHECK(is_near(kept, 1e7 / 8192, 0.15));
  CHECK(scratch < 20 * kept && is_near(scratch_bytes, 5e9, 0.05));
}

int main(void) {
  a_caller_that_releases_everything_leaves_samples_for_one_that_does_not();
  small_blocks_keep_their_share_between_large_ones();
  a_burst_takes_few_samples_and_is_still_estimated_well();
  an_interval_of_zero_picks_nothing_and_stays();
  return 0;
}
