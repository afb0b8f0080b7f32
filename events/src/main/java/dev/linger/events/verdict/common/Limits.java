package dev.linger.events.verdict.common;

/** Every constant that decides a verdict. Times are in milliseconds. */
public final class Limits {
  /** Healthy services add a megabyte here and there for hours, as code runs for the first time. */
  public static final double SMALLEST_GROWTH = 2 << 20;

  /**
   * A larger service does so on a larger scale, so the floor is at least this share of its heap.
   */
  public static final double SHARE_OF_HEAP = 0.01;

  /** Threads and descriptors run out before their bytes matter, so this many weigh one floor. */
  public static final int FEWEST_ITEMS = 100;

  /**
   * Gauges also show the JVM's own compilers and collector warming up, so their floor is higher.
   */
  public static final double GAUGE_FLOORS = 8;

  /**
   * Steady growth of this share of the floor is too even to be code that runs for the first time.
   */
  public static final double EARLY = 1.0 / 8;

  /** Dozens of holders can share one leak, so each is followed from this share of the floor on. */
  public static final double FOLLOWED = 1.0 / 64;

  /** Sampling error alone gives such a rise three times in 100,000. */
  public static final double STANDARD_ERRORS = 4;

  /** Steady growth of this many samples is sure in each quarter, with some to spare for chance. */
  public static final int FEWEST_SAMPLES = 32;

  /**
   * Before JDK 25, the JVM samples a thread whose allocation buffer holds only a few objects too
   * often. Factors of up to 1.4 were measured, and nothing in a sample shows it.
   */
  public static final double SAMPLER_BIAS = 1.5;

  /** The standard error of a size that a search has scaled up from a part. */
  public static final double SCALED_ERROR = 0.02;

  /** The same for a count that the search itself calls inexact. */
  public static final double INEXACT_ERROR = 0.1;

  /**
   * A collector's own tables and spare regions add up to this share to the heap that it touches.
   */
  public static final double RESIDENT_ERROR = 1.0 / 8;

  /** Entries stand for bytes while they predict the next search's size to within this share. */
  public static final double PREDICTED = 0.25;

  /** A moment, in which a step happens, is this share of a quarter of a window. */
  public static final double MOMENT = 0.25;

  /** Growth pauses while it adds less than this share of what a window has gained. */
  public static final double PAUSE = 1.0 / 32;

  /** A site has stopped if it lacks this many samples. Chance does that once in 150 times. */
  public static final int MISSING_SAMPLES = 5;

  /** Two amounts are alike unless one is this many times the other. Load varies by less. */
  public static final double MARGIN = 2;

  /** A cache that fills loses this factor of its pace by the time that it is a third full. */
  public static final double SLOWER = Math.sqrt(MARGIN);

  /** Growth has levelled off once it has less than this share of its average pace. */
  public static final double LEVEL = 1.0 / 3;

  /** Windows shrink by this factor, so one has a burst in each quarter wherever the bursts lie. */
  public static final double SHRINK = 0.9;

  /** A shorter run is all start-up. A window is at least half as long. */
  public static final long SHORTEST_RUN = 4_000;

  /**
   * What gains a floor in this time is called a leak within seconds, since waiting costs too much.
   */
  public static final long FAST = 40_000;

  /** Fast growth over less than this share of a run may be a burst, up to that same time. */
  public static final double BURST = 1.0 / 16;

  /**
   * Slower growth has to last this long, which outlasts most caches that fill late. A dump then
   * names a leak within five minutes, even if a step hides how it began.
   */
  public static final long PATIENCE = 210_000;

  /** Growth that begins this early in a JVM's life came with the start. */
  public static final long START = 4 * 60_000;

  /**
   * If it came with the start, it has to last this long: buffers and pools take minutes to fill.
   */
  public static final long WARM_UP = 30 * 60_000;

  /** Start-up lasts until this share of a run's classes is loaded. */
  public static final double CLASSES_LOADED = 0.9;

  /** It also lasts while more than this share of all that was allocated is still alive. */
  public static final double STILL_ALIVE = 0.25;

  /** A program winds down, or struggles for memory, for up to this share of its run. */
  public static final double ENDING = 0.2;

  /** Fewer shared samples than this, or than one in a hundred, may be a common constant. */
  public static final int SHARED_SAMPLES = 3;

  /** Collections that one bug fills gain the same number of entries, to within this share. */
  public static final double LOCKSTEP = 0.02;

  /** Holders that one event sets growing have grown for equally long, to within this share. */
  public static final double SAME_ONSET = 0.1;

  /**
   * An application is at work at this share of its later pace. A leak can itself cause much work.
   */
  public static final double AT_WORK = 1.0 / 16;

  /** Fewer class loaders than this that are held alike may be the parts of one application. */
  public static final int SERIES_OF_LOADERS = 3;

  private Limits() {}

  /** The least growth that is a leak. */
  public static double floor(double liveHeap) {
    return Math.max(SMALLEST_GROWTH, liveHeap * SHARE_OF_HEAP);
  }

  /** The least growth of a gauge that counts. */
  public static double gaugeFloor(double liveHeap) {
    return floor(liveHeap) * GAUGE_FLOORS;
  }
}
