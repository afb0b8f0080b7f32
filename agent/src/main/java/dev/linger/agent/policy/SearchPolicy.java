package dev.linger.agent.policy;

import dev.linger.events.Cost;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Decides when to search the heap without being asked, in proportion to need.
 *
 * <p>While the answer holds, Linger <i>watches</i>: it searches now and then, and only if something
 * has survived. When the answer changes, or a holder grows that it does not cover, an
 * <i>investigation</i> begins, with frequent searches and dense samples. That ends once the answer
 * has held again for some searches. A run begins with one, since nothing is understood yet. Times
 * are milliseconds since sampling started.
 */
public final class SearchPolicy {
  /** What dense samples take of a core. With the searches, an investigation takes a tenth. */
  public static final double DENSE_SAMPLING = 0.025;

  public static final long SHORTEST_POLL_GAP = 100;

  /** A dump under pressure has to begin within a second or two. */
  private static final long LONGEST_POLL_GAP = 1_000;

  private static final long POLLS_SINCE_CHANGE = 200;

  private static final long FIRST_SEARCH = 1_800;

  /** An application is starting while it loads so many classes a second, for at most this long. */
  private static final long STARTING_CLASSES = 100;

  private static final long LONGEST_START = 15_000;

  /** One that makes more class loaders may be leaking them. */
  private static final int STARTING_LOADERS = 8;

  private static final long SHORTEST_GAP = 1_200;
  private static final long LONGEST_GAP = 60_000;

  /**
   * Gaps are these shares of the time since the answer changed. The verdict needs one each quarter.
   */
  private static final double INVESTIGATING_GAP = 1.0 / 10;

  private static final double WATCHING_GAP = 1.0 / 5;

  /** So many searches in a row settle that something grows, and so many that nothing does. */
  private static final int SEARCHES_FOR_GROWTH = 8;

  private static final int SEARCHES_FOR_NONE = 2;

  /** Less than this has not changed any holder enough to be worth a search. */
  private static final long LEAST_GROWTH = 512 << 10;

  private static final long SUDDEN_GROWTH = 16 << 20;

  /** Each collection finds a sample or two in use, and under a heavy load one stands for much. */
  private static final int SUDDEN_SAMPLES = 6;

  /** An investigation does not begin with less CPU time left than this. */
  private static final double LEAST_TO_INVESTIGATE = 10_000;

  private final Budget watching = new Budget(0.002, 2_000);
  private final Budget searching = new Budget(0.1 - DENSE_SAMPLING, 300);

  /** All investigations together take at most a minute in any hour. */
  private final Budget investigations = new Budget(0.005, 42_000);

  private final SplittableRandom random;
  private final Map<Cost.Purpose, Cost> costs = new EnumMap<>(Cost.Purpose.class);
  private boolean investigating = true;
  private Answer answer = new Answer(Set.of(), Set.of());
  private int unchanged;
  private long changedAt;
  private long lastSearch;
  private long restUntil = FIRST_SEARCH;
  private long lastCheck;
  private long classes;

  /**
   * Searches at even gaps could keep in step with a batch, and see it a little fuller each time.
   */
  private double jitter = 1;

  /** What a search has shown, as the holders of leaks and of growth that is in doubt. */
  public record Answer(Set<String> leaks, Set<String> doubts) {
    public boolean covers(String holder) {
      return leaks.contains(holder) || doubts.contains(holder);
    }

    private boolean isEmpty() {
      return leaks.isEmpty() && doubts.isEmpty();
    }
  }

  /** What can be known about the time since the last search without making another. */
  public interface Signs {
    /** The sampled bytes that were allocated since a time and are not known to have died. */
    double survivorsSince(long time);

    /** The bytes by which holders that an answer does not cover have lately passed their peaks. */
    double countedGrowthBeside(Answer answer);

    /**
     * Whether the heap was found to grow where nothing is sampled, which only a search can place.
     */
    boolean samplesFellBehindSince(long time);

    /** The bytes that one sample of the heap stands for. */
    double sampleWeight();

    long liveHeap();

    long loadedClasses();

    /** The class loaders that the application has made, and that are not known to have died. */
    int classLoaders();

    /** The time until a periodic dump searches anyway. */
    long untilDump();
  }

  public SearchPolicy(long seed) {
    random = new SplittableRandom(seed);
  }

  /** The share of a core for dense samples. They wait for the start, as the first search does. */
  public double denseShare(long now) {
    boolean waiting = lastSearch == 0 && now >= FIRST_SEARCH && now < restUntil;
    return investigating && !waiting ? DENSE_SAMPLING : 0;
  }

  /** The gap between readings of gauges and counts. Waking up is most of what watching costs. */
  public long pollGap(long now) {
    long gap = investigating ? 0 : (now - changedAt) / POLLS_SINCE_CHANGE;
    return Math.max(SHORTEST_POLL_GAP, Math.min(LONGEST_POLL_GAP, gap));
  }

  /** Whether nothing is known or suspected to grow. */
  public boolean isCalm() {
    return !investigating && answer.isEmpty();
  }

  public List<Cost> costs() {
    return List.copyOf(costs.values());
  }

  /** Whether to search now, and why. */
  public Optional<Cost.Purpose> due(long now, Signs signs) {
    if (lastSearch == 0 && now < LONGEST_START && signs.classLoaders() < STARTING_LOADERS) {
      awaitStart(now, signs.loadedClasses());
    }
    if (now < restUntil || now - lastCheck < SHORTEST_GAP / 4) {
      return Optional.empty();
    }
    if (investigating) {
      investigations.spend(now, DENSE_SAMPLING * (double) (now - lastCheck));
      investigating = investigations.left(now) > 0;
    } else if (signs.countedGrowthBeside(answer) >= LEAST_GROWTH
        || signs.samplesFellBehindSince(lastSearch)) {
      investigate(now);
    }
    lastCheck = now;
    double share = investigating ? INVESTIGATING_GAP : WATCHING_GAP;
    double gap = jitter * Math.min(LONGEST_GAP, share * (double) (lastSearch - changedAt));
    double waited = (double) (now - lastSearch);
    if (searching.left(now) <= 0 || (double) signs.untilDump() < gap / 2) {
      return Optional.empty();
    }
    if (investigating) {
      return waited >= gap ? Optional.of(Cost.Purpose.INVESTIGATION) : Optional.empty();
    }
    if (watching.left(now) <= 0 || waited < gap / 8) {
      return Optional.empty();
    }
    double grown = signs.survivorsSince(lastSearch);
    boolean sudden =
        grown >= (double) Math.max(SUDDEN_GROWTH, signs.liveHeap() / 10)
            && grown >= SUDDEN_SAMPLES * signs.sampleWeight();
    return sudden || (waited >= gap && (grown >= LEAST_GROWTH || !answer.isEmpty()))
        ? Optional.of(Cost.Purpose.WATCH)
        : Optional.empty();
  }

  /** Searches would slow a start, and what grows then is rarely a leak. Samples cover that time. */
  private void awaitStart(long now, long loaded) {
    if (loaded - classes >= STARTING_CLASSES) {
      restUntil = classes == 0 ? restUntil : Math.max(restUntil, now + 1_000);
      classes = loaded;
    }
  }

  /** Takes note of a search of any kind, and of the answer that stands after it. */
  public void searched(Cost.Purpose purpose, long began, long ended, long cpuMillis, Answer found) {
    Cost before = costs.getOrDefault(purpose, new Cost(purpose, 0, 0));
    costs.put(purpose, new Cost(purpose, before.searches() + 1, before.cpuTime() + cpuMillis));
    if (purpose != Cost.Purpose.DUMP) {
      searching.spend(began, (double) cpuMillis);
      (purpose == Cost.Purpose.WATCH ? watching : investigations).spend(began, (double) cpuMillis);
    }
    // Growth that has ended needs no closer look.
    if (!answer.leaks.containsAll(found.leaks) || !answer.doubts.containsAll(found.doubts)) {
      investigate(began);
    }
    answer = found;
    investigating &= ++unchanged < (found.isEmpty() ? SEARCHES_FOR_NONE : SEARCHES_FOR_GROWTH);
    lastSearch = began;
    restUntil = ended + SHORTEST_GAP;
    jitter = 0.75 + random.nextDouble() / 2;
  }

  private void investigate(long now) {
    unchanged = 0;
    if (!investigating && investigations.left(now) >= LEAST_TO_INVESTIGATE) {
      investigating = true;
      changedAt = now;
      lastCheck = now;
    }
  }
}
