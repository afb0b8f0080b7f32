#include "picker.c"

#include "check.h"

static int is_near(double value, double expected, double tolerance) {
  return value > expected * (1 - tolerance) && value < expected * (1 + tolerance);
}

static void small_blocks_keep_their_share_between_large_ones(void) {
  struct picker picker = {1 << 16, INT32_MAX};
  double small = 0, large = 0;
  for (int i = 0; i < 10000000; i++) {
    small += (double)picker_weigh(&picker, 100);
    large += (double)picker_weigh(&picker, 200000);
  }
  CHECK(is_near(small, 1e9, 0.05));
  CHECK(large == 2e12);
}

static void a_burst_takes_few_samples_and_is_still_estimated_well(void) {
  struct picker picker = {8192, 1000};
  double total = 0;
  int samples = 0;
  for (int i = 0; i < 1000000; i++) {
    uint64_t weight = picker_weigh(&picker, 1000);
    if (weight != 0) {
      picker_charge(&picker, weight);
      total += (double)weight;
      samples++;
    }
  }
  CHECK(is_near(total, 1e9, 0.1));
  CHECK(samples < 7000);
}

static void an_interval_of_zero_picks_nothing_and_stays(void) {
  struct picker picker = {0, -5};
  picker_charge(&picker, 1 << 20);
  CHECK(picker.interval == 0 && picker_weigh(&picker, UINT64_MAX) == 0);
}

int main(void) {
  small_blocks_keep_their_share_between_large_ones();
  a_burst_takes_few_samples_and_is_still_estimated_well();
  an_interval_of_zero_picks_nothing_and_stays();
  return 0;
}
