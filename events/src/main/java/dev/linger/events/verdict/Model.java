package dev.linger.events.verdict;

/** Every constant of the test for growth. Times are in milliseconds. */
final class Model {
  /** Healthy services add a megabyte here and there for hours, as code runs for the first time. */
  static final double SMALLEST_GROWTH = 2 << 20;

  /**
   * A larger service does so on a larger scale, so the floor is at least this share of its heap.
   */
  static final double SHARE_OF_HEAP = 0.01;

  /** Threads and descriptors run out before their bytes matter, so this many weigh one floor. */
  static final int FEWEST_ITEMS = 100;

  /**
   * Gauges also show the JVM's own compilers and collector warming up, so their floor is higher.
   */
  static final double GAUGE_FLOORS = 8;

  /** Sampling error alone gives such a rise three times in 100,000. */
  static final double STANDARD_ERRORS = 4;

  /** Two amounts are alike unless one is this many times the other. Load varies by less. */
  static final double MARGIN = 2;

  /** A shorter run is all start-up. A window is at least half as long. */
  static final long SHORTEST_RUN = 4_000;

  /** What gains a floor in this time is called a leak at once, since waiting costs too much. */
  static final long FAST = 40_000;

  /** Slower growth has to last this long, which outlasts most caches that fill late. */
  static final long PATIENCE = 5 * 60_000;

  /**
   * If it came with the start, it has to last this long: buffers and pools take minutes to fill.
   */
  static final long WARM_UP = 30 * 60_000;

  private Model() {}

  /** The least growth that is a leak. */
  static double floor(double liveHeap) {
    return Math.max(SMALLEST_GROWTH, liveHeap * SHARE_OF_HEAP);
  }
}
