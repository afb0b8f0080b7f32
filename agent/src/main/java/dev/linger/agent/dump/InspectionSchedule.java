package dev.linger.agent.dump;

import java.util.function.LongToDoubleFunction;

/**
 * Decides when to inspect the heap without being asked. Such inspections tell dead objects from
 * live ones without a collection, and give the holders' sizes a history. They come at gaps of a
 * quarter of the run, up to a minute, while something survives and the {@link InspectionBudget}
 * allows. Times are milliseconds since sampling started.
 */
final class InspectionSchedule {
  private static final long FIRST_INSPECTION = 2_200;
  private static final long SHORTEST_GAP = 1_000;
  private static final long LONGEST_GAP = 60_000;

  /** Less than this has not changed any holder enough to be worth a search. */
  private static final long LEAST_GROWTH = 512 << 10;

  private static final long SUDDEN_GROWTH = 16 << 20;

  private final InspectionBudget budget = new InspectionBudget();
  private long lastInspection;
  private long restUntil = FIRST_INSPECTION;
  private long lastCheck;

  /**
   * What the schedule goes by.
   *
   * @param untilDump the time until a periodic dump inspects anyway
   * @param watching whether the last inspection found growth that needs another look
   * @param survivorsSince the sampled bytes that were allocated since a time and have not died
   */
  record Situation(
      long untilDump, long liveHeap, boolean watching, LongToDoubleFunction survivorsSince) {}

  boolean isDue(long now, Situation situation) {
    long gap = Math.min(LONGEST_GAP, lastInspection / (situation.watching() ? 8 : 4));
    boolean dumpSoon = situation.untilDump() < Math.min(LONGEST_GAP, now / 4) / 2;
    if (now < restUntil || !budget.allows(now) || now - lastCheck < SHORTEST_GAP / 2 || dumpSoon) {
      return false;
    }
    lastCheck = now;
    long waited = now - lastInspection;
    if (waited < gap / 8) {
      return false;
    }
    double grown = situation.survivorsSince().applyAsDouble(lastInspection);
    boolean sudden = grown >= (double) Math.max(SUDDEN_GROWTH, situation.liveHeap() / 10);
    return sudden || (waited >= gap && (situation.watching() || grown >= LEAST_GROWTH));
  }

  /**
   * Notes an inspection of any kind.
   *
   * @param cpuMillis what it cost, or zero if someone asked for it
   */
  void inspected(long began, long ended, long cpuMillis) {
    // The first inspection also loads the code for it, which the next need not.
    budget.spend(ended, cpuMillis / (lastInspection == 0 ? 2 : 1));
    lastInspection = began;
    restUntil = ended + SHORTEST_GAP;
  }
}
