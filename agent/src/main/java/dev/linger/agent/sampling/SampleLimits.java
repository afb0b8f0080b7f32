package dev.linger.agent.sampling;

import dev.linger.Options;

/** How many heap samples may wait in the nursery, and how many survivors are kept. */
record SampleLimits(int survivors, int nursery) {
  /** The heap that a survivor takes, with one sample in the nursery and their share of names. */
  private static final int BYTES_PER_PLACE = 2048;

  private static final int SHRINK_FACTOR = 4;

  /** As many as fit into {@code allowance} bytes of heap, unless the user has given a number. */
  static SampleLimits of(Options options, long allowance) {
    int affordable = (int) (allowance / BYTES_PER_PLACE);
    int survivors =
        options.isSamplesGiven() ? options.samples() : Math.min(options.samples(), affordable);
    return new SampleLimits(survivors, Math.max(affordable, survivors));
  }

  /** The limits while the host's heap is nearly full. They only make the estimates coarser. */
  SampleLimits shrunk() {
    return new SampleLimits(
        Math.max(1, survivors / SHRINK_FACTOR), Math.max(1, nursery / SHRINK_FACTOR));
  }
}
